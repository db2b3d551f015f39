/** Runs one request through its adapter, within limits of time and size, and notes all that the server says. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Latch from "effect/Latch"
import type { Adapter, Connection, Event } from "./adapter.ts"
import { makeAnswerText } from "./answerText.ts"
import { detach } from "./attachments.ts"
import { classifyRefusal, classifyThrown, type Failure } from "./classify.ts"
import type { Api, Quote, Request, TextSink } from "../domain/model.ts"
import { makeTransport } from "./transport.ts"

/** Each SDK takes about a tenth of a second to load, so only the one in use is. */
const modules: Record<Api, () => Promise<{ readonly adapter: Adapter }>> = {
  "anthropic-messages": () => import("./anthropic.ts"),
  "google-generative-ai": () => import("./google.ts"),
  "openai-completions": () => import("./openAiChat.ts"),
  "openai-responses": () => import("./openAiResponses.ts"),
  ollama: () => import("./openAiChat.ts"),
}
const loaded: Partial<Record<Api, Adapter>> = {}

/** Each is several times what the longest real answer needs. */
const MOST_CHARACTERS = 4_000_000
const MOST_EVENT_BYTES = 4_000_000
const MOST_STREAM_BYTES = 128_000_000

const ENDLESS: Failure = { reason: { _tag: "BadReply" }, detail: "its reply went on past the size of any answer" }

export interface Exchange extends Pick<Event, "end" | "usage" | "model"> {
  readonly text: string
  readonly refusal: string
  readonly quotes: ReadonlyArray<Quote>
  /** Why the stream did not run to its close. */
  readonly failure?: Failure | undefined
}

export interface Terms extends Pick<Connection, "candidate" | "endpoint" | "cacheFields"> {
  readonly idleTimeout: Duration.Duration
  readonly attemptTimeout: Duration.Duration
  /** When the attempt began, by the clock. It may hold more than one request. */
  readonly startedAt: number
  readonly onText: TextSink | undefined
  /** Called once the request has gone and the answer has begun. */
  readonly onStart: () => void
}

export const silentFor = (idleTimeout: Duration.Duration): Failure => ({
  reason: { _tag: "TimedOut" },
  detail: `it sent nothing for ${Duration.format(idleTimeout)} (pdf.idleTimeoutSeconds)`,
})

export const unfinishedIn = (attemptTimeout: Duration.Duration): Failure => ({
  reason: { _tag: "TimedOut" },
  detail: `its answer was not finished in ${Duration.format(attemptTimeout)} (pdf.attemptTimeoutSeconds)`,
})

export const exchange = Effect.fnUntraced(function* (terms: Terms, request: Request) {
  const { endpoint, idleTimeout, attemptTimeout, onText } = terms
  const adapter = (loaded[endpoint.api] ??= (yield* Effect.promise(modules[endpoint.api])).adapter)
  const clock = yield* Clock.Clock
  // Leaving an SDK's stream does not always close its socket; this signal, fired when the scope closes, does.
  const signal = yield* Effect.abortSignal

  const alive = Latch.makeUnsafe()
  const size = { stream: 0, event: 0, characters: 0 }
  const isEndless = (): boolean =>
    size.stream > MOST_STREAM_BYTES || size.event > MOST_EVENT_BYTES || size.characters > MOST_CHARACTERS
  const onBytes = (bytes: number): void => {
    size.stream += bytes
    size.event += bytes
    if (isEndless()) throw new Error(ENDLESS.detail)
    alive.openUnsafe()
  }
  // A host's client may sign the body, so it must be given all of it.
  const { request: sent, attach } = endpoint.client === undefined ? detach(request) : { request }
  const transport = makeTransport(endpoint, onBytes, attach)

  const answer = makeAnswerText()
  const quotes: Array<Quote> = []
  let refusal = ""
  let last: Pick<Event, "end" | "usage" | "model"> | undefined
  let isPassingOn = false

  const events = adapter({ ...terms, transport, signal }, sent)[Symbol.asyncIterator]()
  const next = Effect.tryPromise({
    try: () => events.next(),
    catch: (error) => {
      const [refused, now] = [transport.refusal(), clock.currentTimeMillisUnsafe()]
      return isEndless()
        ? ENDLESS
        : refused
          ? classifyRefusal(refused, now, request)
          : classifyThrown(error, now, request)
    },
  })

  const read = Effect.gen(function* () {
    for (let step = yield* next; !step.done; step = yield* next) {
      const { quote, end = last?.end, usage, model } = step.value
      const text = typeof step.value.text === "string" ? step.value.text : ""
      if (last === undefined) terms.onStart()
      const isCounted = usage !== undefined && usage.inputTokens + usage.outputTokens > 0
      last = { end, usage: isCounted ? usage : last?.usage, model: (typeof model === "string" && model) || last?.model }
      refusal += step.value.refusal ?? ""
      if (quote !== undefined) quotes.push(quote)
      size.event = 0
      size.characters += text.length
      if (isEndless()) return yield* Effect.fail(ENDLESS)

      const sure = answer.add(text)
      if (onText !== undefined && sure !== "") {
        isPassingOn = true
        yield* onText(sure)
        isPassingOn = false
      }
      alive.openUnsafe()
    }
  })

  // A slow reader of the text is no silence of the server's.
  const silence = Effect.andThen(alive.await, alive.close).pipe(
    Effect.timeoutOrElse({
      duration: idleTimeout,
      orElse: () => (isPassingOn ? Effect.void : Effect.fail(silentFor(idleTimeout))),
    }),
    Effect.forever,
  )
  const timeLeft = Duration.subtract(attemptTimeout, Duration.millis(clock.currentTimeMillisUnsafe() - terms.startedAt))
  const deadline = Effect.andThen(Effect.sleep(timeLeft), () => Effect.fail(unfinishedIn(attemptTimeout)))

  const failure = yield* Effect.match(Effect.raceAllFirst([read, silence, deadline]), {
    onFailure: (failure) => failure,
    onSuccess: () => undefined,
  })
  return { ...last, text: answer.whole(), refusal, quotes, failure } satisfies Exchange
}, Effect.scoped)
