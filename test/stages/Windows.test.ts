import { expect, layer } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { PIXEL_BUDGET } from "../../src/domain/page.ts"
import { Compose, Render, Windows } from "../../src/index.ts"
import { pixelsNeeded } from "../../src/request/pixelBudget.ts"
import { tokensOfRequestText, tokensOfPixels } from "../../src/request/tokens.ts"
import { candidate, SCAN, seeded, selected } from "../support/stages.ts"

const pack = (selections, model = {}, withPictures = true) =>
  Windows.Windows.use((stage) => stage.pack(candidate(model), { selections, prompt: "Why?", withPictures }))
const numbersOf = (windows) => windows.map((window) => window.flatMap(({ pages }) => pages.map(({ page }) => page)))
const between = (minimum, maximum) => Schema.Int.check(Schema.isBetween({ minimum, maximum }))

const AnyPage = Schema.Struct({
  unit: Schema.Literals(["word ", "漢字", "😀", "line\n", "<pdf_"]),
  count: between(0, 6000),
  picture: Schema.Literals(["required", "figure", "none"]),
  width: between(50, 1000),
  hiddenCharacters: between(0, 1),
})
const AnyPdfs = Schema.Array(Schema.Array(AnyPage).check(Schema.isBetweenLength(1, 25))).check(
  Schema.isBetweenLength(1, 3),
)

layer(Layer.mergeAll(Windows.layer, Render.layer, Compose.layer))("Windows", (it) => {
  it.effect("fills windows in page order, and keeps the best fit first in each", () =>
    Effect.gen(function* () {
      const selection = yield* selected({ pages: Array(6).fill(SCAN) })
      const reversed = { ...selection, pages: selection.pages.toReversed() }
      expect(numbersOf(yield* pack([reversed]))).toEqual([
        [4, 3, 2, 1],
        [6, 5],
      ])
      expect(yield* pack([reversed], {}, false)).toHaveLength(1)
    }),
  )

  it.effect("gives a poster a window of its own, and holds no more than twenty tickets in one", () =>
    Effect.gen(function* () {
      const posters = yield* selected({ pages: [SCAN, { ...SCAN, width: 2400, height: 3400 }, SCAN] })
      const tickets = yield* selected({ pages: Array(25).fill({ ...SCAN, width: 60, height: 60 }) })
      expect(numbersOf(yield* pack([posters]))).toEqual([[1], [2], [3]])
      expect(numbersOf(yield* pack([tickets])).map(({ length }) => length)).toEqual([20, 5])
    }),
  )

  it.effect("keeps a window to a moderate size, however large the context", () =>
    Effect.gen(function* () {
      const selection = yield* selected({ pages: Array(3).fill("word ".repeat(33_000)) })
      expect(numbersOf(yield* pack([selection], { contextWindow: 1_000_000 }))).toEqual([[1, 2], [3]])
    }),
  )

  it.effect("splits a long table between its rows, and gives each part the header", () =>
    Effect.gen(function* () {
      const header = "| Year | Sum |\n|---|---|\n"
      const rows = Array.from({ length: 600 }, (_, index) => `| ${index} | 1234567 |`)
      const selection = yield* selected({ pages: [`Sums\n\n${header}${rows.join("\n")}`] })
      const parts = (yield* pack([selection], { contextWindow: 2048, maxOutputTokens: 512 })).map(
        ([one]) => one.pages[0],
      )
      expect(parts.length).toBeGreaterThan(2)
      expect(parts[1]).toMatchObject({ page: 1, part: `2 of ${parts.length}` })
      expect(parts.flatMap(({ markdown }) => markdown.split(header)[1].trim().split("\n"))).toEqual(rows)
    }),
  )

  it.effect("fails where the context has no room for part of a page", () =>
    Effect.gen(function* () {
      const selection = yield* selected({ pages: ["word ".repeat(900)] })
      expect((yield* Effect.flip(pack([selection], { contextWindow: 500, maxOutputTokens: 125 }))).message).toMatch(
        /too small for the prompt and one page/,
      )
    }),
  )

  it.effect.prop(
    "sends all of every page once, at its full need, in requests that keep every budget",
    [AnyPdfs, between(4096, 40_000)],
    ([pdfs, contextWindow]) =>
      Effect.gen(function* () {
        const model = { contextWindow, maxOutputTokens: 1024 }
        const selections = yield* Effect.forEach(pdfs, (pages, index) =>
          selected(
            { pages: pages.map(({ unit, count, ...page }) => ({ ...page, markdown: `x${unit.repeat(count)}` })) },
            { name: `${index}.pdf` },
          ),
        )
        const sent = []
        for (const window of yield* pack(selections, model)) {
          const pictures = yield* Render.Render.use((stage) => stage.withinBudget(window))
          const { request } = yield* Compose.Compose.use((stage) =>
            stage.request(candidate(model), { prompt: "Why?", selections: window, pictures }),
          )
          const pixels = request.documents.flatMap(({ bytes }) => (bytes ? Number(/in (\d+)/.exec(bytes)[1]) : []))
          const total = pixels.reduce((sum, each) => sum + each, 0)
          expect(total).toBeLessThanOrEqual(PIXEL_BUDGET)
          expect(tokensOfRequestText(request) + tokensOfPixels(total)).toBeLessThanOrEqual(contextWindow - 1024)
          for (const page of window.flatMap(({ pages }) => pages).filter(({ picture }) => picture === "required")) {
            expect(pixels).toContain(pixelsNeeded(page))
          }
          sent.push(...request.pages)
        }
        const whole = [...Map.groupBy(sent, ({ name, page }) => `${name} ${page}`).values()]
        expect(whole.map((parts) => parts.map(({ markdown }) => markdown).join(""))).toEqual(
          selections.flatMap(({ pages }) => pages.map(({ markdown }) => markdown)),
        )
      }),
    { arbitrary: { ...seeded.arbitrary, runs: 60 } },
  )
})
