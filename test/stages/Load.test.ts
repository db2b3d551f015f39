import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { gzipSync } from "node:zlib"
import { Load, PageCache, PdfEngine, PdfTooLarge, Settings, Source } from "../../src/index.ts"
import { fakePdf, layerFakeEngine, layerMemorySource } from "../../src/testing/index.ts"
import { askCall, textPages } from "../support/stages.ts"

const three = fakePdf({ pages: textPages(3) })
const files = {
  "/a.pdf": three,
  "/old/a.pdf": three,
  "/locked.pdf": fakePdf({ pages: ["x"], password: "right" }),
  "/large.pdf": new Uint8Array(2 ** 21),
  "/empty.pdf": new Uint8Array(),
  "/login.pdf": Buffer.from("\uFEFF\n<!-- portal -->\n<!DOCTYPE html><html><body>Sign in</body></html>"),
  "/notes.pdf": Buffer.from("Just some notes."),
  "/packed.pdf": gzipSync(three, { level: 0 }),
  "/half.pdf": three.subarray(0, 30),
  "/mangled.pdf": Buffer.from("%PDF-1.7 nonsense %%EOF"),
}

const load = (paths, call = {}) =>
  Load.Load.use((stage) =>
    stage.all(
      paths.map((path) => ({ _tag: "File", pdf: path, path })),
      askCall(call),
    ),
  ).pipe(
    Effect.provide(
      Load.layer.pipe(
        Layer.provide(PageCache.layer),
        Layer.provide([layerFakeEngine, layerMemorySource(files)]),
        Layer.provide(Settings.layer({ pdf: { maxBytesMbLimit: 1 } })),
      ),
    ),
  )
const range = (first, last) => ({ pages: { text: `${first}-${last}`, ranges: [{ first, last }] } })

describe("Load", () => {
  it.effect("loads a file once, and tells files of one name apart", () =>
    Effect.gen(function* () {
      const pdfs = yield* load(["/a.pdf", "/old/a.pdf", "/a.pdf"])
      expect(pdfs.map(({ name }) => name)).toEqual(["a.pdf (PDF 1)", "a.pdf (PDF 2)"])
    }),
  )

  it.effect("says when a range runs past the end", () =>
    Effect.gen(function* () {
      const [pdf] = yield* load(["/a.pdf"], range(2, 9))
      expect(pdf).toMatchObject({ wanted: [2, 3], omissions: [{ _tag: "PastTheEnd", pageCount: 3 }] })
    }),
  )

  it.effect.each([
    ["/empty.pdf", {}, "InvalidPdf", /is empty/],
    ["/login.pdf", {}, "InvalidPdf", /is an HTML page/],
    ["/notes.pdf", {}, "InvalidPdf", /is not a PDF\. Convert/],
    ["/packed.pdf", {}, "InvalidPdf", /\(application\/gzip\) is not a PDF/],
    ["/half.pdf", {}, "InvalidPdf", /is cut off/],
    ["/mangled.pdf", {}, "InvalidPdf", /damaged beyond repair/],
    ["/locked.pdf", {}, "PasswordRequired", /requires a password/],
    ["/locked.pdf", { password: Redacted.make("wrong") }, "PasswordRequired", /is incorrect/],
    ["/a.pdf", { maxBytesMb: 0.00001 }, "PdfTooLarge", /Raise maxBytesMb to 1,/],
    [
      "/large.pdf",
      { maxBytesMb: 0.5 },
      "PdfTooLarge",
      /is 2 MB and exceeds the 1 MB limit, which no argument can lift/,
    ],
    ["/a.pdf", range(4, 6), "NoPagesMatched", /"4-6".*only pages 1-3/],
  ] as const)("refuses %j", ([path, call, tag, message]) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(load([path], call))
      expect(error).toMatchObject({ _tag: tag, message: expect.stringMatching(message) })
      expect(error.message).toContain(path)
    }),
  )
})

describe("a call's total", () => {
  const MB = 2 ** 20

  /** Each file's name is its size in MB. Untouched zeros take no memory. */
  const loadSized = (sizes, maxBytesMb, settings = Settings.layer()) => {
    const served = []
    const read = ({ pdf }, maxBytes) =>
      Effect.suspend(() => {
        const size = parseInt(pdf) * MB
        if (size > maxBytes) return Effect.fail(new PdfTooLarge({ pdf, bytes: size, maxBytes }))
        served.push(pdf)
        const bytes = Buffer.alloc(size)
        bytes.write("%PDF-")
        bytes.write("endobj %%EOF", size - 12)
        return Effect.as(Effect.yieldNow, bytes)
      })
    const engine = Layer.mock(PdfEngine.PdfEngine, { open: () => Effect.succeed({ pageCount: 1 }) })
    const locations = sizes.map((size, index) => ({ _tag: "File", pdf: `${size}-${index}`, path: `/${index}` }))
    return Load.Load.use((stage) => stage.all(locations, askCall({ maxBytesMb }))).pipe(
      Effect.match({ onSuccess: () => "loaded", onFailure: ({ message }) => message }),
      Effect.map((outcome) => ({ outcome, served: served.length })),
      Effect.provide(
        Layer.provide(Layer.provide(Load.layer, PageCache.layer), [
          engine,
          Layer.succeed(Source.Source, { read }),
          settings,
        ]),
      ),
    )
  }

  it.effect.each([
    [Array(10).fill(100), 100, /^loaded$/, 10],
    [Array(10).fill(600), 600, /^With 600-1, .* the 1000 MB limit on their total\. Ask about fewer/, 1],
    [[500, 700], 600, /^700-1 is 700 MB and exceeds the 600 MB limit/, 1],
  ] as const)("is bounded before the bytes are read: %j", ([sizes, cap, outcome, served]) =>
    Effect.map(loadSized(sizes, cap), (got) =>
      expect(got).toEqual({ outcome: expect.stringMatching(outcome), served }),
    ),
  )

  it.effect("rises with pdf.maxBytesMbLimit", () =>
    Effect.map(loadSized([600, 600], 600, Settings.layer({ pdf: { maxBytesMbLimit: 1200 } })), ({ outcome }) =>
      expect(outcome).toBe("loaded"),
    ),
  )
})
