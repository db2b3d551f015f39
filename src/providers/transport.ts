/** The `fetch` that every SDK is given. It alone handles secrets, and it keeps what the SDKs drop from a refusal. */
import * as Redacted from "effect/Redacted"
import type { Api } from "./catalogue.ts"
import type { Endpoint } from "./model.ts"

export interface Refusal {
  readonly status: number
  readonly headers: Headers
  readonly body: string
}

export interface Transport {
  readonly fetch: typeof fetch
  /** The server's response, if it was anything but the start of an answer. */
  readonly refusal: () => Refusal | undefined
}

const KEY_HEADERS: Partial<Record<Api, string>> = {
  "anthropic-messages": "x-api-key",
  "google-generative-ai": "x-goog-api-key",
}
const SHORTEST_SECRET = 8
const PROTOCOL_HEADERS = new Set(["accept", "content-type", "user-agent", "anthropic-version"])

/** An SDK adds headers from its vendor's environment variables, whatever server it is pointed at. */
const headersFor = ({ api, apiKey, headers, vendorHeaders }: Endpoint, fromSdk: Headers): Headers => {
  const sent = new Headers([...fromSdk].filter(([name]) => vendorHeaders || PROTOCOL_HEADERS.has(name)))
  const keyHeader = KEY_HEADERS[api]
  if (apiKey !== undefined && keyHeader !== undefined) sent.set(keyHeader, Redacted.value(apiKey))
  else if (apiKey !== undefined) sent.set("authorization", `Bearer ${Redacted.value(apiKey)}`)
  for (const [name, value] of Object.entries(headers)) sent.set(name, Redacted.value(value))
  return sent
}

export const makeTransport = (endpoint: Endpoint): Transport => {
  let refusal: Refusal | undefined
  return {
    refusal: () => refusal,
    fetch: async (url, init) => {
      const headers = headersFor(endpoint, new Headers(init?.headers))
      // A redirect would carry the key and the documents to another server.
      const response = await fetch(url, { ...init, headers, redirect: "manual" })
      const isWholeBody = /^(text\/html|application\/json)/.test(response.headers.get("content-type") ?? "")
      if (response.ok && !isWholeBody) return response
      refusal = { status: response.status, headers: response.headers, body: await response.text() }
      throw new Error(`HTTP ${response.status}`)
    },
  }
}

/** Servers quote keys back in their errors. A short one, such as "ollama", is a placeholder and also a word. */
export const scrub = ({ apiKey, headers }: Endpoint, text: string): string =>
  [apiKey ?? [], Object.values(headers)]
    .flat()
    .flatMap((secret) => [Redacted.value(secret), Redacted.value(secret).replace(/^(Bearer|Basic) /i, "")])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((clean, secret) => clean.replaceAll(secret, "<redacted>"), text)
