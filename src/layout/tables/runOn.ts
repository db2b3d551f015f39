/** Gives a table that runs on from an earlier page its header and its columns. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, lastOf } from "../collections.ts"
import { boundsOf, middleY } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { type Column, cover } from "./columns.ts"
import {
  blankRow,
  type Cells,
  fullRowsIn,
  hasValueCells,
  headerOf,
  isFilled,
  isRecord,
  SAME_AS_LEFT,
  type Table,
  textOf,
} from "./table.ts"

/** What a later page needs to know of the table that ends a page. */
export interface OpenTable {
  /** Empty if the table has none of its own. */
  readonly header: Table["rows"]
  readonly columns: ReadonlyArray<Column>
  /** It starts its page too, and so may itself have run on. */
  readonly opensPage: boolean
}

/** A header is looked for so many pages back. */
const MAX_PAGES = 100
/** The most lines between a table and the edge of the body: an account's name, a "continued", a note. */
const MAX_LINES_OUTSIDE = 6
/** A line of this many words, over a table, introduces a new one. */
const SENTENCE_WORDS = 12
/** In ems: how far a cell's left edge, right edge or centre may be from its column's. */
const OUT_OF_LINE = 1.5

/** Where no figures follow it, only bold type tells a header from a row. */
function ownHeader(table: Table): Table["rows"] {
  const header = headerOf(table)
  return table.rows.some(isRecord) || concatenated(concatenated(header)).every(({ bold }) => bold) ? header : []
}

function opensPage(table: Table, body: ReadonlyArray<Line>): boolean {
  const above = body.filter((line) => middleY(line) < table.top)
  const introduces = ({ phrases }: Line) =>
    phrases.some(
      ({ words, text }) =>
        isCaption(text) || words.length >= (text.endsWith(":") ? SENTENCE_WORDS / 2 : SENTENCE_WORDS),
    )
  return above.length <= MAX_LINES_OUTSIDE && !above.some(introduces)
}

export function openTableOf(table: Table | undefined, body: ReadonlyArray<Line>): OpenTable | undefined {
  if (!table) return undefined
  const below = body.filter((line) => middleY(line) > table.bottom)
  if (below.length > MAX_LINES_OUTSIDE || below.some(({ phrases }) => lastOf(phrases).text.endsWith(":")))
    return undefined
  const header = ownHeader(table)
  const rows = table.rows.slice(header.length).filter(hasValueCells)
  const columns = (table.rows[0] ?? []).map((_, index) => {
    const cells = concatenated(rows.map((row) => (row[index + 1] === SAME_AS_LEFT ? [] : (row[index] ?? []))))
    const { left, right } = boundsOf(
      cells.length > 0 ? cells : (header.findLast((row) => isFilled(row[index] ?? []))?.[index] ?? []),
    )
    return { left, right }
  })
  return { header, columns, opensPage: opensPage(table, body) }
}

/** Undefined if some cell is in none of the columns. */
function rowsInColumns(table: Table, { columns }: OpenTable): Array<Cells> | undefined {
  // Facing pages have different margins.
  const isAsWide = columns.length === table.rows[0]?.length
  const shift = isAsWide
    ? (columns[0]?.left ?? 0) - boundsOf(concatenated(fullRowsIn(table).map(([label = []]) => label))).left
    : 0
  let strays = 0
  const placedWith = (offset: number) =>
    table.rows.map((row): Cells => {
      const placed = blankRow(columns.length)
      for (const cell of row.filter(isFilled)) {
        const { left, right } = boundsOf(cell)
        const box = { left: left + offset, right: right + offset }
        const index = !hasValueCells(row)
          ? 0
          : columns.reduce(
              (best, column, at) => (cover(column, box) > cover(columns[best] as Column, box) ? at : best),
              0,
            )
        const column = columns[index]
        const reach = OUT_OF_LINE * (cell[0]?.size ?? 0)
        const isInLine =
          column &&
          (index === 0 ||
            Math.min(
              Math.abs(box.left - column.left),
              Math.abs(box.right - column.right),
              Math.abs(box.left + box.right - column.left - column.right) / 2,
            ) < reach)
        if (!isInLine || isFilled(placed[index] ?? []) || (hasValueCells(row) && cover(column, box) < -reach)) strays++
        placed[index] = cell
      }
      return placed
    })
  for (const offset of [0, shift]) {
    strays = 0
    const rows = placedWith(offset)
    if (strays === 0) return rows
  }
  return undefined
}

/** `earlier` gives the table that ends the page so many pages back. It is called only for a table with no header. */
export function resumed(
  table: Table,
  body: ReadonlyArray<Line>,
  earlier: (back: number) => OpenTable | undefined,
): Table {
  if (!opensPage(table, body) || ownHeader(table).length > 0) return table
  for (let back = 1; back <= MAX_PAGES; back++) {
    const open = earlier(back)
    if (open && open.header.length > 0) {
      const rows = rowsInColumns(table, open)
      const repeats = rows?.[0]?.map(textOf).join() === open.header[0]?.map(textOf).join()
      return rows && !repeats ? { ...table, rows: [...open.header, ...rows] } : table
    }
    if (!open?.opensPage) break
  }
  return table
}
