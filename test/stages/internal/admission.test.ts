import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { PdfTool } from "../../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../../src/testing/index.ts"
import { ownModels } from "../../support/calls.ts"

const ofKb = (size) => fakePdf({ title: "x".repeat(size * 1024), pages: ["Text."] })
const files = { "/small.pdf": ofKb(100), "/huge.pdf": ofKb(3000) }

/** Asks about all the files at once, of a model that takes a minute, and gives the most that it had at one time. */
const mostAtOnce = Effect.fnUntraced(function* (pdfs) {
  let [now, most] = [0, 0]
  const provider = scriptedProvider(() => {
    most = Math.max(most, ++now)
    return Effect.map(Effect.sleep("1 minute"), () => (now--, "Yes."))
  })
  const settings = { ...ownModels({ id: "a" }), pdf: { maxOpenMb: 1 } }
  const calls = Effect.forEach(pdfs, (pdf) => PdfTool.ask({ pdf }), { concurrency: "unbounded" })
  const fiber = yield* Effect.forkChild(Effect.provide(calls, layerTest({ files, provider, settings })))
  while (fiber.pollUnsafe() === undefined) yield* TestClock.adjust("10 seconds")
  expect(yield* Fiber.join(fiber)).toHaveLength(pdfs.length)
  return most
})

describe("the budget of open bytes", () => {
  it.effect("holds calls back until others end, and answers them all", () =>
    Effect.gen(function* () {
      const most = yield* mostAtOnce(Array(60).fill("/small.pdf"))
      expect(most).toBeGreaterThanOrEqual(10)
      expect(most).toBeLessThanOrEqual(15)
    }),
  )

  it.effect("admits a file that is larger than the budget, and others beside it", () =>
    Effect.gen(function* () {
      expect(yield* mostAtOnce(["/huge.pdf", ...Array(20).fill("/small.pdf")])).toBeGreaterThanOrEqual(6)
    }),
  )
})
