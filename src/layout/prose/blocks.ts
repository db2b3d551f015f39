/** Turns columns into the blocks of a page, in reading order. */
import { groupsOf } from "../collections.ts"
import type { PageContent } from "../content.ts"
import { rowsOf } from "../geometry.ts"
import type { Column } from "../order/columns.ts"
import { isPhrase } from "../order/items.ts"
import { continuedBy } from "./continuations.ts"
import { footnotesStart } from "./footnotes.ts"
import { type TextLine, textLineOf } from "./lines.ts"
import { type Block, lastPassage, paragraphsOf } from "./paragraphs.ts"

const addParagraphs = (lines: ReadonlyArray<TextLine>, blocks: Array<Block>): void =>
  paragraphsOf(lines).forEach((paragraph, index) => {
    const [rest, ...passages] = paragraph
    const start = continuedBy(rest[0], blocks, index === 0)
    if (start === undefined) blocks.push(paragraph)
    else {
      for (const line of rest) lastPassage(start).push(line)
      for (const passage of passages) start.push(passage)
    }
  })

/** Footnotes come last. */
export const blocksOf = (columns: ReadonlyArray<Column>, page: PageContent, rightToLeft: boolean): Array<Block> => {
  const blocks: Array<Block> = []
  const footnotes: Array<Block> = []
  for (const column of columns)
    for (const items of groupsOf(column, (item, above) => !isPhrase(item) || !isPhrase(above))) {
      if (!isPhrase(items[0])) blocks.push(items[0].inset)
      const lines = rowsOf(items.filter(isPhrase)).map((row) => textLineOf(row, rightToLeft))
      const notes = lines.splice(footnotesStart(lines, page.rules, page.height))
      addParagraphs(lines, blocks)
      addParagraphs(notes, footnotes)
    }
  return blocks.concat(footnotes)
}
