/** The cells that a grid's rules enclose, and the text in each. */
import { type Group, groupsOf, lastOf, pairs } from "../collections.ts"
import { type Box, middleY } from "../geometry.ts"
import { type Line, lineOf, linesOf, phrasesIn } from "../lines.ts"
import { isWalledOff, joinPhrases, type Phrase, splitPhrase } from "../phrases.ts"
import { countBefore, passes, type Stroke } from "../ruling.ts"
import type { Word } from "../word.ts"
import { areTwoNumbers } from "../wording.ts"
import { type Column, pieceOf, type PlacedLine, placedLine, type Span } from "./columns.ts"
import type { Grid } from "./grids.ts"

/** In points: no text fits between lines this close, so they are one doubled line. */
const DOUBLED = 4.2
/** In points: how far text may stand over a missing wall and still keep to one side. */
const OVERHANG = 1

/** The room between two neighbouring floors. */
export interface Band extends Box {
  readonly lines: ReadonlyArray<PlacedLine>
  /** For each column: whether a cell starts there. */
  readonly starts: ReadonlyArray<boolean>
  /** For each column: whether a floor is over it. */
  readonly roofed: ReadonlyArray<boolean>
}

export interface Lattice {
  readonly columns: ReadonlyArray<Column>
  readonly bands: ReadonlyArray<Band>
}

interface Edge {
  readonly at: number
  readonly strokes: ReadonlyArray<Stroke>
}

/** An open side of the grid is an edge too. */
function edgesOf(strokes: ReadonlyArray<Stroke>, start: number, end: number): Array<Edge> {
  const sorted = [{ at: start, from: 0, to: 0 }, ...strokes, { at: end, from: 0, to: 0 }]
  return groupsOf(sorted, (stroke, before) => stroke.at - before.at > DOUBLED).map((group) => ({
    at: group.reduce((sum, stroke) => sum + stroke.at, 0) / group.length,
    strokes: group,
  }))
}

const isDrawn = (edge: Edge, place: number): boolean => edge.strokes.some((stroke) => passes(stroke, place))

export function latticeOf(grid: Grid, phrases: ReadonlyArray<Phrase>): Lattice {
  const xs = edgesOf(grid.walls, grid.left, grid.right)
  const ys = edgesOf(grid.floors, grid.top, grid.bottom)
  const columns = pairs(xs).map(([left, right]) => ({ left: left.at, right: right.at }))
  const innerYs = ys.slice(1, -1)
  const byBand = Map.groupBy(phrases, (phrase) => countBefore(innerYs, middleY(phrase)))
  const bands = pairs(ys).map(([top, bottom], index) => {
    const middle = (top.at + bottom.at) / 2
    const walls = grid.walls.filter((wall) => passes(wall, middle))
    const walled = xs.slice(0, -1).map((edge, column) => column === 0 || isDrawn(edge, middle))
    const lines = linesOf(byBand.get(index) ?? [], walls).map((line) => cutAtEdges(line, columns, walls))
    const starts = cellStarts(walled, phrasesIn(lines), columns)
    const spanOf = (phrase: Phrase) => cellAt(starts, columnAt(columns, phrase))
    const placed = lines.map((line) => {
      const cells = groupsOf(line.phrases, (phrase, before) => spanOf(phrase).first !== spanOf(before).first)
      return placedLine(
        line,
        cells.map((cell) => pieceOf(joinPhrases(cell), spanOf(cell[0]).first, spanOf(cell[0]).last)),
      )
    })
    const roofed = columns.map(({ left, right }) => isDrawn(top, (left + right) / 2))
    return { left: grid.left, top: top.at, right: grid.right, bottom: bottom.at, lines: placed, starts, roofed }
  })
  return { columns, bands }
}

/** The edge of a shade parts two words. So does a column's, between numbers that fill their columns. */
function cutAtEdges(line: Line, columns: ReadonlyArray<Column>, walls: ReadonlyArray<Stroke>): Line {
  const areInTwo = (a: Word, b: Word) => columnAt(columns, a) !== columnAt(columns, b)
  if (!line.phrases.some(({ words }) => words.length > 1 && areInTwo(words[0], lastOf(words)))) return line
  const opensCell = (word: Word, before: Word) =>
    isWalledOff(before, word, walls) || (areInTwo(before, word) && areTwoNumbers(before.text, word.text))
  return lineOf(line.phrases.flatMap((phrase) => splitPhrase(phrase, opensCell)) as Group<Phrase>)
}

function columnAt(columns: ReadonlyArray<Column>, { left, right }: Box): number {
  let index = columns.length - 1
  while (index > 0 && (columns[index] as Column).left >= (left + right) / 2) index--
  return index
}

/** The columns of the cell that holds a column. */
export function cellAt(starts: ReadonlyArray<boolean>, column: number): Span {
  const next = starts.indexOf(true, column + 1)
  return { first: starts.lastIndexOf(true, column), last: (next < 0 ? starts.length : next) - 1 }
}

/** A missing wall joins two cells, unless the text of the row keeps to its columns without it. */
function cellStarts(walled: ReadonlyArray<boolean>, phrases: ReadonlyArray<Phrase>, columns: ReadonlyArray<Column>) {
  if (!walled.includes(false)) return walled
  const homes = phrases.map((phrase) => columnAt(columns, phrase))
  return columns.map(({ left }, column) => {
    if (walled[column] || !homes.includes(column)) return walled[column] === true
    const { first, last } = cellAt(walled, column)
    const inside = phrases.filter((_, index) => first <= (homes[index] ?? 0) && (homes[index] ?? 0) <= last)
    const isBefore = (phrase: Phrase) => phrase.right <= left + OVERHANG
    const isAmongOthers = inside.some(isBefore) || new Set(inside.map((phrase) => columnAt(columns, phrase))).size > 1
    return isAmongOthers && inside.every((phrase) => isBefore(phrase) || phrase.left >= left - OVERHANG)
  })
}
