import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { allPages } from "../../src/domain/pageRanges.ts"
import { hasPages, takePage } from "../../src/engine/pageQueue.ts"
import { readPages } from "../../src/engine/readPages.ts"
import { WorkerFailed } from "../../src/engine/workerPool.ts"

/** Workers that read three pages a turn, and do `onPage` for each. */
const read = (wanted, onPage) =>
  readPages(
    wanted,
    2,
    Effect.fnUntraced(function* ({ queue }) {
      const turn = []
      while (turn.length < 3 && hasPages(queue)) {
        const page = takePage(queue)
        turn.push({ page, omissions: [] })
        yield* Effect.andThen(Effect.yieldNow, onPage(page))
      }
      return turn
    }) as never,
  )

const failingOn = (bad) => (page) =>
  bad.includes(page) ? Effect.fail(new WorkerFailed({ problem: `trap ${page}` })) : Effect.void

const lost = (pages) => pages.filter(({ omissions }) => omissions.length > 0)

describe("readPages", () => {
  it.effect.each([[9], [1, 2, 3, 20], allPages(19)])("loses only the pages that bring a worker down: %j", (bad) =>
    Effect.gen(function* () {
      const pages = yield* read(allPages(20), failingOn(bad))
      expect(pages.map(({ page }) => page)).toEqual(allPages(20))
      expect(lost(pages)).toMatchObject(
        bad.map((page) => ({ page, omissions: [{ _tag: "EngineFailed", problem: `trap ${page}` }] })),
      )
    }),
  )

  it.effect("fails when no page can be read, or no worker starts", () =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(read([4, 5], failingOn([4, 5])))).problem).toBe("trap 4")
      const noWorker = new WorkerFailed({ problem: "no worker" })
      expect(yield* Effect.flip(readPages([1, 2], 2, () => Effect.fail(noWorker)))).toEqual(noWorker)
    }),
  )

  it.effect("reads on when only one of its workers does not start", () =>
    Effect.gen(function* () {
      let turns = 0
      const run = ({ queue }) =>
        ++turns === 2
          ? Effect.fail(new WorkerFailed({ problem: "no worker" }))
          : Effect.as(Effect.yieldNow, [{ page: takePage(queue), omissions: [] }])
      expect(lost(yield* readPages(allPages(5), 2, run as never))).toEqual([])
    }),
  )

  it.effect("gives what it has at the deadline, and says what it has not", () =>
    Effect.gen(function* () {
      const fiber = yield* Effect.forkChild(read(allPages(20), (page) => (page > 6 ? Effect.never : Effect.void)))
      for (let minute = 0; minute < 20; minute++) yield* TestClock.adjust("1 minute")
      expect(lost(yield* Fiber.join(fiber))).toMatchObject(
        allPages(20)
          .slice(6)
          .map((page) => ({ page, omissions: [{ problem: "the file took more than 5 minutes" }] })),
      )
    }),
  )
})
