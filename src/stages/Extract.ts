/** Reads pages as Markdown, through OCR where their text is only in pixels. Swap it for another converter. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { countPages } from "../domain/metrics.ts"
import type { PageOcr } from "../domain/ocr.ts"
import type { Page } from "../domain/page.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { counting } from "../domain/Progress.ts"
import { frozen, pagesBy } from "../engine/cache/kinds.ts"
import { Ocr } from "../engine/Ocr.ts"
import { cacheNameOf } from "../engine/ocr/cacheName.ts"
import { Settings } from "../settings/Settings.ts"
import { CallOcrTime, noOcrTime, withinBudget } from "./internal/ocrBudget.ts"

export class Extract extends Context.Service<
  Extract,
  { readonly pages: (pdf: LoadedPdf, pages: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<Page>, EngineFailed> }
>()("effect-pdf/stages/Extract") {}

export const make: Effect.Effect<Extract["Service"], never, Ocr | Settings> = Effect.gen(function* () {
  const [settings, ocr] = yield* Effect.all([Settings, Ocr])
  const name = cacheNameOf(ocr)

  const withOcr = Effect.fnUntraced(function* ({ document }: LoadedPdf, pages: ReadonlyArray<Page>) {
    const waiting = pages.filter(({ ocrArea }) => ocrArea !== undefined)
    if (waiting.length === 0 || settings.ocr === false) return pages
    const lent: PageOcr = {
      name,
      recognise: (image) => Effect.mapError(ocr.recognise(image), ({ problem }) => ({ _tag: "OcrFailed", problem })),
      withinBudget: withinBudget((yield* CallOcrTime) ?? noOcrTime(), settings.ocr.budget),
    }
    const advance = yield* counting("scans", waiting.length)
    // Where time runs out, pages with no text at all have had it first.
    const inOrder = waiting.toSorted((a, b) => Number(b.picture === "required") - Number(a.picture === "required"))
    const read = yield* Effect.forEach(
      inOrder,
      ({ page }) => Effect.tap(document.read([page], lent), () => advance(1)),
      {
        // One more than there are threads, so that the next page is drawn while they work.
        concurrency: settings.workers + 1,
      },
    )
    const byNumber = new Map(read.flat().map((page) => [page.page, page]))
    return pages.map((page) => byNumber.get(page.page) ?? page)
  })

  return Extract.of({
    pages: Effect.fn("Extract.pages")(function* (pdf, numbers) {
      yield* Effect.annotateCurrentSpan("pages", numbers.length)
      const pages = yield* pdf.document.read(numbers)
      yield* countPages(numbers.length, { state: "extracted" })
      return pdf.ocr ? yield* withOcr(pdf, pages) : pages
    }),
  })
})

export const layer: Layer.Layer<Extract, never, Ocr | Settings> = Layer.effect(Extract, make)

/**
 * Puts `PageCache` in front of the extractor that it is provided with. Its pages are kept under `name`, apart from all
 * others: change that when the extractor would give other pages.
 */
export const layerCached = (name: string): Layer.Layer<Extract, never, Extract | Ocr> =>
  Layer.effect(
    Extract,
    Effect.map(Effect.all([Extract, Ocr]), ([extract, ocr]) => {
      // It may wrap the built-in extractor, whose pages depend on the OCR.
      const kindWith = (ocr?: string) => pagesBy(`own extractor ${JSON.stringify([name, ocr])}`)
      const [withOcr, without] = [kindWith(cacheNameOf(ocr)), kindWith()]
      return Extract.of({
        pages: (pdf, numbers) =>
          pdf.cache.through(pdf.ocr ? withOcr : without, numbers, (missing) =>
            Effect.map(extract.pages(pdf, missing), (pages) => pages.map((page) => frozen(structuredClone(page)))),
          ),
      })
    }),
  )
