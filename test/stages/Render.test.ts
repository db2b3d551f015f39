import { describe, expect, it, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { PIXEL_BUDGET } from "../../src/domain/page.ts"
import { drawnFor, pictureOf } from "../../src/domain/pdf.ts"
import { Render } from "../../src/index.ts"
import { allotPixels, pixelsNeeded } from "../../src/request/pixelBudget.ts"
import { SCAN, seeded, selected } from "../support/stages.ts"

const FIGURE = { picture: "figure", markdown: "A caption." }
const times = (count, page) => Array.from({ length: count }, () => page)

/** The pixels of each page of each PDF: 0 for no picture. */
const pixelsOf = Effect.fnUntraced(function* (...pdfs) {
  const selections = yield* Effect.forEach(pdfs, (pages) => selected({ pages }))
  const pictures = yield* Render.Render.use((stage) => stage.withinBudget(selections))
  return selections.map(({ pdf, pages }) =>
    pages.map((page) => pictureOf(pictures, pdf, page)?.width ?? drawnFor(pictures, pdf, page)?._tag ?? 0),
  )
})

layer(Render.layer)("Render", (it) => {
  it.effect("draws only the pages that need it, and no larger than can help", () =>
    Effect.gen(function* () {
      expect(yield* pixelsOf(["plain", SCAN, FIGURE])).toEqual([[0, 861_696, 861_696]])
    }),
  )

  it.effect("shares 4,000,000 pixels across the whole request", () =>
    Effect.gen(function* () {
      expect(yield* pixelsOf(times(5, SCAN), times(5, SCAN))).toEqual(times(2, times(5, 400_000)))
    }),
  )

  it.effect("gives a larger page more, and passes on what a small one leaves", () =>
    Effect.gen(function* () {
      const ticket = { ...SCAN, width: 72, height: 72 }
      const [[small, poster, ...letters]] = yield* pixelsOf([
        ticket,
        { ...SCAN, width: 1224, height: 792 },
        ...times(6, SCAN),
      ])
      expect(small).toBe(90_000)
      expect(poster).toBeGreaterThan(letters[0] * 1.5)
      expect(small + poster + letters[0] * 6).toBeGreaterThan(PIXEL_BUDGET - 10)
    }),
  )

  it.effect("serves scans first, then figures in order of fit", () =>
    Effect.gen(function* () {
      const [pixels] = yield* pixelsOf([...times(3, FIGURE), ...times(4, SCAN)])
      expect(pixels).toEqual([276_608, 276_608, 0, ...times(4, 861_696)])
    }),
  )

  it.effect("takes turns between PDFs when not every page can be drawn", () =>
    Effect.gen(function* () {
      const drawn = (yield* pixelsOf(times(20, SCAN), times(20, SCAN))).map((pixels) => pixels.filter(Boolean).length)
      expect(drawn).toEqual([10, 10])
    }),
  )

  it.effect("loses only the page that cannot be drawn", () =>
    Effect.gen(function* () {
      expect(yield* pixelsOf([{ ...SCAN, undrawable: true }, SCAN])).toEqual([["Failed", 861_696]])
    }),
  )
})

describe("the pixel budget", () => {
  const Side = Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 3000 }))
  const Sized = Schema.Struct({ width: Side, height: Side, picture: Schema.Literals(["required", "figure", "none"]) })

  it.prop(
    "is never exceeded, and is spent unless every need is met",
    [Schema.Array(Sized).check(Schema.isMaxLength(20))],
    ([pages]) => {
      const allotted = allotPixels(pages)
      const total = [...allotted.values()].reduce((sum, pixels) => sum + pixels, 0)
      expect(total).toBeLessThanOrEqual(PIXEL_BUDGET)
      for (const page of pages) {
        const pixels = allotted.get(page) ?? 0
        expect(pixels).toBeLessThanOrEqual(page.picture === "none" ? 0 : pixelsNeeded(page))
        if (page.picture === "required") expect(pixels).toBeGreaterThan(0)
        if (page.picture !== "none" && pixels < pixelsNeeded(page))
          expect(total).toBeGreaterThan(PIXEL_BUDGET - 200_000)
      }
    },
    { arbitrary: { ...seeded.arbitrary, size: 20 } },
  )
})
