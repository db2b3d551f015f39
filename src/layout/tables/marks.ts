/** Joins a footnote's mark to the figure that it stands beside, where (2) alone would read as minus two. */
import { gather } from "../../internal/collections.ts"
import { shareRow } from "../geometry.ts"
import { raised } from "../glyphs/superscripts.ts"
import { isBracketedMark } from "../markers.ts"
import { isSmallMark, MARK_REACH, phrasesOf, wordsOfAll } from "../phrases.ts"
import type { Word } from "../word.ts"
import { isNumeric, trailsFigure } from "../wording.ts"
import { type Cell, type Table, tableOf } from "./table.ts"

const RAISED_MARK = /^(?:⁽.{1,2}⁾|[⁰¹²³⁴-⁹]{1,2})$/

const standsBeside = (word: Word, figure: Word): boolean =>
  word.left - figure.right < MARK_REACH * figure.style.size &&
  (isSmallMark(word, figure) ||
    ((isBracketedMark(word.text) || RAISED_MARK.test(word.text)) &&
      (isNumeric(figure.text) || trailsFigure(figure.text)))) &&
  shareRow(figure, word)

export function withMarksJoined(table: Table): Table {
  const marks = new Map<Word, { figure: Word; column: number; isSmall: boolean }>()
  for (const row of table.rows) {
    let figure: Word | undefined
    row.forEach((cell, column) => {
      for (const word of wordsOfAll(cell)) {
        if (figure && !marks.has(figure) && standsBeside(word, figure))
          marks.set(word, { figure, column, isSmall: isSmallMark(word, figure) || RAISED_MARK.test(word.text) })
        figure = word
      }
    })
  }
  if (marks.size === 0) return table
  // Marks in full size are known by having columns to themselves, with no heading, and by counting from one.
  const hasOnlyMarks = (column: number) =>
    table.rows.every((row) => wordsOfAll(row[column] as Cell).every((word) => marks.get(word)?.isSmall === false))
  const full = [...marks].filter(([, { column }]) => hasOnlyMarks(column)).map(([word]) => word)
  const isCount = [...new Set(full.map(({ text }) => text))].every((text, index) => text === `(${index + 1})`)
  const changes = new Map<Word, Array<Word>>()
  for (const [word, { figure, isSmall }] of marks)
    if (isSmall || (isCount && full.includes(word)))
      changes.set(word, []).set(figure, [{ ...figure, text: figure.text + raised(word.text) }])
  const changed = (cell: Cell): Cell =>
    wordsOfAll(cell).some((word) => changes.has(word))
      ? phrasesOf(gather(wordsOfAll(cell), (word) => changes.get(word) ?? [word]))
      : cell
  const rows = table.rows.map((row) => row.map(changed))
  return tableOf(rows, table)
}
