/** Layout's judgement of its own result: the signs that figures have lost their row or column. */
import { count, countPairs, gather, most } from "../internal/collections.ts"
import type { Lines } from "./lines.ts"
import { isAmount, textOfAll, wordsOfAll } from "./phrases.ts"
import { startsInLowerCase, startsInUpperCase } from "./scripts.ts"
import {
  type Cell,
  columnsIn,
  hasValueCells,
  headerOf,
  isAmountCell,
  isCrowded,
  isFilled,
  isHeaded,
  isRecord,
  type Row,
  SAME_AS_ABOVE,
  SAME_AS_LEFT,
  type Table,
} from "./tables/table.ts"
import { isMeasured } from "./wording.ts"

/** The share of a table's rows of figures that may lack a label, as totals do. */
const UNLABELLED = 0.4
/** So many amounts that stand apart from any sentence were probably in a table or a chart. */
const LOOSE_AMOUNTS = 3
const STRAY_WORDS = 5

const stubText = (row: Row): string => textOfAll(row[0] as Cell)

const hasLabel = (row: Row): boolean =>
  row[0]?.length
    ? !isAmountCell(row[0]) || !isMeasured(stubText(row)) || !isAmountCell(row[1])
    : row[0] === SAME_AS_ABOVE || row.some((cell) => cell.some(({ figure }) => !figure))

/** A label and its figures are in different rows, or the end of a wrapped label has the figures of the next. */
const isRagged = (above: Row, row: Row): boolean =>
  (hasValueCells(above)
    ? /^\p{Ll}{2,} \p{Ll}/u.test(stubText(row)) && startsInUpperCase(stubText(above)) && isRecord(above)
    : !hasLabel(row)) && isRecord(row)

/** A cell too narrow for its figure breaks it, and the end falls in a row of its own, under the rest of the label. */
const wrapsFigure = (above: Row, row: Row): boolean =>
  startsInLowerCase(stubText(row)) &&
  row.some((cell, column) => /^\d{0,2}%$/.test(textOfAll(cell)) && /^[\d.,]{7,}$/.test(textOfAll(above[column] ?? [])))

/** A long text in a column of amounts is probably another table's header, or a note that was taken in. */
const hasStrayText = (column: ReadonlyArray<Cell>): boolean =>
  most(column, isAmountCell) &&
  column.some((cell) => wordsOfAll(cell.filter(({ figure }) => !figure)).length >= STRAY_WORDS)

/** Whether a heading comes twice, and the tiers over it do not tell the two apart. */
function hasNamesakes(header: Table["rows"]): boolean {
  const stacks = gather(columnsIn(header), (own, column) => {
    const cells = header.map((row) => row.findLast((cell, index) => index <= column && cell !== SAME_AS_LEFT) ?? [])
    return own.length > 0 && column > 0 ? [cells.filter(isFilled).map(textOfAll).join("\n")] : []
  })
  return stacks.some((stack, index) => stacks.some((other, at) => at !== index && `\n${other}`.endsWith(`\n${stack}`)))
}

/** The first reason found, if there is any. */
export function doubtOfTable(table: Table): string | undefined {
  if (table.rows.some((row) => row.some(isCrowded))) return "several figures in a cell"
  if (countPairs(table.rows, wrapsFigure) > 0) return "a figure on two lines"
  const records = table.rows.filter(isRecord)
  if (records.length === 0) return undefined
  const unlabelled = count(records, (row) => !hasLabel(row))
  if (unlabelled > Math.max(1, UNLABELLED * records.length) || countPairs(table.rows, isRagged) > 0)
    return "figures with no label"
  const header = headerOf(table)
  const columns = columnsIn(table.rows.slice(header.length)).slice(1)
  const hasAmounts = (column: number) => records.some((row) => isAmountCell(row[column]))
  const amounts = columns.map((_, index) => index + 1).filter(hasAmounts)
  // A lone column of amounts needs no heading, unless there is one that has missed it.
  const needsHeadings = amounts.length > 1 || columns.some(({ length }) => length === 0)
  if (needsHeadings && !amounts.every((column) => isHeaded(header, column))) return "figures with no heading"
  if (columns.some(hasStrayText)) return "text among figures"
  return header.length > 1 && hasNamesakes(header) ? "columns with the same heading" : undefined
}

/** `lines` hold what is in no table. A number that opens a line of text counts a section, a note or the line. */
export function doubtOfText(lines: Lines): string | undefined {
  let measured = 0
  let rows = 0
  for (const { phrases } of lines) {
    const amounts = phrases.filter((phrase, index) => isAmount(phrase) && (index > 0 || phrases[1]?.figure !== false))
    if (amounts.length > 1) rows += amounts.length - 1
    measured += count(amounts, ({ text }) => isMeasured(text))
  }
  return rows > 1 || measured >= LOOSE_AMOUNTS ? "figures outside any table" : undefined
}
