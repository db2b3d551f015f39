/** References of your own: `archive://<name>` is read from a store that only this program knows. */
import { NodeFileSystem } from "@effect/platform-node"
import { Effect, FileSystem, Layer } from "effect"
import { PdfNotFound, PdfTool, Reference, Settings, Source } from "effect-pdf"

const archive = new Map([["invoice-2041", "fixtures/invoice.pdf"]])

const fromArchive = Effect.fn("fromArchive")(function* (url: URL) {
  const notFound = new PdfNotFound({ pdf: `archive://${url.host}` })
  const path = archive.get(url.host)
  if (path === undefined) return yield* notFound
  const fs = yield* FileSystem.FileSystem
  return yield* Effect.mapError(fs.readFile(path), () => notFound)
})

const tool = PdfTool.layerNoDeps.pipe(
  Layer.provide(Reference.layerScheme("archive")),
  Layer.provide(PdfTool.layerStages),
  Layer.provide(Source.layerScheme("archive", fromArchive)),
  Layer.provide(PdfTool.layerPlatform),
  Layer.provide([Settings.layer(), NodeFileSystem.layer]),
)

const { pages } = await Effect.runPromise(Effect.provide(PdfTool.read({ pdf: "archive://invoice-2041" }), tool))
console.log(pages[0]?.markdown)
