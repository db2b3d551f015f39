/** Takes jobs from a question's queue, asks about their files, and settles what becomes of each. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Result from "effect/Result"
import { causeChain } from "../../internal/problems.ts"
import { oneLine } from "../../internal/text.ts"
import type { AskError } from "../../PdfTool.ts"
import { poll, type StoreFailed, storeFailed, withRetries } from "./database.ts"
import { BatchStopped, classify, MAX_SETBACKS, type Transient } from "./failures.ts"
import { type Fingerprint, fingerprint } from "./fingerprint.ts"
import { addInputs, type BatchServices, failForNow, type InputFile, inputFor } from "./inputs.ts"
import * as Jobs from "./jobs.ts"
import { failedResult, type JobResult } from "./outcome.ts"
import * as Pace from "./pace.ts"
import type { Asker, BatchQuestion } from "./question.ts"
import { isListing } from "./runs.ts"

/** After this many workers have died holding a job, it runs alone, to find out whether its file is what kills them. */
const SUSPECT_AFTER = 2
const FATAL_TRIALS = 3
/** So many failures in a row point to the worker's settings rather than to the files. */
const STREAK = 20

export interface Worker {
  /** The run that this worker started, if it started one. */
  readonly own: string | undefined
  readonly question: BatchQuestion
  readonly queue: Jobs.Queue
  readonly ask: Asker
  readonly concurrency: number
}

/** What to do once the queue has released a job. A job with no result and no `again` is queued anew by its run. */
interface FollowUp {
  readonly again?: Jobs.Job
  readonly delay?: Duration.Duration
  readonly stop?: BatchStopped
}

type JobStep = Effect.Effect<FollowUp, StoreFailed, BatchServices>

const crashed = ({ path }: InputFile, problem: string): JobResult =>
  failedResult(path, {
    _tag: "WorkerCrashed",
    message: `The worker crashed on ${oneLine(path)}: ${oneLine(problem, 400)}. Try the file alone with ask, or with more memory.`,
  })

const stop = (reason: BatchStopped["reason"], { message }: { readonly message: string }): FollowUp => ({
  stop: new BatchStopped({ reason, problem: message }),
})

const leaveToNextRun = (input: InputFile, error: AskError): JobStep =>
  Effect.as(failForNow(input, failedResult(input.path, error)), {})

/** Works until `until` ends or the batch must stop, then lets the jobs that are asking finish. */
export const work = <A, E, R>(
  { own, question, queue, ask, concurrency }: Worker,
  until: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | BatchStopped | StoreFailed, R | BatchServices> => {
  const pace = Pace.make(concurrency)
  let streak = 0
  let answers = 0

  /** Leaves a job to the worker that listed its file, which alone can tell that the file is at fault. */
  const decline = (reason: BatchStopped["reason"], error: { readonly message: string }): JobStep =>
    Effect.as(
      Effect.logWarning(`Leaving a job to the process that queued it. ${error.message}`),
      own === undefined && ++streak >= STREAK ? stop(reason, error) : {},
    )

  const finish = (input: InputFile, outcome: JobResult): JobStep => {
    streak = 0
    return Effect.as(Jobs.saveResult(question, input.digest, outcome), {})
  }

  /**
   * A job goes to the back of the queue after each failure. In an outage all jobs fail in turn, so the batch stops before
   * any one job has used up its setbacks.
   */
  const waitOut = Effect.fnUntraced(function* (
    job: Jobs.Job,
    input: InputFile,
    error: AskError,
    { isRateLimit, penalty, wait }: Transient,
    othersAnswered: boolean,
  ) {
    const again = { ...job, setbacks: job.setbacks + penalty }
    if (again.setbacks >= MAX_SETBACKS) return yield* leaveToNextRun(input, error)
    // If the server failed on this file before, or answered others meanwhile, the file is the likely cause: delay it alone.
    if (!isRateLimit && (othersAnswered || job.setbacks >= penalty)) {
      return { again, delay: Duration.max(wait, Duration.seconds(2 ** (again.setbacks / penalty))) }
    }
    if (!(yield* pace.slowDown(wait))) return { again, ...stop("outage", error) }
    yield* Effect.logWarning(`Slowing down. ${error.message}`)
    return { again }
  })

  const settleFailure = Effect.fnUntraced(function* (
    job: Jobs.Job,
    input: InputFile,
    error: AskError,
    othersAnswered: boolean,
  ) {
    yield* Jobs.charge(question, input.digest, error)
    const failure = classify(error)
    switch (failure._tag) {
      case "Permanent":
        return yield* finish(input, failedResult(input.path, error))
      case "Account":
        return { again: job, ...stop("model", error) }
      case "Transient":
        return yield* waitOut(job, input, error, failure, othersAnswered)
      case "Access":
        return yield* input.run === own ? leaveToNextRun(input, error) : decline("access", error)
      case "Request": {
        if (input.run !== own) return yield* decline("model", error)
        const hopeless = ++streak === STREAK && !(yield* Jobs.hasAnswers(question))
        return hopeless ? { again: job, ...stop("model", error) } : yield* leaveToNextRun(input, error)
      }
    }
  })

  const requireSame = (input: InputFile, known: Fingerprint) =>
    fingerprint(input.path, question.maxBytesMb, known).pipe(
      Effect.filterOrFail(
        ({ digest }) => digest === input.digest,
        () => ({ message: `${oneLine(input.path)} is not the file that was queued.` }),
      ),
    )

  const attempt = (job: Jobs.Job, input: InputFile): JobStep =>
    Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const before = yield* restore(requireSame(input, input))
        const answersBefore = answers
        const answer = yield* restore(ask(input.path)).pipe(
          Effect.catchDefect((defect) => Effect.succeed(crashed(input, causeChain(defect)))),
          Effect.tap(() => Effect.sync(() => answers++)),
          Effect.result,
        )
        // The file may have changed during the request, and its answer must not be stored under the old digest.
        yield* requireSame(input, before)
        return { answer, othersAnswered: answers > answersBefore }
      }).pipe(
        Effect.matchEffect({
          onSuccess: ({ answer, othersAnswered }): JobStep =>
            Result.isSuccess(answer)
              ? Effect.andThen(pace.speedUp, finish(input, answer.success))
              : settleFailure(job, input, answer.failure, othersAnswered),
          onFailure: (error): JobStep =>
            input.run === own
              ? Effect.as(addInputs({ id: own, question }, queue, [{ path: input.path }]), { again: job })
              : decline("access", error),
        }),
      ),
    )

  const tryAlone = Effect.fnUntraced(function* (job: Jobs.Job, input: InputFile) {
    if ((yield* Jobs.beginTrial(job.digest)) < FATAL_TRIALS) return yield* attempt(job, input)
    return yield* finish(input, crashed(input, `its process died ${FATAL_TRIALS} times with no other file open`))
  }, Effect.scoped)

  const handle = Effect.fnUntraced(function* (job: Jobs.Job, { attempts }: { readonly attempts: number }) {
    const find = inputFor(question, job.digest, own)
    // A job left by an earlier run may match a file that is still to be listed, so it is dropped only after the listing.
    const look = Effect.all({ listing: isListing(question), input: find })
    const input = (yield* find) ?? (yield* poll(look, (seen) => seen.input !== undefined || !seen.listing)).input
    if (input === undefined) return {}
    return yield* attempts > SUSPECT_AFTER
      ? pace.admit("alone", tryAlone(job, input))
      : pace.admit("shared", attempt(job, input))
  })

  const slot = Effect.gen(function* () {
    const { again, delay, stop }: FollowUp = yield* queue.take(handle).pipe(
      Effect.catchTag("PersistedQueueError", (error) => Effect.fail(storeFailed(error))),
      // The queue reports an unreachable database as a defect.
      Effect.catchDefect((defect) => Effect.fail(storeFailed(defect))),
    )
    if (again !== undefined) yield* withRetries(Jobs.offer(queue, again, delay))
    if (stop !== undefined) yield* stop
  }).pipe(Effect.forever)

  return Effect.gen(function* () {
    const slots = yield* Effect.replicateEffect(Effect.forkScoped(slot), concurrency)
    const ending = yield* Effect.result(Effect.raceAllFirst([until, ...slots.map(Fiber.join)]))
    yield* pace.drain
    // A job that is interrupted between the queue and a slot would stay leased, so wait for those to arrive.
    if (Result.isFailure(ending)) yield* Effect.sleep("250 millis")
    return yield* Effect.fromResult(ending)
  }).pipe(Effect.scoped)
}
