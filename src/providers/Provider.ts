/** Sends one request to one model. It does not retry; `Fallback` does. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "../Settings.ts"
import { type Candidate, nameOf, type Reply, type Request, type TextSink } from "./model.ts"
import { quotePassages } from "./passages.ts"
import type { ProviderError } from "./ProviderError.ts"
import { askRemote } from "./remote.ts"

export type { Candidate, Endpoint, Part, Quote, Reply, Request, SentPage, TextSink, Tokens } from "./model.ts"

export class Provider extends Context.Service<
  Provider,
  { readonly ask: (candidate: Candidate, request: Request, onText?: TextSink) => Effect.Effect<Reply, ProviderError> }
>()("effect-pdf/providers/Provider") {}

export const make: Effect.Effect<Provider["Service"], never, Settings> = Effect.gen(function* () {
  const { idleTimeout } = yield* Settings
  return Provider.of({
    ask: Effect.fn("Provider.ask")(function* (candidate, request) {
      yield* Effect.annotateCurrentSpan("model", nameOf(candidate))
      if (candidate.endpoint === "built-in") return { text: quotePassages(request), truncated: false }
      return yield* askRemote(candidate, candidate.endpoint, request, idleTimeout)
    }),
  })
})

export const layer: Layer.Layer<Provider, never, Settings> = Layer.effect(Provider, make)
