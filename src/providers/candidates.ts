/** Turns a `provider/model` name into a model that can be called. It makes no network call and loads no SDK. */
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import type { Candidate, Endpoint, Price } from "../domain/model.ts"
import { withContext } from "../domain/outputLimit.ts"
import type { Model } from "../settings/schema.ts"
import type { Settings } from "../settings/Settings.ts"
import {
  DEFAULT_MAX_OUTPUT_TOKENS,
  KNOWN_PROVIDERS,
  type KnownProvider,
  pdfLimitsOf,
  RAISED_OUTPUT_TOKENS,
  vendorOf,
} from "./catalogue.ts"
import { type Access, broken, endpointOf, isVendorUrl, type Obstacle } from "./endpoints.ts"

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
  const added = access.added.get(`${id}/${model}`)
  if (added !== undefined) return Result.succeed(added)
  if (id === "" || model === "") return broken("it is not written as provider/model")
  // Some APIs take the id in the URL's path.
  if (/[\p{Cc}?#&%]|\.\./u.test(model)) return broken("its id holds characters that no model id has")
  const provider = settings.providers.get(id)
  if (provider === undefined && !KNOWN_PROVIDERS.has(id) && !access.clients.has(id) && id !== "ollama") {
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
    const most = Math.ceil(entry?.maxTokens ?? Infinity)
    const candidate = {
      provider: id,
      model,
      endpoint,
      native: vendor?.native && limits,
      nativeOnRequest: vendor?.native ? undefined : limits,
      vision,
      citesPdfs: endpoint.api === "anthropic-messages",
      contextWindow: known?.contextWindow ?? Infinity,
      maxOutputTokens: Math.min(cap, most),
      raisedOutputTokens: settings.maxOutputTokens === undefined ? Math.min(RAISED_OUTPUT_TOKENS, most) : undefined,
      price: priceOf(entry?.cost),
      configured: { vision: listedVision, contextWindow: entry?.contextWindow, maxTokens: entry?.maxTokens },
    }
    return entry?.contextWindow === undefined ? candidate : withContext(candidate, entry.contextWindow)
  })
}

/** Public services that an agent may run on, and that we cannot call without settings. */
const OTHER_VENDORS = new Set(
  `amazon-bedrock anthropic-vertex arcee azure azure-openai azure-openai-responses bedrock byteplus cerebras chutes
  claude-cli cloudflare-ai-gateway codex codex-cli cohere deepinfra deepseek fireworks gemini github-copilot
  google-antigravity google-gemini-cli google-vertex groq huggingface kilocode kimi kimi-coding minimax
  minimax-portal mistral moonshot openai-codex opencode opencode-go perplexity qianfan qwen qwen-portal together
  venice vercel-ai-gateway vertex volcengine xai xiaomi zai`.split(/\s+/),
)
/** Models that only their vendors run, named with no provider. */
const VENDORS_MODEL = /^(claude|opus|sonnet|haiku|gemini|gpt(?!-oss)|o\d|grok)\b[^/]*$/i

/** Whether a name may mean a server or model of the user's own, even one that cannot be called. Any unknown id may. */
export const isOwnModel = (name: string, { providers }: Settings["Service"], access: Access): boolean => {
  const { provider: id, model } = splitName(name)
  const [provider, known] = [providers.get(id), KNOWN_PROVIDERS.get(id)]
  if (access.added.has(`${id}/${model}`) || access.clients.has(id)) return true
  if (known === undefined) return provider !== undefined || !(OTHER_VENDORS.has(id) || VENDORS_MODEL.test(name))
  const fromEnvironment = access.environment.get(known.baseUrlVariable ?? "")
  const url =
    provider?.models?.find((listed) => listed.id === model)?.baseUrl ||
    provider?.baseUrl ||
    (fromEnvironment && Redacted.value(fromEnvironment))
  return Boolean(url) && !isVendorUrl(url ?? "")
}
