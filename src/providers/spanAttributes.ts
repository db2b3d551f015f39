/** A request and its response under OpenTelemetry's GenAI attribute names. None holds content or a secret. */
import * as Effect from "effect/Effect"
import type { Candidate, Request } from "../domain/model.ts"
import type { ProviderError } from "../domain/ProviderError.ts"
import type { Exchange } from "./exchange.ts"

type Attributes = Record<string, unknown>

const requestAttributes = (candidate: Candidate, { schema }: Request): Attributes => {
  const { provider, model, endpoint, maxOutputTokens } = candidate
  const isGoogle = typeof endpoint === "object" && endpoint.api === "google-generative-ai"
  return {
    "gen_ai.operation.name": isGoogle ? "generate_content" : "chat",
    "gen_ai.provider.name": provider === "google" ? "gcp.gemini" : provider,
    "gen_ai.request.model": model,
    "gen_ai.output.type": schema === undefined ? "text" : "json",
    ...(Number.isFinite(maxOutputTokens) && maxOutputTokens > 0 && { "gen_ai.request.max_tokens": maxOutputTokens }),
  }
}

export const inAskSpan = <A>(
  asking: Effect.Effect<A, ProviderError>,
  candidate: Candidate,
  request: Request,
): Effect.Effect<A, ProviderError> =>
  asking.pipe(
    Effect.tapError(({ reason }) => Effect.annotateCurrentSpan("error.type", reason._tag)),
    Effect.withSpan("Provider.ask", { kind: "client", attributes: requestAttributes(candidate, request) }),
  )

/** `clean` is for words that came from the server. */
export const responseAttributes = (
  { model, finishReason, usage }: Exchange,
  clean: (said: string) => string,
): Attributes => ({
  ...(model !== undefined && { "gen_ai.response.model": clean(model) }),
  ...(finishReason && { "gen_ai.response.finish_reasons": [clean(finishReason)] }),
  ...(usage && {
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cacheReadTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
  }),
})
