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

const vendorOf: Record<Api, string> = {
  "anthropic-messages": "anthropic",
  "google-generative-ai": "google",
  "openai-completions": "openai",
  "openai-responses": "openai",
  ollama: "ollama",
}

const KEY_HEADERS: Record<string, string> = { anthropic: "x-api-key", google: "x-goog-api-key" }
const PROTOCOL_HEADERS = new Set(["accept", "content-type", "user-agent", "anthropic-version"])

/** An SDK adds headers from its vendor's environment variables, whatever server it is pointed at. */
const headersFor = (provider: string, { api, apiKey, headers }: Endpoint, fromSdk: Headers): Headers => {
  const vendor = vendorOf[api]
  const sent = new Headers([...fromSdk].filter(([name]) => provider === vendor || PROTOCOL_HEADERS.has(name)))
  const keyHeader = KEY_HEADERS[vendor]
  if (apiKey !== undefined && keyHeader !== undefined) sent.set(keyHeader, Redacted.value(apiKey))
  else if (apiKey !== undefined) sent.set("authorization", `Bearer ${Redacted.value(apiKey)}`)
  for (const [name, value] of Object.entries(headers)) sent.set(name, Redacted.value(value))
  return sent
}

export const makeTransport = (provider: string, endpoint: Endpoint): Transport => {
  let refusal: Refusal | undefined
  return {
    refusal: () => refusal,
    fetch: async (url, init) => {
      const headers = headersFor(provider, endpoint, new Headers(init?.headers))
      // A redirect would carry the key and the documents to another server.
      const response = await fetch(url, { ...init, headers, redirect: "manual" })
      const isWholeBody = /^(text\/html|application\/json)/.test(response.headers.get("content-type") ?? "")
      if (response.ok && !isWholeBody) return response
      refusal = { status: response.status, headers: response.headers, body: await response.text() }
      throw new Error(`HTTP ${response.status}`)
    },
  }
}

/** Servers quote keys back in their errors, and so does `Headers` when a key holds a character it refuses. */
export const scrub = ({ apiKey, headers }: Endpoint, text: string): string =>
  [apiKey ?? [], Object.values(headers)]
    .flat()
    .flatMap((secret) => Redacted.value(secret).split(/\s+/))
    .filter((secret) => secret.length > 3)
    .reduce((clean, secret) => clean.replaceAll(secret, "<redacted>"), text)
