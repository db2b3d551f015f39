/** The header of a table without a grid: where it ends, and how its lines stack into tiers. */
import { count, share } from "../collections.ts"
import { middleX } from "../geometry.ts"
import { isAmount, type Phrase } from "../phrases.ts"
import { floorsBetween, passes, type Stroke } from "../ruling.ts"
import { isNumber, isPeriod, startsLower } from "../wording.ts"
import { type Column, type Piece, pieceOf, type PlacedLine, shareColumns, type Span } from "./columns.ts"
import { hasValues, interleave, isData, isWhole, leadsInto, stubOf, valuesOf } from "./rows.ts"
import { blankRow, type Cell, mergeAcross, textOf } from "./table.ts"

const MAX_HEADER_LINES = 12
/** More lines than this with both a stub and values are rows, under a rule and without one. */
const MAX_WHOLE_LINES = { ruled: 4, unruled: 2 }
/** Headings can be figures, but not in more lines than this. */
const MAX_FIGURE_LINES = 2
/** The share of the columns that a rule under a whole row runs beneath. */
const RULED_ROW = 0.7
/** How far off centre a heading may be, as a share of the width that it heads. */
const OFF_CENTRE = 0.15

/** What the lines of a table are set in. */
export interface Frame {
  readonly columns: ReadonlyArray<Column>
  readonly floors: ReadonlyArray<Stroke>
}

interface Heading {
  first: number
  last: number
  readonly tier: number
  phrases: Array<Phrase>
  /** Its last line so far. */
  foot: PlacedLine
}

export const underlies = (floor: Stroke, column: Column): boolean =>
  Math.min(floor.to, column.right) - Math.max(floor.from, column.left) > (column.right - column.left) / 2

export const spansAll = (floor: Stroke, columns: ReadonlyArray<Column>): boolean =>
  [columns[0], columns.at(-1)].every((column) => column && underlies(floor, column))

/** Whether rules between two lines run under the first column and most others. */
export function isRuledBetween(frame: Frame, above: PlacedLine, below: PlacedLine): boolean {
  const floors = floorsBetween(frame.floors, above, below)
  if (floors.length === 0) return false
  const ruled = frame.columns.map((column) => floors.some((floor) => underlies(floor, column)))
  return ruled[0] === true && share(ruled, Boolean) >= RULED_ROW
}

/** Whether a row with a label and a number starts at a line. A wrapped label may start half a line above its numbers. */
function opensRecord(line: PlacedLine, above: PlacedLine | undefined, next: PlacedLine | undefined): boolean {
  if (above && next && leadsInto(line, next)) return true
  // The first rows of a group have only their own labels, in the second column.
  const [label, ...values] = line.pieces
  if (above && label?.first === 1 && !label.figure && values.length > 1 && values.every(isAmount)) return true
  const hasLabel = stubOf(line) !== undefined || (above !== undefined && !hasValues(above) && interleave(above, line))
  return hasLabel && (isData(line) || valuesOf(line).some((piece) => piece.datum && isNumber(piece.text)))
}

/** How many of the lines are the header. */
export function headerLength(lines: ReadonlyArray<PlacedLine>, frame: Frame): number {
  const top = lines.slice(0, MAX_HEADER_LINES + 1)
  const fits = (end: number, limit: number) =>
    end >= 0 && count(top.slice(0, end), isWhole) <= limit && count(top.slice(0, end), isData) <= MAX_FIGURE_LINES
  const firstRecord = top.findIndex((line, index) => opensRecord(line, top[index - 1], top[index + 1]))

  const ruled = top.findIndex((line, index) => {
    const above = top[index - 1]
    if (!above || !isRuledBetween(frame, above, line)) return false
    return (
      (index === firstRecord && isWhole(above) && valuesOf(line).every(({ datum }) => datum) && !isData(above)) ||
      namesColumns(top.slice(0, index), frame)
    )
  })
  // Headings can be figures, but not all of a line's, under another that has named the columns already.
  const isNamed = top.slice(0, firstRecord).some(({ pieces }) => pieces.length >= Math.max(3, frame.columns.length - 1))
  const isRow = isNamed && top[firstRecord]?.pieces.every(({ first, figure }) => first === 0 || figure)
  if (fits(ruled, MAX_WHOLE_LINES.ruled) && (firstRecord < 0 || ruled <= firstRecord + (isRow ? 0 : 1))) {
    const opensSection = !hasValues(top[ruled - 1] as PlacedLine) && top[ruled - 1]?.pieces[0]?.text.endsWith(":")
    return opensSection ? top.slice(0, ruled).findLastIndex(hasValues) + 1 : ruled
  }

  const firstPlain = top.findIndex((line) => !line.pieces.every(({ bold }) => bold))
  const firstStub = top.findIndex(stubOf)
  const ends = [firstRecord, firstPlain > 0 && firstRecord < 0 ? firstPlain : -1, firstStub]
  const end = ends.find((each) => fits(each, MAX_WHOLE_LINES.unruled)) ?? 0
  return top.slice(0, end).findLastIndex(hasValues) + 1
}

/** Whether most columns of values have a heading of their own in these lines. */
function namesColumns(lines: ReadonlyArray<PlacedLine>, { columns }: Frame): boolean {
  const own = lines.flatMap(valuesOf).filter((piece) => piece.first === piece.last)
  return new Set(own.map((piece) => piece.first)).size > (columns.length - 1) / 2
}

/** The header's rows. Lines over the same columns make one heading, a tier below any that spans it. */
export function headerRows(lines: ReadonlyArray<PlacedLine>, frame: Frame): Array<Array<Cell>> {
  const headings: Array<Heading> = []
  for (const [index, line] of lines.entries()) {
    const below = lines.slice(index + 1)
    const shares = equalShares(line, below, frame)
    for (const piece of line.pieces) {
      const { first, last } = underlinedSpan(piece, line, below, frame) ?? shares?.get(piece) ?? piece
      const over = headings.filter((heading) => shareColumns(heading, { first, last }))
      const started = headingStarted(pieceOf(piece, first, last), line, below[0], over, frame)
      if (started) {
        started.first = Math.min(first, started.first)
        started.last = Math.max(last, started.last)
        started.phrases.push(piece)
        started.foot = line
      } else {
        const tier = over.reduce((deepest, heading) => Math.max(deepest, heading.tier + 1), 0)
        headings.push({ first, last, tier, phrases: [piece], foot: line })
      }
    }
  }
  const rows: Array<Array<Cell>> = []
  for (const { tier, first, phrases } of headings) (rows[tier] ??= blankRow(frame.columns.length))[first] = phrases
  for (const { tier, first, last } of headings) if (first > 0) mergeAcross(rows[tier] ?? [], first, last)
  return rows
}

/** The heading that a piece is a further line of, among those `over` it. */
function headingStarted(
  piece: Piece,
  line: PlacedLine,
  next: PlacedLine | undefined,
  over: ReadonlyArray<Heading>,
  { floors }: Frame,
): Heading | undefined {
  const nearest = over.at(-1)
  if (!nearest || floorsBetween(floors, nearest.foot, line).some((floor) => passes(floor, middleX(piece))))
    return undefined
  const level = next && interleave(line, next) ? line.pieces.concat(next.pieces) : line.pieces
  const readsOn = startsLower(piece.text) && count(level, (each) => shareColumns(each, nearest)) === 1
  const isOnlyOneOver = count(over, (heading) => heading.foot === nearest.foot) === 1
  const isAsWide = piece.first <= nearest.first && nearest.last <= piece.last
  const isUnderPeriod = piece.last > piece.first && isPeriod(textOf(nearest.phrases))
  return readsOn || (isOnlyOneOver && isAsWide && !isUnderPeriod) ? nearest : undefined
}

/** The columns over which a heading has a rule to itself. */
function underlinedSpan(
  piece: Piece,
  line: PlacedLine,
  below: ReadonlyArray<PlacedLine>,
  frame: Frame,
): Span | undefined {
  const next = below.find((each) => each.pieces.some((other) => shareColumns(other, piece))) ?? below.at(-1)
  if (!next || piece.first === 0) return undefined
  const underline = floorsBetween(frame.floors, line, next).find((floor) =>
    line.pieces.every((other) => passes(floor, middleX(other)) === (other === piece)),
  )
  if (!underline) return undefined
  const first = frame.columns.findIndex((column, index) => index > 0 && underlies(underline, column))
  const span = { first, last: frame.columns.findLastIndex((column) => underlies(underline, column)) }
  return first > 0 && isCentred(piece, span, frame) ? span : undefined
}

function isCentred(piece: Piece, { first, last }: Span, { columns }: Frame): boolean {
  const [left, right] = [columns[first]?.left ?? 0, columns[last]?.right ?? 0]
  return Math.abs(middleX(piece) - (left + right) / 2) < OFF_CENTRE * (right - left) + piece.size
}

/** Two headings over six columns head three each, if each is centred on its three. */
function equalShares(line: PlacedLine, [next]: ReadonlyArray<PlacedLine>, frame: Frame): Map<Piece, Span> | undefined {
  const pieces = valuesOf(line)
  const each = (frame.columns.length - 1) / pieces.length
  if (!next || !Number.isInteger(each) || each < 2 || (hasValues(next) && interleave(line, next))) return undefined
  const shares = new Map(pieces.map((piece, index) => [piece, { first: 1 + index * each, last: (index + 1) * each }]))
  // The first line of one column's heading can be centred on the table by chance.
  const readsOn = (piece: Piece) =>
    next.pieces.some(
      (other) =>
        other.first === piece.first && other.last === piece.last && (pieces.length === 1 || startsLower(other.text)),
    )
  return [...shares].every(([piece, span]) => isCentred(piece, span, frame) && !readsOn(piece)) ? shares : undefined
}
