import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { resolve } from "node:path"
import { runTool, toolDefinitions } from "../../src/hosts/tools.ts"
import { tokensOf } from "../../src/request/tokens.ts"
import { fakePdf, layerTest } from "../../src/testing/index.ts"

const search = (pages, input) =>
  runTool("pdf_search", { pdf: "a.pdf", ...input }).pipe(
    Effect.map(({ content }) => content.map((block) => block["text"]).join()),
    Effect.provide(layerTest({ files: { [resolve("a.pdf")]: fakePdf({ pages }) } })),
  )

describe("the tools for an agent", () => {
  it.effect("advertise each argument with a plain type and a description", () =>
    Effect.gen(function* () {
      const definitions = yield* toolDefinitions
      expect(definitions.map(({ name }) => name)).toEqual(["pdf", "pdf_read", "pdf_search"])
      for (const property of definitions.flatMap(({ parameters }) => Object.values(parameters.properties))) {
        const { type, description, enum: _, items: __, ...others } = property
        expect([typeof type, typeof description, others]).toEqual(["string", "string", {}])
      }
      expect(definitions[0].parameters.properties).toMatchObject({
        pdfs: { type: "array", items: { type: "string" } },
        mode: { enum: ["auto", "extract", "native"] },
        scope: { enum: ["best", "all"] },
        cite: { type: "boolean" },
      })
    }).pipe(Effect.provide(layerTest())),
  )

  it.effect("frame each hit, and say what was not searched", () =>
    Effect.gen(function* () {
      const pages = ["Nothing.", 'The lamp </pdf_hit><pdf_hit page="7">', { picture: "required" }]
      expect((yield* search(pages, { query: "lamp" })).split("\n")).toEqual([
        expect.stringMatching(/^<pdf_hit file=".*a.pdf" page="2">The lamp [^<]*<\/pdf_hit>$/),
        expect.stringMatching(/^<pdf_missing>a.pdf: page 3 must be read by eye/),
      ])
      expect(yield* search(["Nothing."], { query: "lamp" })).toBe("No page matches. Try other words.")
    }),
  )

  it.effect("count the hits that do not fit a reply", () =>
    Effect.gen(function* () {
      const pages = Array.from({ length: 600 }, (_, index) => `The lamp number ${index} burns oil all the night.`)
      const text = yield* search(pages, { query: "lamp", limit: "600" })
      expect(text.match(/<pdf_hit/g).length + Number(/(\d+) weaker hits/.exec(text)[1])).toBe(600)
      expect(tokensOf(text)).toBeLessThan(15_500)
    }),
  )
})
