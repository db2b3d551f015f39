/** Sends one request under the retry schedule, and keeps a call's record of failures and tokens. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { InvalidReply } from "../request/typed.ts"
import { totalUsage, type Usage } from "../domain/usage.ts"
import { Deadline } from "./deadline.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { countFailures, countRetries, countTokens } from "../domain/metrics.ts"
import { report } from "../domain/Progress.ts"
import { type Candidate, nameOf, type Reply, type Tokens } from "../domain/model.ts"
import type { ProviderError } from "../domain/ProviderError.ts"
import type { ComposeError } from "../stages/Compose.ts"
import type { NativeError } from "../stages/NativeSend.ts"

export type AttemptError = NativeError | ComposeError | EngineFailed | InvalidReply

export const Attempt = Schema.Struct({ provider: Schema.String, model: Schema.String, error: Schema.String })
export type Attempt = typeof Attempt.Type

/** `reason` is the tag of a `ProviderError`'s reason, or else of the error. */
export const FailedAttempt = Schema.Struct({ ...Attempt.fields, reason: Schema.String })
export type FailedAttempt = typeof FailedAttempt.Type

export const reasonOf = (error: AttemptError): string =>
  error._tag === "ProviderError" ? error.reason._tag : error._tag

/** A request went out, so the fault may be the model's own rather than the call's. */
export const cameFromModel = (error: AttemptError): error is ProviderError | InvalidReply =>
  error._tag === "ProviderError" || error._tag === "InvalidReply"

/** The error that ends a call carries what all its requests were billed. */
export const withUsage = (error: AttemptError, usage: Usage): AttemptError => {
  if (!cameFromModel(error) || usage.requests === 1) return error
  return error._tag === "ProviderError"
    ? error.with({ usage })
    : new InvalidReply({ model: error.model, problem: error.problem, truncated: error.truncated, usage })
}

/** A server that wants a longer wait is left for the next model. */
const LONGEST_WAIT = Duration.minutes(1)

const askedWait = (error: AttemptError): Duration.Duration =>
  error._tag === "ProviderError" ? error.retryAfter : Duration.zero

/** Backoff with jitter, never shorter than the server asks, and only for failures that can pass before `deadline`. */
export const retrySchedule = (retries: number, deadline: number = Infinity): Schedule.Schedule<unknown, AttemptError> =>
  Schedule.min([Schedule.exponential("500 millis"), Schedule.spaced("15 seconds")]).pipe(
    Schedule.jittered,
    Schedule.upTo({ times: retries }),
    Schedule.setInputType<AttemptError>(),
    Schedule.while(({ input }) => cameFromModel(input) && input.isRetryable),
    Schedule.modifyDelay(({ input, duration }) =>
      // The server is well, so waiting would mend nothing.
      Effect.succeed(input._tag === "InvalidReply" ? Duration.zero : Duration.max(duration, askedWait(input))),
    ),
    Schedule.while(
      ({ duration, now }) =>
        Duration.isLessThanOrEqualTo(duration, LONGEST_WAIT) && now + Duration.toMillis(duration) < deadline,
    ),
  )

export type Send = <A extends { readonly reply: Reply }>(
  request: Effect.Effect<A, AttemptError>,
) => Effect.Effect<A, AttemptError>

export interface Ledger {
  readonly sendTo: (candidate: Candidate) => Send
  /** Records a failure, unless sending has done so. */
  readonly record: (candidate: Candidate, error: AttemptError) => Effect.Effect<void>
  readonly failures: ReadonlyArray<FailedAttempt>
  readonly usage: () => Usage
}

export const makeLedger = (retries: number): Ledger => {
  const failures: Array<FailedAttempt> = []
  const recorded = new Set<AttemptError>()
  const bills: Array<Partial<Tokens>> = []
  let requests = 0

  const bill = Effect.fnUntraced(function* ({ provider }: Candidate, tokens: Partial<Tokens> | undefined) {
    requests++
    if (tokens === undefined) return
    bills.push(tokens)
    yield* countTokens(tokens.inputTokens ?? 0, { "gen_ai.provider.name": provider, "gen_ai.token.type": "input" })
    yield* countTokens(tokens.outputTokens ?? 0, { "gen_ai.provider.name": provider, "gen_ai.token.type": "output" })
  })

  const fail = Effect.fnUntraced(function* (candidate: Candidate, error: AttemptError) {
    const { provider, model } = candidate
    recorded.add(error)
    failures.push({ provider, model, error: error.message, reason: reasonOf(error) })
    if (cameFromModel(error)) yield* bill(candidate, error.usage)
    yield* countFailures(1, { "gen_ai.provider.name": provider, "error.type": reasonOf(error) })
    yield* report({ _tag: "AttemptFailed", model: nameOf(candidate), error: error.message })
  })

  const sendTo: Ledger["sendTo"] = (candidate) => (request) => {
    const attributes = { "gen_ai.provider.name": candidate.provider, "gen_ai.request.model": candidate.model }
    const once = request.pipe(
      Effect.tap(({ reply }) => bill(candidate, reply.usage ?? {})),
      Effect.tapError((error) =>
        Effect.andThen(Effect.annotateCurrentSpan("error.type", reasonOf(error)), fail(candidate, error)),
      ),
      Effect.withSpan("Fallback.attempt", { attributes }),
    )
    const countRetry = (): Effect.Effect<void> => countRetries(1, { "gen_ai.provider.name": candidate.provider })
    return Deadline.use((deadline) => Effect.retry(once, Schedule.tap(retrySchedule(retries, deadline), countRetry)))
  }

  return {
    sendTo,
    record: (candidate, error) => (recorded.has(error) ? Effect.void : fail(candidate, error)),
    failures,
    usage: () => totalUsage(requests, bills),
  }
}
