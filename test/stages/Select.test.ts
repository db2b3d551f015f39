import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { Select } from "../../src/index.ts"
import { allPages } from "../../src/domain/pageRanges.ts"
import { askCall, loaded, textPages } from "../support/stages.ts"

const select = Effect.fnUntraced(function* (fake, call, overrides = {}) {
  const stage = yield* Select.Select
  const pdf = yield* loaded(fake, overrides)
  const shortlist = yield* stage.shortlist(pdf, askCall({ maxPages: 8, ...call }))
  const { pages } = yield* stage.choose(pdf, yield* pdf.document.read(shortlist), askCall({ maxPages: 8, ...call }))
  return { extracted: shortlist.length, chosen: pages.map(({ page }) => page) }
})
const sorted = (numbers) => numbers.toSorted((a, b) => a - b)

layer(Select.layer)("Select", (it) => {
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

  it.effect("surveys a PDF for a prompt with no subject, extracting no other page", () =>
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
})
