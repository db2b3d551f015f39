/** Sends one request under the retry schedule, and keeps a call's record of failures and tokens. */
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { countFailures, countRetries, countTokens } from "../domain/metrics.ts"
import { type Candidate, nameOf, type Reply, type Tokens } from "../domain/model.ts"
import { forLongerReply } from "../domain/outputLimit.ts"
import { report } from "../domain/Progress.ts"
import { totalUsage, Usage } from "../domain/usage.ts"
import { withResends } from "./RetrySchedule.ts"
import { type AttemptError, AttemptFailure, cameFromModel, reasonOf } from "./routes.ts"

/** Sends one request, and again while the schedules allow. A resend is given a candidate with other options. */
export type Send = <A extends { readonly reply: Reply }, R>(
  request: (candidate: Candidate) => Effect.Effect<A, AttemptError, R>,
) => Effect.Effect<A, AttemptError, R>

export const makeLedger = (schedule: Schedule.Schedule<unknown, AttemptError>) => {
  const failures: Array<AttemptFailure> = []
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

  const record = Effect.fnUntraced(function* (candidate: Candidate, error: AttemptError) {
    const { provider, model } = candidate
    recorded.add(error)
    failures.push({ provider, model, error: error.message, reason: reasonOf(error) })
    yield* countFailures(1, { "gen_ai.provider.name": provider, "error.type": reasonOf(error) })
    yield* report({ _tag: "AttemptFailed", model: nameOf(candidate), error: error.message })
  })

  const sendOnce = <A extends { readonly reply: Reply }, R>(
    candidate: Candidate,
    request: Effect.Effect<A, AttemptError, R>,
  ): Effect.Effect<A, AttemptError, R> =>
    request.pipe(
      Effect.tap(({ reply }) => bill(candidate, reply.usage ?? {})),
      Effect.mapError((error) =>
        error._tag === "InvalidReply" && error.truncated
          ? error.with({ remedy: forLongerReply(candidate, error.usage) })
          : error,
      ),
      Effect.tapError((error) => (cameFromModel(error) ? bill(candidate, error.usage) : Effect.void)),
      Effect.tapError((error) => Effect.annotateCurrentSpan("error.type", reasonOf(error))),
      Effect.tapError((error) => record(candidate, error)),
      Effect.withSpan("Fallback.attempt", {
        attributes: { "gen_ai.provider.name": candidate.provider, "gen_ai.request.model": candidate.model },
      }),
    )

  const sendTo =
    (first: Candidate): Send =>
    (request) =>
      Effect.retry(
        withResends(first, (candidate) => sendOnce(candidate, request(candidate))),
        Schedule.tap(schedule, () => countRetries(1, { "gen_ai.provider.name": first.provider })),
      )

  /** For the failure that ends an attempt, which may be that of a request. */
  const recordOnce: typeof record = (candidate, error) => (recorded.has(error) ? Effect.void : record(candidate, error))

  return { sendTo, recordOnce, failures, usage: (): Usage => totalUsage(requests, bills) }
}
