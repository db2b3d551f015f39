/** The cells that a grid's rules enclose, and the words in each. */
import { type Box, middleX, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"
import type { Column } from "./columns.ts"
import { countBelow, pairs, splitWhere } from "./lists.ts"
import { type Grid, passes, SNAP, type Stroke } from "./ruling.ts"

/** The room between two neighbouring floors. */
export interface Band extends Box {
  readonly words: ReadonlyArray<Word>
  /** For each column: whether a wall is on its left in this band. */
  readonly walled: ReadonlyArray<boolean>
  /** For each column: whether a floor is over it in this band. */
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

/** A doubled line is one edge, and an open side is an edge too. */
function edgesOf(strokes: ReadonlyArray<Stroke>, start: number, end: number): Array<Edge> {
  const sorted = [{ at: start, from: 0, to: 0 }, ...strokes, { at: end, from: 0, to: 0 }]
  return splitWhere(sorted, (stroke, before) => stroke.at - before.at > SNAP * 1.4).map((group) => ({
    at: group.reduce((sum, stroke) => sum + stroke.at, 0) / group.length,
    strokes: group,
  }))
}

const isDrawn = (edge: Edge, place: number): boolean => edge.strokes.some((stroke) => passes(stroke, place))

export function latticeOf(grid: Grid, words: ReadonlyArray<Word>): Lattice {
  const xs = edgesOf(grid.walls, grid.left, grid.right)
  const ys = edgesOf(grid.floors, grid.top, grid.bottom)
  const columns = pairs(xs).map(([left, right]) => ({ left: left.at, right: right.at }))
  const inner = ys.slice(1, -1).map((edge) => edge.at)
  const wordsByBand = Map.groupBy(words, (word) => countBelow(inner, middleY(word)))
  const bands = pairs(ys).map(([top, bottom], index) => ({
    left: grid.left,
    top: top.at,
    right: grid.right,
    bottom: bottom.at,
    words: wordsByBand.get(index) ?? [],
    walled: xs.slice(0, -1).map((edge, column) => column === 0 || isDrawn(edge, (top.at + bottom.at) / 2)),
    roofed: columns.map(({ left, right }) => isDrawn(top, (left + right) / 2)),
  }))
  return { columns, bands }
}

export const columnAt = (columns: ReadonlyArray<Column>, box: Box): number =>
  Math.max(
    0,
    columns.findLastIndex((column) => column.left < middleX(box)),
  )
