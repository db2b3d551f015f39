/** Finds the pages that match a query, across documents. */
import type { OutlineEntry, Page } from "../engine/model.ts"
import { oneLine } from "../text.ts"
import { rank } from "./rank.ts"

export const searchPages = (
  documents: ReadonlyArray<{ pages: ReadonlyArray<Page>; outline: ReadonlyArray<OutlineEntry> }>,
  query: string,
  limit: number,
): Array<{ document: number; page: number; snippet: string }> =>
  rank(
    documents.flatMap(({ pages }, document) => pages.map(({ page, markdown }) => ({ document, page, markdown }))),
    query,
  )
    .slice(0, limit)
    .map(({ document, page, markdown }) => {
      const lines = markdown.split("\n").map((line) => ({ markdown: line }))
      return { document, page, snippet: oneLine(rank(lines, query)[0]?.markdown ?? markdown, 200) }
    })
