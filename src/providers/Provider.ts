/** Sends one request to one model. It never sends it again; `Fallback` does. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Stream from "effect/Stream"
import {
  type Candidate,
  isLocalServer,
  type ModelFunction,
  nameOf,
  type Reply,
  type Request,
  type TextSink,
} from "../domain/model.ts"
import { type Failure, ProviderError } from "../domain/ProviderError.ts"
import { oneLine } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"
import { splitName } from "./candidates.ts"
import { exchange } from "./exchange.ts"
import { isTruncated, judge } from "./judge.ts"
import { ModelRegistry } from "./ModelRegistry.ts"
import { toFunction, toServer } from "./outgoing.ts"
import { withCost } from "./prices.ts"
import { makeServers } from "./servers.ts"

export type {
  Candidate,
  Endpoint,
  ModelFunction,
  Part,
  Quote,
  Reply,
  ReplyEvent,
  Request,
  SentPage,
  TextSink,
  Tokens,
} from "../domain/model.ts"

export type { ModelRegistry }

export class Provider extends Context.Service<
  Provider,
  {
    readonly ask: (candidate: Candidate, request: Request, onText?: TextSink) => Effect.Effect<Reply, ProviderError>
    /** Corrects a candidate, before its first request, by what its server says of itself. */
    readonly refine?: (candidate: Candidate) => Effect.Effect<Candidate, ProviderError>
  }
>()("effect-pdf/providers/Provider") {}

const MAX_DETAIL = 400

/** Ollama and llama.cpp would answer without what they cannot take, and say nothing. */
const unsupported = (candidate: Candidate, { documents }: Request): Failure | undefined => {
  if (!isLocalServer(candidate)) return undefined
  if (documents.some(({ type }) => type === "pdf"))
    return { reason: { _tag: "InputRefused" }, detail: "it takes no PDFs" }
  const isBlind = !candidate.vision && documents.some(({ type }) => type === "image")
  return isBlind ? { reason: { _tag: "PicturesRefused" }, detail: "it cannot see pictures" } : undefined
}

/** OpenTelemetry's GenAI attributes, without those that are unknown. None holds content or a secret. */
const annotate = (attributes: Record<string, unknown>): Effect.Effect<void> =>
  Effect.annotateCurrentSpan(Record.filter(attributes, Predicate.isNotUndefined))

const send = Effect.fn("Provider.ask", { kind: "client" })(function* (
  candidate: Candidate,
  given: Request,
  settings: Settings["Service"],
  onText: TextSink | undefined,
): Effect.fn.Return<Reply, ProviderError> {
  const { provider, endpoint, maxOutputTokens, refused = [] } = candidate
  const isGoogle = typeof endpoint === "object" && endpoint.api === "google-generative-ai"
  yield* annotate({
    "gen_ai.operation.name": isGoogle ? "generate_content" : "chat",
    "gen_ai.provider.name": provider === "google" ? "gcp.gemini" : provider,
    "gen_ai.request.model": candidate.model,
    "gen_ai.request.max_tokens": Number.isFinite(maxOutputTokens) ? maxOutputTokens : undefined,
    "gen_ai.output.type": given.schema === undefined ? "text" : "json",
  })
  const model = nameOf(candidate)
  const obstacle = unsupported(candidate, given)
  yield* annotate({ "error.type": obstacle?.reason._tag })
  if (obstacle !== undefined) return yield* new ProviderError({ model, ...obstacle })

  const request: Request = { ...given, ...Object.fromEntries(refused.map((option) => [option, undefined])) }
  const outgoing =
    typeof endpoint === "function" ? toFunction(endpoint, request) : toServer(candidate, endpoint, request)
  const got = yield* exchange(outgoing, settings, onText)
  const usage =
    got.usage && typeof endpoint === "object" ? yield* withCost(candidate, endpoint, got.model, got.usage) : got.usage

  // Secrets are removed before the text is shortened, since a cut could leave the start of one.
  const clean = (said: string): string => oneLine(outgoing.redact(oneLine(said, 10 * MAX_DETAIL)), MAX_DETAIL)
  const failure = judge(got, candidate, request)
  yield* annotate({
    "gen_ai.response.model": got.model && clean(got.model),
    "gen_ai.response.finish_reasons": got.finishReason && [clean(got.finishReason)],
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cacheReadTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWriteTokens,
    "error.type": failure?.reason._tag,
  })
  if (failure !== undefined) {
    const { reason, detail, remedy } = failure
    return yield* new ProviderError({ model, reason, detail: clean(detail), remedy, usage })
  }
  const { text, quotes } = got
  return { text, truncated: isTruncated(got, candidate), ...(usage && { usage }), ...(quotes.length > 0 && { quotes }) }
})

export const make: Effect.Effect<Provider["Service"], never, Settings> = Effect.gen(function* () {
  const settings = yield* Settings
  const { refine, withSlot } = yield* makeServers(settings.idleTimeout)
  return Provider.of({
    refine,
    // It refines too, since a layer that wraps this service may pass on only `ask`.
    ask: (given, request, onText) =>
      Effect.flatMap(refine(given), (candidate) => withSlot(candidate, send(candidate, request, settings, onText))),
  })
})

export const layer: Layer.Layer<Provider, never, Settings> = Layer.effect(Provider, make)

export interface ModelOptions<R = never> {
  /** `provider/model` */
  readonly name: `${string}/${string}`
  /** Fail with `{ reason, detail }` or a `ProviderError` to say why. Any other error is read as an SDK's would be. */
  readonly ask: ModelFunction<R>
  /** Whether it takes pictures. Default: false. */
  readonly vision?: boolean | undefined
  /** In tokens. Default: 128,000, or what the model's refusal says. */
  readonly contextWindow?: number | undefined
  /** It only quotes `request.pages`. Such a model gets no directions, and answers only when it is named. */
  readonly extractive?: boolean | undefined
}

/** Adds a model of your own. It answers unless the call, the settings or the session name another. */
export const layerModel = <R = never>(options: ModelOptions<R>): Layer.Layer<never, never, ModelRegistry | R> =>
  Effect.gen(function* () {
    const { name, ask, vision = false, contextWindow = Infinity, extractive } = options
    const [registry, services] = yield* Effect.all([ModelRegistry, Effect.context<R>()])
    // The call's own services, such as its span and its references, come before those of the layer.
    const withServices = (call: Context.Context<never>): Context.Context<R> => Context.merge(services, call)
    const endpoint: ModelFunction = (request) => {
      const reply = ask(request)
      return Effect.isEffect(reply)
        ? Effect.updateContext(reply, withServices)
        : Stream.updateContext(reply, withServices)
    }
    const capabilities = { native: undefined, vision, extractive, contextWindow, maxOutputTokens: Infinity }
    registry.set(nameOf(splitName(name)), { ...splitName(name), endpoint, ...capabilities })
  }).pipe(
    Layer.effectDiscard,
    // Effect builds a layer only once, so a second tool would otherwise lack the model.
    Layer.fresh,
  )
