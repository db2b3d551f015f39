import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Ocr, PdfTool, Progress } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { documentText, ownModels } from "../support/calls.ts"
import { fixture, tempFolder } from "../support/files.ts"

const pdf = fixture("scan.pdf")
const saying = (text) => ({ words: [{ text, left: 100, top: 100, right: 400, bottom: 124 }] })

/** The tool with an OCR that reads every page as `text`, and counts them in `read`. */
const setUp = ({
  text = "paraffin",
  name,
  model = {},
  reply = "Yes.",
  work = Effect.void,
  pdfMaxPages = 20,
  ...settings
}: Record<string, never> = {}) => {
  const read = []
  const provider = scriptedProvider(() => reply)
  const recognise = (image) => Effect.map(work, () => (read.push(image), saying(text)))
  const platform = Layer.merge(provider.layer, Layer.succeed(Ocr.Ocr, { recognise, ...(name && { name }) }))
  const { agents, models } = ownModels({ id: "m", ...model })
  const tool = PdfTool.layerWith(
    { agents: { defaults: { ...agents.defaults, pdfMaxPages } }, models, pdf: { workers: 1, ...settings } },
    { platform },
  )
  return { read, provider, tool }
}

describe("when OCR runs", () => {
  it.live.each([
    ["a vision model that sees the whole scan", {}, {}, 0],
    ["a text-only model", { model: { input: ["text"] } }, {}, 3],
    ["a scan that must be ranked", { pdfMaxPages: 2 }, {}, 3],
    ["a call that turns it off", { pdfMaxPages: 2 }, { ocr: false }, 0],
    ["settings that turn it off", { pdfMaxPages: 2, ocr: false }, {}, 0],
  ] as const)("for %s", ([, options, input, pages]) =>
    Effect.gen(function* () {
      const { read, provider, tool } = setUp(options)
      yield* Effect.provide(PdfTool.ask({ pdf, prompt: "How much paraffin came?", ...input }), tool)
      const sent = documentText(provider.calls[0])
      expect([read.length, sent.includes('ocr="true"'), sent.includes("[image]")]).toEqual([
        pages,
        pages > 0,
        !("model" in options),
      ])
    }),
  )

  it.live("for a text-only model that then fails, if it finds nothing", () =>
    Effect.gen(function* () {
      const { tool } = setUp({ text: "", model: { input: ["text"] } })
      expect((yield* Effect.flip(Effect.provide(PdfTool.ask({ pdf }), tool))).message).toContain("no extractable text")
    }),
  )

  it.live("for the page of a quote, which is unverifiable if the text lacks it", () =>
    Effect.gen(function* () {
      const quotes = ["forty litres of paraffin", "six sacks of coal"].map((quote) => `(scan.pdf, page 1: "${quote}")`)
      const { read, tool } = setUp({ text: "landed forty litres of paraffin", reply: `Yes.\n${quotes.join("\n")}` })
      const { details } = yield* Effect.provide(PdfTool.ask({ pdf, cite: true }), tool)
      expect([details.citations.map(({ status }) => status), read.length > 0]).toEqual([
        ["found", "unverifiable"],
        true,
      ])
    }),
  )

  it.live("never for a file that has text", () =>
    Effect.gen(function* () {
      const { read, tool } = setUp()
      yield* Effect.provide(PdfTool.read({ pdf: fixture("tables.pdf") }), tool)
      expect(read).toEqual([])
    }),
  )
})

describe("OCR's budget", () => {
  it.live("names the pages that it did not reach, and the next call goes on from there", () =>
    Effect.gen(function* () {
      const real = yield* Clock.Clock
      let ahead = 0
      const clock = Object.create(real, { currentTimeMillis: { value: Effect.sync(() => Date.now() + ahead) } })
      const { read, tool } = setUp({ work: Effect.sync(() => (ahead += 121_000)) })
      const events = []
      const call = PdfTool.read({ pdf }).pipe(
        Effect.provideService(Clock.Clock, clock),
        Effect.provideService(Progress, (event) => void events.push(event)),
      )
      const [first, second] = yield* Effect.provide(Effect.all([call, call]), tool)
      expect(first.pages.map(({ ocr, omitted }) => ocr ?? omitted)).toEqual([
        true,
        true,
        [expect.stringContaining("call again")],
      ])
      expect([second.pages.map(({ markdown }) => markdown), read.length]).toEqual([Array(3).fill("paraffin"), 3])
      expect(events).toContainEqual({ _tag: "Advanced", unit: "scans", done: 3, total: 3 })
    }),
  )
})

describe("a swapped OCR", () => {
  it.live("that fails costs the page its text, until the next call", () =>
    Effect.gen(function* () {
      let tries = 0
      const { tool } = setUp({
        work: Effect.suspend(() =>
          ++tries === 1 ? Effect.fail(new Ocr.OcrFailed({ problem: "quota" })) : Effect.void,
        ),
      })
      const call = Effect.map(PdfTool.read({ pdf, pages: "1" }), ({ pages: [page] }) => page.omitted ?? page.markdown)
      expect(yield* Effect.provide(Effect.all([call, call]), tool)).toEqual([["OCR failed (quota)"], "paraffin"])
    }),
  )

  it.live("shares cached pages only with one of its name", () =>
    Effect.gen(function* () {
      const cacheDir = yield* tempFolder()
      const textBy = (tool) =>
        Effect.map(Effect.provide(PdfTool.read({ pdf, pages: "1" }), tool), ({ pages }) => pages[0].markdown)
      const wrapper = Layer.effect(
        Ocr.Ocr,
        Ocr.Ocr.useSync((builtIn) => ({ ...builtIn, recognise: () => Effect.succeed(saying("wrapped")) })),
      )
      expect(yield* textBy(PdfTool.layerWith({ pdf: { cacheDir } }, { platform: wrapper }))).toBe("wrapped")
      expect(yield* textBy(PdfTool.layerWith({ pdf: { cacheDir } }))).toContain("Station log")
      const texts = yield* Effect.forEach(
        [
          ["a", "one"],
          ["a", "two"],
          [undefined, "three"],
          [undefined, "four"],
        ],
        ([name, text]) => textBy(setUp({ cacheDir, name, text }).tool),
      )
      expect(texts).toEqual(["one", "one", "three", "four"])
    }),
  )
})
