/** Reads one reply, from any model, to its end: within limits of time and size, and passing its text on as it comes. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Ending, Quote, ReplyEvent, TextSink } from "../domain/model.ts"
import type { Failure } from "../domain/ProviderError.ts"
import { makeAnswerText } from "./answerText.ts"
import { ENDLESS } from "./streamGuard.ts"

/** Several times what the longest real answer needs. */
const MAX_ANSWER_LENGTH = 4_000_000

/** One request, ready to be sent. */
export interface Outgoing {
  readonly events: Stream.Stream<ReplyEvent, Failure>
  /** False where the whole reply comes at once, so that silence is no sign of a fault. */
  readonly isStreamed: boolean
  /** Takes the secrets out of what the model's server says. */
  readonly redact: (text: string) => string
}

/** A reply's events, added up. */
export interface Exchange extends Pick<ReplyEvent, "finishReason" | "usage" | "model"> {
  readonly text: string
  readonly refusal: string
  readonly quotes: ReadonlyArray<Quote>
  readonly ending: Ending
  /** Why the stream did not run to its close. */
  readonly failure?: Failure | undefined
}

export interface Deadlines {
  readonly idleTimeout: Duration.Duration
  readonly attemptTimeout: Duration.Duration
}

const timedOut = (what: string, after: Duration.Duration, setting: string): Failure => ({
  reason: { _tag: "TimedOut" },
  detail: `${what} ${Duration.format(after)} (pdf.${setting})`,
})

/** Servers send empty counts after real ones, and values of the wrong type. */
const add = (sum: Exchange, { refusal, quotes = [], ending, finishReason, usage, model }: ReplyEvent): Exchange => ({
  ...sum,
  refusal: sum.refusal + (refusal ?? ""),
  quotes: quotes.length === 0 ? sum.quotes : [...sum.quotes, ...quotes],
  ...(ending && { ending, finishReason }),
  ...(usage && usage.inputTokens + usage.outputTokens > 0 && { usage }),
  ...(typeof model === "string" && model !== "" && { model }),
})

export const exchange = Effect.fnUntraced(function* (
  { events, isStreamed }: Outgoing,
  { idleTimeout, attemptTimeout }: Deadlines,
  onText: TextSink | undefined,
): Effect.fn.Return<Exchange> {
  const answer = makeAnswerText()
  let sum: Exchange = { text: "", refusal: "", quotes: [], ending: "unfinished" }
  let length = 0

  const failure = yield* events.pipe(
    Stream.timeoutOrElse({
      duration: isStreamed ? idleTimeout : Duration.infinity,
      orElse: () => Stream.fail(timedOut("it sent nothing for", idleTimeout, "idleTimeoutSeconds")),
    }),
    Stream.runForEach((event) => {
      const text = typeof event.text === "string" ? event.text : ""
      sum = add(sum, event)
      if ((length += text.length) > MAX_ANSWER_LENGTH) return Effect.fail(ENDLESS)
      const piece = answer.add(text)
      return piece === "" || onText === undefined ? Effect.void : onText(piece)
    }),
    Effect.timeoutOrElse({
      duration: attemptTimeout,
      orElse: () => Effect.fail(timedOut("its answer was not finished in", attemptTimeout, "attemptTimeoutSeconds")),
    }),
    Effect.match({ onFailure: (failure) => failure, onSuccess: () => undefined }),
  )
  return { ...sum, text: answer.whole(), failure }
})
