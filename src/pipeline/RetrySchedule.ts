/** When a request that failed is sent to the same model again. */
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { Deadline } from "./deadline.ts"
import { type AttemptError, cameFromModel } from "./failures.ts"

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
 * only a failure that can pass is retried, never sooner than the server asks, and never after the call's deadline.
 */
export const RetrySchedule: Context.Reference<Retries> = Context.Reference<Retries>("effect-pdf/RetrySchedule", {
  defaultValue: () => backoff,
})

/** A server that asks for a longer wait is left for the next model. */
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
