import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { gzipSync } from "node:zlib"
import { Load, Settings } from "../../src/index.ts"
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
      expect(pdf).toMatchObject({ wanted: [2, 3], omissions: [expect.stringContaining("ends at page 3")] })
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
