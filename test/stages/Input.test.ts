import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Input, Settings } from "../../src/index.ts"

const ask = (input) => Input.Input.use((stage) => stage.ask(input))
const read = (input) => Input.Input.use((stage) => stage.read(input))
const search = (input) => Input.Input.use((stage) => stage.search(input))
const names = (count) => Array.from({ length: count }, (_, index) => `${index}.pdf`)

layer(Layer.provide(Input.layer, Settings.layer({ agents: { defaults: { pdfMaxBytesMb: 7 } } })))("Input", (it) => {
  it.effect("fills in the defaults", () =>
    Effect.gen(function* () {
      expect(yield* ask({ pdf: "a.pdf" })).toEqual({
        files: [{ reference: "a.pdf" }],
        prompt: "Analyze this PDF document.",
        maxBytesMb: 7,
        mode: "auto",
        scope: "best",
        maxPages: 20,
        cite: false,
        ocr: true,
        fields: [],
      })
    }),
  )

  it.effect("raises the page limit for scope all, and takes a switch as text", () =>
    Effect.gen(function* () {
      expect(yield* ask({ pdf: "a.pdf", scope: "all", cite: "true" })).toMatchObject({ maxPages: 2000, cite: true })
    }),
  )

  it.effect("checks a search's query and limit", () =>
    Effect.gen(function* () {
      expect(yield* search({ pdf: "a.pdf", query: 2024 })).toMatchObject({ query: "2024", limit: 10 })
      expect((yield* search({ pdf: "a.pdf", query: "oil", limit: "3" })).limit).toBe(3)
      expect((yield* Effect.flip(search({ pdf: "a.pdf", query: " " })))._tag).toBe("QueryRequired")
      expect((yield* Effect.flip(search({ pdf: "a.pdf", query: "oil", limit: 0 }))).message).toContain("limit")
    }),
  )

  it.effect('takes null and "" as left out', () =>
    Effect.gen(function* () {
      const blanks = { pdfs: null, prompt: " ", pages: "", password: "", model: "", maxBytesMb: null, mode: null }
      expect(yield* ask({ pdf: "a.pdf", ...blanks })).toEqual(yield* ask({ pdf: "a.pdf" }))
    }),
  )

  it.effect.each([
    { input: { pdf: " b.pdf ", pdfs: ["a.pdf", "b.pdf", "", null, "a.pdf"] }, references: ["b.pdf", "a.pdf"] },
    { input: { pdfs: '["a.pdf", "b.pdf"]' }, references: ["a.pdf", "b.pdf"] },
    { input: { pdf: '["a.pdf"]', pdfs: "b.pdf" }, references: ["a.pdf", "b.pdf"] },
    { input: { pdf: "[draft] a.pdf" }, references: ["[draft] a.pdf"] },
    { input: { pdf: "0.pdf", pdfs: names(10) }, references: names(10) },
  ])("merges and deduplicates $input", ({ input, references }) =>
    Effect.gen(function* () {
      expect([...new Set((yield* ask(input)).files.map(({ reference }) => reference))]).toEqual(references)
    }),
  )

  it.effect.each([{ pages: 2 }, { pages: [2] }, { pages: "[2]" }, { pages: " 2 " }])(
    "reads pages $pages",
    ({ pages }) =>
      Effect.gen(function* () {
        expect((yield* ask({ pdf: "a.pdf", pages })).pages.ranges).toEqual([{ first: 2, last: 2 }])
      }),
  )

  it.effect("keeps a password untrimmed and unprintable", () =>
    Effect.gen(function* () {
      const call = yield* ask({ pdf: "a.pdf", password: " secret " })
      expect(Redacted.value(call.password)).toBe(" secret ")
      expect(JSON.stringify(call)).not.toContain("secret")
    }),
  )

  it.effect("takes a model's slips as meant", () =>
    Effect.gen(function* () {
      const call = yield* ask({ pdfs: ["a.pdf", undefined], page: "1 and 3", password: 1234 })
      expect([[call.files[0].reference], call.pages.ranges.length, Redacted.value(call.password)]).toEqual([
        ["a.pdf"],
        2,
        "1234",
      ])
    }),
  )

  it.effect("lets a call set its size cap, up to the operator's limit", () =>
    Effect.gen(function* () {
      expect((yield* ask({ pdf: "a.pdf", maxBytesMb: "25" })).maxBytesMb).toBe(25)
      expect((yield* ask({ pdf: "a.pdf", maxBytesMb: 1e6 })).maxBytesMb).toBe(600)
    }),
  )

  it.effect.each([
    [undefined, "PdfRequired", /^pdf required: provide a path or URL to a PDF document$/],
    [{ pdf: " ", pdfs: "[]" }, "PdfRequired", /^pdf required/],
    [{ pdfs: names(11) }, "TooManyPdfs", /11 provided, maximum is 10/],
    [{ pdf: "a.pdf", pages: "0" }, "InvalidPages", /"0".*count from 1.*such as/],
    [{ pdf: "a.pdf", pages: "1.5" }, "InvalidPages", /"1\.5" is not a page number/],
    [{ pdf: "a.pdf", pages: "5-3" }, "InvalidPages", /"5-3" runs backwards/],
    [{ pdf: "a.pdf", maxBytesMb: 0 }, "InvalidArgument", /maxBytesMb must be greater than 0/],
    [{ pdf: "a.pdf", maxBytesMb: "big" }, "InvalidArgument", /maxBytesMb/],
    [{ pdfs: ["a.pdf", 7] }, "InvalidArgument", /pdfs/],
    [{ pdf: "a.pdf", mode: "fast" }, "InvalidArgument", /mode.*"extract"/],
    [{ pdf: "a.pdf", scope: "some" }, "InvalidArgument", /scope.*"all"/],
    [{ pdf: "a.pdf", cite: "maybe" }, "InvalidArgument", /cite: Expected.*"true"/],
  ] as const)("refuses %j", ([input, tag, message]) =>
    Effect.gen(function* () {
      expect(yield* Effect.flip(ask(input))).toMatchObject({ _tag: tag, message: expect.stringMatching(message) })
    }),
  )

  it.effect("reads one PDF at a time, at a sane size", () =>
    Effect.gen(function* () {
      expect(yield* Effect.flip(read({ pdfs: names(2) }))).toMatchObject({ _tag: "TooManyPdfs", max: 1 })
      expect((yield* Effect.flip(read({ pdf: "a.pdf", pixels: 1e12 }))).message).toContain("pixels")
    }),
  )
})
