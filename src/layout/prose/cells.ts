/** Writes the words of a table's cell, or any other few words, as one line. */
import { phrasesOf } from "../order/phrases.ts"
import { rowsOf } from "../rows.ts"
import { hasRightToLeft } from "../scripts.ts"
import { isStandIn } from "../turned.ts"
import { LEADER, type Word } from "../word.ts"
import { escapeInline } from "./escape.ts"
import type { Vocabulary } from "./hyphens.ts"
import { inlineMarkdown } from "./inline.ts"
import { type Line, lineOf } from "./lines.ts"

const linesOf = (words: ReadonlyArray<Word>): Array<Line> => rowsOf(phrasesOf(words)).map((row) => lineOf(row, false))

export const cellText = (cell: ReadonlyArray<Word>, vocabulary: Vocabulary): string => {
  const [only] = cell
  if (only === undefined) return ""
  if (cell.length === 1 && only.url === undefined && !isStandIn(only) && !hasRightToLeft(only.text))
    return escapeInline(only.text)
  // Dots alone in a cell stand for a missing value, and are no leader.
  const upright = cell.filter(
    (word) => !isStandIn(word) && (word.text !== LEADER || word.right - word.left < 2 * word.style.size),
  )
  const turned = cell.filter(isStandIn).flatMap(({ words }) => words)
  return inlineMarkdown(linesOf(upright).concat(linesOf(turned)), vocabulary)
}
