/** A swapped service: an OCR of your own, whose words are laid out, searched and cached like the built-in one's. */
import { Effect, Layer } from "effect"
import { Ocr, PdfTool } from "effect-pdf"

/** Your OCR goes here. Boxes are in pixels, and each word has the top and bottom of its line. */
const wordsIn = (png: Uint8Array): Effect.Effect<Array<Ocr.OcrWord>, Ocr.OcrFailed> =>
  Effect.succeed(
    ["Recognised", "from", `${png.length}`, "bytes."].map((text, index) => {
      return { text, left: 100 + 110 * index, right: 200 + 110 * index, top: 100, bottom: 124 }
    }),
  )

const ownOcr = Layer.succeed(Ocr.Ocr, {
  name: "example 1",
  recognise: Effect.fn("ownOcr")(function* (image) {
    return { words: yield* wordsIn(yield* Ocr.toPng(image)) }
  }),
})

const tool = PdfTool.layerWith({}, { platform: ownOcr })

const search = PdfTool.search({ pdf: "fixtures/scan.pdf", query: "recognised" })
for (const { page, snippet } of (await Effect.runPromise(Effect.provide(search, tool))).hits) {
  console.log(`page ${page}: ${snippet}`)
}
