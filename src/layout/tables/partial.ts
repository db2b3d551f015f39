/** A grid may enclose only part of its table. Then how the text lines up gives the whole. */
import { concatenated, count, most, share } from "../collections.ts"
import { middleX, middleY } from "../geometry.ts"
import { type Phrase, without, wordsOfAll } from "../phrases.ts"
import type { Stroke } from "../ruling.ts"
import { isFigure, isPeriod } from "../wording.ts"
import { divides } from "./grids.ts"
import { type Cell, cellsIn, columnsIn, contentOf, isCrowded, isFilled, type Table, textOf } from "./table.ts"

/** A grid of no more rows than this may be only a header. */
const HEADER_ROWS = 3
/** The share of a grid's words that a table must keep to take its place. */
const KEPT = 0.9
/** The share of a row's cells that a header fills, and a stray line of prose does not. */
const HEADED = 0.4

/** Says whether a row of another table has a part that the grid lacks. */
export type Lack = (row: ReadonlyArray<Cell>) => boolean

const hasData = (cells: ReadonlyArray<Cell>): boolean =>
  cells.some((cell) => isFigure(textOf(cell)) && !isPeriod(textOf(cell)))

/** What a grid seems to lack: its header, its body or its labels. One made by shading alone may lack any. */
export function lacksOf(grid: Table, drawnWalls: ReadonlyArray<Stroke>): Array<Lack> {
  const isShading = !drawnWalls.some((wall) => divides(wall, grid))
  const hasValueWhere = (test: (phrase: Phrase) => boolean) => (row: ReadonlyArray<Cell>) =>
    row.slice(1).some((cell) => isFilled(cell) && cell.every(test))
  const header: Lack = (row) =>
    hasValueWhere((phrase) => middleY(phrase) < grid.top)(row) && share(row, isFilled) > HEADED
  const body: Lack = (row) =>
    hasValueWhere((phrase) => middleY(phrase) > grid.bottom)(row) && (isShading || hasData(row))
  const labels: Lack = ([stub = []]) => isFilled(stub) && stub.every((phrase) => middleX(phrase) < grid.left)
  const columns: Lack = (row) => row.length > (grid.rows[0]?.length ?? 0)
  if (isShading) return [header, body, labels, columns]
  return [
    ...(hasData(grid.rows[0]?.slice(1) ?? []) ? [header] : []),
    ...(grid.rows.length <= HEADER_ROWS && !hasData(grid.rows.flat()) ? [body] : []),
    ...(most(columnsIn(grid)[0] ?? [], (cell) => hasData([cell])) ? [labels] : []),
  ]
}

export const crowdingOf = (table: Table): number => count(cellsIn(table), isCrowded)

/** Whether some tables hold the figures that a grid crowds into its cells, and keep them apart. */
export function mends(tables: ReadonlyArray<Table>, grid: Table): boolean {
  const crowded = concatenated(cellsIn(grid).filter(isCrowded))
  const apart = concatenated(tables.flatMap(cellsIn).filter((cell) => !isCrowded(cell)))
  return crowded.length > 0 && without(crowded, apart).length === 0
}

/** Whether a table holds a grid's words, and something that the grid lacks. */
export function completes(table: Table, grid: Table, lacks: ReadonlyArray<Lack>): boolean {
  const held = new Set(wordsOfAll(contentOf(table)))
  return (
    lacks.some((lack) => table.rows.some(lack)) && share(wordsOfAll(contentOf(grid)), (word) => held.has(word)) >= KEPT
  )
}
