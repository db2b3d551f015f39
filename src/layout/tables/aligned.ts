/** Reads the cells of a table from how its text lines up, and from whatever rules it has. */
import { concatenated, count, groupsOf, share } from "../collections.ts"
import { boundsOf } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { floorsIn, type Stroke } from "../ruling.ts"
import { startsLower } from "../wording.ts"
import { columnsOf, place, type PlacedLine } from "./columns.ts"
import { type Frame, isRuledBetween, spansAll } from "./frame.ts"
import { withGroupLabels } from "./groups.ts"
import { headerLength, headerRows } from "./header.ts"
import {
  cellsOf,
  gapBetween,
  hasValues,
  holdsSeveralRows,
  isWhole,
  type Row,
  rowsIn,
  stubOf,
  USUAL_LEADING,
  wraps,
} from "./rows.ts"
import { spacedRows } from "./spacing.ts"
import { type Table, tableOf } from "./table.ts"
import { cutAtTabStops } from "./tabStops.ts"

/** With fewer ruled bands than this, the rules mark a table's parts and not its rows. */
const MIN_RULED_ROWS = 3
/** Between two rules, a longer line over a row is the start of its label. */
const SECTION_WORDS = 4
/** In points: how far above or below its rows a table's own rules may lie. */
const RULE_REACH = 30

/** Lines of text, put in the columns that they make. */
export interface Alignment extends Frame {
  readonly lines: ReadonlyArray<PlacedLine>
}

export function alignmentOf(whole: ReadonlyArray<Line>, floors: ReadonlyArray<Stroke>): Alignment {
  const lines = cutAtTabStops(whole)
  const columns = columnsOf(lines)
  return {
    columns,
    floors: floorsIn(floors, boundsOf(lines), RULE_REACH),
    lines: lines.map((line) => place(line, columns)),
  }
}

/** Whether two rules run from the first column to the last, and so make all the text one table's. */
export const isRuledAcross = ({ columns, floors }: Alignment): boolean =>
  count(floors, (floor) => spansAll(floor, columns)) > 1

export function alignedTable(alignment: Alignment, headerEnd = headerLength(alignment.lines, alignment)): Table {
  const { columns, lines } = alignment
  const body = bodyRows(lines.slice(headerEnd), alignment).map((row) => cellsOf(row, columns.length))
  return withGroupLabels(tableOf([...headerRows(lines.slice(0, headerEnd), alignment), ...body], boundsOf(lines)))
}

function bodyRows(lines: ReadonlyArray<PlacedLine>, frame: Frame): Array<Row> {
  const bands = groupsOf(lines, (line, above) => isRuledBetween(frame, above, line))
  const isRuledByRow = bands.length >= MIN_RULED_ROWS && share(bands, holdsSeveralRows) < 1 / 4
  const rows = bands.flatMap((band): Array<Row> => {
    if (band.length === 1) return [band]
    const own = spacedRows(band, frame.columns) ?? rowsIn(band, frame.columns)
    const isOneRow = isRuledByRow && !holdsSeveralRows(band) && count(own, (row) => row.some(isWhole)) < MIN_RULED_ROWS
    return isOneRow && !opensSection(own, frame) ? [band] : own
  })
  return groupsOf(rows, (row, above) => !finishesLabel(row, above)).map(concatenated)
}

/** Shading that alternates line by line runs through a wrapped label. */
function finishesLabel([line]: Row, above: Row): boolean {
  const last = above.at(-1)
  if (!line || !last || !startsLower(stubOf(line)?.text ?? "") || above.some(hasValues)) return false
  const label = above.map((each) => stubOf(each)?.text).join(" ")
  return /^\p{Lu}\S* \S+ .*[^:]$/u.test(label) && gapBetween(last, line) < USUAL_LEADING
}

/** A label alone in a band's first row, over a row with a label of its own. A wrapped label has lines set alike. */
function opensSection([first = [], second = []]: ReadonlyArray<Row>, { columns }: Frame): boolean {
  const [label, next] = [first.at(-1)?.pieces[0], second[0]?.pieces[0]]
  if (!label || !next || first.some(hasValues) || !second.some(isWhole)) return false
  const isSetAlike =
    label.bold === next.bold && Math.abs(label.left - next.left) < label.size / 4 && !label.text.endsWith(":")
  return !(isSetAlike && (first.length > 1 || label.words.length > SECTION_WORDS || wraps(next, first, columns)))
}
