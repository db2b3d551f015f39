import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { Fallback, NativePagesUnsupported, ProviderError } from "../../src/index.ts"
import { candidate, nativeCandidate } from "../support/stages.ts"

const [a, b] = ["a", "b"].map((model) => candidate({ model }))
const failure = (_tag, retryAfter?) =>
  new ProviderError({ model: "test/x", reason: { _tag, ...(retryAfter && { retryAfter }) }, detail: _tag })

/** Each try fails with the next error; when they run out, it succeeds. */
const run = Effect.fnUntraced(function* (chain, errors, mode = "auto") {
  const start = yield* Clock.currentTimeMillis
  const tries = []
  const fiber = yield* Fallback.firstAnswer(chain, { mode, retries: 2 }, ({ candidate: { model }, route, send }) =>
    send(() =>
      Effect.flatMap(Clock.currentTimeMillis, (now) => {
        const error = errors[tries.push({ model, route, at: now - start }) - 1]
        return error === undefined
          ? Effect.succeed({ reply: { text: "answer", truncated: false } })
          : Effect.fail(error)
      }),
    ),
  ).pipe(Effect.catch(Effect.succeed), Effect.forkChild)
  yield* TestClock.adjust("1 hour")
  return { outcome: yield* Fiber.join(fiber), tries, path: tries.map(({ model, route }) => `${model}:${route}`) }
})

describe("Fallback", () => {
  it.effect("backs off, then moves on at once, and records every failed try", () =>
    Effect.gen(function* () {
      const { outcome, tries } = yield* run([a, b], Array(3).fill(failure("Unavailable")))
      const [, second, third, fourth] = tries.map(({ at }) => at)
      expect(Math.abs(second - 500)).toBeLessThanOrEqual(100)
      expect(Math.abs(third - second - 1000)).toBeLessThanOrEqual(200)
      expect(fourth).toBe(third)
      expect(outcome).toMatchObject({
        candidate: b,
        attempts: Array(3).fill({ provider: "test", model: "a", error: expect.stringContaining("Unavailable") }),
      })
    }),
  )

  it.effect("jitters its waits", () =>
    Effect.gen(function* () {
      const runs = yield* Effect.replicateEffect(run([a], [failure("Unavailable")]), 8)
      expect(new Set(runs.map(({ tries }) => Math.round(tries[1].at))).size).toBeGreaterThan(1)
    }),
  )

  it.effect("waits as long as the server asks", () =>
    Effect.gen(function* () {
      const { tries } = yield* run([a], [failure("RateLimited", Duration.seconds(30))])
      expect(tries.map(({ at }) => at)).toEqual([0, 30_000])
    }),
  )

  it.effect("does not make the next model sit out, or lose a try to, another's retry-after", () =>
    Effect.gen(function* () {
      const { tries, outcome } = yield* run(
        [a, b],
        [failure("RateLimited", Duration.minutes(10)), failure("Unavailable"), failure("Unavailable")],
      )
      expect(tries.slice(0, 2)).toMatchObject([{ model: "a" }, { model: "b", at: 0 }])
      expect(outcome.answer.reply.text).toBe("answer")
    }),
  )

  it.effect.each([
    "BadCredentials",
    "QuotaExhausted",
    "InvalidRequest",
    "InputRefused",
    "Refused",
    "BadReply",
    "TimedOut",
  ])("does not retry %s", (reason) =>
    Effect.gen(function* () {
      expect((yield* run([a, b], [failure(reason)])).path).toEqual(["a:pictures", "b:pictures"])
    }),
  )

  it.effect("gives the same model extraction when it refuses the PDF, and text when it refuses pictures", () =>
    Effect.gen(function* () {
      const { path, outcome } = yield* run(
        [nativeCandidate(), b],
        [failure("InputRefused"), failure("PicturesRefused")],
      )
      expect(path).toEqual(["m:native", "m:pictures", "m:text"])
      expect(outcome.attempts).toHaveLength(2)
    }),
  )

  it.effect("skips the native route in extract mode", () =>
    Effect.gen(function* () {
      expect((yield* run([nativeCandidate()], [], "extract")).path).toEqual(["m:pictures"])
    }),
  )

  it.effect("takes no other route in native mode", () =>
    Effect.gen(function* () {
      expect((yield* run([nativeCandidate(), b], [failure("InputRefused")], "native")).path).toEqual([
        "m:native",
        "b:native",
      ])
    }),
  )

  it.effect("fails with a lone model's own error, and with all of several", () =>
    Effect.gen(function* () {
      expect((yield* run([a], [failure("Refused")])).outcome._tag).toBe("ProviderError")
      expect((yield* run([a, b], [failure("Refused"), failure("BadReply")])).outcome).toMatchObject({
        _tag: "AllModelsFailed",
        message: expect.stringMatching(/failed \(2\): .*Refused.* \| .*BadReply/),
      })
    }),
  )

  it.effect("fails with the call's own fault where it stops every model", () =>
    Effect.gen(function* () {
      const errors = Array(2).fill(new NativePagesUnsupported({ model: "x" }))
      expect((yield* run([nativeCandidate(), nativeCandidate("google")], errors)).outcome._tag).toBe(
        "NativePagesUnsupported",
      )
    }),
  )
})
