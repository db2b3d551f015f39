/** `effect-pdf/batch`: asks one question of many PDFs, durably, on Effect's `PersistedQueue`. */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import { Scope } from "effect/Scope"
import { SqlClient } from "effect/sql/SqlClient"
import * as Stream from "effect/Stream"
import { InvalidArgument, PdfRequired } from "../../domain/inputErrors.ts"
import { PdfTool, type ReadError } from "../../PdfTool.ts"
import type { NoUsableModel } from "../../stages/Models.ts"
import { poll, type StoreFailed, type StoreRefused, withRetries } from "./database.ts"
import { BatchStopped } from "./failures.ts"
import { migrate } from "./format.ts"
import { addInputs } from "./inputs.ts"
import { listInputs } from "./listing.ts"
import * as Jobs from "./jobs.ts"
import type { Line } from "./outcome.ts"
import * as Presence from "./presence.ts"
import { askerOf, type Password, type QuestionArguments, questionOf } from "./question.ts"
import * as Runs from "./runs.ts"
import { redoFallbackAnswers, withholdLocked } from "./storedAnswers.ts"
import * as Worker from "./worker.ts"

export { NoPdfsFound } from "../../sources/errors.ts"
export { StoreFailed, StoreRefused } from "./database.ts"
export { BatchStopped } from "./failures.ts"
export { FORMAT_VERSION } from "./format.ts"
export type { Answered, Failure, Line } from "./outcome.ts"
export type { Tally } from "./runs.ts"

export interface WorkOptions {
  /** The most files that this process asks about at once. The default is 8. */
  readonly concurrency?: number | undefined
  /** Tried on the files that are locked. It is never stored. */
  readonly password?: Password
  /** Told how the run stands, up to ten times a second. */
  readonly onProgress?: ((tally: Runs.Tally) => Effect.Effect<void>) | undefined
}

export interface RunOptions extends WorkOptions, QuestionArguments {
  /** Files, folders and globs. */
  readonly inputs: ReadonlyArray<string>
  /** Tries again the jobs whose stored result is a failure. */
  readonly retryFailed?: boolean | undefined
  /** Asks nothing. An input with no stored result gets the error `Unanswered`. */
  readonly stored?: boolean | undefined
}

export interface Finished extends Runs.Tally {
  /** One for each input, in the order of their paths. Read them before the scope closes. */
  readonly lines: Stream.Stream<Line, StoreFailed>
}

export type WorkError = ReadError | NoUsableModel | BatchStopped | StoreFailed
export type RunError = WorkError

export class Batch extends Context.Service<
  Batch,
  {
    readonly run: (options: RunOptions) => Effect.Effect<Finished, RunError, Scope>
    readonly work: (options?: WorkOptions) => Effect.Effect<void, WorkError>
  }
>()("effect-pdf/hosts/Batch") {}

const MAX_CONCURRENCY = 1000
const LISTED_AT_ONCE = 128
const WAIT_FOR_A_RUN = "30 seconds"

const concurrencyOf = ({ concurrency = 8 }: WorkOptions): Effect.Effect<number, InvalidArgument> =>
  Number.isInteger(concurrency) && concurrency >= 1 && concurrency <= MAX_CONCURRENCY
    ? Effect.succeed(concurrency)
    : Effect.fail(new InvalidArgument({ problem: `concurrency must be a whole number from 1 to ${MAX_CONCURRENCY}` }))

const watch = (run: Runs.Run, { onProgress }: WorkOptions): Effect.Effect<unknown, never, SqlClient | Scope> =>
  onProgress === undefined
    ? Effect.void
    : Effect.forkScoped(poll(Effect.ignore(Effect.flatMap(Runs.tally(run), onProgress)), () => false))

/** Whether every input has an outcome. A job that another worker left without one is offered again. */
const isSettled = Effect.fnUntraced(function* (run: Runs.Run, queue: Jobs.Queue) {
  const drained = !(yield* Jobs.hasPending(run.question))
  const waiting = yield* Runs.waiting(run)
  if (drained) for (const { digest } of waiting) yield* withRetries(Jobs.offer(queue, { digest, setbacks: 0 }))
  return waiting.length === 0
})

const start = Effect.fn("Batch.run")(function* (options: RunOptions) {
  const { inputs, retryFailed, stored, password, concurrency: _, onProgress, ...given } = options
  if (inputs.length === 0) return yield* new PdfRequired()
  if (stored && retryFailed)
    return yield* new InvalidArgument({ problem: "stored asks nothing, so it retries nothing" })
  const concurrency = yield* concurrencyOf(options)
  const question = yield* questionOf(given)
  const ask = yield* askerOf(question, password)
  const listing = yield* listInputs(inputs)

  const run = { id: yield* Presence.join, question }
  const addAll = (queue?: Jobs.Queue) =>
    Stream.grouped(listing, LISTED_AT_ONCE).pipe(
      Stream.runForEach((some) => addInputs(run, queue, some)),
      Effect.andThen(Runs.endListing(run)),
    )
  const askTheRest = Effect.gen(function* () {
    yield* Runs.endStopped
    yield* Jobs.forgetOutdated(question)
    if (retryFailed) yield* Jobs.forgetFailures(question)
    const queue = yield* Jobs.openQueue(question)
    const settled = Effect.andThen(addAll(queue), poll(isSettled(run, queue), Boolean))
    yield* Worker.work({ own: run.id, question, queue, ask, concurrency }, settled)
    yield* redoFallbackAnswers(run, password, concurrency)
  })
  yield* Runs.begin(run)
  yield* Effect.scoped(Effect.andThen(watch(run, options), stored ? addAll() : askTheRest))
  yield* withholdLocked(run, password)

  // Registered this late so that an interrupted run stays in the store, for other workers to finish.
  yield* Effect.addFinalizer(() => Effect.ignore(Runs.end(run)))
  const tally = yield* Runs.tally(run)
  yield* onProgress?.(tally) ?? Effect.void
  return { ...tally, lines: Stream.provideService(Runs.lines(run), SqlClient, yield* SqlClient) }
})

const help = Effect.fn("Batch.work")(function* (options: WorkOptions) {
  const concurrency = yield* concurrencyOf(options)
  yield* Presence.join

  const finish = Effect.fnUntraced(function* (run: Runs.Run) {
    const ask = yield* askerOf(run.question, options.password)
    const queue = yield* Jobs.openQueue(run.question)
    yield* watch(run, options)
    const over = poll(Runs.unfinished, (runs) => runs.every((other) => other.id !== run.id))
    yield* Worker.work({ own: undefined, question: run.question, queue, ask, concurrency }, over)
  }, Effect.scoped)

  yield* Effect.timeoutOption(
    poll(Runs.unfinished, (runs) => runs.length > 0),
    WAIT_FOR_A_RUN,
  )
  while (true) {
    const [run] = yield* Runs.unfinished
    if (run === undefined) return
    yield* finish(run)
  }
}, Effect.scoped)

export const make: Effect.Effect<Batch["Service"], StoreRefused | StoreFailed, SqlClient | PdfTool> = Effect.gen(
  function* () {
    const sql = (yield* SqlClient).withoutTransforms()
    const files = yield* Effect.provide(FileSystem, NodeFileSystem.layer)
    const built = (yield* Effect.context<PdfTool>()).pipe(Context.add(SqlClient, sql), Context.add(FileSystem, files))
    // The layer's context goes with each call, since it may hold a policy or stage that was merged with the tool.
    const withBuilt = <R>(call: Context.Context<R>) =>
      Context.mergeAll(Context.omit(Scope)(built), call, Context.pick(SqlClient, FileSystem, PdfTool)(built))
    yield* Effect.provideService(migrate, SqlClient, sql)
    return Batch.of({
      run: (options) => Effect.updateContext(start(options), withBuilt<Scope>),
      work: (options = {}) => Effect.updateContext(help(options), withBuilt<never>),
    })
  },
)

/** Makes the store's tables, in SQLite or PostgreSQL, if they are not there. Each use has its own store and tool. */
export const layer: Layer.Layer<Batch, StoreRefused | StoreFailed, SqlClient | PdfTool> = Layer.fresh(
  Layer.effect(Batch, make),
)

/** Asks the question of every input that has no result yet, and succeeds once each has an answer or an error. */
export const run = (options: RunOptions): Effect.Effect<Finished, RunError, Batch | Scope> =>
  Batch.use((batch) => batch.run(options))

/** Helps with the store's unfinished runs, and ends when there is none. */
export const work = (options?: WorkOptions): Effect.Effect<void, WorkError, Batch> =>
  Batch.use((batch) => batch.work(options))
