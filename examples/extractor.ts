/** A swapped stage: pages that must be read by eye go through OCR, so that they can be searched. */
import { Effect, Layer } from "effect"
import { Extract, type Load, type Page, PdfTool, Settings } from "effect-pdf"

/** Your OCR goes here. */
const recognise = (png: Uint8Array): Effect.Effect<string> => Effect.succeed(`Recognised from ${png.length} bytes.`)

const withText = Effect.fn("withText")(function* ({ document }: Load.LoadedPdf, page: Page) {
  if (page.picture !== "required") return page
  const { png } = yield* document.render(page.page, 2_000_000)
  return { ...page, markdown: yield* recognise(png), picture: "figure" as const }
})

const withOcr = Layer.effect(
  Extract.Extract,
  Extract.Extract.useSync((builtIn) =>
    Extract.Extract.of({
      pages: (pdf, numbers) =>
        Effect.flatMap(builtIn.pages(pdf, numbers), (pages) => Effect.forEach(pages, (page) => withText(pdf, page))),
    }),
  ),
)

const tool = PdfTool.layerNoDeps.pipe(
  Layer.provide(withOcr),
  Layer.provide(PdfTool.layerStages),
  Layer.provide(PdfTool.layerPlatform),
  Layer.provide(Settings.layer()),
)

const search = PdfTool.search({ pdf: "fixtures/scan.pdf", query: "recognised" })
for (const { page, snippet } of (await Effect.runPromise(Effect.provide(search, tool))).hits) {
  console.log(`page ${page}: ${snippet}`)
}
