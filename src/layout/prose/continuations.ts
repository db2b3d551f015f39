/** Finds the paragraph that a line goes on with, when a column's end, a figure or a sidebar has come between them. */
import { isCaption } from "../../domain/designations.ts"
import { overlapX } from "../geometry.ts"
import { endsSentence, hasUnspaced, startsInLowerCase } from "../scripts.ts"
import type { TextLine } from "./lines.ts"
import { type Block, isParagraph, lastPassage, type Paragraph, sameSize } from "./paragraphs.ts"
import { isFull, isLong, runsOn } from "./wrapping.ts"

/** How many blocks a figure may come to, with its labels. */
const LONGEST_INTERRUPTION = 60

const lastLine = (paragraph: Paragraph): TextLine => lastPassage(paragraph).at(-1) ?? paragraph[0][0]

const isFloat = (block: Block): boolean => !isParagraph(block) || isCaption(block[0][0].text)

/** Whether a paragraph stops in mid-sentence, on a line as long as the one before, and in the type of the next. */
const isOpen = (paragraph: Paragraph, next: TextLine): boolean => {
  const last = lastLine(paragraph)
  if (last.tabbed || !sameSize(last, next) || !isLong(last) || endsSentence(last.text)) return false
  return isFull(last, next, lastPassage(paragraph).at(-2)?.right ?? last.right)
}

/** Text that flows around a figure is cut into columns where its width changes. */
const flowsAround = (paragraph: Paragraph, next: TextLine): boolean => {
  const last = lastLine(paragraph)
  const isRightAbove = Math.abs(next.top - last.bottom) < last.size && overlapX(last, next) > 0
  if (!isRightAbove || last.tabbed || !sameSize(last, next) || !isLong(last)) return false
  const isFlush = Math.abs(next.left - last.left) < 1 && last.right > next.right && !last.bold && !next.bold
  return runsOn(last, next) || (isFlush && isLong(next) && /\s\p{Ll}+,?$/u.test(last.text))
}

const crossesColumns = (paragraph: Paragraph, next: TextLine): boolean => {
  const last = lastLine(paragraph)
  if (next.top >= last.top || isFloat(paragraph) || !isOpen(paragraph, next)) return false
  const isBodyText = lastPassage(paragraph).length > 2 && last.bold === next.bold
  return runsOn(last, next) || (isBodyText && (hasUnspaced(last.text) || /[\p{L},-]$/u.test(last.text)))
}

/** The last body text before a captioned figure or a table. A formula has no caption, and is part of its sentence. */
const beforeFloat = (blocks: ReadonlyArray<Block>, next: TextLine): Paragraph | undefined => {
  const isBodyText = (block: Block): boolean =>
    isParagraph(block) &&
    !isFloat(block) &&
    lastPassage(block).length > 1 &&
    sameSize(block[0][0], next) &&
    isLong(block[0][0])
  const [body, ...between] = blocks.slice(blocks.findLastIndex(isBodyText))
  return body && isParagraph(body) && between.some(isFloat) && isOpen(body, next) ? body : undefined
}

export const continuedBy = (
  next: TextLine,
  blocks: ReadonlyArray<Block>,
  startsColumn: boolean,
): Paragraph | undefined => {
  if (next.tabbed || next.marker) return undefined
  const previous = blocks.at(-1)
  if (startsColumn && previous && isParagraph(previous) && crossesColumns(previous, next)) return previous
  const isInSentence = startsInLowerCase(next.text)
  if (!startsColumn && !isInSentence) return undefined
  const recent = blocks.slice(-LONGEST_INTERRUPTION)
  const above = startsColumn ? recent.filter(isParagraph).findLast((each) => flowsAround(each, next)) : undefined
  return above ?? (isInSentence && isLong(next) ? beforeFloat(recent, next) : undefined)
}
