/** Reads the cells of a table from how its text lines up, and from whatever rules it has. */
import { concatenated, count, groupsOf, most, share } from "../../internal/collections.ts"
import { boundsOf, middleY } from "../geometry.ts"
import { gapBetween, type Line, type Lines, phrasesIn } from "../lines.ts"
import { textOfAll } from "../phrases.ts"
import { opensMidSentence } from "../wording.ts"
import { headerLengthOf, headerRows } from "./header.ts"
import { holdsSeveralRows, rowsBySpacing, rowsByText } from "./rows.ts"
import { hasValues, isRuledBetween, isWhole, LEADING, type Run, stubOf } from "./run.ts"
import { type Cell, hasValueCells, isFilled, type Row, rowOf, SAME_AS_ABOVE, type Table, tableOf } from "./table.ts"

/** With fewer ruled bands than this, the rules mark a table's parts and not its rows. */
const MIN_RULED_ROWS = 3
/** Between two rules, a longer line over a row is the start of its label. */
const SECTION_WORDS = 4
/** In ems: how far a label may be from the middle of the rows that it spans. */
const OFF_CENTRE = 0.45

export function alignedTable(run: Run): Table {
  const headerLength = headerLengthOf(run)
  const body = bodyRows(run.lines.slice(headerLength), run).map((lines) => rowOf(lines, run.columns.length))
  const rows = (headerLength > 0 && withGroupLabels(body)) || body
  return tableOf([...headerRows(run.lines.slice(0, headerLength), run), ...rows], boundsOf(run.lines))
}

function bodyRows(lines: Lines, run: Run): Array<Lines> {
  const bands = groupsOf(lines, (line, above) => isRuledBetween(run, above, line))
  const isRuledByRow = bands.length >= MIN_RULED_ROWS && share(bands, holdsSeveralRows) < 1 / 4
  const rows = bands.flatMap((band): Array<Lines> => {
    if (band.length === 1) return [band]
    const own = rowsBySpacing(band, run.columns) ?? rowsByText(band, run.columns)
    const isOneRow = isRuledByRow && !holdsSeveralRows(band) && count(own, (row) => row.some(isWhole)) < MIN_RULED_ROWS
    return isOneRow && !opensSection(own) ? [band] : own
  })
  return groupsOf(rows, (row, above) => !finishesLabel(row[0] as Line, above)).map(concatenated)
}

/** Shading that alternates line by line runs through a wrapped label. */
const finishesLabel = (line: Line, above: Lines): boolean =>
  !above.some(hasValues) &&
  opensMidSentence(stubOf(line)?.text ?? "") &&
  /^\p{Lu}\S* \S+ .*[^:]$/u.test(textOfAll(phrasesIn(above))) &&
  gapBetween(above.at(-1) as Line, line) < LEADING

/** A label alone in a band's first row, over a row with a label of its own. A wrapped label has lines set alike. */
function opensSection([first = [], second = []]: ReadonlyArray<Lines>): boolean {
  const [label, next] = [first.at(-1)?.phrases[0], second[0]?.phrases[0]]
  if (!label || !next || first.some(hasValues) || !second.some(isWhole)) return false
  const isSetAlike = label.bold === next.bold && Math.abs(label.left - next.left) < label.size / 4
  return !isSetAlike || label.text.endsWith(":") || (first.length === 1 && label.words.length <= SECTION_WORDS)
}

/** If every label is centred on its rows, and most on several, each moves to the first of them. */
function withGroupLabels(body: ReadonlyArray<Row>): Array<Row> | undefined {
  if (body[0]?.[0]?.length !== 0) return undefined
  const labels = body.map((row) => row[0] as Cell).filter(isFilled)
  const rest = body.filter(hasValueCells).map((row) => ({ row, box: boundsOf(concatenated(row.slice(1))) }))
  const groups = labels.map((label) => {
    const foot = 2 * middleY(boundsOf(label)) - (rest[0]?.box.top ?? NaN)
    const last = rest.findIndex(({ box }) => Math.abs(box.bottom - foot) < 2 * OFF_CENTRE * (label[0]?.size ?? 0))
    return rest.splice(0, last + 1).map(({ row }, index) => row.with(0, index === 0 ? label : SAME_AS_ABOVE))
  })
  const fits = rest.length === 0 && groups.length > 1 && groups.every(({ length }) => length > 0)
  return fits && most(groups, ({ length }) => length > 1) ? concatenated(groups) : undefined
}
