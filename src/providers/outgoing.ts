/** Makes a request ready to send: to a server through its API's adapter, or to a model that is a function. */
import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { Api, Candidate, Endpoint, ModelFunction, Reply, ReplyEvent, Request } from "../domain/model.ts"
import { Reason } from "../domain/ProviderError.ts"
import { withoutSecrets } from "../internal/text.ts"
import type { Adapter } from "./adapter.ts"
import { detachFiles } from "./attachments.ts"
import { classifyRefusal, classifyThrown } from "./classify.ts"
import type { Outgoing } from "./exchange.ts"
import { loadPrices } from "./prices.ts"
import { scrub, scrubOpaque } from "./secrets.ts"
import { ENDLESS } from "./streamGuard.ts"
import { Transport } from "./transport.ts"

/** Each SDK takes about a tenth of a second to load, so only the one in use is. */
const ADAPTERS: Record<Api, () => Promise<Adapter>> = {
  "anthropic-messages": async () => (await import("./anthropic.ts")).adapter,
  "google-generative-ai": async () => (await import("./google.ts")).adapter,
  "openai-completions": async () => (await import("./openAi.ts")).chat,
  "openai-responses": async () => (await import("./openAi.ts")).responses,
  ollama: async () => (await import("./ollama.ts")).adapter,
}

export const toServer = (candidate: Candidate, endpoint: Endpoint, request: Request): Outgoing => {
  let secrets: ReadonlyArray<string> = []
  const events = Effect.gen(function* () {
    const adapter = yield* Effect.promise(ADAPTERS[endpoint.api])
    const clock = yield* Clock.Clock
    // Leaving an SDK's stream does not always close its socket; this signal, fired when the scope closes, does.
    const signal = yield* Effect.abortSignal
    // The SDKs pass on no pings, so each arrival adds an empty event, which restarts the idle timeout.
    const pings = yield* Queue.dropping<ReplyEvent>(1)
    const onActivity = (): void => {
      Queue.offerUnsafe(pings, {})
      void loadPrices(candidate, endpoint)
    }
    // A host's client may sign the body, so it must be given all of it.
    const { request: sent, attach } = endpoint.client === undefined ? detachFiles(request) : { request }
    const transport = new Transport(endpoint, onActivity, attach)
    secrets = transport.secrets
    return Stream.fromAsyncIterable(adapter({ candidate, endpoint, transport, signal }, sent), (error) => {
      const now = clock.currentTimeMillisUnsafe()
      if (transport.refusal) return classifyRefusal(transport.refusal, now, request)
      return transport.isEndless ? ENDLESS : classifyThrown(error, now, request)
    }).pipe(Stream.merge(Stream.fromQueue(pings), { haltStrategy: "left" }))
  })
  return { events: Stream.unwrap(events), isStreamed: true, redact: (text) => scrub(endpoint, text, secrets) }
}

const isFailure = Schema.is(Schema.Struct({ reason: Reason, detail: Schema.String }))

/** The function's keys are unknown here, so anything that looks like a key is removed. */
const redact = (text: string): string => scrubOpaque(text.replace(/https?:\/\/[^\s)]+/g, withoutSecrets))

const eventOf = (given: string | Reply | ReplyEvent): ReplyEvent => {
  if (typeof given === "string") return { text: given }
  return "truncated" in given && given.truncated ? { ...given, ending: "truncated" } : given
}

export const toFunction = (ask: ModelFunction, request: Request): Outgoing => {
  const reply = ask(request)
  const events = (Effect.isEffect(reply) ? Stream.fromEffect(reply) : reply).pipe(
    Stream.map(eventOf),
    Stream.prepend<ReplyEvent>([{ ending: "complete" }]),
    Stream.mapError((error) => (Cause.isUnknownError(error) ? error.cause : error)),
    Stream.mapError((error) => (isFailure(error) ? error : classifyThrown(error, 0, request))),
  )
  return { events, isStreamed: !Effect.isEffect(reply), redact }
}
