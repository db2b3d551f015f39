/** Decides which lines of text make one row, where no rule says so. */
import { count, groupsOf, lastOf, median, pairs, share } from "../collections.ts"
import { width } from "../geometry.ts"
import { isLeader, type Phrase } from "../phrases.ts"
import { endsOpen, isBracketed, isNumber, startsLower, startsUpper } from "../wording.ts"
import { type Column, type Piece, type PlacedLine, shareColumns } from "./columns.ts"
import { addTo, blankRow, type Cell } from "./table.ts"

export type Row = ReadonlyArray<PlacedLine>

// In ems.
/** Lines that overlap by this much belong to cells that are centred beside one another. */
const INTERLEAVED = 0.15
/** The lines of a scan overlap a little merely because it is askew. */
const INTERLEAVED_IN_SCAN = 0.35
/** The room between the lines of one cell: the most that is usual, and the most of all. */
export const USUAL_LEADING = 0.5
const MAX_LEADING = 0.75
/** How much more room than that between its own lines sets a row apart. */
export const ROW_SPACING = 0.15
const INDENT = 0.3
/** A shorter word alone on its line is a whole label, however narrow its column. */
const LONG_WORD = 6
/** How far back in a row the text over a piece is looked for, in lines. */
const LOOK_BACK = 40

/** The text in the first column, which names the row. */
export const stubOf = ({ pieces }: PlacedLine): Piece | undefined => (pieces[0]?.first === 0 ? pieces[0] : undefined)

export const valuesOf = (line: PlacedLine): Array<Piece> => line.pieces.filter((piece) => piece.first > 0)

export const hasValues = (line: PlacedLine): boolean => (line.pieces.at(-1)?.first ?? 0) > 0

export const isWhole = (line: PlacedLine): boolean => stubOf(line) !== undefined && hasValues(line)

export function isData(line: PlacedLine): boolean {
  let balance = 0
  for (const { first, datum } of line.pieces) if (first > 0) balance += datum ? 1 : -1
  return balance >= 0 && hasValues(line)
}

export const endsInLeader = (piece: Phrase | undefined): boolean => piece !== undefined && isLeader(lastOf(piece.words))

const hasFigures = (line: PlacedLine): boolean => line.pieces.some((piece) => piece.first > 0 && piece.figure)

export const gapBetween = (above: PlacedLine, line: PlacedLine): number =>
  (Math.max(above.top, line.top) - Math.min(above.bottom, line.bottom)) / line.size

export const interleave = (above: PlacedLine, line: PlacedLine): boolean =>
  gapBetween(above, line) < -(line.pieces[0]?.words[0].style.ocr ? INTERLEAVED_IN_SCAN : INTERLEAVED)

export function cellsOf(row: Row, columnCount: number): Array<Cell> {
  const cells = blankRow(columnCount)
  for (const { pieces } of row) for (const piece of pieces) addTo(cells, piece.first, piece)
  return cells
}

export function rowsIn(lines: ReadonlyArray<PlacedLine>, columns: ReadonlyArray<Column>): Array<Row> {
  const rowGap = usualRowGap(lines)
  let index = 0
  return groupsOf(lines, (line, above, whole) => {
    const next = lines[++index + 1]
    const row = whole.length > LOOK_BACK ? whole.slice(-LOOK_BACK) : whole
    if (line.pieces.some((piece) => piece.first > 0 && piece.figure && pieceOver(piece, row)?.figure)) return true
    if (interleave(above, line)) return false
    const gap = gapBetween(above, line)
    if (gap > MAX_LEADING) return true
    if (next && row.some(hasValues) && row.some(stubOf) && opensTallRow(line, next)) return true
    if (row.length === 1 && leadsInto(above, line)) return false
    const isClose = gap < rowGap - ROW_SPACING
    const stub = stubOf(line)
    if (stub && !isClose && gap > USUAL_LEADING && !startsLower(stub.text) && !endsOpen(stubOf(above)?.text ?? ""))
      return true
    return !(stub ? carriesOnLabel(line, stub, row, columns, isClose) : carriesOnValues(line, row, columns, isClose))
  })
}

/** The room above the lines that most surely start a row: those with a stub and a value, not all in mid-sentence. */
function usualRowGap(lines: ReadonlyArray<PlacedLine>): number {
  const starts = pairs(lines).filter(
    ([, line]) => isWhole(line) && !line.pieces.every((piece) => startsLower(piece.text)),
  )
  const gaps = starts.map(([above, line]) => gapBetween(above, line))
  if (starts.some(([, line]) => hasFigures(line))) return median(gaps)
  // In a table of text, wrapped lines look whole too, and may outnumber the first lines of rows.
  return gaps.toSorted((a, b) => a - b)[Math.floor(gaps.length * 0.75)] ?? 0
}

/** The first line of a cell whose neighbours are set at its middle or its foot. */
const opensTallRow = (line: PlacedLine, next: PlacedLine): boolean =>
  (interleave(line, next) && !line.pieces.every((piece) => startsLower(piece.text))) || leadsInto(line, next)

/** Whether a line holds only the beginnings of values that end among the next line's figures. */
export const leadsInto = (line: PlacedLine, next: PlacedLine): boolean =>
  hasFigures(next) &&
  line.pieces.every(
    (piece) =>
      piece.first > 0 &&
      !startsLower(piece.text) &&
      endsOpen(piece.text) &&
      next.pieces.some((under) => shareColumns(under, piece) && !under.figure),
  )

function pieceOver(piece: Piece, row: Row): Piece | undefined {
  const isOver = (other: Piece) => shareColumns(other, piece)
  return row.findLast((line) => line.pieces.some(isOver))?.pieces.find(isOver)
}

/** Whether a line with a stub belongs to the row above. `isClose`: it is nearer than rows are to one another. */
function carriesOnLabel(line: PlacedLine, stub: Piece, row: Row, columns: ReadonlyArray<Column>, isClose: boolean) {
  const label = pieceOver(stub, row)
  if (!label) return isClose
  if (label.bold !== stub.bold || label.text.endsWith(":") || endsInLeader(label)) return false
  const opening = row.map(stubOf).find(Boolean) ?? label
  const readsOn = endsOpen(label.text) || (startsLower(stub.text) && !startsLower(opening.text))
  const hangs = stub.left - label.left > INDENT * stub.size
  if (!row.some(hasValues)) return readsOn || (isFull(label, stub, columns) && (isClose || !hangs))
  if (hasFigures(line)) return readsOn && (!row.some(hasFigures) || line.pieces.every((piece) => pieceOver(piece, row)))
  if (hasValues(line)) return readsOn || (isClose && line.pieces.some((piece) => wraps(piece, row, columns)))
  if (readsOn) return true
  return !stub.text.endsWith(":") && (isBracketed(stub.text) || ((isClose || hangs) && wraps(stub, row, columns)))
}

/** A line without a stub either carries on the row's values, or is another row under the same stub. */
function carriesOnValues(line: PlacedLine, row: Row, columns: ReadonlyArray<Column>, isClose: boolean): boolean {
  if (!row.some(hasValues)) return hasFigures(line)
  const underFigures = line.pieces.filter((piece) => pieceOver(piece, row)?.figure)
  if (underFigures.some((piece) => piece.last > piece.first)) return false
  if (isClose || share(line.pieces, (piece) => startsLower(piece.text)) >= 0.5) return true
  if (line.pieces.some((piece) => endsOpen(pieceOver(piece, row)?.text ?? ""))) return true
  if (underFigures.length > 0 || line.pieces.some((piece) => piece.datum)) return false
  return line.pieces.length === 1 || line.pieces.some((piece) => wraps(piece, row, columns))
}

export function wraps(piece: Piece, row: Row, columns: ReadonlyArray<Column>): boolean {
  const over = pieceOver(piece, row)
  return over !== undefined && (startsLower(piece.text) || endsOpen(over.text) || isFull(over, piece, columns))
}

/** Whether the first word of `next` would not have fitted after `piece`. */
function isFull(piece: Piece, next: Piece, columns: ReadonlyArray<Column>): boolean {
  const column = columns[piece.first]
  if (!column || piece.figure || piece.last > piece.first) return false
  const isPhrase = piece.words.length > 1 || width(piece) > LONG_WORD * piece.size
  return isPhrase && width(piece) + piece.size + width(next.words[0]) > column.right - column.left
}

/** Whether the lines between two rules are several rows: two of them have a leader, or a number in one column. */
export function holdsSeveralRows(lines: ReadonlyArray<PlacedLine>): boolean {
  if (lines.length < 2) return false
  if (count(lines, (line) => hasValues(line) && endsInLeader(stubOf(line))) > 1) return true
  // A figure in brackets under a plain one is its error or share, in the same cell. A whole number with a label
  // of its own is a loss.
  const plain = new Set<number>()
  const bracketed = new Set<number>()
  for (const line of lines) {
    if (line.pieces.length < 2 || (!stubOf(line) && line.pieces.every((piece) => piece.figure))) continue
    const isRecord = isData(line) && startsUpper(stubOf(line)?.text ?? "")
    for (const { first, text, figure, datum } of line.pieces) {
      if (!(first > 0 ? datum : figure) || !(isRecord || isNumber(text))) continue
      const columns = isBracketed(text) && (!isRecord || /[.%]/.test(text)) ? bracketed : plain
      if (columns.has(first)) return true
      columns.add(first)
    }
  }
  return false
}
