/** Gives a table that runs on from an earlier page, or across a gap, its header and its columns. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, gather, lastOf, most } from "../../internal/collections.ts"
import { boundsOf, type Extent, middleY, overlapX } from "../geometry.ts"
import type { Line, Lines } from "../lines.ts"
import { isAmount, type Phrase, textOfAll } from "../phrases.ts"
import { type Columns, offsetOf } from "./run.ts"
import {
  type Cell,
  EMPTY,
  hasValueCells,
  headerOf,
  isFilled,
  isHeaded,
  isRecord,
  type Row,
  rowOf,
  SAME_AS_LEFT,
  type Table,
  tableOf,
} from "./table.ts"

/** What a later page needs to know of the table that ends a page. */
export interface OpenTable {
  /** Empty if the table has none of its own. */
  readonly header: Table["rows"]
  readonly columns: Columns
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
function ownHeaderOf(table: Table): Table["rows"] {
  const header = headerOf(table)
  const record = table.rows.findLast(isRecord)
  const values = gather(record ?? [], (cell, column) => (column > 0 && isFilled(cell) ? [column] : []))
  const isOwn = record ? most(values, (column) => isHeaded(header, column)) : header.flat(2).every(({ bold }) => bold)
  return isOwn ? header : []
}

function opensPage(table: Table, body: Lines): boolean {
  const above = body.filter((line) => middleY(line) < table.top)
  const introduces = ({ words, text }: Phrase) =>
    isCaption(text) || words.length >= (text.endsWith(":") ? SENTENCE_WORDS / 2 : SENTENCE_WORDS)
  return above.length <= MAX_LINES_OUTSIDE && !above.some(({ phrases }) => phrases.some(introduces))
}

/** Undefined if the table is closed by what follows it in `body`. */
export function openTableOf(table: Table, body: Lines): OpenTable | undefined {
  const below = body.filter((line) => middleY(line) > table.bottom)
  if (below.length > MAX_LINES_OUTSIDE || below.some(({ phrases }) => lastOf(phrases).text.endsWith(":")))
    return undefined
  const header = ownHeaderOf(table)
  const rows = table.rows.slice(header.length).filter(hasValueCells)
  const columns = (table.rows[0] ?? []).map((_, index) => {
    const cells = gather(rows, (row) => (row[index + 1] === SAME_AS_LEFT ? [] : (row[index] as Cell)))
    return boundsOf(cells.length > 0 ? cells : (header.map((row) => row[index] as Cell).findLast(isFilled) ?? []))
  })
  return { header, columns, opensPage: opensPage(table, body) }
}

/** Undefined unless every cell is in line with a column of its own, once moved by `shift`. Labels may be indented. */
function inColumns(rows: Table["rows"], columns: Columns, shift: number): Array<Row> | undefined {
  const placed = rows.map(() => rowOf([], columns.length))
  for (const [index, row] of rows.entries())
    for (const cell of row.filter(isFilled)) {
      const { left, right } = boundsOf(cell)
      const text = { left: left + shift, right: right + shift }
      const covers = columns.map((column) => overlapX(column, text))
      const home = hasValueCells(row) ? covers.indexOf(Math.max(...covers)) : 0
      const column = columns[home] as Extent
      const isLabel = home === 0 && (text.left > column.left || !hasValueCells(row))
      if (placed[index]?.[home] !== EMPTY) return undefined
      if (!isLabel && offsetOf(text, column) >= OUT_OF_LINE * (cell[0] as Phrase).size) return undefined
      placed[index][home] = cell
    }
  return placed
}

/** What passed for the table's own header is left to the text. */
function under({ header, columns }: OpenTable, table: Table): Table | undefined {
  const own = table.rows.slice(table.rows.some(isRecord) ? headerOf(table).length : 0)
  // Facing pages have different margins.
  const shift = (columns[0]?.left ?? 0) - boundsOf(gather(own.filter(hasValueCells), (row) => row[0] as Cell)).left
  const rows = inColumns(own, columns, 0) ?? (columns.length === own[0]?.length && inColumns(own, columns, shift))
  if (!rows || rows[0]?.map(textOfAll).join() === header[0]?.map(textOfAll).join()) return undefined
  const top = own.length < table.rows.length ? boundsOf(concatenated(concatenated(own))).top : table.top
  return { ...table, top, rows: [...header, ...rows] }
}

type Earlier = (back: number) => OpenTable | undefined

function fromEarlier(table: Table, earlier: Earlier, back: number): Table | undefined {
  const open = earlier(back)
  if (open && open.header.length > 0) return under(open, table)
  return open?.opensPage && back < MAX_PAGES ? fromEarlier(table, earlier, back + 1) : undefined
}

/** `earlier` gives the table that ends the page so many pages back. It is called only for a table with no header. */
export function withRunOn(tables: ReadonlyArray<Table>, body: Lines, earlier: Earlier): Array<Table> {
  // A table's last row may be alone on its page.
  const row = body.slice(0, MAX_LINES_OUTSIDE).find(({ phrases }) => phrases.length > 2 && isAmount(lastOf(phrases)))
  const isLone = row !== undefined && tables.every(({ top }) => top > row.bottom)
  const first = isLone ? tableOf([row.phrases.map((phrase) => [phrase])], row) : tables[0]
  const resumed = first && opensPage(first, body) && ownHeaderOf(first).length === 0 && fromEarlier(first, earlier, 1)
  const whole: Array<Table> = []
  for (const table of resumed ? tables.toSpliced(0, isLone ? 0 : 1, resumed) : tables) {
    // With no header, and only white over it, it is the second part of the table above.
    const above = whole.at(-1)
    const isBetween = (line: Line) => middleY(line) > (above?.bottom ?? 0) && middleY(line) < table.top
    const follows = above && above.bottom <= table.top && headerOf(table).length === 0 && !body.some(isBetween)
    const open = follows && table.rows.some(isRecord) && openTableOf(above, [])
    whole.push((open && open.header.length > 0 && under(open, table)) || table)
  }
  return whole
}
