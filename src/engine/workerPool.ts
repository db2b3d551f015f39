/** Worker threads that start on first use, are replaced when a job goes wrong, and never keep a process alive idle. */
import * as Config from "effect/Config"
import * as Data from "effect/Data"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { causeChain } from "../internal/problems.ts"
import { inSlices } from "./inSlices.ts"
import { makeJobQueue } from "./jobQueue.ts"
import type { Job, Results, WorkerFile } from "./protocol.ts"
import { defaultEntry, startedEarly, Thread } from "./thread.ts"

/** The deadline of a job, in seconds. It shortens each time that a job on the same file misses it. */
const DEADLINES = [20, 10, 5]
const SHORTEST_DEADLINE = 2
/** When its failed jobs have taken this long, a file gets no more. */
const MAX_LOST_TIME = Duration.minutes(1)

/** OCR of a page of fine print takes many seconds, even when all is well. */
const OCR_SECONDS = 60

/** For a program that is bundled and deployed without this package. */
export const entrySetting = Config.String("EFFECT_PDF_WORKER").pipe(Effect.orElseSucceed(() => undefined))

export class WorkerFailed extends Data.TaggedError("WorkerFailed")<{
  readonly problem: string
  /** Given when the file is not at fault. */
  readonly remedy?: string | undefined
}> {}

export type Run = <J extends Job>(job: J) => Effect.Effect<Results[J["kind"]], WorkerFailed>

export interface WorkerPool {
  /** Runs jobs on one file, which stays open in each thread that has worked on it until the scope closes. */
  readonly open: (bytes: Uint8Array, password?: Redacted.Redacted) => Effect.Effect<Run, never, Scope.Scope>
  readonly freeWorkers: () => number
}

const fail = (problem: string): Effect.Effect<never, WorkerFailed> => Effect.fail(new WorkerFailed({ problem }))

export const attempt = <A>(task: () => Promise<A>, remedy?: string): Effect.Effect<A, WorkerFailed> =>
  Effect.tryPromise({ try: task, catch: (error) => new WorkerFailed({ problem: causeChain(error), remedy }) })

const notStarted = (error: unknown): WorkerFailed =>
  new WorkerFailed({
    problem: `its worker did not start (${causeChain(error)})`,
    remedy: "Install effect-pdf again or, in a bundled program, set EFFECT_PDF_WORKER to its dist/engine/worker.js",
  })

const closed = (): WorkerFailed =>
  new WorkerFailed({ problem: "it is closed", remedy: "Make the call before the tool is disposed of, or on a new one" })

/** Shared memory would save this copy, but it does not prompt garbage collection, so idle threads would keep it. */
const copyOf = (bytes: Uint8Array, password: Redacted.Redacted | undefined): Effect.Effect<WorkerFile> => {
  const copy = Buffer.allocUnsafeSlow(bytes.length)
  return Effect.as(
    inSlices(bytes, (slice, offset) => copy.set(slice, offset)),
    { bytes: copy, password: password && Redacted.value(password) },
  )
}

export const make = Effect.fnUntraced(function* (
  size: number,
  entry?: string,
): Effect.fn.Return<WorkerPool, never, Scope.Scope> {
  const queue = makeJobQueue(size)
  const threads = new Set<Thread>()
  let idle: Array<Thread> = []
  let compiled: WebAssembly.Module | undefined
  let isClosed = false
  let lastId = 0

  yield* Effect.addFinalizer(() => {
    isClosed = true
    return Effect.promise(() => Promise.all(Array.from(threads, (thread) => thread.stop())))
  })

  const start = (): Thread => {
    const early = entry === undefined ? startedEarly.pop() : undefined
    const thread = early ?? new Thread(entry ?? defaultEntry(), { compiled })
    threads.add(thread)
    return thread
  }

  /** Prefers a thread that has the file open, since that has parsed its fonts. */
  const take = (id: number): Thread => {
    for (const thread of idle) if (!thread.isUsable) threads.delete(thread)
    idle = idle.filter((thread) => thread.isUsable)
    const thread = idle.findLast((thread) => thread.has(id)) ?? idle.at(-1) ?? start()
    idle = idle.filter((other) => other !== thread)
    return thread.hold()
  }

  const giveBack = async (thread: Thread): Promise<void> => {
    await thread.release()
    idle.push(thread)
  }

  const withThread = <A>(id: number, use: (thread: Thread) => Effect.Effect<A, WorkerFailed>) =>
    Effect.acquireUseRelease(
      Effect.suspend(() => (isClosed ? Effect.fail(closed()) : Effect.try({ try: () => take(id), catch: notStarted }))),
      (thread) =>
        Effect.flatMap(Effect.tryPromise({ try: () => thread.ready, catch: notStarted }), (module) => {
          compiled = module
          return use(thread)
        }),
      (thread) => Effect.promise(() => giveBack(thread)),
    ).pipe(
      Effect.mapError((failure) => (isClosed ? closed() : failure)),
      queue.run,
    )

  const open: WorkerPool["open"] = Effect.fnUntraced(function* (bytes, password) {
    const id = ++lastId
    // One file has no more places in the queue than there are workers, so that other files do not wait behind it.
    const ownJobs = yield* Semaphore.make(size)
    let missedDeadlines = 0
    let lost = Duration.zero
    yield* Effect.addFinalizer(() => Effect.sync(() => threads.forEach((thread) => thread.close(id))))

    const runOn = Effect.fnUntraced(function* <J extends Job>(thread: Thread, job: J) {
      if (Duration.isGreaterThan(lost, MAX_LOST_TIME)) return yield* fail("too many other pages of the file failed")
      const file = thread.has(id) ? undefined : yield* copyOf(bytes, password)
      const seconds = job.kind === "recognise" ? OCR_SECONDS : (DEADLINES[missedDeadlines] ?? SHORTEST_DEADLINE)
      const [took, result] = yield* attempt(() => thread.run(id, file, job)).pipe(
        Effect.timeoutOrElse({
          duration: Duration.seconds(seconds),
          orElse: () => (missedDeadlines++, fail(`it took more than ${seconds} seconds`)),
        }),
        Effect.result,
        Effect.timed,
      )
      if (result._tag === "Failure") lost = Duration.sum(lost, took)
      return yield* Effect.fromResult(result)
    })

    return (job) => ownJobs.withPermit(withThread(id, (thread) => runOn(thread, job)))
  })

  return { open, freeWorkers: queue.free }
})
