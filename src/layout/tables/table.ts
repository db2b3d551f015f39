import { concatenated, count } from "../collections.ts"
import type { PageContent } from "../content.ts"
import type { Box } from "../geometry.ts"
import type { Phrase } from "../phrases.ts"

/** A grid of cells. Every row has the same length, and a cell that spans others keeps its text in the first. */
export interface Table extends Box {
  readonly rows: ReadonlyArray<ReadonlyArray<Cell>>
}

export type Cell = ReadonlyArray<Phrase>

/** All that is on a page besides its text. */
export type Art = Pick<PageContent, "width" | "height" | "rules" | "fills" | "drawings" | "images">

export const isFilled = (cell: Cell): boolean => cell.length > 0

export const textOf = (cell: Cell): string =>
  cell.length === 1
    ? (cell[0] as Phrase).text
    : cell
        .map(({ text }) => text)
        .filter(Boolean)
        .join(" ")

export function blankRow(columnCount: number): Array<Array<Phrase>> {
  const row: Array<Array<Phrase>> = []
  while (row.length < columnCount) row.push([])
  return row
}

/** A table without the rows and columns that are empty throughout. */
export const tableOf = (rows: Table["rows"], { left, top, right, bottom }: Box): Table => {
  const used = (rows[0] ?? []).map((_, column) => rows.some((row) => row[column]?.some(({ text }) => text !== "")))
  const kept = rows.filter((row) => row.some(isFilled)).map((row) => row.filter((_, column) => used[column]))
  return { left, top, right, bottom, rows: kept }
}

/** The filled cells of each column. */
export const columnsIn = ({ rows }: Table): Array<Array<Cell>> =>
  (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] ?? []).filter(isFilled))

/** The rows with text in more than one cell. */
export const fullRowsIn = ({ rows }: Table): Table["rows"] => rows.filter((row) => count(row, isFilled) > 1)

export const cellsIn = ({ rows }: Table): Array<Cell> => concatenated(rows)

export const contentOf = (table: Table): Array<Phrase> => concatenated(cellsIn(table))
