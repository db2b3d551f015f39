/** `search`: the pages that best match a query, with no model. */
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { SearchArguments } from "../domain/arguments.ts"
import { describeOmission } from "../domain/omission.ts"
import type { Page } from "../domain/page.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { Selection } from "../domain/pdf.ts"
import { searchPages } from "../retrieval/search.ts"
import { Extract } from "../stages/Extract.ts"
import { Input } from "../stages/Input.ts"
import { type OpenError, openPdfs, type Step } from "./open.ts"

export interface SearchResult {
  /** Best first. */
  readonly hits: ReadonlyArray<{ readonly pdf: string; readonly page: number; readonly snippet: string }>
  /** What could not be searched, such as scanned pages. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

const unsearched = ({ pdf, pages }: Selection): Array<string> => {
  const where = (test: (page: Page) => boolean, what: string): Array<string> => {
    const numbers = pages.filter(test).map(({ page }) => page)
    return numbers.length === 0 ? [] : [`${PageRanges.phrase(numbers)} ${what}`]
  }
  return [
    ...pdf.omissions.map(describeOmission),
    ...where(({ picture }) => picture === "required", "must be read by eye, so a search may miss what is there"),
    ...where(({ omissions }) => omissions.length > 0, "could not be read in full"),
  ].map((what) => `${pdf.name}: ${what}`)
}

export const search: (given: SearchArguments) => Step<SearchResult, OpenError> = Effect.fnUntraced(function* (given) {
  const call = yield* Input.use((input) => input.search(given))
  const extract = yield* Extract
  const selections = yield* Effect.forEach(
    yield* openPdfs(call),
    (pdf) => Effect.map(extract.pages(pdf, pdf.wanted), (pages) => ({ pdf, pages })),
    { concurrency: 2 },
  )
  const documents = selections.map(({ pdf, pages }) => ({ file: pdf.origin.pdf, pages, outline: pdf.document.outline }))
  const found = yield* searchPages(Stream.fromIterable(documents), call.query, call.limit)
  const hits = found.hits.map(({ file, ...hit }) => ({ pdf: file, ...hit }))
  const omitted = selections.flatMap(unsearched)
  return { hits, ...(omitted.length > 0 && { omitted }) }
})
