/** Worker threads that start on first use, are killed when a job goes wrong, and never keep a process alive idle. */
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Pool from "effect/Pool"
import type * as Scope from "effect/Scope"
import { readFile } from "node:fs/promises"
import { createRequire } from "node:module"
import { extname } from "node:path"
import { Worker } from "node:worker_threads"
import { causeChain } from "../problems.ts"
import type { Close, Job, Replies } from "./protocol.ts"

/** Named through its folder, so that it is also found from the bundled executable in `dist/cli`. */
const ENTRY = new URL(`../engine/worker${extname(import.meta.url)}`, import.meta.url)
const JOB_DEADLINE = "60 seconds"

export class WorkerFailed extends Data.TaggedError("WorkerFailed")<{ readonly problem: string }> {}

export interface WorkerPool {
  readonly run: <J extends Job>(job: J) => Effect.Effect<Replies[J["kind"]], WorkerFailed>
  readonly broadcast: (message: Close) => Effect.Effect<void>
}

const compilePdfium = Effect.tryPromise({
  try: async () =>
    WebAssembly.compile(await readFile(createRequire(import.meta.url).resolve("@hyzyla/pdfium/pdfium.wasm"))),
  catch: (error) => new WorkerFailed({ problem: causeChain(error) }),
})

/** Sends a message and waits for the reply. Only while it waits does the worker hold the process open. */
const exchange = <Reply>(worker: Worker, message: unknown): Effect.Effect<Reply, WorkerFailed> =>
  Effect.callback((resume) => {
    const detach = (): void => worker.off("message", onMessage).off("error", onError).off("exit", onExit).unref()
    const settle = (outcome: Effect.Effect<Reply, WorkerFailed>): void => {
      detach()
      resume(outcome)
    }
    const onMessage = (reply: Reply): void => settle(Effect.succeed(reply))
    const onError = (error: unknown): void => settle(Effect.fail(new WorkerFailed({ problem: causeChain(error) })))
    const onExit = (): void => onError("its thread stopped")
    if (worker.threadId === -1) return onExit()
    worker.on("message", onMessage).on("error", onError).on("exit", onExit).ref()
    worker.postMessage(message)
    return Effect.sync(detach)
  })

export const make = Effect.fnUntraced(function* (
  size: number,
  entry: URL = ENTRY,
): Effect.fn.Return<WorkerPool, never, Scope.Scope> {
  const compiled = yield* Effect.cached(compilePdfium)
  const running = new Set<Worker>()

  const start = Effect.gen(function* () {
    const worker = yield* Effect.acquireRelease(
      // The host's flags, such as --input-type or a loader, are not meant for this entry.
      Effect.sync(() => new Worker(entry, { execArgv: [] })),
      (worker) => Effect.promise(() => (running.delete(worker), worker.terminate())),
    )
    // An error event with no listener would take the host down. The next job finds the thread gone instead.
    worker.on("error", () => {})
    yield* exchange(worker, yield* compiled)
    running.add(worker)
    return worker
  })

  // No time to live, because its timer would keep the process alive.
  const pool = yield* Pool.makeWithStrategy({
    acquire: start,
    min: 0,
    max: size,
    strategy: { run: () => Effect.void, onAcquire: () => Effect.void, reclaim: () => Effect.undefined },
  })

  // The pool waits for its jobs when it closes. This runs first, and ends them.
  yield* Effect.addFinalizer(() =>
    Effect.promise(() => Promise.all(Array.from(running, (worker) => worker.terminate()))),
  )

  return {
    run: <J extends Job>(job: J) =>
      Pool.use(pool, (worker) =>
        exchange<Replies[J["kind"]]>(worker, job).pipe(
          Effect.timeoutOrElse({
            duration: JOB_DEADLINE,
            orElse: () => Effect.fail(new WorkerFailed({ problem: `it took more than ${JOB_DEADLINE}` })),
          }),
          // Running WebAssembly cannot be interrupted, so the thread is ended instead.
          Effect.onError(() => Pool.invalidate(pool, worker)),
        ),
      ),
    broadcast: (message) => Effect.sync(() => running.forEach((worker) => worker.postMessage(message))),
  }
})
