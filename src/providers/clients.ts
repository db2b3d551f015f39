/** SDK clients that a host has made. They are known by their shape, so that any copy or subclass of an SDK will do. */
import * as Predicate from "effect/Predicate"
import type { Api, SdkClient } from "../domain/model.ts"
import type { Transport } from "./transport.ts"

const at = (value: unknown, path: string): unknown =>
  path.split(".").reduce((found, key) => (Predicate.hasProperty(found, key) ? found[key] : undefined), value)

const METHODS: ReadonlyArray<readonly [Api, string]> = [
  ["anthropic-messages", "messages.create"],
  ["google-generative-ai", "models.generateContentStream"],
  ["openai-completions", "chat.completions.create"],
  ["openai-responses", "responses.create"],
]

/** The APIs that a client speaks, the usual one first. */
export const apisOf = (client: unknown): ReadonlyArray<Api> =>
  METHODS.filter(([, method]) => Predicate.isFunction(at(client, method))).map(([api]) => api)

/** Neither Google's SDK nor OpenAI's has a public way to its client's `fetch`. Tests pin the private fields used here. */
const googleOptions = (client: SdkClient): unknown => at(client, "apiClient.clientOptions.httpOptions")

/** A `fetch` that is given for one request replaces the client's own, so ours must call that one. */
export const googleFetchOf = (client: SdkClient): typeof fetch | undefined =>
  at(googleOptions(client), "fetch") as typeof fetch | undefined

const RELAY = Symbol("effect-pdf/relay")
const wrappers = new WeakSet<object>()

/**
 * Gives the `fetchOptions` that put one request of an OpenAI client through the transport. For this the client's `fetch`
 * is wrapped, once; its other requests pass unchanged. A copy of the client would lose its tokens and instrumentation.
 */
export const relayingFetch = (client: SdkClient, transport: Transport): object => {
  const own = at(client, "fetch")
  if (Predicate.isFunction(own) && !wrappers.has(own)) {
    const wrapper = (url: URL | string, init?: RequestInit & { [RELAY]?: Transport }): Promise<Response> => {
      const send = (): Promise<Response> => own(url, init)
      return init?.[RELAY]?.relay(url, init.headers, send) ?? send()
    }
    wrappers.add(wrapper)
    Reflect.set(client, "fetch", wrapper)
  }
  return { [RELAY]: transport }
}

/** The server that a client calls, without the parts of its URL that may hold a secret. */
export const originOf = (client: SdkClient): string =>
  URL.parse(String(at(client, "baseURL") ?? at(googleOptions(client), "baseUrl")))?.origin ?? ""

export const keysOf = (client: SdkClient): ReadonlyArray<string> =>
  ["apiKey", "authToken", "accessToken", "awsSessionToken"].map((key) => at(client, key)).filter(Predicate.isString)
