/** Reads pages as Markdown. Swap it to add OCR, or another converter. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { Page } from "../domain/page.ts"
import { countPages } from "../domain/metrics.ts"
import type { LoadedPdf } from "../domain/pdf.ts"

export class Extract extends Context.Service<
  Extract,
  { readonly pages: (pdf: LoadedPdf, pages: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<Page>, EngineFailed> }
>()("effect-pdf/stages/Extract") {}

export const layer: Layer.Layer<Extract> = Layer.succeed(
  Extract,
  Extract.of({
    pages: Effect.fn("Extract.pages")(function* (pdf, pages) {
      yield* Effect.annotateCurrentSpan("pages", pages.length)
      return yield* Effect.tap(pdf.document.read(pages), () => countPages(pages.length, { state: "extracted" }))
    }),
  }),
)
