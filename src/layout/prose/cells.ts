/** Writes the phrases of a table's cell, or any other few, as one line. */
import { rowsOf } from "../geometry.ts"
import { isLeader, type Phrase, phrasesOf, wordsOfAll } from "../phrases.ts"
import { isStandIn } from "../turned.ts"
import type { Word } from "../word.ts"
import { escapeInline } from "./escape.ts"
import type { Vocabulary } from "./hyphens.ts"
import { inlineMarkdown } from "./inline.ts"
import { type TextLine, textLineOf } from "./lines.ts"

const textLinesOf = (phrases: ReadonlyArray<Phrase>): Array<TextLine> =>
  rowsOf(phrases).map((row) => textLineOf(row, false))

const isTurned = ({ words }: Phrase): boolean => words.some(isStandIn)

/** Turned text comes after the upright, in its own order. */
const linesByWord = (words: ReadonlyArray<Word>): Array<TextLine> =>
  [
    words.filter((word) => !isStandIn(word) && !isLeader(word)),
    words.filter(isStandIn).flatMap((standIn) => standIn.words),
  ].flatMap((each) => textLinesOf(phrasesOf(each)))

export const cellMarkdown = (cell: ReadonlyArray<Phrase>, vocabulary: Vocabulary): string => {
  const only = cell[0]
  if (only === undefined) return ""
  if (cell.length === 1 && only.plain && !isTurned(only)) return escapeInline(only.text)
  const lines = cell.every((phrase) => phrase.plain && !isTurned(phrase))
    ? textLinesOf(cell)
    : linesByWord(wordsOfAll(cell))
  return inlineMarkdown(lines, vocabulary).replaceAll("  ", " ")
}
