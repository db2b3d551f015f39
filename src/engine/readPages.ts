/** Shares the reading of pages among workers. A page that brings its worker down costs only itself. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Page } from "../domain/page.ts"
import { hasPages, makeQueues, type PageQueue } from "./pageQueue.ts"
import { type Run, WorkerFailed } from "./workerPool.ts"

const DEADLINE = "5 minutes"

export const unread = (page: number, problem: string): Page => ({
  page,
  label: String(page),
  markdown: "",
  picture: "none",
  hiddenCharacters: 0,
  omissions: [{ _tag: "EngineFailed", problem }],
  width: 0,
  height: 0,
})

/** Fails only when no page at all was read. */
export const readPages = Effect.fnUntraced(function* (
  wanted: ReadonlyArray<number>,
  workers: number,
  run: Run,
): Effect.fn.Return<ReadonlyArray<Page>, WorkerFailed> {
  const pending = new Set(wanted)
  const pages = new Map<number, Page>()
  const failures = new Map<number, WorkerFailed>()
  const finished = yield* Deferred.make<void>()

  const work = Effect.fnUntraced(function* (queue: PageQueue) {
    while (hasPages(queue)) {
      Atomics.store(queue.current, 0, 0)
      const slice = yield* Effect.result(run({ kind: "read", queue }))
      if (slice._tag === "Success") {
        for (const page of slice.success) if (pending.delete(page.page)) pages.set(page.page, page)
      } else {
        const page = Atomics.load(queue.current, 0)
        if (!pending.delete(page)) return yield* slice.failure
        failures.set(page, slice.failure)
      }
    }
    // The other workers may still be starting, or waiting in the queue.
    if (pending.size === 0) yield* Deferred.succeed(finished, undefined)
  })

  // A worker that dies takes with it the pages that it had read in that time slice, so they are queued again.
  const readAll = Effect.gen(function* () {
    while (pending.size > 0) {
      const ends = yield* Effect.forEach(makeQueues([...pending], workers), (queue) => Effect.result(work(queue)), {
        concurrency: workers,
      })
      // A worker that cannot start leaves its share to the others.
      if (ends.every(Result.isFailure)) yield* Effect.fromResult(ends[0]!)
    }
  })

  const tooLong = () => new WorkerFailed({ problem: `the file took more than ${DEADLINE}` })
  const stoppedBy = yield* Effect.raceFirst(Deferred.await(finished), readAll).pipe(
    Effect.timeoutOption(DEADLINE),
    Effect.match({ onSuccess: () => undefined, onFailure: (failure) => failure }),
  )
  const failureOf = (page: number): WorkerFailed => failures.get(page) ?? stoppedBy ?? tooLong()
  if (pages.size === 0 && wanted[0] !== undefined) return yield* failureOf(wanted[0])
  return wanted.map((page) => pages.get(page) ?? unread(page, failureOf(page).problem))
})
