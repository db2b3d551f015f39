/** The measure of the ICDAR 2013 Table Competition: how many pairs of neighbouring cells are right. */
import { tablesIn } from "./markdown.ts"

export type Cell = readonly [firstRow: number, firstColumn: number, lastRow: number, lastColumn: number, text: string]

export interface Labelled {
  readonly file: string
  readonly tables: ReadonlyArray<{ readonly cells: ReadonlyArray<Cell> }>
}

export interface Agreement {
  readonly precision: number
  readonly recall: number
}

const lettersOf = (text: string): string =>
  (
    text
      .normalize("NFKC")
      .replaceAll(/<[^<>]{1,20}>/g, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]/gu) ?? []
  ).join("")

/** Each cell with the next filled one in each of its rows. */
const pairsAlongRows = (cells: ReadonlyArray<Cell>, sign: string): Array<string> => {
  const rows: Array<Array<{ readonly id: number; readonly text: string }>> = []
  for (const [id, [first, , last, , content]] of cells.toSorted((a, b) => a[1] - b[1]).entries()) {
    const text = lettersOf(content)
    if (text !== "") for (let row = first; row <= last; row++) (rows[row] ??= []).push({ id, text })
  }
  // Two cells that span the same rows are one pair.
  const pairs = new Map<string, string>()
  rows.forEach((row) =>
    row.forEach((cell, index) => {
      const next = row[index + 1]
      if (next) pairs.set(`${cell.id} ${next.id}`, cell.text + sign + next.text)
    }),
  )
  return [...pairs.values()]
}

const transposed = ([top, left, bottom, right, text]: Cell): Cell => [left, top, right, bottom, text]

const pairsIn = (cells: ReadonlyArray<Cell>): Array<string> => [
  ...pairsAlongRows(cells, "→"),
  ...pairsAlongRows(cells.map(transposed), "↓"),
]

export const agreementOf = (markdown: string, { tables }: Labelled): Agreement => {
  const wanted = tables.flatMap(({ cells }) => pairsIn(cells))
  const given = tablesIn(markdown).flatMap((rows) =>
    pairsIn(rows.flatMap((row, y) => row.map((text, x): Cell => [y, x, y, x, text]))),
  )
  const unmatched = Map.groupBy(wanted, (pair) => pair)
  const right = given.filter((pair) => unmatched.get(pair)?.pop() !== undefined).length
  return { precision: right / (given.length || 1), recall: right / wanted.length }
}

/** Of the mean precision and the mean recall, so that every document counts alike. */
export const f1Of = (documents: ReadonlyArray<Agreement>): number => {
  const precision = documents.reduce((sum, each) => sum + each.precision, 0) / documents.length
  const recall = documents.reduce((sum, each) => sum + each.recall, 0) / documents.length
  return (2 * precision * recall) / (precision + recall || 1)
}
