/** Stands between an SDK and the network: it adds the secrets, bounds the response, and keeps an error response whole. */
import * as Redacted from "effect/Redacted"
import { ReadableStream } from "node:stream/web"
import type { Endpoint } from "../domain/model.ts"
import type { Attach } from "./attachments.ts"
import { KEY_HEADERS } from "./catalogue.ts"
import { guardStream } from "./streamGuard.ts"

export interface Refusal {
  readonly status: number
  readonly headers: Headers
  readonly body: string
}

type Url = Parameters<typeof fetch>[0]

const PROTOCOL_HEADERS = new Set(["accept", "content-type", "user-agent", "anthropic-version"])
const SDK_HEADERS = /^x-(stainless-|goog-api-client)/
const MAX_REFUSAL_BYTES = 65_536

/** An SDK adds headers from its vendor's environment variables, whatever server it is pointed at. */
const headersFor = ({ api, apiKey, headers, vendorHeaders }: Endpoint, fromSdk: Headers): Headers => {
  const sent = new Headers([...fromSdk].filter(([name]) => vendorHeaders || PROTOCOL_HEADERS.has(name)))
  const name = KEY_HEADERS[api]
  if (apiKey !== undefined) sent.set(name, `${name === "authorization" ? "Bearer " : ""}${Redacted.value(apiKey)}`)
  for (const [name, value] of Object.entries(headers)) sent.set(name, Redacted.value(value))
  return sent
}

const parseUrl = (url: Url): URL => new URL(url instanceof Request ? url.url : url)

interface Dispatcher {
  readonly dispatch: (options: object, handler: unknown) => boolean
}

/** Node's `fetch` gives up after five silent minutes, whatever `idleTimeout` is. The process's proxy, if any, is kept. */
const dispatcher: Dispatcher = {
  dispatch: (options, handler) =>
    (Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1")) as Dispatcher).dispatch(
      { ...options, headersTimeout: 0, bodyTimeout: 0 },
      handler,
    ),
}

export const fetchWithoutTimeouts: typeof fetch = (url, init) => fetch(url, { dispatcher, ...init } as RequestInit)

/** Sends a request with the endpoint's key, headers and query. */
export const fetchFrom = (endpoint: Endpoint, to: Url, init: RequestInit = {}, attach?: Attach): Promise<Response> => {
  const url = parseUrl(to)
  if (endpoint.query) url.search = [url.search, Redacted.value(endpoint.query)].filter(Boolean).join("&")
  const headers = headersFor(endpoint, new Headers(init.headers))
  const body = attach?.(init.body as string)
  if (body) headers.set("content-length", String(body.length))
  const streamed = body && ({ body: ReadableStream.from(body.pieces), duplex: "half" } as object)
  // A redirect would carry the key and the documents to another server. With these two options, `fetch` also keeps no
  // second copy of the body for one.
  return fetchWithoutTimeouts(url, { ...init, ...streamed, headers, redirect: "error", window: null })
}

/** The start of a response's body, as text. */
export const readUpTo = async ({ body }: Response, maxBytes: number): Promise<string> => {
  const chunks: Array<Uint8Array> = []
  let size = 0
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk)
      if ((size += chunk.length) >= maxBytes) break
    }
  } catch {
    // The status still says what went wrong.
  }
  return Buffer.concat(chunks).toString("utf8", 0, maxBytes)
}

export class Transport {
  /** A response that is not the start of an answer. The SDKs' own errors drop parts of it. */
  refusal: Refusal | undefined
  isEndless = false
  /** The header and query values that a host's client has sent. */
  readonly secrets: Array<string> = []
  readonly #endpoint: Endpoint
  readonly #onActivity: () => void
  /** For a client of ours. It adds the key and the configured headers, so that no SDK ever holds a real secret. */
  readonly fetch: typeof fetch

  /** `onActivity` is told when anything arrives, if only a ping. */
  constructor(endpoint: Endpoint, onActivity: () => void, attach?: Attach) {
    this.#endpoint = endpoint
    this.#onActivity = onActivity
    this.fetch = async (url, init) => this.#check(await fetchFrom(endpoint, url, init, attach))
  }

  /** For a host's client, which sends the request itself. */
  async relay(url: Url, headers: RequestInit["headers"], send: () => Promise<Response>): Promise<Response> {
    const own = [...new Headers(headers)].filter(([name]) => !PROTOCOL_HEADERS.has(name) && !SDK_HEADERS.test(name))
    this.secrets.push(...[...own, ...parseUrl(url).searchParams].map(([, value]) => value))
    return this.#check(await send())
  }

  async #check(response: Response): Promise<Response> {
    const { ok, status, headers, body } = response
    this.#onActivity()
    if (!ok || body === null || /^(text\/html|application\/json)/i.test(headers.get("content-type") ?? "")) {
      this.refusal = { status, headers, body: await readUpTo(response, MAX_REFUSAL_BYTES) }
      throw new Error(`HTTP ${status}`)
    }
    const checked = body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(guardStream(this.#endpoint.api, this.#onActivity, () => (this.isEndless = true)))
      .pipeThrough(new TextEncoderStream())
    return new Response(checked, { status, headers })
  }
}
