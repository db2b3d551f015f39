/** Turns columns into the blocks of a page, in reading order. */
import { groupsOf } from "../collections.ts"
import type { PageContent } from "../content.ts"
import { width } from "../geometry.ts"
import type { Column } from "../order/columns.ts"
import { isPhrase } from "../order/phrases.ts"
import { rowsOf } from "../rows.ts"
import { endsSentence, hasUnspaced, startsInLowerCase } from "../scripts.ts"
import type { Table } from "../tables/table.ts"
import { footnotesStart } from "./footnotes.ts"
import { type Line, lineOf } from "./lines.ts"
import { isFull, type Paragraph, paragraphsOf, type Passage, runsOn, sameSize } from "./paragraphs.ts"

export type Block = Paragraph | Table

export const isParagraph = (block: Block): block is Paragraph => Array.isArray(block)

/** In ems: a narrower column holds labels, which do not run on into the next. */
const NARROWEST_PROSE = 9
const CAPTION = /^(?:fig(?:ure|\.)|table|chart|exhibit) ?[\dA-Z]/i

/** A passage whose last line is as long as the others and ends no sentence. */
const isOpen = (passage: Passage, next: Line): boolean => {
  const last = passage.at(-1) ?? passage[0]
  if (last.tabbed || next.tabbed || next.marker || !sameSize(last, next) || endsSentence(last.text)) return false
  const margin = passage.at(-2)?.right ?? last.right
  return width(last) > NARROWEST_PROSE * last.size && isFull(last, next, margin)
}

/** Whether a passage at the foot of one column goes on at the head of the next. */
const crossesColumns = (passage: Passage, next: Line): boolean => {
  const last = passage.at(-1) ?? passage[0]
  if (next.top >= last.top || !isOpen(passage, next)) return false
  const isBodyText = passage.length > 2 && last.bold === next.bold
  return runsOn(last, next) || (isBodyText && (hasUnspaced(last.text) || /[\p{L},-]$/u.test(last.text)))
}

const isFloat = (block: Block): boolean => !isParagraph(block) || CAPTION.test(block[0][0].text)

/** How many blocks a figure may come to, with its labels. */
const LONGEST_FLOAT = 40

/** The earlier paragraph that goes on with this line, past a column's end or a figure or table set into it. */
const interruptedBefore = (next: Line, blocks: ReadonlyArray<Block>): Paragraph | undefined => {
  const previous = blocks.at(-1)
  if (previous && isParagraph(previous) && !isFloat(previous) && crossesColumns(lastOf(previous), next)) return previous
  if (!startsInLowerCase(next.text) || width(next) < NARROWEST_PROSE * next.size) return undefined
  const recent = blocks.slice(-LONGEST_FLOAT)
  const isBody = (block: Block): boolean =>
    isParagraph(block) &&
    !isFloat(block) &&
    lastOf(block).length > 1 &&
    sameSize(block[0][0], next) &&
    width(block[0][0]) > NARROWEST_PROSE * next.size
  const [body, ...between] = recent.slice(recent.findLastIndex(isBody))
  return body && isParagraph(body) && between.some(isFloat) && isOpen(lastOf(body), next) ? body : undefined
}

const lastOf = (paragraph: Paragraph): Passage => paragraph.at(-1) ?? paragraph[0]

const addParagraph = (paragraph: Paragraph, blocks: Array<Block>): void => {
  const [rest, ...passages] = paragraph
  const start = interruptedBefore(rest[0], blocks)
  if (start === undefined) blocks.push(paragraph)
  else {
    for (const line of rest) lastOf(start).push(line)
    for (const passage of passages) start.push(passage)
  }
}

/** Footnotes come last. */
export const blocksOf = (columns: ReadonlyArray<Column>, page: PageContent, rightToLeft: boolean): Array<Block> => {
  const blocks: Array<Block> = []
  const footnotes: Array<Block> = []
  for (const column of columns)
    for (const items of groupsOf(column, (item, above) => !isPhrase(item) || !isPhrase(above))) {
      if (!isPhrase(items[0])) blocks.push(items[0].table)
      const lines = rowsOf(items.filter(isPhrase)).map((row) => lineOf(row, rightToLeft))
      const notes = lines.splice(footnotesStart(lines, page.rules, page.height))
      for (const paragraph of paragraphsOf(lines)) addParagraph(paragraph, blocks)
      for (const paragraph of paragraphsOf(notes)) addParagraph(paragraph, footnotes)
    }
  return blocks.concat(footnotes)
}
