/** Gives a table that runs on from an earlier page, or across a gap, its header and its columns. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, lastOf, most } from "../collections.ts"
import { boundsOf, middleY } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { isAmount } from "../phrases.ts"
import { type Column, cover, offsetOf } from "./columns.ts"
import {
  blankRow,
  type Cell,
  type Cells,
  fullRowsIn,
  hasValueCells,
  headerOf,
  isFilled,
  isHeaded,
  isRecord,
  SAME_AS_LEFT,
  type Table,
  tableOf,
  textOf,
} from "./table.ts"

interface Shape {
  /** Empty if the table has none of its own. */
  readonly header: Table["rows"]
  readonly columns: ReadonlyArray<Column>
}

/** What a later page needs to know of the table that ends a page. */
export interface OpenTable extends Shape {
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

/** A letterhead can pass for a header, but heads few of the amounts. Over text, only bold type shows a header. */
function hasOwnHeader(table: Table): boolean {
  const header = headerOf(table)
  const record = table.rows.findLast(isRecord)
  if (!record) return header.length > 0 && concatenated(concatenated(header)).every(({ bold }) => bold)
  const values = record.flatMap((cell, column) => (column > 0 && isFilled(cell) ? [column] : []))
  return most(values, (column) => isHeaded(header, column))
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
  return { ...shapeOf(table), opensPage: opensPage(table, body) }
}

function shapeOf(table: Table): Shape {
  const header = hasOwnHeader(table) ? headerOf(table) : []
  const rows = table.rows.slice(header.length).filter(hasValueCells)
  const columns = (table.rows[0] ?? []).map((_, index) => {
    const cells = concatenated(rows.map((row) => (row[index + 1] === SAME_AS_LEFT ? [] : (row[index] ?? []))))
    const { left, right } = boundsOf(
      cells.length > 0 ? cells : (header.findLast((row) => isFilled(row[index] ?? []))?.[index] ?? []),
    )
    return { left, right }
  })
  return { header, columns }
}

/** The column that a cell is in line with, or -1. Labels may be indented. */
function columnOf(cell: Cell, columns: ReadonlyArray<Column>, shift: number): number {
  const bounds = boundsOf(cell)
  const [left, right] = [bounds.left + shift, bounds.right + shift]
  const covers = columns.map((column) => cover(column, { left, right }))
  const index = covers.indexOf(Math.max(...covers))
  const column = columns[index] ?? bounds
  const isInLine = offsetOf({ left, right }, column) < OUT_OF_LINE * (cell[0]?.size ?? 0)
  return isInLine || (index === 0 && left > column.left) ? index : -1
}

/** Undefined unless every cell has a column to itself. */
function rowsInColumns({ rows }: Table, columns: ReadonlyArray<Column>, shift: number): Array<Cells> | undefined {
  const placed: Array<Cells> = []
  for (const row of rows) {
    const cells = blankRow(columns.length)
    for (const cell of row.filter(isFilled)) {
      const index = hasValueCells(row) ? columnOf(cell, columns, shift) : 0
      if (cells[index]?.length !== 0) return undefined
      cells[index] = cell
    }
    placed.push(cells)
  }
  return placed
}

/** What passed for the table's own header is left to the text. */
function under({ header, columns }: Shape, whole: Table): Table | undefined {
  const own = whole.rows.slice(whole.rows.some(isRecord) ? headerOf(whole).length : 0)
  const table = { ...whole, top: own.length < whole.rows.length ? boundsOf(own.flat(2)).top : whole.top, rows: own }
  // Facing pages have different margins.
  const shift = (columns[0]?.left ?? 0) - boundsOf(fullRowsIn(table).flatMap(([label = []]) => label)).left
  const isAsWide = columns.length === table.rows[0]?.length
  const rows = rowsInColumns(table, columns, 0) ?? (isAsWide ? rowsInColumns(table, columns, shift) : undefined)
  const hasHeaderAgain = rows?.[0]?.map(textOf).join() === header[0]?.map(textOf).join()
  return rows && !hasHeaderAgain ? { ...table, rows: [...header, ...rows] } : undefined
}

/** A table's last row may be alone on its page. */
function loneRowIn(body: ReadonlyArray<Line>): Table | undefined {
  const line = body.slice(0, MAX_LINES_OUTSIDE).find(({ phrases }) => phrases.length > 2 && isAmount(lastOf(phrases)))
  return line && tableOf([line.phrases.map((phrase) => [phrase])], line)
}

function fromEarlier(table: Table, earlier: (back: number) => OpenTable | undefined): Table | undefined {
  for (let back = 1; back <= MAX_PAGES; back++) {
    const open = earlier(back)
    if (open && open.header.length > 0) return under(open, table)
    if (!open?.opensPage) break
  }
  return undefined
}

/** `earlier` gives the table that ends the page so many pages back. It is called only for a table with no header. */
export function withRunOn(
  tables: ReadonlyArray<Table>,
  body: ReadonlyArray<Line>,
  earlier: (back: number) => OpenTable | undefined,
): ReadonlyArray<Table> {
  const row = loneRowIn(body)
  const isLone = row !== undefined && tables.every(({ top }) => top > row.bottom)
  const [table, ...rest] = isLone ? [row, ...tables] : tables
  const resumed = table && opensPage(table, body) && !hasOwnHeader(table) ? fromEarlier(table, earlier) : undefined
  const whole: Array<Table> = []
  for (const each of resumed ? [resumed, ...rest] : tables) {
    // Only white parts it from the table above, whose second part it is.
    const above = whole.at(-1)
    const follows =
      above &&
      above.bottom <= each.top &&
      !body.some((line) => middleY(line) > above.bottom && middleY(line) < each.top)
    const isBare = follows && each.rows.some(isRecord) && headerOf(each).length === 0 && hasOwnHeader(above)
    whole.push((isBare && under(shapeOf(above), each)) || each)
  }
  return whole
}
