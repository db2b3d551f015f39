/** Works out where a provider is and which credentials it gets, from the settings, the environment and what the host supplies. */
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import { APIS, type Candidate, type Endpoint, type SdkClient } from "../domain/model.ts"
import type { Model, Provider, Secret } from "../settings/schema.ts"
import type { Settings } from "../settings/Settings.ts"
import { isOpenAiUrl, KEY_HEADERS, KNOWN_PROVIDERS, ollamaUrl, vendorOf } from "./catalogue.ts"
import { apisOf, originOf } from "./clients.ts"

/** The environment variables that are set, out of those that `variablesIn` lists. */
export type Environment = ReadonlyMap<string, Redacted.Redacted>

export interface Access {
  readonly environment: Environment
  /** The calling agent's keys and the host's clients, by lower-case provider id. */
  readonly keys: ReadonlyMap<string, string | Redacted.Redacted>
  readonly clients: ReadonlyMap<string, SdkClient>
  /** The models that layers have added, by `provider/model`. */
  readonly added: ReadonlyMap<string, Candidate>
}

/** Why a model cannot be called. `broken`: the settings are at fault, rather than a key being absent. */
export interface Obstacle {
  readonly why: string
  readonly broken: boolean
}

const lacking = (why: string): Result.Result<never, Obstacle> => Result.fail({ why, broken: false })
export const broken = (why: string): Result.Result<never, Obstacle> => Result.fail({ why, broken: true })

const VARIABLE = /\$\{(\w+)\}/g
const variablesOf = (text: string): Array<string> => Array.from(text.matchAll(VARIABLE), ([, name = ""]) => name)

const reveal = (secret: string | Redacted.Redacted = ""): string =>
  typeof secret === "string" ? secret : Redacted.value(secret)

/** A pointer into any store but the environment has no template. */
const templateOf = (secret: Secret | string): string | undefined => {
  if (typeof secret === "string" || Redacted.isRedacted(secret)) return reveal(secret)
  return secret.source === "env" ? `\${${secret.id}}` : undefined
}

/** Every variable that a candidate may depend on. */
export const variablesIn = ({ providers }: Settings["Service"]): ReadonlySet<string> =>
  new Set([
    "OLLAMA_HOST",
    ...[...KNOWN_PROVIDERS.values()].flatMap((known) => known.keyVariables.concat(known.baseUrlVariable ?? [])),
    ...[...providers.values()]
      .flatMap((provider) => [provider, ...(provider.models ?? [])])
      .flatMap((entry) => [entry.baseUrl, "apiKey" in entry && entry.apiKey, ...Object.values(entry.headers ?? {})])
      .flatMap((value) => (value ? variablesOf(templateOf(value) ?? "") : [])),
  ])

const withVariables = (value: Secret | string, environment: Environment): Result.Result<string, Obstacle> => {
  const template = templateOf(value)
  if (template === undefined) return lacking("one of its secrets is in a store other than the environment")
  const unset = variablesOf(template).find((name) => !environment.has(name))
  if (unset !== undefined) return lacking(`${unset} is not set`)
  return Result.succeed(template.replace(VARIABLE, (_, name: string) => reveal(environment.get(name))).trim())
}

export const isVendorUrl = (address: string): boolean =>
  isOpenAiUrl(address) ||
  [...KNOWN_PROVIDERS.values()].some(({ baseUrl }) => new URL(baseUrl).origin === URL.parse(address)?.origin)

const throughClient = (client: SdkClient, wanted: string | undefined): Result.Result<Endpoint, Obstacle> => {
  const apis = apisOf(client)
  const api = apis.find((spoken) => spoken === wanted) ?? apis[0]
  if (api === undefined) return broken("its client is not one of Anthropic's, Google's or OpenAI's")
  const noCredentials = { apiKey: undefined, headers: {}, vendorHeaders: false }
  return Result.succeed({ api, baseUrl: originOf(client), client: Redacted.make(client), ...noCredentials })
}

export const endpointOf = (
  id: string,
  provider: Provider,
  model: Model | undefined,
  { environment, keys, clients }: Access,
): Result.Result<Endpoint, Obstacle> =>
  Result.gen(function* () {
    const known = KNOWN_PROVIDERS.get(id)
    const firstSet = (names: ReadonlyArray<string | undefined> = []): string =>
      reveal(environment.get(names.find((name) => name !== undefined && environment.has(name)) ?? "")).trim()

    const ownUrl = model?.baseUrl || provider.baseUrl
    const isOllama = id === "ollama" && !ownUrl
    const wanted = model?.api ?? provider.api ?? known?.api ?? (isOllama ? "ollama" : "openai-completions")
    const client = clients.get(id)
    if (client !== undefined) return yield* throughClient(client, wanted)
    const api = APIS.find((supported) => supported === wanted)
    if (api === undefined) return yield* broken(`its api "${wanted}" is not one of ${APIS.join(", ")}`)

    const usualUrl = isOllama
      ? ollamaUrl(firstSet(["OLLAMA_HOST"]))
      : firstSet([known?.baseUrlVariable]) || known?.baseUrl
    const address = yield* withVariables(ownUrl || usualUrl || "", environment)
    const url = /^https?:\/\/[^/@]+(\/|$)/i.test(address) ? URL.parse(address) : null
    if (url === null) {
      return yield* broken(
        `${isOllama ? "OLLAMA_HOST" : `models.providers.${id}.baseUrl`} must be an http(s) URL with no password in it`,
      )
    }

    const agentsKey = reveal(keys.get(id)).trim()
    const key = agentsKey || (yield* withVariables(provider.apiKey ?? "", environment)) || firstSet(known?.keyVariables)
    if (key === "" && known !== undefined) return yield* lacking(`${known.keyVariables.join(" or ")} is not set`)

    const headers: Record<string, Redacted.Redacted> = {}
    for (const [name, value] of Object.entries({ ...provider.headers, ...model?.headers })) {
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return yield* broken("one of its headers has no valid name")
      if (agentsKey !== "" && name.toLowerCase() === KEY_HEADERS[api]) continue
      headers[name] = Redacted.make(yield* withVariables(value, environment))
    }
    if (![key, ...Object.values(headers).map(Redacted.value)].every((value) => /^[ -~]*$/.test(value))) {
      return yield* broken("its key or a header holds a line break, a curly quote or another character outside ASCII")
    }
    return {
      api,
      baseUrl: url.origin + url.pathname.replace(/\/+$/, ""),
      ...(url.search !== "" && { query: Redacted.make(url.search.slice(1)) }),
      apiKey: key === "" ? undefined : Redacted.make(key),
      headers,
      ...(api !== "google-generative-ai" && !isVendorUrl(address) && { server: "unknown" as const }),
      // Such headers name the operator's account, so they go only to that vendor, and only with the operator's key.
      vendorHeaders: id === vendorOf(api) && !ownUrl && agentsKey === "",
    }
  })
