/** Runs one request through an adapter, and accepts its answer only if the stream ended as a success. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import { oneLine } from "../text.ts"
import type { Adapter, Event } from "./adapter.ts"
import type { Api } from "./catalogue.ts"
import { classifyRefusal, classifyThrown, type Failure } from "./classify.ts"
import { type Candidate, type Endpoint, nameOf, type Reply, type Request } from "./model.ts"
import { ProviderError } from "./ProviderError.ts"
import { makeTransport, scrub } from "./transport.ts"

const MAX_DETAIL = 400

/** Each SDK takes about a tenth of a second to load, so only the one in use is. */
const adapters: Record<Api, () => Promise<Adapter>> = {
  "anthropic-messages": async () => (await import("./anthropic.ts")).adapter,
  "google-generative-ai": async () => (await import("./google.ts")).adapter,
  "openai-completions": async () => (await import("./openAi.ts")).chat,
  "openai-responses": async () => (await import("./openAi.ts")).responses,
  ollama: async () => (await import("./openAi.ts")).chat,
}

/** No server's context is smaller, so a shorter input was not cut, whatever count comes back. */
const SMALLEST_CONTEXT = 2048
/** No tokenizer packs running text tighter. */
const MOST_CHARACTERS_PER_TOKEN = 7

/** Ollama drops what does not fit and answers from the rest. Its count is then too low, or just its context's size. */
const droppedInput = ({ pages }: Request, inputTokens = 0): string | undefined => {
  const characters = pages.reduce((sum, { markdown }) => sum + markdown.length, 0)
  const leastTokens = characters / MOST_CHARACTERS_PER_TOKEN
  const tooFew = inputTokens > 0 && leastTokens > Math.max(SMALLEST_CONTEXT, inputTokens)
  const full =
    inputTokens >= SMALLEST_CONTEXT && Number.isInteger(Math.log2(inputTokens)) && characters > inputTokens * 3
  return tooFew || full
    ? `the server read only ${inputTokens} tokens of an input of ${characters} characters`
    : undefined
}

/** Local servers pass a reasoning model's thinking on as text. */
const THINKING = /^\s*<think>.*?(<\/think>|$)/s

const replyFrom = (request: Request, events: ReadonlyArray<Event>): Result.Result<Reply, Failure> => {
  const fail = (_tag: Failure["reason"]["_tag"], detail: string): Result.Result<never, Failure> =>
    Result.fail({ reason: { _tag }, detail })
  const text = events
    .map((event) => event.text ?? "")
    .join("")
    .replace(THINKING, "")
  const end = events.findLast((event) => event.end)?.end
  const dropped = droppedInput(request, events.findLast((event) => event.inputTokens)?.inputTokens)
  if (end === undefined) return fail("Unavailable", "its stream closed before the answer ended")
  if (end.ending === "refused") return fail("Refused", `it declined to answer (${end.why})`)
  if (end.ending === "unusable") return fail("BadReply", `its answer ended with "${end.why}"`)
  if (dropped !== undefined) return fail("InputDropped", dropped)
  if (text.trim() !== "") return Result.succeed({ text: text.trim(), truncated: end.ending === "truncated" })
  const spent = end.ending === "truncated" ? ", having spent pdf.maxOutputTokens on thinking" : ""
  return fail("BadReply", `it returned no text${spent}`)
}

export const askRemote = (
  candidate: Candidate,
  endpoint: Endpoint,
  request: Request,
  idleTimeout: Duration.Duration,
): Effect.Effect<Reply, ProviderError> =>
  Effect.gen(function* () {
    const adapter = yield* Effect.promise(adapters[endpoint.api])
    const clock = yield* Clock.Clock
    const { fetch, refusal } = makeTransport(endpoint)
    // Leaving an SDK's stream does not always close its socket; this signal, fired when the scope closes, does.
    const signal = yield* Effect.abortSignal
    const silence: Failure = {
      reason: { _tag: "TimedOut" },
      detail: `it sent nothing for ${Duration.format(idleTimeout)}`,
    }

    const events = yield* Stream.fromAsyncIterable(
      adapter({ candidate, endpoint, fetch, signal }, request),
      (error) => {
        const [refused, now] = [refusal(), clock.currentTimeMillisUnsafe()]
        return refused === undefined ? classifyThrown(error, now) : classifyRefusal(refused, now)
      },
    ).pipe(Stream.timeoutOrElse({ duration: idleTimeout, orElse: () => Stream.fail(silence) }), Stream.runCollect)
    return yield* Effect.fromResult(replyFrom(request, events))
  }).pipe(
    Effect.scoped,
    Effect.mapError(
      ({ reason, detail }) =>
        new ProviderError({ model: nameOf(candidate), reason, detail: oneLine(scrub(endpoint, detail), MAX_DETAIL) }),
    ),
  )
