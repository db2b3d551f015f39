import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { join } from "node:path"
import * as WorkerPool from "../../src/engine/workerPool.ts"

const ping = { kind: "ping" }

/** Two files in one pool. */
const setUp = Effect.fnUntraced(function* (size) {
  const pool = yield* WorkerPool.make(size, join(import.meta.dirname, "unrulyWorker.ts"))
  return [yield* pool.open(new Uint8Array(1)), yield* pool.open(new Uint8Array(1))]
})

const spinning = Effect.fnUntraced(function* (run) {
  const flag = new Int32Array(new SharedArrayBuffer(4))
  const fiber = yield* Effect.forkChild(run({ kind: "spin", flag }))
  yield* Effect.promise(async () => Atomics.waitAsync(flag, 0, 0).value)
  return fiber
})

const problemAfter = Effect.fnUntraced(function* (run, seconds) {
  const fiber = yield* spinning(run)
  yield* TestClock.adjust(seconds * 1000)
  return (yield* Effect.flip(Fiber.join(fiber))).problem
})

describe("the worker pool", () => {
  it.effect("keeps one worker for jobs that come in turn, and adds one when it is busy", () =>
    Effect.gen(function* () {
      const [run] = yield* setUp(2)
      const first = yield* run(ping)
      expect(yield* run(ping)).toBe(first)
      yield* spinning(run)
      expect(yield* run(ping)).not.toBe(first)
    }),
  )

  it.effect.each([
    ["crash", { failure: { problem: "unreachable executed" } }],
    ["exit", { failure: { problem: "its thread stopped" } }],
    ["grow", { _tag: "Success" }],
  ])("replaces a worker after it does %s", ([kind, result]) =>
    Effect.gen(function* () {
      const [run] = yield* setUp(1)
      const first = yield* run(ping)
      expect(yield* Effect.result(run({ kind }))).toMatchObject(result)
      expect(yield* run(ping)).not.toBe(first)
    }),
  )

  it.effect("kills a stuck worker when its job is interrupted, and runs the job that waited", () =>
    Effect.gen(function* () {
      const [run, other] = yield* setUp(1)
      const first = yield* run(ping)
      const stuck = yield* spinning(run)
      const waiting = yield* Effect.forkChild(other(ping))
      yield* Fiber.interrupt(stuck)
      expect(yield* Fiber.join(waiting)).toBeGreaterThan(first)
    }),
  )

  it.effect("has less patience with a file each time that it sticks, and the same as ever with others", () =>
    Effect.gen(function* () {
      const [run, other] = yield* setUp(1)
      expect(yield* problemAfter(run, 20)).toBe("it took more than 20 seconds")
      expect(yield* problemAfter(run, 10)).toBe("it took more than 10 seconds")
      expect(yield* problemAfter(other, 20)).toBe("it took more than 20 seconds")
    }),
  )

  it.effect("gives a file up when its failures have taken a minute", () =>
    Effect.gen(function* () {
      const [run, other] = yield* setUp(1)
      for (const seconds of [20, 10, 5, ...Array(13).fill(2)]) yield* problemAfter(run, seconds)
      expect((yield* Effect.flip(run(ping))).problem).toBe("too many other pages of the file failed")
      expect(yield* other(ping)).toBeTypeOf("number")
    }),
  )

  it.effect("lets a small file in between the jobs of a huge one", () =>
    Effect.gen(function* () {
      const [huge, small] = yield* setUp(1)
      let done = 0
      yield* Effect.forkChild(Effect.forever(Effect.map(huge(ping), () => done++)), { startImmediately: true })
      yield* small(ping)
      expect(done).toBeLessThan(3)
    }),
  )

  it.effect("lends a spare worker when all are stuck on one file", () =>
    Effect.gen(function* () {
      const [run, other] = yield* setUp(1)
      yield* spinning(run)
      const waiting = yield* Effect.forkChild(other(ping), { startImmediately: true })
      yield* TestClock.adjust("1 second")
      expect(yield* Fiber.join(waiting)).toBeTypeOf("number")
    }),
  )

  it.effect("says so when it is closed", () =>
    Effect.gen(function* () {
      const [run] = yield* Effect.scoped(setUp(1))
      expect(yield* Effect.flip(run(ping))).toMatchObject({ problem: "it is closed", remedy: expect.any(String) })
    }),
  )
})
