import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { Select } from "../../src/index.ts"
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
      expect(chosen.slice(0, 3)).toEqual([77, 41, 1])
      expect(chosen).toHaveLength(8)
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
