/** Takes jobs from a question's queue, asks about their files, and settles what becomes of each. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Result from "effect/Result"
import type { AskError } from "../../PdfTool.ts"
import { causeChain } from "../../internal/problems.ts"
import { oneLine } from "../../internal/text.ts"
import { blame, type Busy, MOST_SETBACKS } from "./blame.ts"
import { patiently, poll, storeFailed } from "./database.ts"
import { BatchStopped, type StoreFailed } from "./errors.ts"
import { type Fingerprint, fingerprint } from "./fingerprint.ts"
import { type Copy, copyOf, enlist, failForNow, type Needs } from "./inputs.ts"
import * as Jobs from "./jobs.ts"
import { failed, type Outcome } from "./outcome.ts"
import * as Pace from "./pace.ts"
import type { Asker, Question } from "./question.ts"
import { isListing } from "./runs.ts"

/** A job that has been lost with this many workers is read alone, to tell it from the jobs that ran beside it. */
const SUSPECT_AFTER = 2
const FATAL_TRIALS = 3
/** This many failures in a row are the worker's fault, not the files'. */
const STREAK = 20

export interface Worker {
  /** The run that this worker started, if it started one. */
  readonly own: string | undefined
  readonly question: Question
  readonly queue: Jobs.Queue
  readonly ask: Asker
  readonly concurrency: number
}

/** What is left to do once the queue has let a job go. With no result and nothing here, its run offers it again. */
interface Sequel {
  readonly again?: Jobs.Job
  readonly delay?: Duration.Duration
  readonly stop?: BatchStopped
}

type Step = Effect.Effect<Sequel, StoreFailed, Needs>

const crashed = ({ path }: Copy, problem: string): Outcome =>
  failed(path, {
    _tag: "WorkerCrashed",
    message: `The worker crashed on ${oneLine(path)}: ${oneLine(problem, 400)}. Try the file alone with ask, or with more memory.`,
  })

const stop = (reason: BatchStopped["reason"], { message }: { readonly message: string }): Sequel => ({
  stop: new BatchStopped({ reason, problem: message }),
})

const leaveToNextRun = (copy: Copy, error: AskError): Step => Effect.as(failForNow(copy, failed(copy.path, error)), {})

/** Works until `until` ends or the batch must stop, then lets the jobs that are asking finish. */
export const work = <A, E, R>(
  { own, question, queue, ask, concurrency }: Worker,
  until: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | BatchStopped | StoreFailed, R | Needs> => {
  const pace = Pace.make(concurrency)
  let streak = 0
  let answers = 0

  /** Leaves a job to the worker that listed its file, which alone can tell that the file is at fault. */
  const decline = (reason: BatchStopped["reason"], error: { readonly message: string }): Step =>
    Effect.as(
      Effect.logWarning(`Leaving a job to the process that queued it. ${error.message}`),
      own === undefined && ++streak >= STREAK ? stop(reason, error) : {},
    )

  const finish = (copy: Copy, outcome: Outcome): Step => {
    streak = 0
    return Effect.as(Jobs.saveResult(question, copy.digest, outcome), {})
  }

  /**
   * A job goes to the back of the queue each time, so it is given up only once the jobs before it have had their turn.
   * In an outage those fail too, and the pace runs out of patience first.
   */
  const waitOut = Effect.fnUntraced(function* (
    job: Jobs.Job,
    copy: Copy,
    error: AskError,
    busy: Busy,
    othersAnswered: boolean,
  ) {
    const again = { ...job, setbacks: job.setbacks + busy.setbacks }
    if (again.setbacks >= MOST_SETBACKS) return yield* leaveToNextRun(copy, error)
    // A file that the server has failed on before, or while it answered others, waits by itself.
    if (busy.reason !== "RateLimited" && (othersAnswered || job.setbacks >= busy.setbacks)) {
      return { again, delay: Duration.max(busy.wait, Duration.seconds(2 ** (again.setbacks / busy.setbacks))) }
    }
    if (!(yield* pace.slowDown(busy.wait))) return { again, ...stop("outage", error) }
    yield* Effect.logWarning(`Slowing down. ${error.message}`)
    return { again }
  })

  const settleFailure = Effect.fnUntraced(function* (
    job: Jobs.Job,
    copy: Copy,
    error: AskError,
    othersAnswered: boolean,
  ) {
    const costUsd = "usage" in error && error.usage?.costUsd
    if (costUsd) yield* Jobs.charge(question, copy.digest, costUsd)
    const fault = blame(error)
    switch (fault._tag) {
      case "Job":
        return yield* finish(copy, failed(copy.path, error))
      case "Account":
        return { again: job, ...stop("model", error) }
      case "Busy":
        return yield* waitOut(job, copy, error, fault, othersAnswered)
      case "Access":
        return yield* copy.run === own ? leaveToNextRun(copy, error) : decline("access", error)
      case "Request": {
        if (copy.run !== own) return yield* decline("model", error)
        const hopeless = ++streak === STREAK && !(yield* Jobs.hasAnswers(question))
        return hopeless ? { again: job, ...stop("model", error) } : yield* leaveToNextRun(copy, error)
      }
    }
  })

  const requireSame = (copy: Copy, known: Fingerprint) =>
    fingerprint(copy.path, question.maxBytesMb, known).pipe(
      Effect.filterOrFail(
        ({ digest }) => digest === copy.digest,
        () => ({ message: `${oneLine(copy.path)} is not the file that was queued.` }),
      ),
    )

  const attempt = (job: Jobs.Job, copy: Copy): Step =>
    Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const before = yield* restore(requireSame(copy, copy))
        const answersBefore = answers
        const answer = yield* restore(ask(copy.path)).pipe(
          Effect.catchDefect((defect) => Effect.succeed(crashed(copy, causeChain(defect)))),
          Effect.tap(() => Effect.sync(() => answers++)),
          Effect.result,
        )
        // An answer is kept only under the content that it is about.
        yield* requireSame(copy, before)
        return { answer, othersAnswered: answers > answersBefore }
      }).pipe(
        Effect.matchEffect({
          onSuccess: ({ answer, othersAnswered }): Step =>
            Result.isSuccess(answer)
              ? Effect.andThen(pace.speedUp, finish(copy, answer.success))
              : settleFailure(job, copy, answer.failure, othersAnswered),
          onFailure: (error): Step =>
            copy.run === own
              ? Effect.as(enlist({ id: own, question }, queue, [{ path: copy.path }]), { again: job })
              : decline("access", error),
        }),
      ),
    )

  const tryAlone = Effect.fnUntraced(function* (job: Jobs.Job, copy: Copy) {
    if ((yield* Jobs.beginTrial(job.digest)) < FATAL_TRIALS) return yield* attempt(job, copy)
    return yield* finish(copy, crashed(copy, `its process died ${FATAL_TRIALS} times with no other file open`))
  }, Effect.scoped)

  const handle = Effect.fnUntraced(function* (job: Jobs.Job, { attempts }: { readonly attempts: number }) {
    const find = copyOf(question, job.digest, own)
    // A job left by an earlier run is dropped only once it is plain that this one has no use for it.
    const look = Effect.all({ listing: isListing(question), copy: find })
    const copy = (yield* find) ?? (yield* poll(look, (seen) => seen.copy !== undefined || !seen.listing)).copy
    if (copy === undefined) return {}
    return yield* attempts > SUSPECT_AFTER
      ? pace.admit("alone")(tryAlone(job, copy))
      : pace.admit("shared")(attempt(job, copy))
  })

  const slot = Effect.gen(function* () {
    const { again, delay, stop }: Sequel = yield* queue.take(handle).pipe(
      Effect.catchTag("PersistedQueueError", (error) => Effect.fail(storeFailed(error))),
      // The queue reports a database that stays away as a defect.
      Effect.catchDefect((defect) => Effect.fail(storeFailed(defect))),
    )
    if (again !== undefined) yield* patiently(Jobs.offer(queue, again, delay))
    if (stop !== undefined) yield* stop
  }).pipe(Effect.forever)

  return Effect.gen(function* () {
    const slots = yield* Effect.replicateEffect(Effect.forkScoped(slot), concurrency)
    const ending = yield* Effect.result(Effect.raceAllFirst([until, ...slots.map(Fiber.join)]))
    yield* pace.drain
    // A job that is interrupted on its way from the queue to a slot stays leased, so those are let arrive.
    if (Result.isFailure(ending)) yield* Effect.sleep("250 millis")
    return yield* Effect.fromResult(ending)
  }).pipe(Effect.scoped)
}
