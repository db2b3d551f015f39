/** Tries each model in turn: again while that can help, then by a plainer route, then the next model. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import type { EngineFailed } from "./engine/errors.ts"
import { report, type Route } from "./Progress.ts"
import { type Candidate, nameOf } from "./providers/model.ts"
import type { ComposeError } from "./stages/Compose.ts"
import type { Mode } from "./stages/Input.ts"
import type { NativeError } from "./stages/NativeSend.ts"

export const Attempt = Schema.Struct({ provider: Schema.String, model: Schema.String, error: Schema.String })
export type Attempt = typeof Attempt.Type

export class AllModelsFailed extends Schema.TaggedError<AllModelsFailed>()("AllModelsFailed", {
  attempts: Schema.Array(Attempt),
}) {
  override get message(): string {
    const lastErrors = new Map(this.attempts.map((attempt) => [nameOf(attempt), attempt.error]))
    return `All PDF models failed (${lastErrors.size}): ${[...lastErrors.values()].join(" | ")}`
  }
}

export type AttemptError = NativeError | ComposeError | EngineFailed

/** A server that wants a longer wait is left for the next model. */
const LONGEST_WAIT = Duration.minutes(1)

const askedWait = (error: AttemptError): Duration.Duration =>
  error._tag === "ProviderError" ? error.retryAfter : Duration.zero

/** Backoff with jitter, never shorter than the server asks, and only for failures that can pass. */
export const retrySchedule = (retries: number): Schedule.Schedule<unknown, AttemptError> =>
  Schedule.min([Schedule.exponential("500 millis"), Schedule.spaced("15 seconds")]).pipe(
    Schedule.jittered,
    Schedule.upTo({ times: retries }),
    Schedule.setInputType<AttemptError>(),
    Schedule.while(({ input }) => input._tag === "ProviderError" && input.isRetryable),
    Schedule.while(({ input }) => Duration.isLessThanOrEqualTo(askedWait(input), LONGEST_WAIT)),
    Schedule.modifyDelay(({ input, duration }) => Effect.succeed(Duration.max(duration, askedWait(input)))),
  )

const extractionRoute = ({ vision }: Candidate): Route => (vision ? "pictures" : "text")

/** The route that the same model may still take after this failure. */
const plainerRoute = (candidate: Candidate, route: Route, error: AttemptError): Route | undefined => {
  const why = error._tag === "ProviderError" ? error.reason._tag : error._tag
  if (route === "native" && (why === "NativePdfUnsuitable" || why === "InputRefused")) return extractionRoute(candidate)
  return route !== "text" && why === "PicturesRefused" ? "text" : undefined
}

export interface Outcome<A> {
  readonly answer: A
  readonly candidate: Candidate
  readonly route: Route
  /** Each failure before the success. */
  readonly attempts: ReadonlyArray<Attempt>
}

/**
 * Each model runs under its own `Effect.retry`. A schedule on an `ExecutionPlan` step would first be handed the
 * previous step's error, so one model's failure would delay or skip the next.
 */
export const firstAnswer = Effect.fnUntraced(function* <A>(
  chain: NonEmptyReadonlyArray<Candidate>,
  { mode, retries }: { readonly mode: Mode; readonly retries: number },
  attempt: (candidate: Candidate, route: Route) => Effect.Effect<A, AttemptError>,
): Effect.fn.Return<Outcome<A>, AttemptError | AllModelsFailed> {
  const attempts: Array<Attempt> = []
  const finalTags = new Set<AttemptError["_tag"]>()

  const tryRoute = (candidate: Candidate, route: Route): Effect.Effect<Outcome<A>, AttemptError> =>
    report({ _tag: "Asking", model: nameOf(candidate), route }).pipe(
      Effect.andThen(() => attempt(candidate, route)),
      Effect.tapError(({ message: error }) => {
        attempts.push({ provider: candidate.provider, model: candidate.model, error })
        return report({ _tag: "AttemptFailed", model: nameOf(candidate), error })
      }),
      Effect.retry(retrySchedule(retries)),
      Effect.map((answer) => ({ answer, candidate, route, attempts })),
      Effect.catch((error) => {
        const plainer = plainerRoute(candidate, route, error)
        if (plainer === undefined) return Effect.fail(error)
        // With no text to fall back on, the server's refusal is still the cause.
        return Effect.catchTag(tryRoute(candidate, plainer), "NoReadableText", () => Effect.fail(error))
      }),
    )

  const tryModel = (candidate: Candidate): Effect.Effect<Outcome<A>, AttemptError> =>
    tryRoute(candidate, mode === "auto" && candidate.native ? "native" : extractionRoute(candidate)).pipe(
      Effect.tapError((error) => Effect.sync(() => finalTags.add(error._tag))),
    )

  return yield* Effect.firstSuccessOf(chain.map(tryModel)).pipe(
    // Where every model failed for one fault of the call's own, that fault is the error.
    Effect.mapError((error) =>
      chain.length === 1 || (finalTags.size === 1 && error._tag !== "ProviderError")
        ? error
        : new AllModelsFailed({ attempts }),
    ),
  )
})
