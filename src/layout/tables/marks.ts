/** Joins a footnote's mark to the figure that it stands beside, where (2) alone would read as minus two. */
import { concatenated } from "../collections.ts"
import { raised } from "../glyphs/superscripts.ts"
import { phrasesOf, wordsOfAll } from "../phrases.ts"
import { shareRow } from "../rows.ts"
import type { Word } from "../word.ts"
import { isFigure } from "../wording.ts"
import { type Cell, isFilled, type Table, tableOf } from "./table.ts"

/** In ems: how far from its figure a mark may stand. */
const REACH = 1.5
/** Type this much smaller than a figure's is no figure of the same table. */
const MARK_SIZE = 0.8

const MARK = /^(?:\((?:\d\d?|[a-g])\))+$/
/** Known only by being small and raised. */
const BARE_MARK = /^\d\d?(?:,\d\d?)*$/
const RAISED_MARK = /^⁽.{1,2}⁾$/

interface Mark {
  readonly word: Word
  readonly figure: Word
  readonly column: number
}

const standsBeside = (word: Word, figure: Word): boolean =>
  word.left - figure.right < REACH * figure.style.size &&
  (word.style.size < MARK_SIZE * figure.style.size && BARE_MARK.test(word.text)
    ? word.top < figure.top + figure.style.size / 4
    : (MARK.test(word.text) || RAISED_MARK.test(word.text)) && isFigure(figure.text)) &&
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

const isSmall = ({ word, figure }: Mark): boolean =>
  word.style.size < MARK_SIZE * figure.style.size || RAISED_MARK.test(word.text)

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
        isFilled(cell) ? phrasesOf(wordsOfAll(cell).flatMap((word) => changes.get(word) ?? [word])) : cell,
      ),
    ),
    table,
  )
}
