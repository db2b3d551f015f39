/** What a request cost: by the settings' price, or else by the published price of the service that it went to. */
import type * as Prices from "@pydantic/genai-prices"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type Candidate, type Endpoint, isLocalServer, type Price, type Tokens } from "../domain/model.ts"
import { KNOWN_PROVIDERS } from "./catalogue.ts"

let table: Promise<typeof Prices | undefined> | undefined

/** A known provider's base URL may lead to a local server, which charges nothing. */
const isKnown = (candidate: Candidate, { client }: Endpoint): boolean =>
  client === undefined && !isLocalServer(candidate) && KNOWN_PROVIDERS.has(candidate.provider)

/** Settings files often hold zeros for a price that nobody looked up. */
const isStated = (price: Price | undefined): price is Price => price !== undefined && price.input + price.output > 0

/** The table is a megabyte of code, so it is loaded only where it may apply. Call this while the model writes. */
export const loadPrices = (candidate: Candidate, endpoint: Endpoint): typeof table =>
  !isStated(candidate.price) && (isKnown(candidate, endpoint) || endpoint.baseUrl.startsWith("https:"))
    ? (table ??= import("@pydantic/genai-prices").catch(() => undefined))
    : undefined

const atPrice = (price: Price, { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Tokens): number =>
  ((inputTokens - cacheReadTokens - cacheWriteTokens) * price.input +
    outputTokens * price.output +
    cacheReadTokens * price.cacheRead +
    cacheWriteTokens * price.cacheWrite) /
  1_000_000

/** The table's patterns match the start of a URL, which another host's name can share. */
const serviceAt = ({ findProvider }: typeof Prices, baseUrl: string): Prices.Provider | undefined => {
  const service = findProvider({ providerApiUrl: baseUrl })
  const matched = service && new RegExp(`^(?:${service.api_pattern})`).exec(baseUrl)?.[0]
  return matched && matched.length >= new URL(baseUrl).origin.length ? service : undefined
}

/** `served` is the model that the server says answered. */
export const withCost = Effect.fnUntraced(function* (
  candidate: Candidate,
  endpoint: Endpoint,
  served: string | undefined,
  tokens: Tokens,
): Effect.fn.Return<Tokens> {
  if (tokens.costUsd !== undefined) return tokens
  const loading = loadPrices(candidate, endpoint)
  const prices = loading && (yield* Effect.promise(() => loading))
  const timestamp = new Date(yield* Clock.currentTimeMillis)

  const published = (model: string): number | undefined => {
    const service = isKnown(candidate, endpoint)
      ? prices?.findProvider({ providerId: candidate.provider })
      : prices && serviceAt(prices, endpoint.baseUrl)
    const usage = {
      input_tokens: tokens.inputTokens,
      output_tokens: tokens.outputTokens,
      cache_read_tokens: tokens.cacheReadTokens,
      cache_write_tokens: tokens.cacheWriteTokens,
    }
    // With no fallback, a model that the service does not list is not given another service's price.
    const provider = service && { ...service, fallback_model_providers: [] }
    return provider && prices?.calcPrice(usage, model, { provider, timestamp })?.total_price
  }
  // At other providers the id asked for may be only a deployment's name. The table throws on counts that do not add up.
  const listed = yield* Effect.orElseSucceed(
    Effect.try(
      () =>
        published(served ?? candidate.model) ?? (isKnown(candidate, endpoint) ? published(candidate.model) : undefined),
    ),
    () => undefined,
  )
  const costUsd = listed ?? (candidate.price && atPrice(candidate.price, tokens))
  return costUsd === undefined ? tokens : { ...tokens, costUsd }
})
