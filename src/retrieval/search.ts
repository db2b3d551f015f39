/** Finds the pages that match a query, across documents. */
import type { OutlineEntry, Page } from "../domain/page.ts"
import { oneLine } from "../internal/text.ts"
import { bestOf, totalsOf } from "./bm25.ts"
import { literalsOf } from "./literals.ts"
import { match } from "./match.ts"
import { hitsOf, rank } from "./rank.ts"

export interface PageHit {
  /** An index into the documents that were searched. */
  readonly document: number
  readonly page: number
  readonly snippet: string
}

/** A stretch that ends between words where it can. */
const PIECE = /.{1,80}(?: |$)|.{1,80}/gu
const CONTEXT = 60
/** For placing a snippet, which is done for every hit. */
const LONGEST_QUERY = 500
const MARKUP = /^#+ |^\|[-| :]+$|^```.*|(?<=\])\([^()\s]*\)/gm

/** Where in `text` the query matches best; the opening, if it matches nowhere. */
const bestStretch = (text: string, query: string): { readonly 0: string; readonly index: number } | undefined => {
  const [literal] = literalsOf(query).flatMap(({ pattern }) => [pattern.exec(text)].filter((found) => found !== null))
  if (literal) return literal
  const pieces = Array.from(text.matchAll(PIECE))
  const { evidence } = match(
    pieces.map(([markdown], page) => ({ page, markdown })),
    query,
  )
  return pieces[bestOf(totalsOf(evidence))[0]]
}

const snippetOf = (markdown: string, query: string): string => {
  const text = oneLine(markdown.replace(MARKUP, "").replace(/\\(?=[!-/:-@[-`{-~])/g, ""))
  const { 0: best = "", index = 0 } = bestStretch(text, query) ?? {}
  const [start, end] = [Math.max(0, index - CONTEXT), index + best.length + CONTEXT]
  const before = start === 0 ? text.slice(0, index) : `…${text.slice(start, index).replace(/^\S{0,20} /, "")}`
  const after = text.slice(index + best.length, end)
  return `${before}${best}${end >= text.length ? after : `${after.replace(/ \S{0,20}$/, "")}…`}`.toWellFormed()
}

/** Best first. */
export const searchPages = (
  documents: ReadonlyArray<{ pages: ReadonlyArray<Page>; outline: ReadonlyArray<OutlineEntry> }>,
  query: string,
  limit: number,
): Array<PageHit> =>
  hitsOf(rank(documents, query))
    .slice(0, limit)
    .map(({ document, sheet }) => ({
      document,
      page: sheet.page,
      snippet: snippetOf(sheet.markdown, query.slice(0, LONGEST_QUERY)),
    }))
