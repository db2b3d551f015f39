/** Finds the columns that lines of phrases stand in, and puts each phrase in its own. */
import { count, gather, type Group, lastOf, mapPairs, share } from "../../internal/collections.ts"
import { boundsOf, type Extent, middleX, overlapX, width } from "../geometry.ts"
import { type Line, type Lines, phrasesIn, splitLine } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { joinPhrases, type Phrase, splitPhrase } from "../phrases.ts"
import { type Strokes, strokesIn } from "../ruling.ts"
import type { Word } from "../word.ts"
import { endsOpen, isCurrency, isNumeric, isPeriod, leadsFigure, opensMidSentence } from "../wording.ts"
import { type Columns, homeOf, type Run } from "./run.ts"

/** A gutter is crossed by at most this share of the lines that fill the emptier column beside it. */
const GUTTER_CROSSING = 0.55
/** The share of a column's width that a phrase must cover to span it. */
const SPANNING = 0.25
/** In ems: a gap that is no ordinary space. */
const WIDE_SPACE = 0.45
/** Text in more columns than this is read as one, which bounds the work on a page of scattered labels. */
const MAX_COLUMNS = 200
/** In points: how far above or below its rows a table's own rules may lie. */
const RULE_REACH = 30
/** At a tab stop, this share of the phrases across it have a word that starts within so many points. */
const TAB_STOP = { share: 0.8, tolerance: 0.25 }

export function runOf(whole: Lines, floors: Strokes): Run {
  const lines = cutAtTabStops(whole)
  const { left, top, right, bottom } = boundsOf(lines)
  const gapped = lines.filter((line) => line.phrases.length > 1)
  const hills = hillsOf(withoutSpanners(gapped))
  const columns = hills.length > MAX_COLUMNS ? [{ left, right }] : withoutStrays(hills, gapped)
  const near = strokesIn(floors, top - RULE_REACH, bottom + RULE_REACH)
  const own = near.filter(({ from, to }) => from < right && to > left)
  return { columns, floors: own, lines: lines.map((line) => place(line, columns)) }
}

/** Parts the cells that are so full that they touch, where the cells of other rows start. */
function cutAtTabStops(lines: Lines): Lines {
  const texts = gather(lines, ({ phrases }) => (phrases[1] ? phrases.filter(({ figure }) => !figure) : []))
  const long = texts.filter(({ words, monospace }) => words.length > 1 && !monospace)
  const startsAt = (x: number, word: Word) => Math.abs(word.left - x) < TAB_STOP.tolerance
  const stops = gather([...Map.groupBy(texts, ({ left }) => Math.round(left * 10))], ([tenths, uses]) => {
    const x = tenths / 10
    const across = uses.length > 1 ? long.filter(({ left, right }) => left + 1 < x && x < right) : []
    const agreeing = share(across, ({ words }) => words.some((word) => startsAt(x, word)))
    return across.length > 1 && agreeing >= TAB_STOP.share ? [x] : []
  })
  const opensCell = (word: Word, before: Word) => !isMarker(before.text) && stops.some((x) => startsAt(x, word))
  return stops.length === 0 ? lines : lines.map((line) => splitLine(line, opensCell))
}

/** The lines' phrases, but for the headings over several figures of the fullest row, which would hide its gutters. */
function withoutSpanners(lines: Lines): Array<Phrase> {
  const longest = lines.reduce((most, line) => Math.max(most, line.phrases.length), 0)
  const fullest = lines.findIndex((line) => line.phrases.length === longest)
  const figures = longest > MAX_COLUMNS ? [] : (lines[fullest]?.phrases.filter((phrase) => phrase.figure) ?? [])
  const isOwn = (phrase: Phrase) => count(figures, (figure) => overlapX(figure, phrase) > 0) < 2
  return gather(lines, ({ phrases }, index) => (index < fullest ? phrases.filter(isOwn) : phrases))
}

/** Counts from left to right how many phrases cover each x, and gives the stretches between the deep valleys. */
function hillsOf(phrases: ReadonlyArray<Phrase>): Array<Extent> {
  const starts = new Float64Array(phrases.map((phrase) => phrase.left)).sort()
  const ends = new Float64Array(phrases.map((phrase) => phrase.right)).sort()
  const hills: Array<Extent> = []
  let left = starts[0] ?? 0
  let peak = 0
  let valley: { left: number; right: number; depth: number } | undefined
  for (let started = 0, ended = 0, x = left; ended < ends.length;) {
    const start = started < starts.length ? (starts[started] as number) : Infinity
    const next = Math.min(start, ends[ended] as number)
    const depth = start < (ends[ended] as number) ? started++ - ended : started - ended++
    if (!(next > x)) continue
    if (valley && valley.depth <= GUTTER_CROSSING * Math.min(peak, depth)) {
      hills.push({ left, right: valley.left })
      left = valley.right
      peak = 0
    }
    if (depth >= peak) valley = undefined
    else if (!valley || depth < valley.depth) valley = { left: x, right: next, depth }
    peak = Math.max(peak, depth)
    x = next
  }
  return [...hills, { left, right: ends.at(-1) ?? 0 }]
}

/** Neighbours that no line fills both of are one column: indented labels, or a heading set off from its figures. */
function withoutStrays(columns: Columns, lines: Lines): Columns {
  const kept = columns.map(({ left, right }) => ({ left, right, lines: new Set<number>() }))
  lines.forEach((line, index) => line.phrases.forEach((phrase) => kept[homeOf(phrase, columns)]?.lines.add(index)))
  // A figure and its sign are in one column, however wide the gap between them.
  const signed = phrasesIn(lines).filter(isSigned)
  const gutters = mapPairs(kept, (before, column) => {
    const isBridged = signed.some(({ left, right }) => left < before.right && right > column.left)
    return { column, gap: isBridged ? 0 : column.left - before.right }
  })
  for (const { column } of gutters.sort((a, b) => a.gap - b.gap)) {
    const index = kept.indexOf(column)
    const before = kept[index - 1]
    if (!before?.lines.isDisjointFrom(column.lines)) continue
    before.right = column.right
    before.lines = before.lines.union(column.lines)
    kept.splice(index, 1)
  }
  return kept.map(({ left, right }) => ({ left, right }))
}

const isSigned = ({ words }: Phrase): boolean => words.length === 2 && isCurrency(words[0].text)

/** A currency sign may stand far from its figure, which alone says what column they are in. */
const unsigned = (phrase: Phrase): Extent => (isSigned(phrase) ? lastOf(phrase.words) : phrase)

export function place(line: Line, columns: Columns): Line {
  const cells: Array<{ readonly home: number; readonly parts: Group<Phrase> }> = []
  for (const part of gather(line.phrases, (phrase) => cutAtGutters(phrase, columns))) {
    const home = homeOf(unsigned(part), columns)
    const cell = cells.at(-1)
    if (cell && home <= cell.home) cell.parts.push(part)
    else cells.push({ home, parts: [part] })
  }
  const reaches = (text: Extent, em: number, column: Extent) =>
    overlapX(text, column) > SPANNING * width(column) || Math.abs(text.left - column.left) < em
  let last = -1
  const phrases = cells.map(({ home, parts }, index) => {
    const phrase = joinPhrases(parts)
    const end = cells[index + 1]?.home ?? columns.length
    let first = home
    while (first > last + 1 && reaches(unsigned(phrase), phrase.size, columns[first - 1] as Extent)) first--
    for (last = home; last + 1 < end && reaches(phrase, phrase.size, columns[last + 1] as Extent);) last++
    return { ...phrase, first, last }
  })
  return { ...line, phrases: phrases as Group<Phrase> }
}

/** In a tight table, neighbouring cells can be only a space apart. */
function cutAtGutters(phrase: Phrase, columns: Columns): Array<Phrase> {
  const home = phrase.words.length > 1 ? columns[homeOf(phrase, columns)] : undefined
  if (!home || (phrase.left >= home.left && phrase.right <= home.right)) return [phrase]
  const last = lastOf(phrase.words)
  const ends = (word: Word, column: Extent, ems = 0.5) => Math.abs(word.right - column.right) < ems * phrase.size
  return splitPhrase(phrase, (word, before) => {
    const column = columns[homeOf(word, columns)] as Extent
    const previous = columns[homeOf(before, columns)] as Extent
    if (column === previous || middleX(before) > column.left || leadsFigure(before.text)) return false
    if (!word.style.monospace && word.left - before.right > WIDE_SPACE * phrase.size) return true
    // A heading such as "Fiscal 2021" that fills its column.
    if (word === phrase.words.at(-2) && isPeriod(last.text)) return ends(last, column, 1) && ends(before, previous, 1)
    const isFlush = ends(word, column) && (word === last || ends(before, previous))
    if (isNumeric(word.text)) return !before.text.endsWith(",") && (isNumeric(before.text) || isFlush)
    const opensHeading = opensMidSentence(before.text) && !opensMidSentence(word.text) && !endsOpen(` ${before.text}`)
    return opensHeading && ends(before, previous) && (word === last || ends(word, column))
  })
}
