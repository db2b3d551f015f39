/** A request to a server, through its API's adapter. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import type { Api, Candidate, Endpoint, ReplyEvent, Request } from "../domain/model.ts"
import type { Failure } from "../domain/ProviderError.ts"
import type { Adapter } from "./adapter.ts"
import { detach } from "./attachments.ts"
import { classifyRefusal, classifyThrown } from "./classify.ts"
import type { Outgoing } from "./exchange.ts"
import { loadPrices } from "./prices.ts"
import { scrub } from "./secrets.ts"
import { ENDLESS } from "./streamGuard.ts"
import { type Listener, makeTransport } from "./transport.ts"

/** Each SDK takes about a tenth of a second to load, so only the one in use is. */
const ADAPTERS: Record<Api, () => Promise<{ readonly adapter: Adapter }>> = {
  "anthropic-messages": () => import("./anthropic.ts"),
  "google-generative-ai": () => import("./google.ts"),
  "openai-completions": () => import("./openAiChat.ts"),
  "openai-responses": () => import("./openAiResponses.ts"),
  ollama: () => import("./ollama.ts"),
}

export const toServer = (candidate: Candidate, endpoint: Endpoint, request: Request): Outgoing => {
  const secrets: Array<string> = []
  const events = Effect.gen(function* () {
    const { adapter } = yield* Effect.promise(ADAPTERS[endpoint.api])
    const clock = yield* Clock.Clock
    // Leaving an SDK's stream does not always close its socket; this signal, fired when the scope closes, does.
    const signal = yield* Effect.abortSignal
    // The SDKs pass on no pings, so each arrival adds an empty event, which restarts the idle timeout.
    const pings = yield* Queue.dropping<ReplyEvent>(1)
    let seen: Failure | undefined
    const listener: Listener = {
      onActivity: () => {
        Queue.offerUnsafe(pings, {})
        void loadPrices(candidate, endpoint)
      },
      onRefusal: (refusal) => (seen = classifyRefusal(refusal, clock.currentTimeMillisUnsafe(), request)),
      onEndless: () => (seen = ENDLESS),
      onSecrets: (values) => secrets.push(...values),
    }
    // A host's client may sign the body, so it must be given all of it.
    const { request: sent, attach } = endpoint.client === undefined ? detach(request) : { request }
    const transport = makeTransport(endpoint, listener, attach)
    return Stream.fromAsyncIterable(
      adapter({ candidate, endpoint, transport, signal }, sent),
      (error) => seen ?? classifyThrown(error, clock.currentTimeMillisUnsafe(), request),
    ).pipe(Stream.merge(Stream.fromQueue(pings), { haltStrategy: "left" }))
  })
  return { events: Stream.unwrap(events), isStreamed: true, redact: (text) => scrub(endpoint, text, secrets) }
}
