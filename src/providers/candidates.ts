/** Turns a `provider/model` name into a model that can be called. It makes no network call and loads no SDK. */
import * as Result from "effect/Result"
import type { Settings } from "../settings/Settings.ts"
import type { Model } from "../settings/schema.ts"
import {
  DEFAULT_MAX_OUTPUT_TOKENS,
  KNOWN_PROVIDERS,
  type KnownProvider,
  PASSAGES_MODEL,
  pdfLimitsOf,
  RAISED_OUTPUT_TOKENS,
  vendorOf,
} from "./catalogue.ts"
import { type Access, broken, endpointOf, type Obstacle } from "./endpoints.ts"
import type { Candidate, Endpoint, Price } from "../domain/model.ts"

/** The model id may hold slashes. */
export const splitName = (name: string): { readonly provider: string; readonly model: string } => {
  const [provider = "", ...rest] = name.split("/")
  return { provider: provider.trim().toLowerCase(), model: rest.join("/").trim() }
}

const priceOf = ({ input, output, cacheRead, cacheWrite }: Model["cost"] = {}): Price | undefined =>
  input === undefined || output === undefined
    ? undefined
    : { input, output, cacheRead: cacheRead ?? input, cacheWrite: cacheWrite ?? input }

/** A host's client stands for its SDK's vendor, whatever id it is given. */
const knownAs = (id: string, { api, client }: Endpoint): KnownProvider | undefined =>
  KNOWN_PROVIDERS.get(client === undefined ? id : vendorOf(api))

/** `seesByDefault` holds for a model whose `input` is not configured. */
export const candidateFor = (
  name: string,
  settings: Settings["Service"],
  access: Access,
  seesByDefault: boolean,
): Result.Result<Candidate, Obstacle> => {
  const { provider: id, model } = splitName(name)
  if (`${id}/${model}` === PASSAGES_MODEL) {
    const limits = { contextWindow: Infinity, maxOutputTokens: 0, extractive: true }
    return Result.succeed({ provider: id, model, endpoint: "built-in", native: undefined, vision: false, ...limits })
  }
  if (id === "" || model === "") return broken("it is not written as provider/model")
  // Some APIs take the id in the URL's path.
  if (/[\p{Cc}?#&%]|\.\./u.test(model)) return broken("its id holds characters that no model id has")
  const provider = settings.providers.get(id)
  if (provider === undefined && !KNOWN_PROVIDERS.has(id) && !access.clients.has(id)) {
    return broken(`models.providers has no "${id}"`)
  }
  const entry = provider?.models?.find((listed) => listed.id === model)

  return Result.map(endpointOf(id, provider ?? {}, entry, access), (endpoint) => {
    const known = knownAs(id, endpoint)
    const vendor = endpoint.api === known?.api ? known : undefined
    const listedVision = entry?.input?.includes("image")
    const vision = listedVision ?? (known !== undefined || seesByDefault)
    const limits = listedVision === false ? undefined : pdfLimitsOf(endpoint, model, entry?.contextWindow)
    const cap = settings.maxOutputTokens ?? vendor?.maxOutputTokens ?? DEFAULT_MAX_OUTPUT_TOKENS
    // A small context must leave most of its room to the pages.
    const most = Math.ceil(Math.min(entry?.maxTokens ?? Infinity, (entry?.contextWindow ?? Infinity) / 4))
    return {
      provider: id,
      model,
      endpoint,
      native: vendor?.native && limits,
      nativeOnRequest: vendor?.native ? undefined : limits,
      vision,
      citesPdfs: endpoint.api === "anthropic-messages",
      contextWindow: entry?.contextWindow ?? known?.contextWindow ?? Infinity,
      maxOutputTokens: Math.min(cap, most),
      raisedOutputTokens: settings.maxOutputTokens === undefined ? Math.min(RAISED_OUTPUT_TOKENS, most) : undefined,
      price: priceOf(entry?.cost),
      configured: { vision: listedVision, contextWindow: entry?.contextWindow, maxTokens: entry?.maxTokens },
    }
  })
}
