import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { NativeSend } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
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
