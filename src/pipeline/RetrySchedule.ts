/** When a request that failed is sent to the same model again, as it was or changed. */
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Candidate } from "../domain/model.ts"
import { Deadline } from "./deadline.ts"
import { type AttemptError, cameFromModel } from "./routes.ts"

type Retries = Schedule.Schedule<unknown, AttemptError>

const backoff: Retries = Schedule.min([Schedule.exponential("500 millis"), Schedule.spaced("15 seconds")]).pipe(
  Schedule.jittered,
  Schedule.setInputType<AttemptError>(),
  // A reply of the wrong form comes from a server that works, so there is nothing to wait for.
  Schedule.modifyDelay(({ input, duration }) =>
    Effect.succeed(input._tag === "InvalidReply" ? Duration.zero : duration),
  ),
)

/**
 * The number and pace of one model's retries. The default is backoff with jitter, `pdf.retries` times. Whatever it is,
 * only a temporary failure is retried, never sooner than the server asks, and never after the call's deadline.
 */
export const RetrySchedule: Context.Reference<Retries> = Context.Reference<Retries>("effect-pdf/RetrySchedule", {
  defaultValue: () => backoff,
})

/** If a server asks for a longer wait, the next model is tried instead. */
const LONGEST_ASKED_WAIT = Duration.minutes(1)

const askedWait = (error: AttemptError): Duration.Duration =>
  error._tag === "ProviderError" ? error.retryAfter : Duration.zero

const isWorthRetrying = (error: AttemptError): boolean =>
  cameFromModel(error) && error.isRetryable && Duration.isLessThanOrEqualTo(askedWait(error), LONGEST_ASKED_WAIT)

/** The current call's schedule. */
export const retrySchedule = Effect.fnUntraced(function* (retries: number): Effect.fn.Return<Retries> {
  const [chosen, deadline] = yield* Effect.all([RetrySchedule, Deadline])
  return (chosen === backoff ? Schedule.upTo(backoff, { times: retries }) : chosen).pipe(
    Schedule.while(({ input }) => isWorthRetrying(input)),
    Schedule.modifyDelay(({ input, duration }) => Effect.succeed(Duration.max(duration, askedWait(input)))),
    Schedule.while(({ duration, now }) => now + Duration.toMillis(duration) < deadline),
  )
})

/** The output cap left no text, or half a JSON value. Prose that is cut short is still an answer, so it is not resent. */
const ranOutOfRoom = (error: AttemptError): boolean =>
  error._tag === "InvalidReply"
    ? error.truncated
    : error._tag === "ProviderError" && error.reason._tag === "BadReply" && error.reason.truncated === true

/** Each change can be made only once, so the resends end. */
const adjusted = (candidate: Candidate, error: AttemptError): Candidate | undefined => {
  const { maxOutputTokens, raisedOutputTokens = 0, refused = [] } = candidate
  if (ranOutOfRoom(error)) {
    return raisedOutputTokens > maxOutputTokens ? { ...candidate, maxOutputTokens: raisedOutputTokens } : undefined
  }
  const option = error._tag === "ProviderError" && error.reason._tag === "InvalidRequest" && error.reason.option
  return option && !refused.includes(option) ? { ...candidate, refused: [...refused, option] } : undefined
}

const isRefusal = (error: AttemptError): boolean =>
  error._tag === "ProviderError" && (error.reason._tag === "InputRefused" || error.reason._tag === "InvalidRequest")

/**
 * Sends a changed request at once, using up no retry, where the change can cure the failure. The changes are kept between
 * runs of the returned effect, so that a retry does not repeat a refused request.
 */
export const withResends = <A, R>(
  first: Candidate,
  request: (candidate: Candidate) => Effect.Effect<A, AttemptError, R>,
): Effect.Effect<A, AttemptError, R> => {
  let candidate = first
  let cutShort: AttemptError | undefined
  const adjust = (error: AttemptError): boolean => {
    const next = adjusted(candidate, error)
    if (next !== undefined && ranOutOfRoom(error)) cutShort = error
    candidate = next ?? candidate
    return next !== undefined
  }
  return Effect.suspend(() => request(candidate)).pipe(
    // If the server refuses the raised output cap, report the reply that was cut short, not that refusal.
    Effect.mapError((error) => (cutShort !== undefined && isRefusal(error) ? cutShort : error)),
    Effect.retry({ schedule: Schedule.forever, while: adjust }),
  )
}
