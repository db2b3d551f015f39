/** Puts a cache in front of a document. The file is opened only when something is missing. */
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { CacheKind, FileCache } from "../../domain/cache.ts"
import type { PageOcr } from "../../domain/ocr.ts"
import { hasOmission, type Omission } from "../../domain/omission.ts"
import type { Page, Summary } from "../../domain/page.ts"
import type { PdfDocument, Picture } from "../../domain/pdf.ts"
import { EngineFailed, type OpenError } from "../../domain/pdfErrors.ts"
import { unread } from "../readPages.ts"
import { BYTES_PER_ENTRY, frozen, pagesBy, summaries } from "./kinds.ts"

type Whole = Required<Omit<PdfDocument, keyof Summary>> & Summary

export interface OpenedDocument extends Whole {
  /** The page again, with what OCR finds in its `ocrArea`. */
  readonly recognise: (page: Page, ocr: PageOcr["recognise"]) => Effect.Effect<Page, Omission>
}

const summaryOf = ({ pageCount, title, outline, placeholder, omissions }: Summary): Summary =>
  structuredClone({ pageCount, title, outline, placeholder, ...(omissions && { omissions }) })

export const cachedDocument = Effect.fnUntraced(function* (
  pdf: string,
  open: Effect.Effect<OpenedDocument, OpenError, Scope.Scope>,
  cache: FileCache,
): Effect.fn.Return<Whole, OpenError, Scope.Scope> {
  const one = <A extends {}, E>(kind: CacheKind<A>, produce: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.map(
      cache.through(kind, [0], () => Effect.all([produce])),
      ([value]) => value!,
    )

  const opened = yield* Effect.cached(Scope.provide(open, yield* Effect.scope))
  const summary = yield* one(summaries, Effect.map(opened, summaryOf))
  const reopened = Effect.mapError(opened, (error) =>
    error._tag === "EngineFailed"
      ? error
      : new EngineFailed({ pdf, doing: "opening", problem: "it did not open a second time" }),
  )
  const use = <A>(action: (document: Whole) => Effect.Effect<A, EngineFailed>) => Effect.flatMap(reopened, action)

  const withOcr = (page: Page, { name, recognise, withinBudget }: PageOcr): Effect.Effect<ReadonlyArray<Page>> =>
    cache.through(pagesBy(`PDFium and ${name}`), [page.page], () =>
      reopened.pipe(
        Effect.mapError(({ problem }): Omission => ({ _tag: "OcrFailed", problem })),
        Effect.flatMap((document) => document.recognise(page, recognise)),
        withinBudget,
        Effect.catch((omission) => Effect.succeed({ ...page, omissions: [...page.omissions, omission] })),
        Effect.map((page) => [frozen(page)]),
      ),
    )

  const read: Whole["read"] = Effect.fnUntraced(function* (wanted, ocr) {
    // The engine fails when it can read none of the pages, as when only the bad ones are missing.
    let failure: EngineFailed | undefined
    const pages = yield* cache.through(pagesBy("PDFium"), wanted, (missing) =>
      use(({ read }) => read(missing)).pipe(
        Effect.catch((error) => Effect.succeed(missing.map((page) => unread(page, (failure = error).problem)))),
        Effect.map((pages: ReadonlyArray<Page>) => pages.map(frozen)),
      ),
    )
    if (failure && pages.every((page) => hasOmission(page, "EngineFailed"))) return yield* failure
    if (ocr === undefined) return pages
    return (yield* Effect.forEach(pages, (page) => (page.ocrArea ? withOcr(page, ocr) : Effect.succeed([page])))).flat()
  })

  const render: Whole["render"] = (...given) =>
    one<Picture, EngineFailed>(
      { name: `picture ${JSON.stringify(given)}`, sizeOf: ({ png }) => BYTES_PER_ENTRY + png.length },
      use(({ render }) => render(...given)),
    ).pipe(Effect.map((picture) => ({ ...picture, png: Buffer.from(picture.png) })))

  const sanitize: Whole["sanitize"] = (...given) =>
    one<Uint8Array, EngineFailed>(
      { name: `sanitized ${JSON.stringify(given)}`, sizeOf: ({ length }) => BYTES_PER_ENTRY + length },
      use(({ sanitize }) => sanitize(...given)),
    ).pipe(Effect.map((bytes) => Buffer.from(bytes)))

  return { ...summaryOf(summary), read, render, sanitize, cut: (pages) => use(({ cut }) => cut(pages)) }
})
