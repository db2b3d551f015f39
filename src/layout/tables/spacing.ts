/** Finds the rows of a table of text from the room between them, which is more than that between a cell's lines. */
import { concatenated, count, groupsOf, median, pairs, share } from "../collections.ts"
import { startsLower } from "../wording.ts"
import type { Column, Piece, PlacedLine } from "./columns.ts"
import { gapBetween, hasValues, holdsSeveralRows, type Row, ROW_SPACING, stubOf, wraps } from "./rows.ts"

const MIN_WRAPS = 2
/** The share of the spaced groups of lines that must each have a single label. */
const LABELLED = 0.7

/** In ems: the room over the lines that carry on a sentence in a value. */
function leadingOf(lines: ReadonlyArray<PlacedLine>): number | undefined {
  const latest: Array<Piece> = []
  const gaps: Array<number> = []
  for (const { pieces } of lines)
    for (const piece of pieces) {
      const over = latest[piece.first]
      if (over && piece.first > 0 && !piece.figure && startsLower(piece.text))
        gaps.push((piece.top - over.bottom) / piece.size)
      latest[piece.first] = piece
    }
  return gaps.length < MIN_WRAPS ? undefined : median(gaps)
}

export const isLabelled = (row: Row): boolean => row.some(stubOf)

/** Undefined if spacing does not part the rows. `room` is the least, in ems, that it adds between them. */
export function spacedRows(
  lines: ReadonlyArray<PlacedLine>,
  columns: ReadonlyArray<Column>,
  room = ROW_SPACING,
): Array<Row> | undefined {
  const leading = leadingOf(lines)
  if (leading === undefined) return undefined
  const groups = groupsOf(lines, (line, above) => gapBetween(above, line) > leading + room)
  const isParagraph = (group: Row) =>
    !isLabelled(group) && group.every(({ pieces }) => pieces.length === 1 && pieces[0]?.figure === false)
  const rows = groupsOf(groups, (group) => !isParagraph(group)).map(concatenated)
  const hasOneLabel = (row: Row) =>
    isLabelled(row) &&
    pairs(row.filter(stubOf)).every(
      ([
        above,
        {
          pieces: [stub],
        },
      ]) => stub && wraps(stub, [above], columns),
    )
  const areRows = count(rows, (row) => row.some(hasValues)) > 1 && share(rows, hasOneLabel) >= LABELLED
  return areRows && !rows.some(holdsSeveralRows) ? rows : undefined
}
