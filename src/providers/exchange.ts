/** Reads one reply, from any model, to its end: within limits of time and size, and passing its text on as it comes. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Ending, Quote, ReplyEvent, TextSink } from "../domain/model.ts"
import type { Failure } from "../domain/ProviderError.ts"
import type { Settings } from "../settings/Settings.ts"
import { ENDLESS } from "./streamGuard.ts"

const [OPEN, CLOSE] = ["<think>", "</think>"]
const FINISHED_THOUGHTS = /^(?:\s*<think>.*?<\/think>)*\s*/s

/** Builds an answer from its pieces, without white space at its ends or the thinking that local servers pass on. */
export class AnswerText {
  #answer = ""
  /** What may yet turn out to be thinking, or white space at the end. */
  #held = ""

  /** Takes the next piece, and gives the text that can now be passed on. */
  add(piece: string): string {
    this.#held += piece
    if (piece.trim() === "") return ""
    if (this.#answer === "") {
      const start = this.#held.replace(FINISHED_THOUGHTS, "")
      const isThinking = start.startsWith(OPEN)
      this.#held = isThinking ? OPEN + start.slice(OPEN.length).slice(-CLOSE.length) : start
      if (isThinking || OPEN.startsWith(start)) return ""
    }
    const next = this.#held.trimEnd()
    this.#held = this.#held.slice(next.length)
    this.#answer += next
    return next
  }

  get whole(): string {
    return this.#answer || (this.#held.startsWith(OPEN) ? "" : this.#held.trim())
  }
}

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
  { idleTimeout, attemptTimeout }: Settings["Service"],
  onText: TextSink | undefined,
): Effect.fn.Return<Exchange> {
  const answer = new AnswerText()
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
  return { ...sum, text: answer.whole, failure }
})
