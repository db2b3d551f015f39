/** Sends one request to one model. It does not retry; `Fallback` does. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "../settings/Settings.ts"
import { type Candidate, nameOf, type Reply, type Request, type TextSink } from "../domain/model.ts"
import { answerWithPassages } from "./passages.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import { askRemote } from "./remote.ts"
import { inAskSpan } from "./spanAttributes.ts"

export type { Candidate, Endpoint, Part, Quote, Reply, Request, SentPage, TextSink, Tokens } from "../domain/model.ts"

export class Provider extends Context.Service<
  Provider,
  { readonly ask: (candidate: Candidate, request: Request, onText?: TextSink) => Effect.Effect<Reply, ProviderError> }
>()("effect-pdf/providers/Provider") {}

export const make: Effect.Effect<Provider["Service"], never, Settings> = Effect.gen(function* () {
  const deadlines = yield* Settings

  const ask: Provider["Service"]["ask"] = (candidate, request, onText) => {
    const { endpoint } = candidate
    if (endpoint === "built-in") return Effect.sync(() => answerWithPassages(request))
    if (endpoint !== "host") return askRemote(candidate, endpoint, request, deadlines, onText)
    const detail = "it is a model of the host's own, whose Provider layer was not provided"
    return Effect.fail(new ProviderError({ model: nameOf(candidate), reason: { _tag: "InvalidRequest" }, detail }))
  }

  return Provider.of({
    ask: (candidate, request, onText) => inAskSpan(ask(candidate, request, onText), candidate, request),
  })
})

export const layer: Layer.Layer<Provider, never, Settings> = Layer.effect(Provider, make)
