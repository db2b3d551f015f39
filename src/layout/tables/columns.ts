/** Finds the columns that lines of phrases stand in, and puts each phrase in its own. */
import { groupsOf } from "../collections.ts"
import { type Box, boundsOf, middleX } from "../geometry.ts"
import { concatenated } from "./lists.ts"
import { joinPhrases, type Line, type Phrase, phraseOf, textOf } from "./phrases.ts"
import { isFigure } from "./wording.ts"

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
  readonly text: string
  readonly figure: boolean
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
  const hills = hillsOf(profileOf(concatenated(gapped.map((line) => line.phrases))))
  return hills.length > MAX_COLUMNS ? [boundsOf(lines)] : withoutStrays(hills, gapped)
}

function profileOf(phrases: ReadonlyArray<Phrase>): Array<Level> {
  const starts = Float64Array.from(phrases, (phrase) => phrase.left).sort()
  const ends = Float64Array.from(phrases, (phrase) => phrase.right).sort()
  const levels: Array<Level> = []
  let started = 0
  let left = starts[0] ?? 0
  const reach = (right: number, depth: number) => {
    if (right > left) levels.push({ left, right, depth })
    left = right
  }
  for (const [ended, end] of ends.entries()) {
    for (; (starts[started] ?? Infinity) < end; started++) reach(starts[started] as number, started - ended)
    reach(end, started - ended)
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
  const gutters = kept.slice(1).map((column, index) => ({ column, gap: column.left - (kept[index]?.right ?? 0) }))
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

/** The column that a box covers most of, or lies nearest to. */
function homeOf(box: Box, columns: ReadonlyArray<Column>): number {
  let home = 0
  let best = -Infinity
  for (const [index, column] of columns.entries()) {
    const covered = cover(box, column)
    if (covered > best) [home, best] = [index, covered]
  }
  return home
}

export function pieceOf({ left, top, right, bottom, words, size }: Phrase, { first, last }: Span): Piece {
  const text = textOf(words)
  return { left, top, right, bottom, words, size, first, last, text, figure: text === "" || isFigure(text) }
}

export function place({ left, top, right, bottom, size, phrases }: Line, columns: ReadonlyArray<Column>): PlacedLine {
  const cut = phrases.flatMap((phrase) => cutAtGutters(phrase, columns))
  const groups = groupsOf(cut, (phrase, before) => homeOf(phrase, columns) > homeOf(before, columns))
  const homes = groups.map(([phrase]) => homeOf(phrase, columns))
  let free = 0
  const pieces = groups.map(joinPhrases).map((phrase, index) => {
    let first = homes[index] ?? 0
    let last = first
    while (first > free && spans(phrase, columns[first - 1])) first--
    while (last + 1 < (homes[index + 1] ?? columns.length) && spans(phrase, columns[last + 1])) last++
    free = last + 1
    return pieceOf(phrase, { first, last })
  })
  return { left, top, right, bottom, size, pieces }
}

export const shareColumns = (a: Span, b: Span): boolean => a.first <= b.last && b.first <= a.last

const spans = (phrase: Phrase, column: Column | undefined): boolean =>
  column !== undefined &&
  (cover(phrase, column) > SPANNING * (column.right - column.left) || Math.abs(phrase.left - column.left) < phrase.size)

/** In a tight table, neighbouring cells can be only a space apart. */
function cutAtGutters(phrase: Phrase, columns: ReadonlyArray<Column>): Array<Phrase> {
  const home = columns[homeOf(phrase, columns)]
  if (phrase.words.length === 1 || !home || (phrase.left >= home.left && phrase.right <= home.right)) return [phrase]
  const parts = groupsOf(phrase.words, (word, before) => {
    const column = columns[homeOf(word, columns)]
    if (!column || column === columns[homeOf(before, columns)] || middleX(before) > column.left) return false
    const isWide = !word.style.monospace && word.left - before.right > WIDE_SPACE * phrase.size
    const isFlush = Math.abs(word.right - column.right) < phrase.size / 2
    return isWide || (isFigure(word.text) && (isFigure(before.text) || (isFlush && word === phrase.words.at(-1))))
  })
  return parts.map(phraseOf)
}
