import { concatenated, count, pairs } from "../collections.ts"
import type { PageContent } from "../content.ts"
import type { Box } from "../geometry.ts"
import { isAmount, type Phrase, wordsOfAll } from "../phrases.ts"
import { shareRow } from "../rows.ts"
import { areTwoNumbers, isBracketed, isCurrency, isPeriod, trailsFigure } from "../wording.ts"

const MAX_HEADER_ROWS = 6
/** In ems: wider than the space that groups a number's digits. */
const FIGURE_SPACE = 0.42

/** A grid of cells. Every row has the same length. */
export interface Table extends Box {
  readonly rows: ReadonlyArray<Cells>
}

export type Cell = ReadonlyArray<Phrase>
export type Cells = ReadonlyArray<Cell>

/** The further places of a merged cell. They hold no text, and are told from empty cells by identity. */
export const SAME_AS_LEFT: Cell = []
export const SAME_AS_ABOVE: Cell = []

export const isMerged = (cell: Cell): boolean => cell === SAME_AS_LEFT || cell === SAME_AS_ABOVE

export function mergeAcross(row: Array<Cell>, first: number, last: number): void {
  for (let column = first + 1; column <= last; column++) if (row[column]?.length === 0) row[column] = SAME_AS_LEFT
}

/** What is on a page besides its text and rules. */
export type Art = Pick<PageContent, "fills" | "drawings" | "images">

export const isFilled = (cell: Cell): boolean => cell.length > 0

export const textOf = (cell: Cell): string =>
  cell.length === 1
    ? (cell[0] as Phrase).text
    : cell
        .map(({ text }) => text)
        .filter(Boolean)
        .join(" ")

export function blankRow(columnCount: number): Array<Cell> {
  const row: Array<Cell> = []
  while (row.length < columnCount) row.push([])
  return row
}

export function addTo(row: Array<Cell>, column: number, phrase: Phrase): void {
  const cell = row[column]
  if (cell) row[column] = cell.length === 0 ? [phrase] : [...cell, phrase]
}

/** A table without the rows and columns that are empty throughout. */
export const tableOf = (rows: Table["rows"], { left, top, right, bottom }: Box): Table => {
  const used = (rows[0] ?? []).map((_, column) => rows.some((row) => row[column]?.some(({ text }) => text !== "")))
  const kept = rows.filter((row) => row.some(isFilled)).map((row) => row.filter((_, column) => used[column]))
  return { left, top, right, bottom, rows: kept }
}

/** The filled cells of each column. */
export const columnsIn = ({ rows }: Table): Array<Array<Cell>> =>
  (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] ?? []).filter(isFilled))

/** The rows with text in more than one cell. */
export const fullRowsIn = ({ rows }: Table): Table["rows"] => rows.filter((row) => count(row, isFilled) > 1)

export const cellsIn = ({ rows }: Table): Array<Cell> => concatenated(rows)

export const contentOf = (table: Table): Array<Phrase> => concatenated(cellsIn(table))

export const hasValueCells = (row: Cells): boolean => row.findLastIndex(isFilled) > 0

export const isAmountCell = (cell: Cell): boolean =>
  cell.length > 0 && isAmount(cell[0] as Phrase) && cell.every(({ figure }) => figure)

/** A row with amounts for a third of its values or more. Years count double against it, since they head columns. */
export function isRecord(row: Cells): boolean {
  let amounts = 0
  let others = 0
  for (let column = 1; column < row.length; column++) {
    const cell = row[column] as Cell
    if (isAmountCell(cell)) amounts++
    else if (cell.some(({ figure, text }) => !figure || isPeriod(text))) others += cell[0]?.figure ? 2 : 1
  }
  return amounts > 0 && 2 * amounts >= others
}

/** The rows with headings in them, over the first row of amounts. A table of text has one. */
export function headerOf({ rows }: Table): Table["rows"] {
  const firstRecord = rows.findIndex(isRecord)
  const top = rows.slice(0, firstRecord < 0 || firstRecord > MAX_HEADER_ROWS ? 1 : firstRecord)
  return top.slice(0, top.findLastIndex(hasValueCells) + 1)
}

export const isHeaded = (header: Table["rows"], column: number): boolean =>
  header.some((row) => isFilled(row[column] ?? []) || row[column] === SAME_AS_LEFT)

/** Two amounts with nothing to join them. One in brackets may be the other's error or share. */
export function isCrowded(cell: Cell): boolean {
  if (cell.length === 0 || (cell.length === 1 && !cell[0]?.figure)) return false
  const words = wordsOfAll(cell).filter(({ text }) => !isCurrency(text) && !trailsFigure(text))
  const clashes = count(pairs(words), ([word, next]) => {
    const isApart = !shareRow(word, next) || next.left - word.right > FIGURE_SPACE * word.style.size
    return isApart && areTwoNumbers(word.text, next.text) && /[\d)%]$/.test(word.text) && !isPeriod(next.text)
  })
  const isAside =
    clashes === 1 && isBracketed(textOf(cell.slice(-1)).split(" ").at(-1) ?? "") && !isBracketed(textOf(cell))
  return !isAside && clashes > 0 && clashes * 3 >= words.length - 1
}
