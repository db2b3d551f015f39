/** Joins a footnote's mark to the figure that it stands beside, where (2) alone would read as minus two. */
import { concatenated } from "../collections.ts"
import { raised } from "../glyphs/superscripts.ts"
import { isBracketedMark } from "../markers.ts"
import { isSmallMark, MARK_REACH, phrasesOf, wordsOfAll } from "../phrases.ts"
import { shareRow } from "../rows.ts"
import type { Word } from "../word.ts"
import { isFigure, trailsFigure } from "../wording.ts"
import { type Cell, type Table, tableOf } from "./table.ts"

const RAISED_MARK = /^(?:⁽.{1,2}⁾|[⁰¹²³⁴-⁹]{1,2})$/

interface Mark {
  readonly word: Word
  readonly figure: Word
  readonly column: number
}

const standsBeside = (word: Word, figure: Word): boolean =>
  word.left - figure.right < MARK_REACH * figure.style.size &&
  (isSmallMark(word, figure) ||
    ((isBracketedMark(word.text) || RAISED_MARK.test(word.text)) &&
      (isFigure(figure.text) || trailsFigure(figure.text)))) &&
  shareRow(figure, word)

function marksIn(row: ReadonlyArray<Cell>): Array<Mark> {
  const marks: Array<Mark> = []
  let figure: Word | undefined
  for (const [column, cell] of row.entries())
    for (const { words } of cell)
      for (const word of words) {
        const isMark = figure !== undefined && standsBeside(word, figure)
        if (figure && isMark) marks.push({ word, figure, column })
        figure = isMark ? undefined : word
      }
  return marks
}

const isSmall = ({ word, figure }: Mark): boolean => isSmallMark(word, figure) || RAISED_MARK.test(word.text)

/** Marks in full size are known by having columns to themselves, with no heading, and by counting from one. */
function fullSizeMarks(candidates: ReadonlyArray<Mark>, { rows }: Table): Array<Mark> {
  const words = new Set(candidates.map(({ word }) => word))
  const marks = candidates.filter(({ column }) =>
    rows.every((row) => wordsOfAll(row[column] ?? []).every((word) => words.has(word))),
  )
  const texts = new Set(marks.map(({ word }) => word.text))
  return Array.from(texts).every((text, index) => text === `(${index + 1})`) ? marks : []
}

export function withMarksJoined(table: Table): Table {
  const candidates = concatenated(table.rows.map(marksIn))
  if (candidates.length === 0) return table
  const { small = [], full = [] } = Object.groupBy(candidates, (mark) => (isSmall(mark) ? "small" : "full"))
  const changes = new Map<Word, Array<Word>>()
  for (const { word, figure } of [...small, ...fullSizeMarks(full, table)])
    changes.set(word, []).set(figure, [{ ...figure, text: figure.text + raised(word.text) }])
  return tableOf(
    table.rows.map((row) =>
      row.map((cell) =>
        wordsOfAll(cell).some((word) => changes.has(word))
          ? phrasesOf(wordsOfAll(cell).flatMap((word) => changes.get(word) ?? [word]))
          : cell,
      ),
    ),
    table,
  )
}
