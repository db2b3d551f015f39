/** Draws the pages that need a picture. A page that cannot be drawn does not fail the rest. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LEGIBLE_PIXELS, type Page } from "../domain/page.ts"
import { type Drawn, inTurns, type LoadedPdf, pictureKey, type Pictures, type Selection } from "../domain/pdf.ts"
import { allotPixels, pixelsNeeded } from "../request/pixelBudget.ts"

export { type Drawn, pictureKey, type Pictures }

export class Render extends Context.Service<
  Render,
  {
    /** Pictures for one request, within its pixel budget. */
    readonly withinBudget: (selections: ReadonlyArray<Selection>) => Effect.Effect<Pictures>
    /** A picture of each page that needs one, at `pixels` each. */
    readonly each: (selection: Selection, pixels?: number) => Effect.Effect<Pictures>
  }
>()("effect-pdf/stages/Render") {}

/** Enough to keep the workers and the encoder busy, and few enough to bound the bitmaps in memory. */
const CONCURRENT_PAGES = 8
/** A picture with less than this share of the pixels that its page needs is reported as reduced. */
const STILL_LEGIBLE = 0.75

const draw = (jobs: ReadonlyArray<{ pdf: LoadedPdf; page: Page; pixels: number }>): Effect.Effect<Pictures> =>
  Effect.forEach(
    jobs,
    ({ pdf, page, pixels }) =>
      Effect.match(pdf.document.render(page.page, pixels, { turn: page.turn }), {
        onSuccess: (picture): [string, Drawn] => [
          pictureKey(pdf, page),
          { _tag: "Drawn", picture, reduced: pixels < pixelsNeeded(page) * STILL_LEGIBLE },
        ],
        onFailure: ({ problem }): [string, Drawn] => [pictureKey(pdf, page), { _tag: "Failed", problem }],
      }),
    { concurrency: CONCURRENT_PAGES },
  ).pipe(Effect.map((entries) => new Map(entries)))

export const layer: Layer.Layer<Render> = Layer.succeed(
  Render,
  Render.of({
    withinBudget: Effect.fn("Render.withinBudget")((selections) => {
      const pages = inTurns(selections)
      const allotted = allotPixels(pages.map(({ page }) => page))
      return draw(
        pages.flatMap(({ pdf, page }) => {
          const pixels = allotted.get(page)
          return pixels === undefined ? [] : [{ pdf, page, pixels }]
        }),
      )
    }),
    each: Effect.fn("Render.each")(({ pdf, pages }, pixels = LEGIBLE_PIXELS) =>
      draw(pages.filter(({ picture }) => picture !== "none").map((page) => ({ pdf, page, pixels }))),
    ),
  }),
)
