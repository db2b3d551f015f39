/** `search`: the pages that match a query, in any number of files, with no model. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { SearchArguments } from "../domain/arguments.ts"
import { type GivenFile, mergeOptions, type SearchCall } from "../domain/call.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { counting } from "../domain/Progress.ts"
import { KeepInMemory } from "../engine/PageCache.ts"
import { redacted } from "../internal/text.ts"
import { searchPages } from "../retrieval/search.ts"
import { Settings } from "../settings/Settings.ts"
import type { NoPdfsFound } from "../sources/errors.ts"
import { expand } from "../sources/listing.ts"
import { fileReference } from "../sources/spellings.ts"
import { Extract } from "../stages/Extract.ts"
import { Input } from "../stages/Input.ts"
import type { Services } from "./services.ts"
import { locate, type OpenError, openPdf, type Step } from "./open.ts"
import { asOmitted, lackingIn } from "./read.ts"

export interface SearchHit {
  readonly pdf: string
  readonly page: number
  readonly snippet: string
  /** The snippet came from OCR, ours or the file's. */
  readonly ocr?: true
}

export interface SearchResult {
  /** Best first, and at most `limit`. */
  readonly hits: ReadonlyArray<SearchHit>
  /** How many pages match. */
  readonly total: number
  /** Every file that matches, with its matching pages in the `pages` grammar. */
  readonly files: ReadonlyArray<{ readonly pdf: string; readonly pages: string }>
  /** How many files were searched. */
  readonly searched: number
  /** What could not be searched, such as a locked file or scanned pages. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

export type SearchError = OpenError | NoPdfsFound

/** A search keeps only this many files in the memory cache, so that it does not push out the pages of other calls. */
export const MANY_FILES = 50

interface Searchable {
  readonly file: GivenFile
  /** Absent for a file that the call names itself. */
  readonly listed?: { readonly path: string; readonly error?: OpenError }
}

/** Every reference passes the policy before any file is loaded. A file that is reached twice is searched once. */
const filesToSearch = Effect.fnUntraced(function* ({ files }: SearchCall) {
  const searchables = new Map<unknown, Searchable>()
  const add = (key: unknown, searchable: Searchable): void => {
    const known = searchables.get(key)?.file ?? searchable.file
    searchables.set(key, { ...searchable, file: { ...searchable.file, ...mergeOptions([known, searchable.file]) } })
  }
  const services = yield* Effect.context<Services>()
  const place = (reference: string) => Effect.provideContext(locate(reference), services)
  for (const file of files) {
    const { reference } = file
    if (typeof reference !== "string") {
      add(reference.data, { file })
      continue
    }
    const { _tag, pdf } = yield* place(reference)
    const listing = _tag === "File" ? yield* expand(place, reference) : Option.none()
    if (Option.isNone(listing)) add(pdf, { file })
    else {
      yield* Stream.runForEach(listing.value, (listed) =>
        Effect.sync(() => add(listed.path, { file: { ...file, reference: fileReference(listed.path) }, listed })),
      )
    }
  }
  return [...searchables.values()]
})

/** The file is closed again before its pages are ranked, so that only a few are in memory at once. */
const readForSearch = Effect.fnUntraced(function* ({ file, listed }: Searchable, call: SearchCall) {
  if (listed?.error) return yield* listed.error
  const pdf = yield* openPdf({ ...call, files: [file] })
  const pages = yield* Extract.use((extract) => extract.pages(pdf, pdf.wanted))
  const { outline, pageCount } = pdf.document
  const name = listed ? redacted(listed.path) : pdf.name
  const byOcr = new Set(pages.flatMap(({ page, ocr }) => (ocr ? page : [])))
  const clauses = lackingIn({ pdf, pages })
  const lacking = clauses.length === 0 ? [] : [`${name}: ${clauses.join("; ")}`]
  return { file: { pdf: pdf.origin.pdf, byOcr }, pages, outline, pageCount, lacking }
}, Effect.scoped)

export const search: (given: SearchArguments) => Step<SearchResult, SearchError> = Effect.fnUntraced(function* (given) {
  const call = yield* Input.use((input) => input.search(given))
  const searchables = yield* filesToSearch(call)
  const advance = searchables.length > 1 ? yield* counting("files", searchables.length) : () => Effect.void
  const [omitted, failures]: [Array<string>, Array<OpenError>] = [[], []]

  const attempt = (searchable: Searchable, index: number) =>
    Effect.result(readForSearch(searchable, call)).pipe(
      Effect.provideService(KeepInMemory, index < MANY_FILES),
      // A named file that does not exist is a mistake in the call, so it fails the search.
      Effect.tap((read) =>
        Result.isFailure(read) && read.failure._tag === "PdfNotFound" && !searchable.listed ? read.failure : advance(1),
      ),
    )
  const documents = Stream.fromIterable(searchables).pipe(
    Stream.mapEffect(attempt, { concurrency: (yield* Settings).workers + 1 }),
    Stream.filterMap((read) => {
      if (Result.isSuccess(read)) omitted.push(...read.success.lacking)
      else failures.push(read.failure)
      return read
    }),
  )
  const { hits, total, files } = yield* searchPages(documents, call.query, call.limit)

  const searched = searchables.length - failures.length
  if (failures[0] && searched === 0 && !searchables.some(({ listed }) => listed)) return yield* failures[0]
  omitted.unshift(...failures.map(({ message }) => `Not searched: ${message}`))
  return {
    hits: hits.map(({ file: { pdf, byOcr }, page, snippet }) => ({
      pdf,
      page,
      snippet,
      ...(byOcr.has(page) && { ocr: true }),
    })),
    total,
    files: files.map(({ file, pages }) => ({ pdf: file.pdf, pages: PageRanges.format(pages) })),
    searched,
    ...asOmitted(omitted),
  }
})
