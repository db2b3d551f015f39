/** Reads the cells of a table from how its text lines up, and from whatever rules it has. */
import { boundsOf } from "../geometry.ts"
import { type Column, columnsOf, place, type PlacedLine } from "./columns.ts"
import { floorsBetween, headerLength, headerRows, isRuledAcross } from "./header.ts"
import { share, splitWhere } from "./lists.ts"
import type { Line } from "./phrases.ts"
import { cellsOf, holdsSeveralRows, type Row, rowsIn, stubOf } from "./rows.ts"
import type { Stroke } from "./ruling.ts"
import { type Table, tableOf } from "./table.ts"

/** With fewer ruled bands than this, the rules mark a table's parts and not its rows. */
const MIN_RULED_ROWS = 3

export interface Alignment {
  readonly columns: ReadonlyArray<Column>
  readonly lines: ReadonlyArray<PlacedLine>
}

export function alignmentOf(lines: ReadonlyArray<Line>): Alignment {
  const columns = columnsOf(lines)
  return { columns, lines: lines.map((line) => place(line, columns)) }
}

export function alignedTable({ columns, lines }: Alignment, floors: ReadonlyArray<Stroke>): Table {
  const headerEnd = headerLength(lines, columns, floors)
  const header = headerRows(lines.slice(0, headerEnd), columns, floors)
  const body = bodyRows(lines.slice(headerEnd), columns, floors).map((row) => cellsOf(row, columns.length))
  return tableOf([...header, ...body], boundsOf(lines))
}

function bodyRows(
  lines: ReadonlyArray<PlacedLine>,
  columns: ReadonlyArray<Column>,
  floors: ReadonlyArray<Stroke>,
): Array<Row> {
  const bands = splitWhere(lines, (line, above) => isRuledAcross(floorsBetween(floors, above, line), columns))
  const isRuledByRow = bands.length >= MIN_RULED_ROWS && share(bands, holdsSeveralRows) < 0.25
  return bands.flatMap((band) => {
    const rows = rowsIn(band, columns)
    const isOneRow = isRuledByRow && !holdsSeveralRows(band) && rows.filter(isWholeRow).length < 3
    return isOneRow ? [band] : rows
  })
}

const isWholeRow = (row: Row): boolean => row.some((line) => stubOf(line) && line.pieces.length > 1)
