import { describe, expect, it } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { NativeSend, PdfTool } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { image, open, pdf, text } from "../engine/pdfium/support.ts"
import { lastLine } from "../support/calls.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { askCall, loaded, nativeCandidate, textPages } from "../support/stages.ts"

const send = (provider, pdfs, call = {}, vendor = "anthropic") =>
  NativeSend.NativeSend.use((stage) => stage.send(nativeCandidate(vendor), pdfs, askCall(call))).pipe(
    Effect.provide(Layer.merge(NativeSend.layer, provider.layer)),
  )

describe("NativeSend", () => {
  it.effect("sends each PDF's raw bytes, whatever pdfMaxPages is", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider("Done.")
      const pdfs = [yield* loaded({ pages: textPages(50) }), yield* loaded({ pages: ["b"] }, { name: "b.pdf" })]
      const { deliveries } = yield* send(provider, pdfs, { prompt: "Compare." })
      expect(provider.calls).toMatchObject([
        { prompt: "Compare.", documents: pdfs.map(({ name, bytes }) => ({ type: "pdf", name, bytes })) },
      ])
      expect(deliveries.map(({ read }) => read.length)).toEqual([50, 1])
    }),
  )

  it.effect.each([
    [
      { pages: { text: "1", ranges: [] } },
      "NativePagesUnsupported",
      /^pages is not supported with native PDF providers.*mode/,
    ],
    [
      { password: Redacted.make("x") },
      "NativePasswordUnsupported",
      /^password is not supported with native PDF providers.*mode/,
    ],
  ] as const)("refuses %j without a request", ([call, tag, message]) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(send(scriptedProvider(), [yield* loaded({ pages: ["a"] })], call))
      expect(error).toMatchObject({ _tag: tag, message: expect.stringMatching(message) })
    }),
  )

  it.effect("in native mode, cuts a file to its pages before the limits count, and tells the model their numbers", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider("Done.")
      const pdf = yield* loaded({ pages: textPages(700) }, { wanted: [5, 6, 650] })
      const { deliveries } = yield* send(provider, [pdf], {
        mode: "native",
        pages: { text: "", ranges: [] },
        maxPages: 2,
      })
      const [file, remark] = provider.calls[0].documents
      expect(String(file.bytes).match(/sheet \d+/g)).toEqual(["sheet 5", "sheet 6"])
      expect(remark.text).toMatch(/only pages 5-6 of the 700.*page 650 of 700 not read/)
      expect(deliveries).toMatchObject([{ read: [5, 6], gaps: [{ pages: [650] }] }])
    }),
  )

  it.effect("sends no page that was not wanted, and so not checked for hidden text, in any mode", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider("Done.")
      yield* send(provider, [yield* loaded({ pages: textPages(3) }, { wanted: [2] })])
      expect(String(provider.calls[0].documents[0].bytes).match(/sheet \d+/g)).toEqual(["sheet 2"])
    }),
  )

  it.effect("refuses a file with a page that could not be checked for hidden text", () =>
    Effect.gen(function* () {
      const pdf = yield* loaded({ pages: ["a", { omissions: [{ _tag: "EngineFailed", problem: "a trap" }] }] })
      const error = yield* Effect.flip(send(scriptedProvider(), [pdf]))
      expect(error).toMatchObject({ hiddenText: true, problem: expect.stringContaining("page 2") })
    }),
  )

  it.effect("checks the provider's limits, and for a portfolio, before sending", () =>
    Effect.gen(function* () {
      const problem = (pdfs, vendor?) =>
        Effect.map(Effect.flip(send(scriptedProvider(), pdfs, {}, vendor)), (error) => error.problem)
      const long = yield* loaded({ pages: textPages(400) })
      const heavy = yield* loaded({ pages: ["a"] }, { bytes: { length: 45_000_000 } })
      expect(yield* problem([long, long])).toContain("over 600 pages")
      expect(yield* problem([yield* loaded({ pages: textPages(1001) })], "google")).toContain("over 1000 pages")
      expect(yield* problem([heavy, heavy], "google")).toContain("bytes")
      expect(yield* problem([yield* loaded({ pages: ["a"], placeholder: true })])).toContain("portfolio")
    }),
  )
})

describe("a native call on a real file", () => {
  const BAR = "117 695 45 15 re f"
  const ask = Effect.fnUntraced(function* (bytes, options = {}) {
    const provider = scriptedProvider("Done.")
    const file = join(yield* tempFolder({ "a.pdf": bytes }), "a.pdf")
    const result = yield* PdfTool.ask({ pdf: file, model: "anthropic/claude-opus-4-6", ...options }).pipe(
      Effect.provide(PdfTool.layerWith({}, { stages: provider.layer })),
      Effect.provide(ConfigProvider.layer(ConfigProvider.fromEnv({ env: { ANTHROPIC_API_KEY: "key" } }))),
    )
    return { result, documents: provider.calls[0].documents }
  })

  it.live("sends a file with no hidden text byte for byte", () =>
    Effect.gen(function* () {
      const bytes = readFileSync(fixture("prose.pdf"))
      const { documents } = yield* ask(bytes)
      expect([documents.length, bytes.equals(documents[0].bytes)]).toEqual([1, true])
    }),
  )

  it.live.each([{}, { mode: "native", pages: "1", password: "unneeded" }])(
    "erases hidden text, and says so: %j",
    (options) =>
      Effect.gen(function* () {
        const { result, documents } = yield* ask(pdf({ content: `${text("pay SECRET now")} ${BAR}` }), options)
        expect(open(documents[0].bytes).readPage(1)).toMatchObject({
          markdown: expect.stringMatching(/^pay\s+now$/),
          hiddenCharacters: 0,
        })
        expect(result.details.native).toBe(true)
        for (const said of [documents[1].text, lastLine(result)]) expect(said).toMatch(/page 1 .*hidden text/)
      }),
  )

  it.live.each(["auto", "native"])("goes by extraction when the text cannot be erased, in mode %s", (mode) =>
    Effect.gen(function* () {
      const content = `${image(0, 0, 600, 800)} 3 Tr ${text("pay SECRET now")} ${BAR}`
      const { result, documents } = yield* ask(pdf({ content }), { mode })
      expect(result.details).toMatchObject({
        native: false,
        attempts: [{ error: expect.stringContaining("hidden text") }],
      })
      expect(documents.filter(({ type, text }) => type === "pdf" || text?.includes("SECRET"))).toEqual([])
    }),
  )
})
