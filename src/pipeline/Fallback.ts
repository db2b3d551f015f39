/** Tries each model in turn: again while that can help, then by a plainer route, then the next model. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { Mode } from "../domain/arguments.ts"
import { type Candidate, nameOf } from "../domain/model.ts"
import { report } from "../domain/Progress.ts"
import type { FailedAttempt } from "../domain/results.ts"
import { Usage } from "../domain/usage.ts"
import { makeLedger, type Send } from "./attempts.ts"
import { retrySchedule } from "./RetrySchedule.ts"
import { type AttemptError, AttemptFailure, cameFromModel, firstRoute, plainerTarget, type Target } from "./routes.ts"

export type { AttemptError, FailureReason } from "./routes.ts"

export class AllModelsFailed extends Schema.TaggedError<AllModelsFailed>()("AllModelsFailed", {
  attempts: Schema.Array(AttemptFailure),
  usage: Schema.optionalKey(Usage),
}) {
  /** Each model's last failure. */
  get lastFailures(): ReadonlyArray<AttemptFailure> {
    return [...new Map(this.attempts.map((attempt) => [nameOf(attempt), attempt])).values()]
  }

  override get message(): string {
    const errors = this.lastFailures.map(({ error }) => error)
    return `All PDF models failed (${errors.length}): ${errors.join(" | ")}`
  }
}

/** Each request of an attempt goes through `send`, so each is retried alone. */
export interface Attempt extends Target {
  readonly send: Send
}

export interface Outcome<A> extends Target {
  readonly answer: A
  /** Each failure before the success. */
  readonly attempts: ReadonlyArray<FailedAttempt>
  readonly usage: Usage
}

export interface Options {
  readonly mode: Mode
  /** For the default `RetrySchedule`. */
  readonly retries: number
  /** Corrects a candidate before its first attempt, by what its server says of itself. */
  readonly refine?: ((candidate: Candidate) => Effect.Effect<Candidate, AttemptError>) | undefined
}

export class Fallback extends Context.Service<
  Fallback,
  {
    readonly firstAnswer: <A, R = never>(
      chain: NonEmptyReadonlyArray<Candidate>,
      options: Options,
      run: (attempt: Attempt) => Effect.Effect<A, AttemptError, R>,
    ) => Effect.Effect<Outcome<A>, AttemptError | AllModelsFailed, R>
  }
>()("effect-pdf/pipeline/Fallback") {}

/** The error that ends a call carries what all its requests were billed. */
const withUsage = (error: AttemptError, usage: Usage): AttemptError =>
  cameFromModel(error) && usage.requests > 1 ? error.with({ usage }) : error

/** The context is about halved each time a request is too large, so six tries lead from 128,000 tokens to about 4,000. */
const MOST_TARGETS = 6

/**
 * Each request runs under its own `Effect.retry`. A schedule on an `ExecutionPlan` step would first be handed the
 * previous step's error, so one model's failure would delay or skip the next.
 */
export const firstAnswer: Fallback["Service"]["firstAnswer"] = Effect.fn("Fallback.firstAnswer")(function* <A, R>(
  chain: NonEmptyReadonlyArray<Candidate>,
  { mode, retries, refine = Effect.succeed }: Options,
  run: (attempt: Attempt) => Effect.Effect<A, AttemptError, R>,
) {
  const ledger = makeLedger(yield* retrySchedule(retries))
  const lastTags = new Set<AttemptError["_tag"]>()

  const tryTarget = (target: Target): Effect.Effect<Target & { readonly answer: A }, AttemptError, R> =>
    report({ _tag: "Asking", model: nameOf(target.candidate), route: target.route }).pipe(
      Effect.andThen(() => run({ ...target, send: ledger.sendTo(target.candidate) })),
      Effect.tapError((error) => ledger.recordOnce(target.candidate, error)),
      Effect.map((answer) => ({ ...target, answer })),
    )

  const tryModel = Effect.fnUntraced(
    function* (given: Candidate) {
      const candidate = yield* Effect.tapError(refine(given), (error) => ledger.recordOnce(given, error))
      let target: Target | undefined = { candidate, route: firstRoute(candidate, mode) }
      let cause: AttemptError | undefined
      for (let tried = 0; target !== undefined && tried < MOST_TARGETS; tried++) {
        const result = yield* Effect.result(tryTarget(target))
        if (result._tag === "Success") return result.success
        const error: AttemptError = result.failure
        // If the simpler route has nothing to send, report the earlier error, which the caller can do something about.
        cause = cause && (error._tag === "NoReadableText" || error._tag === "ContextTooSmall") ? cause : error
        target = plainerTarget(target, mode, error)
      }
      return yield* cause!
    },
    Effect.tapError((error) => Effect.sync(() => lastTags.add(error._tag))),
  )

  const answered = yield* Effect.mapError(Effect.firstSuccessOf(chain.map(tryModel)), (error) =>
    // If all models failed for the same reason before any request, such as a bad argument, report just that.
    chain.length === 1 || (lastTags.size === 1 && !cameFromModel(error))
      ? withUsage(error, ledger.usage())
      : new AllModelsFailed({ attempts: ledger.failures, usage: ledger.usage() }),
  )
  const attempts = ledger.failures.map(({ provider, model, error }) => ({ provider, model, error }))
  return { ...answered, attempts, usage: ledger.usage() }
})

export const layer: Layer.Layer<Fallback> = Layer.succeed(Fallback, { firstAnswer })
