/** References of your own: `archive://<name>` is read from a store that only this program knows. */
import { Effect, FileSystem } from "effect"
import { PdfNotFound, PdfTool, Reference, Source } from "effect-pdf"

const archive = new Map([["invoice-2041", "fixtures/invoice.pdf"]])

const fromArchive = Effect.fn("fromArchive")(function* (url: URL) {
  const notFound = new PdfNotFound({ pdf: `archive://${url.host}` })
  const path = archive.get(url.host)
  if (path === undefined) return yield* notFound
  const fs = yield* FileSystem.FileSystem
  return yield* Effect.mapError(fs.readFile(path), () => notFound)
})

const tool = PdfTool.layerWith(
  {},
  { stages: Reference.layerScheme("archive"), platform: Source.layerScheme("archive", fromArchive) },
)

const { pages } = await Effect.runPromise(Effect.provide(PdfTool.read({ pdf: "archive://invoice-2041" }), tool))
console.log(pages[0]?.markdown)
