/** A table's cells, the terms in which they are described, and how they are written. */
import { concatenated, count, countPairs } from "../../internal/collections.ts"
import { type Box, shareRow } from "../geometry.ts"
import { type Lines, phrasesIn } from "../lines.ts"
import { isAmount, type Phrase, textOfAll, wordsOfAll } from "../phrases.ts"
import { areTwoNumbers, isBracketed, isCurrency, isPeriod, trailsFigure } from "../wording.ts"
import type { Span } from "./run.ts"

const MAX_HEADER_ROWS = 6
/** In ems: wider than the space that groups a number's digits. */
const FIGURE_SPACE = 0.42

export type Cell = ReadonlyArray<Phrase>
export type Row = ReadonlyArray<Cell>

/** A grid of cells. Every row has the same length. */
export interface Table extends Box {
  readonly rows: ReadonlyArray<Row>
}

/** The further places of a merged cell hold no text, and are told from empty cells by identity. */
export const EMPTY: Cell = []
export const SAME_AS_LEFT: Cell = []
export const SAME_AS_ABOVE: Cell = []

export const isFilled = (cell: Cell): boolean => cell.length > 0

export function mergeAcross(row: Array<Cell>, { first, last }: Span): void {
  for (let column = first + 1; column <= last; column++) if (row[column]?.length === 0) row[column] = SAME_AS_LEFT
}

/** Each phrase goes in the first of its columns. */
export function rowOf(lines: Lines, columnCount: number): Array<Cell> {
  const row: Array<Cell> = []
  while (row.length < columnCount) row.push(EMPTY)
  for (const phrase of phrasesIn(lines)) row[phrase.first] = (row[phrase.first] as Cell).concat(phrase)
  return row
}

/** A table without the rows and columns that are empty throughout. */
export function tableOf(rows: Table["rows"], { left, top, right, bottom }: Box): Table {
  const used = (rows[0] ?? []).map((_, column) => rows.some((row) => row[column]?.some(({ text }) => text !== "")))
  const kept = rows.filter((row) => row.some(isFilled)).map((row) => row.filter((_, column) => used[column]))
  return { left, top, right, bottom, rows: kept }
}

/** The filled cells of each column. */
export const columnsIn = (rows: Table["rows"]): Array<Array<Cell>> =>
  (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] as Cell).filter(isFilled))

/** The rows with text in more than one cell. */
export const fullRowsIn = ({ rows }: Table): Table["rows"] => rows.filter((row) => count(row, isFilled) > 1)

export const cellsIn = ({ rows }: Table): Array<Cell> => concatenated(rows)

export const contentOf = (table: Table): Array<Phrase> => concatenated(cellsIn(table))

export const hasValueCells = (row: Row): boolean => row.findLastIndex(isFilled) > 0

export const isAmountCell = (cell: Cell = EMPTY): boolean =>
  cell.length > 0 && isAmount(cell[0] as Phrase) && cell.every(({ figure }) => figure)

/** A row with amounts for a third of its values or more. Years count double against it, since they head columns. */
export function isRecord(row: Row): boolean {
  let amounts = 0
  let others = 0
  for (let column = 1; column < row.length; column++) {
    const cell = row[column] as Cell
    if (isAmountCell(cell)) amounts++
    else if (cell.some(({ datum }) => !datum)) others += cell[0]?.figure ? 2 : 1
  }
  return amounts > 0 && 2 * amounts >= others
}

/** The rows with headings in them, over the first row of amounts. A table of text has one. */
export function headerOf({ rows }: Table): Table["rows"] {
  const firstRecord = rows.slice(0, MAX_HEADER_ROWS + 1).findIndex(isRecord)
  const top = rows.slice(0, firstRecord < 0 ? 1 : firstRecord)
  return top.slice(0, top.findLastIndex(hasValueCells) + 1)
}

export const isHeaded = (header: Table["rows"], column: number): boolean =>
  header.some((row) => isFilled(row[column] as Cell) || row[column] === SAME_AS_LEFT)

/** Two amounts with nothing to join them. One in brackets may be the other's error or share. */
export function isCrowded(cell: Cell): boolean {
  if (cell.length < 2 && !(cell[0]?.figure && cell[0].words.length > 1)) return false
  const words = wordsOfAll(cell).filter(({ text }) => !isCurrency(text) && !trailsFigure(text))
  const clashes = countPairs(words, (word, next) => {
    const isApart = !shareRow(word, next) || next.left - word.right > FIGURE_SPACE * word.style.size
    return isApart && areTwoNumbers(word.text, next.text) && /[\d)%]$/.test(word.text) && !isPeriod(next.text)
  })
  const isAside = clashes === 1 && isBracketed(words.at(-1)?.text ?? "") && !isBracketed(textOfAll(cell))
  return !isAside && clashes > 0 && clashes * 3 >= words.length - 1
}

/** Backslashes before a pipe are doubled, or they would undo its escape. */
const escapeCell = (text: string): string =>
  text.includes("|") || text.includes("\n") ? text.replaceAll(/(\\*)\|/g, "$1$1\\|").replaceAll("\n", " ") : text

/** The first row is the header, since Markdown has no table without one. */
export function tableMarkdown(table: Table, write: (cell: Cell) => string, fromRight = false): string {
  const tiers = table.rows.some((row) => row.includes(SAME_AS_LEFT)) ? Math.max(1, headerOf(table).length) : 0
  const lines = table.rows.map((row, index) => {
    let text = ""
    const texts = row.map((cell) => {
      if (cell === SAME_AS_ABOVE) return index < tiers ? "" : "↑"
      if (cell === SAME_AS_LEFT) return index < tiers ? text : fromRight ? "→" : "←"
      return (text = escapeCell(write(cell)))
    })
    return `| ${(fromRight ? texts.reverse() : texts).join(" | ")} |`
  })
  return lines.toSpliced(1, 0, `|${" --- |".repeat(table.rows[0]?.length ?? 0)}`).join("\n")
}
