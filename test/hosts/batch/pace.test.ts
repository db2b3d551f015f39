import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import * as Pace from "../../../src/hosts/batch/pace.ts"

/** The second in which each job starts, counted from now. Each takes one second. */
const starts = Effect.fnUntraced(function* (pace, companies) {
  const from = yield* Clock.currentTimeMillis
  const job = Effect.tap(Clock.currentTimeMillis, () => Effect.sleep(1000))
  const all = Effect.forEach(companies, (company) => pace.admit(company, job), { concurrency: "unbounded" })
  const fiber = yield* Effect.forkChild(all)
  yield* TestClock.adjust("100 seconds")
  return (yield* Fiber.join(fiber)).map((at) => (at - from) / 1000)
})

const four = ["shared", "shared", "shared", "shared"]

describe("Pace", () => {
  it.effect("halves once for refusals that come together, waits as asked, and recovers", () =>
    Effect.gen(function* () {
      const pace = Pace.make(4)
      yield* pace.slowDown(Duration.zero)
      yield* pace.slowDown(Duration.seconds(20))
      expect(yield* starts(pace, four)).toEqual([20, 20, 21, 21])
      yield* Effect.replicateEffect(pace.speedUp, 6)
      expect(yield* starts(pace, four)).toEqual([0, 0, 0, 0])
    }),
  )

  it.effect("doubles the pause, and loses patience after ten minutes with no answer", () =>
    Effect.gen(function* () {
      const pace = Pace.make(1)
      const seconds = []
      const refused = Effect.andThen(
        Effect.map(Clock.currentTimeMillis, (now) => seconds.push(now / 1000)),
        pace.slowDown(Duration.zero),
      )
      const fiber = yield* Effect.forkChild(Effect.repeat(pace.admit("shared", refused), { while: Boolean }))
      yield* TestClock.adjust("1 hour")
      yield* Fiber.join(fiber)
      expect([...seconds.slice(0, 8), seconds.at(-1)]).toEqual([0, 1, 3, 7, 15, 31, 61, 91, 571])
    }),
  )

  it.effect("gives a lone job the worker to itself, in its turn", () =>
    Effect.gen(function* () {
      expect(yield* starts(Pace.make(4), ["shared", "alone", "shared", "shared"])).toEqual([0, 1, 2, 2])
    }),
  )
})
