/** Analyses pages ahead of ranking, without holding up the event loop. */
import * as Effect from "effect/Effect"
import { analysisOf, isAnalysed, type Sheet } from "./analysis.ts"

/** In characters: a few milliseconds of work. */
const SLICE = 16_000

export const warm: (pages: ReadonlyArray<Sheet>) => Effect.Effect<void> = Effect.fnUntraced(function* (pages) {
  let length = 0
  for (const page of pages) {
    if (isAnalysed(page)) continue
    analysisOf(page)
    length += page.markdown.length
    if (length < SLICE) continue
    length = 0
    yield* Effect.yieldNow
  }
})
