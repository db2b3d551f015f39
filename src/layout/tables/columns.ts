/** Finds the columns that lines of phrases stand in, and puts each phrase in its own. */
import { concatenated, count, type Group, lastOf, pairs } from "../collections.ts"
import { boundsOf, type Box, middleX } from "../geometry.ts"
import { type Line, phrasesIn } from "../lines.ts"
import { joinPhrases, type Phrase, splitPhrase } from "../phrases.ts"
import type { Word } from "../word.ts"
import { endsOpen, isCurrency, isFigure, isPeriod, leadsFigure, startsLower, startsUpper } from "../wording.ts"

export interface Column {
  readonly left: number
  readonly right: number
}

/** The first and last of some neighbouring columns. */
export interface Span {
  readonly first: number
  readonly last: number
}

/** A phrase in its columns. */
export interface Piece extends Phrase, Span {
  /** A figure that is unlikely to be a heading. */
  readonly datum: boolean
}

export interface PlacedLine extends Box {
  readonly pieces: ReadonlyArray<Piece>
  readonly size: number
}

/** A gutter is crossed by at most this share of the lines that fill the emptier column beside it. */
const GUTTER_CROSSING = 0.55
/** The share of a column's width that a phrase must cover to span it. */
const SPANNING = 0.25
/** In ems: a gap that is no ordinary space. */
const WIDE_SPACE = 0.45
/** Text in more columns than this is read as one, which bounds the work on a page of scattered labels. */
const MAX_COLUMNS = 200

/** A stretch of x over which the same number of lines have text. */
interface Level extends Column {
  readonly depth: number
}

export function columnsOf(lines: ReadonlyArray<Line>): Array<Column> {
  const gapped = lines.filter((line) => line.phrases.length > 1)
  const hills = hillsOf(profileOf(withoutSpanners(gapped)))
  return hills.length > MAX_COLUMNS ? [boundsOf(lines)] : withoutStrays(hills, gapped)
}

/** The lines' phrases, but for the headings over several figures of the fullest row, which would hide its gutters. */
function withoutSpanners(lines: ReadonlyArray<Line>): Array<Phrase> {
  const longest = lines.reduce((most, line) => Math.max(most, line.phrases.length), 0)
  const fullest = lines.findIndex((line) => line.phrases.length === longest)
  const figures = longest > MAX_COLUMNS ? [] : (lines[fullest]?.phrases.filter((phrase) => phrase.figure) ?? [])
  const isOwn = (phrase: Phrase) => count(figures, (figure) => cover(figure, phrase) > 0) < 2
  return concatenated(lines.map(({ phrases }, index) => (index < fullest ? phrases.filter(isOwn) : phrases)))
}

function profileOf(phrases: ReadonlyArray<Phrase>): Array<Level> {
  const starts = new Float64Array(phrases.map((phrase) => phrase.left)).sort()
  const ends = new Float64Array(phrases.map((phrase) => phrase.right)).sort()
  const levels: Array<Level> = []
  let left = starts[0] ?? 0
  for (let started = 0, ended = 0; ended < ends.length;) {
    const start = started < starts.length ? (starts[started] as number) : Infinity
    const right = Math.min(start, ends[ended] as number)
    if (right > left) levels.push({ left, right, depth: started - ended })
    if (start < (ends[ended] as number)) started++
    else ended++
    left = right
  }
  return levels
}

/** The stretches between the profile's deep valleys. */
function hillsOf(levels: ReadonlyArray<Level>): Array<Column> {
  const hills: Array<Column> = []
  let left = levels[0]?.left ?? 0
  let peak = 0
  let valley: Level | undefined
  for (const level of levels) {
    if (valley && valley.depth <= GUTTER_CROSSING * Math.min(peak, level.depth) && level.depth > 0) {
      hills.push({ left, right: valley.left })
      left = valley.right
      peak = 0
    }
    if (level.depth >= peak) {
      peak = level.depth
      valley = undefined
    } else if (valley === undefined || level.depth < valley.depth) valley = level
  }
  return [...hills, { left, right: levels.at(-1)?.right ?? 0 }]
}

/** Neighbours that no line fills both of are one column: indented labels, or a heading set off from its figures. */
function withoutStrays(columns: ReadonlyArray<Column>, lines: ReadonlyArray<Line>): Array<Column> {
  const kept = columns.map(({ left, right }) => ({ left, right, lines: new Set<Line>() }))
  for (const line of lines) for (const phrase of line.phrases) kept[homeOf(phrase, columns)]?.lines.add(line)
  // A figure and its sign are in one column, however wide the gap between them.
  const signed = phrasesIn(lines).filter(({ words }) => isCurrency(words[0].text))
  const gutters = pairs(kept).map(([before, column]) => {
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

/** The shared width, or minus the gap. */
export const cover = (a: Column, b: Column): number => Math.min(a.right, b.right) - Math.max(a.left, b.left)

/** How far two stretches are from sharing their left edge, their right edge or their centre. */
export function offsetOf(a: Column, b: Column): number {
  const [left, right] = [a.left - b.left, a.right - b.right]
  return Math.min(Math.abs(left), Math.abs(right), Math.abs(left + right) / 2)
}

/** The column that a box covers most of, or lies nearest to. */
function homeOf({ left, right }: Box, columns: ReadonlyArray<Column>): number {
  let home = 0
  let best = -Infinity
  for (let index = 0; index < columns.length; index++) {
    const column = columns[index] as Column
    const covered = Math.min(right, column.right) - Math.max(left, column.left)
    if (covered <= best) continue
    home = index
    best = covered
  }
  return home
}

export function pieceOf(phrase: Phrase, first: number, last: number): Piece {
  const { left, top, right, bottom, words, text, size, figure, bold, monospace, plain, rank } = phrase
  const datum = figure && !isPeriod(text)
  return { left, top, right, bottom, words, text, size, figure, bold, monospace, plain, rank, first, last, datum }
}

export const placedLine = (
  { left, top, right, bottom, size }: Line | PlacedLine,
  pieces: ReadonlyArray<Piece>,
): PlacedLine => ({ left, top, right, bottom, size, pieces })

export function place(line: Line, columns: ReadonlyArray<Column>): PlacedLine {
  const cells: Array<{ readonly home: number; readonly phrases: Group<Phrase> }> = []
  for (const whole of line.phrases)
    for (const phrase of cutAtGutters(whole, columns)) {
      const home = homeOf(unsigned(phrase), columns)
      const cell = cells.at(-1)
      if (cell && home <= cell.home) cell.phrases.push(phrase)
      else cells.push({ home, phrases: [phrase] })
    }
  let free = 0
  const pieces = cells.map(({ home, phrases }, index) => {
    const phrase = joinPhrases(phrases)
    let first = home
    let last = home
    while (first > free && spans(unsigned(phrase), phrase.size, columns[first - 1])) first--
    while (last + 1 < (cells[index + 1]?.home ?? columns.length) && spans(phrase, phrase.size, columns[last + 1]))
      last++
    free = last + 1
    return pieceOf(phrase, first, last)
  })
  return placedLine(line, pieces)
}

/** A currency sign may stand far from its figure, which alone says what column they are in. */
const unsigned = (phrase: Phrase): Box =>
  phrase.words.length === 2 && isCurrency(phrase.words[0].text) ? lastOf(phrase.words) : phrase

export const shareColumns = (a: Span, b: Span): boolean => a.first <= b.last && b.first <= a.last

const spans = (text: Box, em: number, column: Column | undefined): boolean =>
  column !== undefined &&
  (cover(text, column) > SPANNING * (column.right - column.left) || Math.abs(text.left - column.left) < em)

/** In a tight table, neighbouring cells can be only a space apart. */
function cutAtGutters(phrase: Phrase, columns: ReadonlyArray<Column>): Array<Phrase> {
  const home = phrase.words.length > 1 ? columns[homeOf(phrase, columns)] : undefined
  if (!home || (phrase.left >= home.left && phrase.right <= home.right)) return [phrase]
  return splitPhrase(phrase, (word, before) => {
    const column = columns[homeOf(word, columns)]
    const previous = columns[homeOf(before, columns)]
    if (!column || !previous || column === previous || middleX(before) > column.left) return false
    if (leadsFigure(before.text)) return false
    if (!word.style.monospace && word.left - before.right > WIDE_SPACE * phrase.size) return true
    const isFlush = (box: Box, { right }: Column) => Math.abs(box.right - right) < phrase.size / 2
    const last = lastOf(phrase.words)
    // A heading such as "Fiscal 2021" that fills its column.
    if (word === phrase.words.at(-2) && isPeriod(last.text) && startsUpper(word.text))
      return Math.max(Math.abs(last.right - column.right), Math.abs(before.right - previous.right)) < phrase.size
    if (!isFigure(word.text))
      return isFlush(before, previous) && (word === last || isFlush(word, column)) && opensHeading(before, word)
    if (before.text.endsWith(",")) return false
    return isFigure(before.text) || (isFlush(word, column) && (word === last || isFlush(before, previous)))
  })
}

const opensHeading = (before: Word, word: Word): boolean =>
  startsLower(before.text) && !startsLower(word.text) && !endsOpen(` ${before.text}`)
