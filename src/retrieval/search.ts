/** Finds the pages that match a query, in any number of documents, holding only a bounded number of pages at a time. */
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { abridge } from "./abridge.ts"
import type { PageText } from "./analysis.ts"
import { exactPhrasesOf } from "./literals.ts"
import { type Document, pageCountOf } from "./outline.ts"
import { hitsOf, rank } from "./rank.ts"
import { Ranker } from "./Ranker.ts"
import { snippetOf } from "./snippet.ts"

/** `file` is whatever the caller knows the document by. */
export interface Searched<F> extends Document {
  readonly file: F
}

export interface Found<F> {
  /** Best first. */
  readonly hits: ReadonlyArray<{ readonly file: F; readonly page: number; readonly snippet: string }>
  /** How many pages match. */
  readonly total: number
  /** Each file that matches, in the order given, with its matching pages, ascending. */
  readonly files: ReadonlyArray<{ readonly file: F; readonly pages: ReadonlyArray<number> }>
}

/** Scores compare only within one ranking, so pages are ranked in batches of about this many, each with the best so far. */
const BATCH_PAGES = 1000

/** A page must have every phrase that the query puts in quotation marks. Other words then only order the hits. */
export const searchPages = Effect.fnUntraced(function* <F, E, R>(
  documents: Stream.Stream<Searched<F>, E, R>,
  query: string,
  limit: number,
): Effect.fn.Return<Found<F>, E, R> {
  const phrases = exactPhrasesOf(query)
  // Another ranker may find a page by other words than the query's.
  const isBuiltIn = (yield* Ranker) === Ranker.defaultValue()
  const files: Array<Found<F>["files"][number]> = []
  let [batch, leaders]: [Array<Searched<F>>, Array<Searched<F>>] = [[], []]
  let best: Array<{ file: F; page: number; markdown: string }> = []

  const rankBatch = Effect.gen(function* () {
    const all = [...leaders, ...batch]
    const allPages = all.flatMap(({ pages }) => pages)
    const abridged = isBuiltIn ? abridge(allPages, query, limit) : new Map<PageText, PageText>()
    const wholeOf = new Map(Array.from(abridged, ([whole, cut]) => [cut, whole]))
    const ranking = yield* rank(
      all.map((document) => ({ ...document, pages: document.pages.map((page) => abridged.get(page) ?? page) })),
      query,
    )
    const hits = hitsOf(
      phrases.length > 0 ? { ...ranking, pages: ranking.pages.map((page) => ({ ...page, found: true })) } : ranking,
    )
      .sort((a, b) => Number(wholeOf.has(a.page)) - Number(wholeOf.has(b.page)))
      .map((hit) => ({ ...hit, page: wholeOf.get(hit.page) ?? hit.page }))
    const byDocument = (list: typeof hits): Array<Searched<F>> => {
      const groups = Map.groupBy(list, ({ document }) => document)
      return all.map((document, index) => ({
        ...document,
        pages: (groups.get(index) ?? []).map(({ page }) => page).sort((a, b) => a.page - b.page),
      }))
    }
    for (const { file, pages } of byDocument(hits).slice(leaders.length)) {
      if (pages.length > 0) files.push({ file, pages: pages.map(({ page }) => page) })
    }
    const top = hits.slice(0, limit)
    best = top.map(({ document, page }) => ({ ...page, file: (all[document] as Searched<F>).file }))
    leaders = byDocument(top).filter(({ pages }) => pages.length > 0)
    batch = []
  })

  yield* Stream.runForEach(documents, (document) => {
    const pages = document.pages.filter(({ markdown }) => phrases.every((phrase) => phrase.test(markdown)))
    if (pages.length > 0)
      batch.push({ file: document.file, pages, outline: document.outline, pageCount: pageCountOf(document) })
    return batch.reduce((sum, held) => sum + held.pages.length, 0) >= BATCH_PAGES ? rankBatch : Effect.void
  })
  if (batch.length > 0) yield* rankBatch

  return {
    hits: best.map(({ file, page, markdown }) => ({ file, page, snippet: snippetOf(markdown, query) })),
    total: files.reduce((sum, { pages }) => sum + pages.length, 0),
    files,
  }
})
