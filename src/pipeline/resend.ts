/** Failures that a change to the request can cure. The changed request goes at once, and uses up no retry. */
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Candidate } from "../domain/model.ts"
import type { AttemptError } from "./failures.ts"

/** Prose that is cut short is still of use. No text, or half of a JSON value, is not. */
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

/** The changes are kept between runs of the returned effect, so a retry does not repeat a refused request. */
export const withResends = <A, R>(
  first: Candidate,
  request: (candidate: Candidate) => Effect.Effect<A, AttemptError, R>,
): Effect.Effect<A, AttemptError, R> => {
  let candidate = first
  let cutShort: AttemptError | undefined
  const whileAdjustable = Schedule.forever.pipe(
    Schedule.setInputType<AttemptError>(),
    Schedule.while(({ input }) => {
      const next = adjusted(candidate, input)
      if (next !== undefined && ranOutOfRoom(input)) cutShort = input
      candidate = next ?? candidate
      return next !== undefined
    }),
  )
  return Effect.suspend(() => request(candidate)).pipe(
    // If the server refuses the raised output cap, report the reply that was cut short, not that refusal.
    Effect.mapError((error) => (cutShort !== undefined && isRefusal(error) ? cutShort : error)),
    Effect.retry(whileAdjustable),
  )
}
