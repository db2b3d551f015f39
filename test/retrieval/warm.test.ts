import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { isAnalysed } from "../../src/retrieval/analysis.ts"
import { warm } from "../../src/retrieval/warm.ts"
import { documentOf } from "./pages.ts"

it.live("analyses every page, and lets the event loop turn meanwhile", () =>
  Effect.gen(function* () {
    const { pages } = documentOf(600)
    let doneAtFirstTurn = pages.length
    setImmediate(() => (doneAtFirstTurn = pages.filter(isAnalysed).length))
    yield* warm(pages)
    expect(doneAtFirstTurn).toBeLessThan(200)
    expect(pages.every(isAnalysed)).toBe(true)
  }),
)
