/** Turns columns into the blocks of a page, in reading order. */
import { groupsOf } from "../collections.ts"
import type { PageContent } from "../content.ts"
import { boundsOf, width } from "../geometry.ts"
import type { Column } from "../order/columns.ts"
import { isPhrase } from "../order/phrases.ts"
import { rowsOf } from "../rows.ts"
import { endsSentence, hasUnspaced } from "../scripts.ts"
import type { Table } from "../tables/table.ts"
import { footnotesStart } from "./footnotes.ts"
import { type Line, lineOf } from "./lines.ts"
import { isFull, type Paragraph, paragraphsOf, runsOn, sameSize } from "./paragraphs.ts"

export type Block = Paragraph | Table

export const isParagraph = (block: Block): block is Paragraph => Array.isArray(block)

/** In ems: a narrower column holds labels, which do not run on into the next. */
const NARROWEST_PROSE = 9

/** Whether a paragraph at the end of one column goes on at the start of the next. */
const continues = (paragraph: Paragraph, margin: number, next: Line): boolean => {
  const passage = paragraph.at(-1) ?? []
  const last = passage.at(-1)
  if (last === undefined || last.tabbed || next.tabbed || next.marker || !sameSize(last, next)) return false
  if (width(last) < NARROWEST_PROSE * last.size || !isFull(last, next, margin)) return false
  const isBodyText = passage.length > 2 && last.bold === next.bold && next.top < last.top
  return (
    runsOn(last, next) ||
    (isBodyText && !endsSentence(last.text) && (hasUnspaced(last.text) || /[\p{L},-]$/u.test(last.text)))
  )
}

/** Footnotes come last. */
export const blocksOf = (columns: ReadonlyArray<Column>, page: PageContent, rightToLeft: boolean): Array<Block> => {
  const blocks: Array<Block> = []
  const footnotes: Array<Array<Paragraph>> = []
  let margin = 0
  for (const items of columns.flatMap((column) =>
    groupsOf(column, (item, above) => !isPhrase(item) || !isPhrase(above)),
  )) {
    if (!isPhrase(items[0])) {
      blocks.push(items[0].table)
      continue
    }
    const lines = rowsOf(items.filter(isPhrase)).map((row) => lineOf(row, rightToLeft))
    footnotes.push(paragraphsOf(lines.splice(footnotesStart(lines, page.rules, page.height))))
    const paragraphs = paragraphsOf(lines)
    const open = blocks.at(-1)
    const [first] = paragraphs
    if (open && first && isParagraph(open) && continues(open, margin, first[0][0])) {
      const [rest, ...passages] = first
      for (const line of rest) open.at(-1)?.push(line)
      for (const passage of passages) open.push(passage)
      paragraphs.shift()
    }
    for (const paragraph of paragraphs) blocks.push(paragraph)
    margin = boundsOf(lines).right
  }
  return blocks.concat(footnotes.flat())
}
