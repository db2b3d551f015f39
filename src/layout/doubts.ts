/** Layout's judgement of its own result: the signs that figures have lost their row or column. */
import { count, most, pairs } from "./collections.ts"
import type { Line } from "./lines.ts"
import { isAmount, wordsOfAll } from "./phrases.ts"
import {
  type Cell,
  type Cells,
  hasValueCells,
  headerOf,
  isAmountCell,
  isCrowded,
  isFilled,
  isHeaded,
  isMerged,
  isRecord,
  SAME_AS_LEFT,
  type Table,
  textOf,
} from "./tables/table.ts"
import { isMeasured, startsUpper } from "./wording.ts"

export type Doubt =
  | "several figures in a cell"
  | "figures with no label"
  | "figures with no heading"
  | "columns with the same heading"
  | "text among figures"
  | "figures outside any table"

/** The share of a table's rows of figures that may lack a label, as totals do. */
const UNLABELLED = 0.4
/** So many amounts that stand apart from any sentence were probably in a table or a chart. */
const LOOSE_AMOUNTS = 3
const STRAY_WORDS = 5

const hasLabel = (row: Cells): boolean => {
  const [first = [], second = []] = row
  if (isMerged(first)) return true
  return isFilled(first)
    ? !isAmountCell(first) || !isMeasured(textOf(first)) || !isAmountCell(second)
    : row.some((cell) => cell.some(({ figure }) => !figure))
}

/** A label and its figures are in different rows, or the end of a wrapped label has the figures of the next. */
function isRagged([above, row]: readonly [Cells, Cells]): boolean {
  if (!isRecord(row)) return false
  if (!hasValueCells(above)) return !hasLabel(row)
  return isRecord(above) && startsUpper(textOf(above[0] ?? [])) && /^\p{Ll}{2,} \p{Ll}/u.test(textOf(row[0] ?? []))
}

/** A long text in a column of amounts is probably another table's header, or a note that was taken in. */
const hasStrayText = (column: ReadonlyArray<Cell>): boolean =>
  most(column.filter(isFilled), isAmountCell) &&
  column.some((cell) => wordsOfAll(cell.filter(({ figure }) => !figure)).length >= STRAY_WORDS)

/** Whether a heading comes twice, and the tiers over it do not tell the two apart. */
function hasNamesakes(header: Table["rows"]): boolean {
  const stacks = (header[0] ?? []).flatMap((_, column) => {
    const cells = header.map((row) => row.findLast((cell, index) => index <= column && cell !== SAME_AS_LEFT) ?? [])
    const isOwn = header.some((row) => isFilled(row[column] ?? []))
    return isOwn && column > 0 ? [cells.filter(isFilled).map(textOf).join("\n")] : []
  })
  return stacks.some((stack, index) => stacks.some((other, at) => at !== index && `\n${other}`.endsWith(`\n${stack}`)))
}

export function tableDoubts(table: Table): Array<Doubt> {
  const doubts: Array<Doubt> = []
  if (table.rows.some((row) => row.some(isCrowded))) doubts.push("several figures in a cell")
  const records = table.rows.filter(isRecord)
  if (records.length === 0) return doubts
  if (
    count(records, (row) => !hasLabel(row)) > Math.max(1, UNLABELLED * records.length) ||
    pairs(table.rows).some(isRagged)
  )
    doubts.push("figures with no label")

  const header = headerOf(table)
  const body = table.rows.slice(header.length)
  const columns = (records[0] ?? [])
    .map((_, index) => ({
      hasHeading: isHeaded(header, index),
      isEmpty: !body.some((row) => isFilled(row[index] ?? []) || isMerged(row[index] ?? [])),
      hasAmounts: records.some((row) => isAmountCell(row[index] ?? [])),
    }))
    .slice(1)
  const amounts = columns.filter(({ hasAmounts }) => hasAmounts)
  // A lone column of amounts needs no heading, unless there is one that has missed it.
  const needsHeadings = amounts.length > 1 || columns.some(({ isEmpty }) => isEmpty)
  if (needsHeadings && amounts.some(({ hasHeading }) => !hasHeading)) doubts.push("figures with no heading")
  if (columns.some((_, index) => hasStrayText(body.map((row) => row[index + 1] ?? []))))
    doubts.push("text among figures")
  if (header.length > 1 && hasNamesakes(header)) doubts.push("columns with the same heading")
  return doubts
}

/** `lines` hold what is in no table. A number that opens a line of text counts a section, a note or the line. */
export function textDoubts(lines: ReadonlyArray<Line>): Array<Doubt> {
  let measured = 0
  let rows = 0
  for (const { phrases } of lines) {
    const amounts = phrases.filter((phrase, index) => isAmount(phrase) && (index > 0 || phrases[1]?.figure !== false))
    if (amounts.length > 1) rows += amounts.length - 1
    measured += count(amounts, ({ text }) => isMeasured(text))
  }
  return rows > 1 || measured >= LOOSE_AMOUNTS ? ["figures outside any table"] : []
}
