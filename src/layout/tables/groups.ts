/** Moves a label that is centred on several rows to the first of them, where no rule shows that it spans them. */
import { concatenated, most } from "../collections.ts"
import { boundsOf, type Box, middleY } from "../geometry.ts"
import { type Cell, type Cells, hasValueCells, headerOf, isFilled, SAME_AS_ABOVE, type Table } from "./table.ts"

/** In ems. */
const OFF_CENTRE = 0.45

interface Grouping {
  readonly label: Cell
  readonly rows: ReadonlyArray<Cells>
}

const valuesBox = (row: Cells): Box => boundsOf(concatenated(row.slice(1)))

/** Undefined unless every row from the first on falls to a label that is in the middle of its rows. */
function groupingsOf(labels: ReadonlyArray<Cell>, rows: ReadonlyArray<Cells>): Array<Grouping> | undefined {
  const boxes = rows.map(valuesBox)
  const groupings: Array<Grouping> = []
  let start = 0
  for (const label of labels) {
    const top = boxes[start]?.top ?? NaN
    const off = ({ bottom }: Box) => Math.abs((top + bottom) / 2 - middleY(boundsOf(label)))
    const end = boxes.reduce(
      (best, box, index) => (index > start && off(box) < off(boxes[best] as Box) ? index : best),
      start,
    )
    if (start >= boxes.length || off(boxes[end] as Box) > OFF_CENTRE * (label[0]?.size ?? 0)) return undefined
    groupings.push({ label, rows: rows.slice(start, end + 1) })
    start = end + 1
  }
  return start === rows.length && most(groupings, (each) => each.rows.length > 1) ? groupings : undefined
}

export function withGroupLabels(table: Table): Table {
  const header = headerOf(table)
  const body = table.rows.slice(header.length)
  if (header.length === 0 || isFilled(body[0]?.[0] ?? []) || body.length < 2) return table
  const labels = body.map(([label = []]) => label).filter(isFilled)
  const groupings = labels.length > 1 ? groupingsOf(labels, body.filter(hasValueCells)) : undefined
  if (!groupings) return table
  const rows = groupings.flatMap(({ label, rows }) =>
    rows.map((row, index) => row.with(0, index === 0 ? label : SAME_AS_ABOVE)),
  )
  return { ...table, rows: [...header, ...rows] }
}
