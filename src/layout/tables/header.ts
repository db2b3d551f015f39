/** The header of a table without a grid: where it ends, and how its lines stack into tiers. */
import { count } from "../collections.ts"
import { middleX } from "../geometry.ts"
import { isAmount, type Phrase } from "../phrases.ts"
import { floorsBetween, passes } from "../ruling.ts"
import { isMeasured, isNumber, isPeriod, startsLower } from "../wording.ts"
import { type Piece, pieceOf, type PlacedLine, shareColumns } from "./columns.ts"
import { type Frame, isRuledBetween } from "./frame.ts"
import { hasValues, interleave, isData, isWhole, leadsInto, stubOf, valuesOf } from "./rows.ts"
import { spansIn } from "./spans.ts"
import { blankRow, type Cell, mergeAcross, textOf } from "./table.ts"

const MAX_HEADER_LINES = 12
/** More lines than this with both a stub and values are rows, under a rule and without one. */
const MAX_WHOLE_LINES = { ruled: 4, unruled: 2 }
/** Headings can be figures, but not in more lines than this. */
const MAX_FIGURE_LINES = 2

interface Heading {
  first: number
  last: number
  readonly tier: number
  phrases: Array<Phrase>
  /** Its last line so far. */
  foot: PlacedLine
}

/** Whether a row with a label and a number starts at a line. A wrapped label may start half a line above its numbers. */
function opensRecord(line: PlacedLine, above: PlacedLine | undefined, next: PlacedLine | undefined): boolean {
  if (above && next && leadsInto(line, next)) return true
  // The first rows of a group have only their own labels, in the second column.
  const [label, ...values] = line.pieces
  if (
    above &&
    label?.first === 1 &&
    !label.figure &&
    (values.length > 1 || isMeasured(values[0]?.text ?? "")) &&
    values.every(isAmount)
  )
    return true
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
    const spans = spansIn(line, lines, frame)
    for (const [place, piece] of line.pieces.entries()) {
      const { first, last } = spans[place] ?? piece
      const over = headings.filter((heading) => shareColumns(heading, { first, last }))
      const started = headingStarted(pieceOf(piece, first, last), line, lines[index + 1], over, frame)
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
