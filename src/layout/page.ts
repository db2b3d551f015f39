/** A page's content to Markdown. */
import type { PageContent } from "./content.ts"
import { asShown, mainTurn, uprightPage } from "./frame.ts"
import type { Box } from "./geometry.ts"
import { rowsOf } from "./rows.ts"
import { findTables } from "./tables/find.ts"
import { tableMarkdown } from "./tables/markdown.ts"
import type { Word } from "./word.ts"
import { wordsOf } from "./words.ts"

export interface Layout {
  readonly markdown: string
  /** Where the tables are on the page as shown. */
  readonly tables: ReadonlyArray<Box>
}

const linesOf = (words: ReadonlyArray<Word>): Array<string> =>
  rowsOf(words).map((row) => row.map((word) => word.text).join(" "))

export const layOut = (content: PageContent): Layout => {
  const turn = mainTurn(content)
  const page = uprightPage(content, turn)
  const words = wordsOf(page.glyphs)
  const tables = findTables(words, page)
  const inTables = new Set(tables.flatMap((table) => table.rows.flat(2)))
  return {
    markdown: [
      linesOf(words.filter((word) => !inTables.has(word))).join("\n"),
      ...tables.map((table) => tableMarkdown(table, (cell) => linesOf(cell).join(" "))),
    ].join("\n\n"),
    tables: tables.map((table) => asShown(table, turn, content)),
  }
}
