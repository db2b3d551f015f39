/** Writes the phrases of a table's cell, or any other few, as one line. */
import { isLeader, type Phrase, phrasesOf, wordsOfAll } from "../phrases.ts"
import { rowsOf } from "../rows.ts"
import { isStandIn } from "../turned.ts"
import { escapeInline } from "./escape.ts"
import type { Vocabulary } from "./hyphens.ts"
import { inlineMarkdown } from "./inline.ts"
import { type TextLine, textLineOf } from "./lines.ts"

const textLinesOf = (phrases: ReadonlyArray<Phrase>): Array<TextLine> =>
  rowsOf(phrases).map((row) => textLineOf(row, false))

const isTurned = ({ words }: Phrase): boolean => words.some(isStandIn)

export const cellText = (cell: ReadonlyArray<Phrase>, vocabulary: Vocabulary): string => {
  const only = cell[0]
  if (only === undefined) return ""
  if (cell.length === 1 && only.plain && !isTurned(only)) return escapeInline(only.text)
  if (cell.every((phrase) => phrase.plain && !isTurned(phrase))) return inlineMarkdown(textLinesOf(cell), vocabulary)
  const words = wordsOfAll(cell)
  const upright = words.filter((word) => !isStandIn(word) && !isLeader(word))
  const turned = words.filter(isStandIn).flatMap((standIn) => standIn.words)
  return inlineMarkdown(
    [upright, turned].flatMap((each) => textLinesOf(phrasesOf(each))),
    vocabulary,
  )
}
