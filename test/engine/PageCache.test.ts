import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { buildId } from "../../src/engine/cache/version.ts"
import { Extract, PageCache, PdfTool } from "../../src/index.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { configured } from "../support/stages.ts"

const pdf = fixture("invoice.pdf")
const textOf = (layer, input = {}) =>
  Effect.provide(PdfTool.read({ pdf, ...input }), layer).pipe(Effect.map(({ pages }) => pages[0].markdown))

/** Wraps the built-in extractor, and counts its own work. */
const shouting = (name, work = []) =>
  Extract.layerCached(name).pipe(
    Layer.provide(
      Layer.effect(
        Extract.Extract,
        Extract.Extract.useSync((builtIn) => ({
          pages: (pdf, numbers) =>
            Effect.map(builtIn.pages(pdf, numbers), (pages) => {
              work.push(...numbers)
              return pages.map((page) => ({ ...page, markdown: `${name}: ${page.markdown.toUpperCase()}` }))
            }),
        })),
      ),
    ),
  )

describe("PageCache", () => {
  it.live("serves a later run from disk, with no worker", () =>
    Effect.gen(function* () {
      const settings = { pdf: { cacheDir: yield* tempFolder() } }
      const threads = []
      const note = (thread) => threads.push(thread)
      const first = yield* Effect.provide(PdfTool.read({ pdf }), PdfTool.layerWith(settings))
      process.on("worker", note)
      const second = yield* Effect.provide(PdfTool.read({ pdf }), PdfTool.layerWith(settings))
      process.off("worker", note)
      expect([second, threads]).toEqual([first, []])
    }),
  )

  it.live("keeps a swapped extractor's pages, apart from the built-in one's and from any other's", () =>
    Effect.gen(function* () {
      const settings = { pdf: { cacheDir: yield* tempFolder() } }
      const work = []
      const own = (name) => textOf(PdfTool.layerWith(settings, { stages: shouting(name, work) }), { pages: "1" })
      expect(yield* own("PDFium")).toMatch(/^PDFium: # INVOICE/)
      expect(yield* textOf(PdfTool.layerWith(settings))).toMatch(/^# Invoice/)
      expect([yield* own("PDFium"), work]).toEqual([expect.stringMatching(/^PDFium: # INVOICE/), [1]])
      expect([yield* own("second"), work]).toEqual([expect.stringMatching(/^second: # INVOICE/), [1, 1]])
    }),
  )

  it.live("takes a store of the user's own, and gives it nothing of a locked file", () =>
    Effect.gen(function* () {
      const kept = new Map()
      const platform = PageCache.layerStore({
        read: (key) => Effect.sync(() => kept.get(key) ?? new Map()),
        write: (key, values) => Effect.sync(() => void kept.set(key, new Map([...(kept.get(key) ?? []), ...values]))),
      })
      const tool = PdfTool.layerWith({}, { platform })
      yield* textOf(tool, { pdf: fixture("encrypted.pdf"), password: "open sesame" })
      expect(kept.size).toBe(0)
      yield* textOf(tool)
      for (const values of kept.values())
        for (const [page, json] of values) values.set(page, json.replace("# Invoice", "# Stored"))
      expect(yield* textOf(tool)).toMatch(/^# Stored/)
    }),
  )

  it.effect("writes nothing until it has something to keep", () =>
    Effect.gen(function* () {
      const cacheDir = yield* tempFolder()
      yield* Layer.build(Layer.provide(PageCache.layer, configured({ pdf: { cacheDir } })))
      expect(readdirSync(cacheDir)).toEqual([])
    }),
  )

  it.effect("tells builds apart by their code", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({
        "a/worker.js": "1",
        "b/worker.js": "1",
        "c/worker.js": "1",
        "c/worker-job.js": "2",
      })
      const [a, b, c] = ["a", "b", "c"].map((build) => buildId(join(folder, build, "worker.js")))
      expect([a === b, a === c]).toEqual([true, false])
    }),
  )
})
