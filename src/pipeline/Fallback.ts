/** Tries each model in turn: again while that can help, then by a plainer route, then the next model. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Usage } from "../domain/usage.ts"
import {
  type Attempt,
  type AttemptError,
  cameFromModel,
  FailedAttempt,
  makeLedger,
  reasonOf,
  type Send,
  withUsage,
} from "./attempts.ts"
import { report, type Route } from "../domain/Progress.ts"
import { type Candidate, nameOf } from "../domain/model.ts"
import type { Mode } from "../domain/arguments.ts"

export { Attempt, type AttemptError, retrySchedule } from "./attempts.ts"

export class AllModelsFailed extends Schema.TaggedError<AllModelsFailed>()("AllModelsFailed", {
  attempts: Schema.Array(FailedAttempt),
  usage: Schema.optionalKey(Usage),
}) {
  override get message(): string {
    const lastErrors = new Map(this.attempts.map((attempt) => [nameOf(attempt), attempt.error]))
    return `All PDF models failed (${lastErrors.size}): ${[...lastErrors.values()].join(" | ")}`
  }
}

interface Way {
  readonly candidate: Candidate
  readonly route: Route
}

/** One model, by one route. Each of its requests goes through `send`, so each is retried alone. */
export interface Turn extends Way {
  readonly send: Send
}

export interface Outcome<A> extends Way {
  readonly answer: A
  /** Each failure before the success. */
  readonly attempts: ReadonlyArray<Attempt>
  readonly usage: Usage
}

const extractionRoute = ({ vision }: Pick<Candidate, "vision">): Route => (vision ? "pictures" : "text")

export const firstRoute = (candidate: Candidate, mode: Mode): Route =>
  mode === "native" || (mode === "auto" && candidate.native) ? "native" : extractionRoute(candidate)

/** Below this, a window has no room for a page. */
const LEAST_CONTEXT = 1500
/** Enough to come down from any assumed context to a server's own. */
const MOST_WAYS = 6

/** The way that the same model may still answer after this failure. */
const plainerWay = ({ candidate, route }: Way, mode: Mode, error: AttemptError): Way | undefined => {
  const why = reasonOf(error)
  if (mode === "native") return undefined
  if (route !== "text" && why === "PicturesRefused") return { candidate, route: "text" }
  if (route === "native") {
    return why === "NativePdfUnsuitable" || why === "InputRefused"
      ? { candidate, route: extractionRoute(candidate) }
      : undefined
  }
  const contextWindow =
    (error._tag === "ProviderError" && "contextWindow" in error.reason && error.reason.contextWindow) || 0
  if (contextWindow < LEAST_CONTEXT || contextWindow >= candidate.contextWindow) return undefined
  const maxOutputTokens = Math.min(candidate.maxOutputTokens, Math.floor(contextWindow / 4))
  return { candidate: { ...candidate, contextWindow, maxOutputTokens }, route }
}

/**
 * Each request runs under its own `Effect.retry`. A schedule on an `ExecutionPlan` step would first be handed the
 * previous step's error, so one model's failure would delay or skip the next.
 */
export const firstAnswer = Effect.fnUntraced(function* <A>(
  chain: NonEmptyReadonlyArray<Candidate>,
  { mode, retries }: { readonly mode: Mode; readonly retries: number },
  attempt: (turn: Turn) => Effect.Effect<A, AttemptError>,
): Effect.fn.Return<Outcome<A>, AttemptError | AllModelsFailed> {
  const ledger = makeLedger(retries)
  const finalTags = new Set<AttemptError["_tag"]>()

  const tryWay = (way: Way, waysLeft: number): Effect.Effect<Way & { readonly answer: A }, AttemptError> =>
    report({ _tag: "Asking", model: nameOf(way.candidate), route: way.route }).pipe(
      Effect.andThen(() => attempt({ ...way, send: ledger.sendTo(way.candidate) })),
      Effect.tapError((error) => ledger.record(way.candidate, error)),
      Effect.map((answer) => ({ ...way, answer })),
      Effect.catch((error) => {
        const plainer = waysLeft > 1 ? plainerWay(way, mode, error) : undefined
        if (plainer === undefined) return Effect.fail(error)
        // With nothing plainer to send, the server's refusal is still the cause.
        return Effect.catchTag(tryWay(plainer, waysLeft - 1), ["NoReadableText", "ContextTooSmall"], () =>
          Effect.fail(error),
        )
      }),
    )

  const tryModel = (candidate: Candidate): ReturnType<typeof tryWay> =>
    tryWay({ candidate, route: firstRoute(candidate, mode) }, MOST_WAYS).pipe(
      Effect.tapError((error) => Effect.sync(() => finalTags.add(error._tag))),
    )

  const answered = yield* Effect.mapError(Effect.firstSuccessOf(chain.map(tryModel)), (error) =>
    // Where every model failed for one fault of the call's own, that fault is the error.
    chain.length === 1 || (finalTags.size === 1 && !cameFromModel(error))
      ? withUsage(error, ledger.usage())
      : new AllModelsFailed({ attempts: ledger.failures, usage: ledger.usage() }),
  )
  const attempts = ledger.failures.map(({ provider, model, error }) => ({ provider, model, error }))
  return { ...answered, attempts, usage: ledger.usage() }
})
