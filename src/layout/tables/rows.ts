/** Decides which lines of text make one row, where no rule says so. */
import { overlapY } from "../geometry.ts"
import type { Word } from "../word.ts"
import type { Column, Piece, PlacedLine } from "./columns.ts"
import { count, type Group, median, pairs, share, splitWhere } from "./lists.ts"
import { blankRow } from "./table.ts"
import { endsOpen, startsLower } from "./wording.ts"

export type Row = Group<PlacedLine>

// In ems.
/** Lines that overlap by this much belong to cells that are centred beside one another. */
const INTERLEAVED = 0.15
/** The most room between the lines of one cell. */
const MAX_LEADING = 0.75
/** How much more room than that between its own lines sets a row apart. */
const ROW_SPACING = 0.2
const INDENT = 0.3

/** The text in the first column, which names the row. */
export const stubOf = (line: PlacedLine): Piece | undefined =>
  line.pieces[0]?.first === 0 ? line.pieces[0] : undefined

export const valuesOf = (line: PlacedLine): Array<Piece> => line.pieces.filter((piece) => piece.first > 0)

export const hasFigures = (line: PlacedLine): boolean => line.pieces.some((piece) => piece.first > 0 && piece.figure)

const gapBetween = (above: PlacedLine, line: PlacedLine): number => -overlapY(above, line) / line.size

export function cellsOf(row: ReadonlyArray<PlacedLine>, columnCount: number): Array<Array<Word>> {
  const cells = blankRow(columnCount)
  for (const line of row)
    for (const piece of line.pieces) for (const word of piece.words) cells[piece.first]?.push(word)
  return cells
}

export function rowsIn(lines: ReadonlyArray<PlacedLine>, columns: ReadonlyArray<Column>): Array<Row> {
  const rowGap = usualRowGap(lines)
  return splitWhere(lines, (line, above, row, index) => {
    const gap = gapBetween(above, line)
    if (line.pieces.some((piece) => piece.figure && piece.first > 0 && pieceOver(piece, row)?.figure)) return true
    if (gap < -INTERLEAVED) return false
    if (gap > MAX_LEADING) return true
    const next = lines[index + 1]
    if (next && gapBetween(line, next) < Math.min(-INTERLEAVED, gap - ROW_SPACING)) return true
    return !continues(line, row, columns, gap < rowGap - ROW_SPACING)
  })
}

/** The room above the lines that most surely start a row: those with a stub and a value, neither in mid-sentence. */
function usualRowGap(lines: ReadonlyArray<PlacedLine>): number {
  const starts = pairs(lines).filter(
    ([, line]) => stubOf(line) && line.pieces.length > 1 && !line.pieces.every((piece) => startsLower(piece.text)),
  )
  return median(starts.map(([above, line]) => gapBetween(above, line))) ?? 0
}

function pieceOver(piece: Piece, row: Row): Piece | undefined {
  const isOver = (other: Piece) => other.first <= piece.last && piece.first <= other.last
  return row.findLast((line) => line.pieces.some(isOver))?.pieces.find(isOver)
}

/** Whether a line carries on the cells of the row above. `isClose`: nearer to it than rows are to one another. */
function continues(line: PlacedLine, row: Row, columns: ReadonlyArray<Column>, isClose: boolean): boolean {
  const stub = stubOf(line)
  const label = stub && pieceOver(stub, row)
  const rowHasValues = row.some((each) => valuesOf(each).length > 0)
  if (!stub) return rowHasValues ? carriesOnValues(line, row, columns, isClose) : hasFigures(line)
  if (!label) return isClose
  if (isBold(label) !== isBold(stub) || label.text.endsWith(":")) return false
  const readsOn = endsOpen(label.text) || (startsLower(stub.text) && !startsLower(stubOf(row[0])?.text ?? ""))
  if (!rowHasValues)
    return readsOn || (isFull(label, stub, columns) && (isClose || stub.left - label.left < INDENT * stub.size))
  if (hasFigures(line)) return false
  if (line.pieces.length > 1) return readsOn || (isClose && line.pieces.every((piece) => wraps(piece, row, columns)))
  if (stub.text.endsWith(":")) return false
  const hangs = stub.left - label.left > INDENT * stub.size
  return readsOn || stub.text.startsWith("(") || ((isClose || hangs) && wraps(stub, row, columns))
}

/** A line without a stub either carries on the row's values, or is another row under the same stub. */
function carriesOnValues(line: PlacedLine, row: Row, columns: ReadonlyArray<Column>, isClose: boolean): boolean {
  if (line.pieces.some((piece) => piece.last > piece.first && pieceOver(piece, row)?.figure)) return false
  if (isClose || share(line.pieces, (piece) => startsLower(piece.text)) >= 0.5) return true
  if (line.pieces.some((piece) => pieceOver(piece, row)?.figure)) return false
  return line.pieces.length === 1 || count(line.pieces, (piece) => wraps(piece, row, columns)) === line.pieces.length
}

function wraps(piece: Piece, row: Row, columns: ReadonlyArray<Column>): boolean {
  const over = pieceOver(piece, row)
  return over !== undefined && (startsLower(piece.text) || endsOpen(over.text) || isFull(over, piece, columns))
}

/** Whether the first word of `next` would not have fitted after `piece`. */
function isFull(piece: Piece, next: Piece, columns: ReadonlyArray<Column>): boolean {
  const column = columns[piece.first]
  if (!column || piece.figure || piece.last > piece.first) return false
  const [word] = next.words
  const isPhrase = piece.words.length > 1 || piece.right - piece.left > piece.size * 6
  return isPhrase && piece.right - piece.left + piece.size + (word.right - word.left) > column.right - column.left
}

const isBold = (piece: Piece): boolean => piece.words.every((word) => word.style.bold)

/** Whether the lines between two rules are several rows of figures, each with a label of its own. */
export function holdsSeveralRows(lines: ReadonlyArray<PlacedLine>): boolean {
  const records = lines.filter((line) => {
    const values = valuesOf(line)
    const figures = count(values, (piece) => piece.figure && !/^[([]/.test(piece.text))
    return stubOf(line) !== undefined && figures > 0 && figures >= values.length / 2
  })
  const columnsWithFigures = records.flatMap((line) => valuesOf(line).filter((piece) => piece.figure))
  return new Set(columnsWithFigures.map((piece) => piece.first)).size < columnsWithFigures.length
}
