/** Turns a `provider/model` name into a model that can be called, from the settings and the environment alone. */
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import type { Settings } from "../Settings.ts"
import type { Model, Provider, Secret } from "../settingsSchema.ts"
import { APIS, DEFAULT_MAX_OUTPUT_TOKENS, KNOWN_PROVIDERS, PASSAGES_MODEL } from "./catalogue.ts"
import type { Candidate, Endpoint } from "./model.ts"

/** The environment variables that are set, out of those that `variablesIn` lists. */
export type Environment = ReadonlyMap<string, Redacted.Redacted>

/** Why a model cannot be called. `broken`: the settings are at fault, rather than a key being absent. */
export interface Obstacle {
  readonly why: string
  readonly broken: boolean
}

const lacking = (why: string): Result.Result<never, Obstacle> => Result.fail({ why, broken: false })
const broken = (why: string): Result.Result<never, Obstacle> => Result.fail({ why, broken: true })

const VARIABLE = /\$\{(\w+)\}/g
const variablesOf = (text: string): Array<string> => Array.from(text.matchAll(VARIABLE), ([, name = ""]) => name)

/** A pointer into any store but the environment has no template. */
const templateOf = (secret: Secret | string): string | undefined => {
  if (typeof secret === "string") return secret
  if (Redacted.isRedacted(secret)) return Redacted.value(secret)
  return secret.source === "env" ? `\${${secret.id}}` : undefined
}

/** Every variable that a candidate may depend on. */
export const variablesIn = ({ providers }: Settings["Service"]): ReadonlySet<string> =>
  new Set([
    ...[...KNOWN_PROVIDERS.values()].flatMap((known) => known.keyVariables.concat(known.baseUrlVariable ?? [])),
    ...[...providers.values()]
      .flatMap((provider) => [provider, ...(provider.models ?? [])])
      .flatMap((entry) => [entry.baseUrl, "apiKey" in entry && entry.apiKey, ...Object.values(entry.headers ?? {})])
      .flatMap((value) => (value ? variablesOf(templateOf(value) ?? "") : [])),
  ])

const expand = (value: Secret | string, environment: Environment): Result.Result<string, Obstacle> => {
  const template = templateOf(value)
  if (template === undefined) return lacking("one of its secrets is in a store other than the environment")
  const unset = variablesOf(template).find((name) => !environment.has(name))
  if (unset !== undefined) return lacking(`${unset} is not set`)
  const read = (_: string, name: string): string => Redacted.value(environment.get(name) ?? Redacted.make(""))
  return Result.succeed(template.replace(VARIABLE, read).trim())
}

const endpointOf = (
  id: string,
  provider: Provider,
  model: Model | undefined,
  environment: Environment,
): Result.Result<Endpoint, Obstacle> =>
  Result.gen(function* () {
    const known = KNOWN_PROVIDERS.get(id)
    const firstSet = (names: ReadonlyArray<string | undefined> = []): Redacted.Redacted | undefined =>
      environment.get(names.find((name) => name !== undefined && environment.has(name)) ?? "")

    const wanted = model?.api ?? provider.api ?? known?.api ?? "openai-completions"
    const api = APIS.find((supported) => supported === wanted)
    if (api === undefined) return yield* broken(`its api "${wanted}" is not one of ${APIS.join(", ")}`)

    const ownUrl = model?.baseUrl || provider.baseUrl
    const address = ownUrl || firstSet([known?.baseUrlVariable]) || known?.baseUrl
    const baseUrl = (yield* expand(address ?? "", environment)).replace(/\/+$/, "")
    if (!/^https?:\/\/[^/@]+(\/|$)/i.test(baseUrl) || !URL.canParse(baseUrl)) {
      return yield* broken(`models.providers.${id}.baseUrl must be an http(s) URL with no password in it`)
    }

    const key =
      (yield* expand(provider.apiKey ?? "", environment)) ||
      (yield* expand(firstSet(known?.keyVariables) ?? "", environment))
    if (key === "" && known !== undefined) return yield* lacking(`${known.keyVariables.join(" or ")} is not set`)

    const headers: Record<string, Redacted.Redacted> = {}
    for (const [name, value] of Object.entries({ ...provider.headers, ...model?.headers })) {
      headers[name] = Redacted.make(yield* expand(value, environment))
    }
    if (![key, ...Object.values(headers).map(Redacted.value)].every((value) => /^[ -~]*$/.test(value))) {
      return yield* broken("its key or a header holds a line break, a curly quote or another character outside ASCII")
    }
    return { api, baseUrl, apiKey: key === "" ? undefined : Redacted.make(key), headers, vendorHeaders: !ownUrl }
  })

/** The model id may hold slashes. */
export const splitName = (name: string): { readonly provider: string; readonly model: string } => {
  const [provider = "", ...rest] = name.split("/")
  return { provider: provider.trim().toLowerCase(), model: rest.join("/").trim() }
}

/** `seesByDefault` holds for a model whose `input` is not configured. */
export const candidateFor = (
  name: string,
  settings: Settings["Service"],
  environment: Environment,
  seesByDefault: boolean,
): Result.Result<Candidate, Obstacle> => {
  const { provider: id, model } = splitName(name)
  if (`${id}/${model}` === PASSAGES_MODEL) {
    const limits = { contextWindow: Infinity, maxOutputTokens: 0 }
    return Result.succeed({ provider: id, model, endpoint: "built-in", native: undefined, vision: false, ...limits })
  }
  if (id === "" || model === "") return broken("it is not written as provider/model")
  // Some APIs take the id in the URL's path.
  if (/[\p{Cc}?#&%]|\.\./u.test(model)) return broken("its id holds characters that no model id has")
  const known = KNOWN_PROVIDERS.get(id)
  const provider = settings.providers.get(id)
  if (known === undefined && provider === undefined) return broken(`models.providers has no "${id}"`)
  const entry = provider?.models?.find((listed) => listed.id === model)

  return Result.map(endpointOf(id, provider ?? {}, entry, environment), (endpoint) => {
    const vendor = endpoint.api === known?.api ? known : undefined
    const vision = entry?.input?.includes("image") ?? (known !== undefined || seesByDefault)
    const cap = settings.maxOutputTokens ?? vendor?.maxOutputTokens ?? DEFAULT_MAX_OUTPUT_TOKENS
    return {
      provider: id,
      model,
      endpoint,
      native: vision ? vendor?.native : undefined,
      vision,
      contextWindow: entry?.contextWindow ?? known?.contextWindow ?? Infinity,
      // A small context must leave most of its room to the pages.
      maxOutputTokens: Math.ceil(Math.min(cap, entry?.maxTokens ?? Infinity, (entry?.contextWindow ?? Infinity) / 4)),
    }
  })
}
