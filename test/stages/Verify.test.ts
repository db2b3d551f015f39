import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { PdfTool } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { lastLine, toolOver, vendorModels } from "../support/calls.ts"
import { SCAN } from "../support/stages.ts"

const pdfs = {
  "a.pdf": [
    "The lamp is lit at dusk. The lens is\n\n1",
    "Keeper's log\n\ncleaned on Tuesdays.",
    SCAN,
    "Oil lasts a week.",
    { markdown: "The wick is trimrned daily.", ocr: true },
    "Guests may ~~not~~ climb the tower.",
  ],
  "b.pdf": ["The tide turns at noon."],
}
const ask = (provider, input = {}, settings?) =>
  Effect.provide(PdfTool.ask({ pdf: "/a.pdf", cite: true, ...input }), toolOver(pdfs, provider, settings))

describe("cite", () => {
  it.effect("asks for quotes, and adds nothing to an answer whose quotes are all there", () =>
    Effect.gen(function* () {
      const text = 'At dusk [a.pdf, page 1: "lamp is lit at dusk"].'
      const provider = scriptedProvider(text)
      const { details } = yield* ask(provider, { prompt: "When?" })
      expect(provider.calls[0].prompt).toMatch(/^When\?\n\nFollow each claim with a citation/)
      expect(details.text).toBe(text)
      expect(details.citations).toStrictEqual([
        { pdf: "/a.pdf", page: 1, quote: "lamp is lit at dusk", status: "found" },
      ])
    }),
  )

  it.effect.each([
    [1, "The lens is cleaned on Tuesdays", 1, "found", /^Yes/],
    [1, "The lamp is lit at dawn", 1, "not_found", /^Note: Quoted, but not found.*lit at dawn/],
    [1, "The lamp is cleaned on Tuesdays", 1, "not_found", /not found/],
    [99, "The lamp is lit at dawn", 99, "not_found", /not found/],
    [3, "Signed by hand", 3, "unverifiable", /^Note: .*no text to check/],
    [1, "Oil lasts a week", 4, "found", /^Note: Found on another page.*page 4/],
    [2, "lamp is lit at dusk", 1, "found", /another page/],
    [5, "The wick is trimmed daily", 5, "unverifiable", /^Note: /],
    [5, "The wick is", 5, "found", /^Yes/],
    [6, "Guests may not climb the tower", 6, "not_found", /not found/],
    [1, "a week", 1, "not_found", /not found/],
  ] as const)("checks page %j", ([cited, quote, page, status, line]) =>
    Effect.gen(function* () {
      const result = yield* ask(scriptedProvider(`Yes [a.pdf, page ${cited}: "${quote}"]`))
      expect(result.details.citations).toEqual([{ pdf: "/a.pdf", page, quote, status }])
      expect(lastLine(result)).toMatch(line)
    }),
  )

  it.effect("finds the file that is meant", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(
        '[B.pdf, page 1: "tide turns"] [page 1: "tide turns at noon"] [a, page 1: "lamp"]',
      )
      const result = yield* ask(provider, { pdfs: ["/b.pdf"] })
      expect(result.details.citations.map(({ pdf, status }) => `${pdf} ${status}`)).toEqual([
        "/b.pdf found",
        "/b.pdf found",
        "/a.pdf found",
      ])
      expect(result.details.text).not.toContain("Note:")
    }),
  )

  it.effect("says when there was nothing to check, and checks nothing unasked", () =>
    Effect.gen(function* () {
      const bare = yield* ask(scriptedProvider("At dusk."))
      expect([bare.details.citations, lastLine(bare)]).toEqual([[], expect.stringContaining("gave no quotes")])
      expect((yield* ask(scriptedProvider('[a.pdf, page 1: "x"]'), { cite: false })).details).not.toHaveProperty(
        "citations",
      )
    }),
  )

  it.effect("takes Anthropic's own citations, and maps the pages of a cut file back", () =>
    Effect.gen(function* () {
      const quotes = [{ name: "a.pdf", page: 2, quote: "Oil lasts\r\na week." }]
      const provider = scriptedProvider({ text: "A week.", truncated: false, quotes })
      const { details } = yield* ask(
        provider,
        { prompt: "How long?", mode: "native", pages: "2,4" },
        vendorModels("anthropic/m"),
      )
      expect(provider.calls).toMatchObject([{ cite: true, prompt: "How long?" }])
      expect(details.citations).toMatchObject([{ page: 4, status: "found" }])
      expect(details.text).toBe('A week.\n\n[a.pdf, page 4: "Oil lasts a week."]')
    }),
  )

  it.effect("lets a provider's own citation have the page's lines in another order, but no other lines", () =>
    Effect.gen(function* () {
      const quotes = ["The lens is\r\nThe lamp is l-\r\nit", "The lens is\r\nThe lamp is out"].map((quote) => ({
        name: "a.pdf",
        page: 1,
        quote,
      }))
      const { details } = yield* ask(
        scriptedProvider({ text: "Yes.", truncated: false, quotes }),
        {},
        vendorModels("anthropic/m"),
      )
      expect(details.citations.map(({ status }) => status)).toEqual(["found", "not_found"])
    }),
  )

  it.effect("asks any other native provider in words", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider('[a.pdf, page 4: "Oil lasts"]')
      const { details } = yield* ask(provider, {}, vendorModels("google/m"))
      expect(provider.calls[0].cite).toBeUndefined()
      expect(details).toMatchObject({ native: true, citations: [{ page: 4, status: "found" }] })
    }),
  )
})
