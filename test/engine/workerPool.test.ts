import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import * as WorkerPool from "../../src/engine/workerPool.ts"

/** Answers with its thread's id. It can also crash, or raise a flag and spin as stuck WebAssembly would. */
const entry = new URL(
  `data:text/javascript,${encodeURIComponent(`
    import { parentPort, threadId } from "node:worker_threads"
    parentPort.on("message", ({ kind, flag }) => {
      if (kind === "crash") throw new Error("unreachable executed")
      if (kind === "spin") for (Atomics.store(flag, 0, 1), Atomics.notify(flag, 0); ; );
      parentPort.postMessage(threadId)
    })`)}`,
)

const spinning = Effect.fnUntraced(function* (pool) {
  const flag = new Int32Array(new SharedArrayBuffer(4))
  const fiber = yield* Effect.forkChild(pool.run({ kind: "spin", flag }))
  yield* Effect.promise(async () => Atomics.waitAsync(flag, 0, 0).value)
  return fiber
})

describe("the worker pool", () => {
  const setUp = (size) =>
    Effect.map(WorkerPool.make(size, entry), (pool) => ({ pool, threadId: pool.run({ kind: "ping" } as never) }))

  it.effect("keeps one worker for jobs that come in turn, and adds one when it is busy", () =>
    Effect.gen(function* () {
      const { pool, threadId } = yield* setUp(2)
      const first = yield* threadId
      expect(yield* threadId).toBe(first)
      yield* spinning(pool)
      expect(yield* threadId).not.toBe(first)
    }),
  )

  it.effect("replaces a worker that crashes", () =>
    Effect.gen(function* () {
      const { pool, threadId } = yield* setUp(1)
      const first = yield* threadId
      expect((yield* Effect.flip(pool.run({ kind: "crash" } as never))).problem).toBe("unreachable executed")
      expect(yield* threadId).not.toBe(first)
    }),
  )

  it.effect("kills a stuck worker when its job is interrupted", () =>
    Effect.gen(function* () {
      const { pool, threadId } = yield* setUp(1)
      const first = yield* threadId
      yield* Fiber.interrupt(yield* spinning(pool))
      expect(yield* threadId).not.toBe(first)
    }),
  )

  it.effect("kills a stuck worker at the deadline", () =>
    Effect.gen(function* () {
      const { pool, threadId } = yield* setUp(1)
      const fiber = yield* spinning(pool)
      yield* TestClock.adjust("60 seconds")
      expect((yield* Effect.flip(Fiber.join(fiber))).problem).toContain("more than 60 seconds")
      expect(yield* threadId).toBeTypeOf("number")
    }),
  )
})
