import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { allPages } from "../../src/domain/pageRanges.ts"
import { Extract, Select } from "../../src/index.ts"
import { askCall, loaded, textPages } from "../support/stages.ts"

const select = Effect.fnUntraced(function* (fake, call, overrides = {}) {
  const stage = yield* Select.Select
  const pdf = yield* loaded(fake, overrides)
  const shortlist = yield* stage.shortlist(pdf, askCall({ maxPages: 8, fields: [], ...call }))
  const { pages } = yield* stage.choose(
    pdf,
    yield* pdf.document.read(shortlist),
    askCall({ maxPages: 8, fields: [], ...call }),
  )
  return { extracted: shortlist.length, chosen: pages.map(({ page }) => page) }
})
const sorted = (numbers) => numbers.toSorted((a, b) => a - b)

layer(
  Layer.merge(Select.layer, Layer.succeed(Extract.Extract, { pages: (pdf, numbers) => pdf.document.read(numbers) })),
)("Select", (it) => {
  it.effect("keeps every page of a short PDF", () =>
    Effect.gen(function* () {
      expect(sorted((yield* select({ pages: textPages(5) }, { prompt: "sheet 4" })).chosen)).toEqual([1, 2, 3, 4, 5])
    }),
  )

  it.effect("limits the count of pages asked for, not their numbers", () =>
    Effect.gen(function* () {
      const wanted = [90, 91, 92, 93, 94, 95, 96, 97, 98, 99]
      const { chosen } = yield* select({ pages: textPages(100) }, { pages: { text: "90-99", ranges: [] } }, { wanted })
      expect(sorted(chosen)).toEqual(wanted.slice(0, 8))
    }),
  )

  it.effect("puts the pages that fit the prompt first, and fills up with an overview", () =>
    Effect.gen(function* () {
      const pages = textPages(100).with(76, "Pensions were frozen.").with(40, "The frozen lake.")
      const { chosen } = yield* select({ pages }, { prompt: "Is the pension frozen?" })
      expect(chosen.slice(0, 3)).toEqual([77, 78, 41])
      expect(chosen).toContain(1)
      expect(chosen).toHaveLength(8)
    }),
  )

  it.effect("keeps the first pages up to the limit when all are asked for, still best fit first", () =>
    Effect.gen(function* () {
      const pages = textPages(100).with(40, "Pensions were frozen.").with(90, "Pensions thawed.")
      const { chosen } = yield* select({ pages }, { prompt: "What of pensions?", scope: "all", maxPages: 60 })
      expect(chosen[0]).toBe(41)
      expect(sorted(chosen)).toEqual(allPages(60))
    }),
  )

  it.effect("knows the last page of the file, whichever pages are asked for", () =>
    Effect.gen(function* () {
      const call = { prompt: "Who signed the last page?", pages: { text: "50-53", ranges: [] } }
      expect((yield* select({ pages: textPages(100) }, call, { wanted: [50, 51, 52, 53] })).chosen[0]).toBe(50)
      expect((yield* select({ pages: textPages(53) }, call, { wanted: [50, 51, 52, 53] })).chosen[0]).toBe(53)
    }),
  )

  it.effect("sends a page that the prompt names, by position or by label", () =>
    Effect.gen(function* () {
      const pages = textPages(100).map((_, index) => ({ markdown: "Filler.", label: String(index - 3) }))
      expect((yield* select({ pages }, { prompt: "Explain the table on page 61." })).chosen.slice(0, 2)).toEqual([
        61, 65,
      ])
    }),
  )

  it.effect("sends every page of a list or range that the prompt names", () =>
    Effect.gen(function* () {
      const { chosen } = yield* select(
        { pages: Array(100).fill("Filler.") },
        { prompt: "Compare pages 40–42, 50 and 77." },
      )
      expect(chosen.slice(0, 5)).toEqual([40, 41, 42, 50, 77])
    }),
  )

  it.effect("gives an overview of a PDF for a prompt with no subject, extracting no other page", () =>
    Effect.gen(function* () {
      const outline = [13, 58].map((page) => ({ title: "Part", level: 1, page }))
      const { extracted, chosen } = yield* select(
        { pages: textPages(100), outline },
        { prompt: "Summarise this document." },
      )
      expect(extracted).toBe(8)
      expect(chosen).toEqual(expect.arrayContaining([1, 2, 13, 58, 100]))
    }),
  )

  it.effect("reads the whole PDF for a schema's fields, though the prompt has no subject", () =>
    Effect.gen(function* () {
      const pages = textPages(100).with(76, "Pensions were frozen.")
      expect((yield* select({ pages }, { prompt: "Analyze this PDF.", fields: ["pensions"] })).chosen).toContain(77)
    }),
  )

  const report = Array(30)
    .fill(
      "The committee met on the usual day and went through the roads, parks, schools, drains and lamps of the town.",
    )
    .map((text, index) => {
      const titles = {
        3: "Item 1. Business",
        5: "Item 1A. Risk Factors",
        20: "Item 3. Legal Proceedings",
        25: "Item 4. Legal Costs",
      }
      return index === 8
        ? `${text}\n\n#### Item 2. Properties`
        : index + 1 in titles
          ? `#### ${titles[index + 1]}\n\n${text}`
          : text
    })
  const section = Effect.fnUntraced(function* (fake, title) {
    return yield* (yield* Select.Select).section(yield* loaded(fake), title)
  })

  it.effect.each(["Item 1A", "item 1a.", "risk factors", "Item 1A - Risk Factors", "Risk"])(
    "finds the section %j, with the page that it shares with the next",
    (title) =>
      Effect.gen(function* () {
        expect(yield* section({ pages: report }, title)).toEqual({
          title: "Item 1A. Risk Factors",
          pages: [5, 6, 7, 8, 9],
        })
      }),
  )

  it.effect("ends a section before a page that the next one opens, and finds one in the file's outline", () =>
    Effect.gen(function* () {
      expect((yield* section({ pages: report }, "Item 1")).pages).toEqual([3, 4])
      const outline = [
        { title: "Harbour", level: 1, page: 11 },
        { title: "Roads", level: 1, page: 13 },
      ]
      expect((yield* section({ pages: textPages(30), outline }, "harbour")).pages).toEqual([11, 12, 13])
    }),
  )

  it.effect("names the nearest titles for a section that is unknown or ambiguous", () =>
    Effect.gen(function* () {
      const near = (title) =>
        Effect.map(Effect.flip(section({ pages: report }, title)), (error) => ("near" in error ? error.near : []))
      expect(yield* near("Legal")).toEqual(["Item 3. Legal Proceedings", "Item 4. Legal Costs"])
      expect((yield* near("Risky factros"))[0]).toBe("Item 1A. Risk Factors")
      expect(yield* Effect.isFailure(section({ pages: report.with(27, "## 5 Year Plan") }, "Note 5"))).toBe(true)
      expect(yield* near("Item 9")).toHaveLength(5)
      expect((yield* Effect.flip(section({ pages: textPages(3) }, "Risks"))).message).toMatch(/no outline or headings/)
    }),
  )
})
