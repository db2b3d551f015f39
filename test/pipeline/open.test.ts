import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { PdfTool } from "../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../src/testing/index.ts"
import { toolOver, vendorModels } from "../support/calls.ts"

const three = fakePdf({ pages: ["One", "Two", "Three"] })
const textsOf = (call) => Effect.map(PdfTool.read(call), ({ pages }) => pages.map(({ markdown }) => markdown))
const messageOf = (call) => Effect.map(Effect.flip(PdfTool.read(call)), ({ message }) => message)

describe("a PDF that is not a path", () => {
  it.effect.each([
    [three],
    [new Uint8Array(three).buffer],
    [new Blob([new Uint8Array(three)])],
    [new URL("file:///a.pdf")],
  ])("is read (%#)", ([pdf]) =>
    Effect.map(textsOf({ pdf, pages: [3, 1] }), (texts) => expect(texts).toEqual(["One", "Three"])).pipe(
      Effect.provide(layerTest({ files: { "/a.pdf": three } })),
    ),
  )

  it.effect("has a name in results and errors, and is held to the size cap", () =>
    Effect.gen(function* () {
      const { details } = yield* PdfTool.ask({ pdfs: [new File([new Uint8Array(three)], "mine.pdf"), three, three] })
      expect(details.pdfs).toEqual([{ pdf: "mine.pdf" }, { pdf: "document-2.pdf" }])
      expect(yield* messageOf({ pdf: new Uint8Array() })).toMatch(/^document.pdf .*empty/)
      expect(yield* messageOf({ pdf: new Blob(["x".repeat(2000)]), maxBytesMb: 0.001 })).toContain("exceeds")
      expect(yield* messageOf({ pdf: { path: "a.pdf" } })).toContain("pdf")
    }).pipe(Effect.provide(layerTest({ provider: scriptedProvider("Yes.") }))),
  )
})

it.effect("an entry has its own pages and password, and a native provider gets no other page", () =>
  Effect.gen(function* () {
    const pdfs = [
      { pdf: "/a.pdf", pages: [1] },
      { pdf: "/locked.pdf", password: "key" },
      { pdf: "/a.pdf", pages: "3" },
      "/b.pdf",
    ]
    const { details } = yield* PdfTool.ask({ pdfs, pages: 2 })
    expect([details.native, ...details.coverage.map(({ read }) => read)]).toEqual([false, "1,3", "2", "2"])
  }).pipe(
    Effect.provide(
      toolOver(
        { "a.pdf": ["1", "2", "3"], "b.pdf": ["1", "2"], "locked.pdf": { pages: ["1", "2"], password: "key" } },
        scriptedProvider("Yes."),
        vendorModels("anthropic/claude-opus-4-6"),
      ),
    ),
  ),
)

it.effect("a large local file is read, unless a cap is set or passed or it goes to a model", () =>
  Effect.gen(function* () {
    const large = fakePdf({ pages: ["One", "x".repeat(11 * 2 ** 20)] })
    const files = { "/a.pdf": large, "https://example.com/a.pdf": large }
    const outcome = (call, settings?) =>
      Effect.match(call, { onSuccess: () => "read", onFailure: ({ _tag }) => _tag }).pipe(
        Effect.provide(layerTest({ files, settings })),
      )
    const call = { pdf: "/a.pdf", pages: 1, query: "one" }
    expect([yield* outcome(PdfTool.read(call)), yield* outcome(PdfTool.search(call))]).toEqual(["read", "read"])
    expect([
      yield* outcome(PdfTool.ask(call)),
      yield* outcome(PdfTool.read({ ...call, pdf: "https://example.com/a.pdf" })),
      yield* outcome(PdfTool.read({ ...call, maxBytesMb: 10 })),
      yield* outcome(PdfTool.read(call), { agents: { defaults: { pdfMaxBytesMb: 10 } } }),
    ]).toEqual(Array(4).fill("PdfTooLarge"))
  }),
)

it.effect("a number past the end that is printed on a page gives that page's position", () => {
  const pages = (make) => Array.from({ length: 12 }, (_, index) => make(1021 + index))
  return Effect.gen(function* () {
    for (const pdf of ["/labelled.pdf", "/footed.pdf"]) {
      expect(yield* messageOf({ pdf, pages: "1026-1027" })).toContain("printed as 1026 is page 6")
      expect(yield* messageOf({ pdf, pages: 500 })).toContain("Ask for pages that it has")
    }
  }).pipe(
    Effect.provide(
      toolOver(
        {
          "labelled.pdf": pages((n) => ({ markdown: "Text", label: `${n}` })),
          "footed.pdf": pages((n) => `Text\n\n${n}`),
        },
        undefined,
      ),
    ),
  )
})

describe("sections and outlines", () => {
  const filing = (lead) => [
    ...lead,
    "# Item 1. Business\n\nLamps.",
    "# Item 1A. Risk Factors\n\nFog.",
    "## Storms\n\nWind.",
    "# Item 2. Properties\n\nA tower.",
  ]
  const tool = Effect.provide(toolOver({ "a.pdf": filing([]), "b.pdf": filing(["Cover."]) }, scriptedProvider("Yes.")))

  it.effect("a section is found in each file", () =>
    Effect.gen(function* () {
      const { details } = yield* PdfTool.ask({ pdfs: ["/a.pdf", "/b.pdf"], section: "Item 1A" })
      expect(details.coverage.map(({ read }) => read)).toEqual(["2-3", "3-4"])
      expect(yield* textsOf({ pdf: "/a.pdf", section: "risk factors", pages: "3-" })).toEqual(["## Storms\n\nWind."])
      expect(yield* messageOf({ pdf: "/a.pdf", section: "Item 1A", pages: 4 })).toContain("is on pages 2-3")
      expect(yield* messageOf({ pdf: "/a.pdf", section: "Item 9" })).toContain("The nearest are")
    }).pipe(tool),
  )

  it.effect("an outline is made from the headings", () =>
    Effect.gen(function* () {
      expect(yield* PdfTool.outline({ pdf: "/a.pdf", section: "Item 1A" })).toEqual({
        pageCount: 4,
        title: "",
        outline: [
          { title: "Item 1A. Risk Factors", level: 1, page: 2 },
          { title: "Storms", level: 2, page: 3 },
        ],
      })
    }).pipe(tool),
  )
})
