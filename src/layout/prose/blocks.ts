/** Turns columns into a page's blocks, and mends the paragraphs that a column's end, a figure or footnotes cut. */
import { isCaption } from "../../domain/designations.ts"
import { groupsOf, lastOf } from "../../internal/collections.ts"
import type { PageContent } from "../content.ts"
import { overlapX, rowsOf } from "../geometry.ts"
import { type Inset, isPhrase, type Items } from "../order.ts"
import { endsSentence, startsInLowerCase } from "../scripts.ts"
import { type TextLine, textLineOf } from "./lines.ts"
import { isFull, isLong, type Paragraph, paragraphsOf, runsOn, sameSize, startsWithMark } from "./paragraphs.ts"

export type Block = Paragraph | Inset

/** How many blocks a figure may come to, with its labels. */
const LONGEST_INTERRUPTION = 60
/** Footnotes are at most this share of the size of the text above them, and end below that share of the page. */
const SMALLER = 0.95
const FOOT_OF_PAGE = 0.75

export const isParagraph = (block: Block | undefined): block is Paragraph => Array.isArray(block)

/** Footnotes come last. */
export function blocksOf(columns: ReadonlyArray<Items>, page: PageContent, rightToLeft: boolean): Array<Block> {
  const blocks: Array<Block> = []
  const footnotes: Array<Block> = []
  for (const column of columns)
    for (const items of groupsOf(column, (item) => !isPhrase(item))) {
      if (!isPhrase(items[0])) blocks.push(items[0])
      const lines = rowsOf(items.filter(isPhrase)).map((row) => textLineOf(row, rightToLeft))
      addParagraphs(lines.splice(footnotesStart(lines, page)), footnotes)
      addParagraphs(lines, blocks)
    }
  return blocks.concat(footnotes)
}

/** The index of the first line of footnotes, or the number of lines when there are none. */
function footnotesStart(lines: ReadonlyArray<TextLine>, page: PageContent): number {
  const last = lines.at(-1)
  if (last === undefined || last.style.ocr || last.bottom < FOOT_OF_PAGE * page.height) return lines.length
  const start = lines.findLastIndex((line) => last.size < SMALLER * line.size) + 1
  const [above, first] = [lines[start - 1], lines[start]]
  if (above === undefined || first === undefined) return lines.length
  const isRuledOff = page.rules.some(
    ({ left, top, bottom }) =>
      top > above.bottom && bottom < first.bottom && Math.abs(left - above.left) < 2 * above.size,
  )
  const opensNote = (line: TextLine) => startsWithMark(line) || (isRuledOff && /^\d/.test(line.text))
  return lines.slice(start).some(opensNote) ? start : lines.length
}

function addParagraphs(lines: ReadonlyArray<TextLine>, blocks: Array<Block>): void {
  paragraphsOf(lines).forEach((paragraph, index) => {
    const start = continuedBy(paragraph[0][0], blocks, index === 0)
    if (start === undefined) blocks.push(paragraph)
    else start.splice(-1, 1, [...lastOf(start), ...paragraph[0]], ...paragraph.slice(1))
  })
}

const isFloat = (block: Block): boolean => !isParagraph(block) || isCaption(block[0][0].text)

/** The paragraph that a line goes on with. */
function continuedBy(next: TextLine, blocks: ReadonlyArray<Block>, startsColumn: boolean): Paragraph | undefined {
  const isInSentence = startsInLowerCase(next.text)
  if (next.tabbed || next.marker || (!startsColumn && !isInSentence)) return undefined
  const isAlike = (last: TextLine) => !last.tabbed && sameSize(last, next) && isLong(last)
  // It stops in mid-sentence, on a line as long as the one before.
  const isOpen = (passage: Paragraph[number], last = lastOf(passage)) =>
    isAlike(last) && !endsSentence(last.text) && isFull(last, next, (passage.at(-2) ?? last).right)

  const previous = blocks.at(-1)
  if (startsColumn && isParagraph(previous) && !isFloat(previous) && isOpen(lastOf(previous))) {
    const last = lastOf(lastOf(previous))
    const isBodyText = lastOf(previous).length > 2 && last.bold === next.bold && /[\p{L},-]$/u.test(last.text)
    if (next.top < last.top && (isInSentence || isBodyText)) return previous
  }
  // Text that flows around a figure is cut into columns where its width changes.
  const flowsAround = (paragraph: Paragraph): boolean => {
    const last = lastOf(lastOf(paragraph))
    if (Math.abs(next.top - last.bottom) >= last.size || overlapX(last, next) <= 0 || !isAlike(last)) return false
    const isFlush = Math.abs(next.left - last.left) < 1 && last.right > next.right && !last.bold && !next.bold
    return runsOn(last, next) || (isFlush && isLong(next) && /\s\p{Ll}+,?$/u.test(last.text))
  }
  const recent = blocks.slice(-LONGEST_INTERRUPTION)
  const above = startsColumn ? recent.filter(isParagraph).findLast(flowsAround) : undefined
  if (above || !isInSentence || !isLong(next)) return above
  // The last body text before a captioned figure or a table. A formula has no caption, and is part of its sentence.
  const isBodyText = (block: Block) =>
    isParagraph(block) &&
    lastOf(block).length > 1 &&
    sameSize(block[0][0], next) &&
    isLong(block[0][0]) &&
    !isFloat(block)
  const [body, ...between] = recent.slice(recent.findLastIndex(isBodyText))
  return isParagraph(body) && between.some(isFloat) && isOpen(lastOf(body)) ? body : undefined
}
