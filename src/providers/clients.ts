/** SDK clients that a host has made. They are known by their shape, so that any copy or subclass of an SDK will do. */
import * as Predicate from "effect/Predicate"
import type { Api, SdkClient } from "../domain/model.ts"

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

/** Google's SDK keeps these out of its public types. */
const googleOptions = (client: SdkClient): unknown => at(client, "apiClient.clientOptions.httpOptions")

/** The `fetch` that a Google client was made with. One given for a request replaces it. */
export const fetchOf = (client: SdkClient): typeof fetch | undefined =>
  at(googleOptions(client), "fetch") as typeof fetch | undefined

/** The server that a client calls, without the parts of its URL that may hold a secret. */
export const originOf = (client: SdkClient): string =>
  URL.parse(String(at(client, "baseURL") ?? at(googleOptions(client), "baseUrl")))?.origin ?? ""

/** The keys, header values and query values that can be read off a client. */
export const secretsOf = (client: SdkClient): ReadonlyArray<string> =>
  [
    ...["apiKey", "authToken", "accessToken", "awsSessionToken"].map((key) => at(client, key)),
    ...[
      at(client, "_options.defaultHeaders"),
      at(client, "_options.defaultQuery"),
      at(googleOptions(client), "headers"),
    ]
      .filter(Predicate.isObject)
      .flatMap((values) => (values instanceof Headers ? [...values.values()] : Object.values(values))),
  ].filter(Predicate.isString)
