/** What stands between an SDK and the network. It alone sends secrets, bounds what comes back, and keeps a refusal. */
import { ReadableStream } from "node:stream/web"
import * as Redacted from "effect/Redacted"
import type { Attach } from "./attachments.ts"
import { KEY_HEADERS } from "./catalogue.ts"
import type { Endpoint } from "../domain/model.ts"

export interface Refusal {
  readonly status: number
  readonly headers: Headers
  readonly body: string
}

export interface Transport {
  /** For a client of ours. It adds the key and the configured headers, so that no SDK ever holds a real secret. */
  readonly fetch: typeof fetch
  /** For the response to a host's client. `fetch` does this itself. */
  readonly admit: (response: Response) => Promise<Response>
  /** The server's response, if it was anything but the start of an answer. The SDKs drop parts of it. */
  readonly refusal: () => Refusal | undefined
}

const PROTOCOL_HEADERS = new Set(["accept", "content-type", "user-agent", "anthropic-version"])
const MOST_REFUSAL_BYTES = 65_536

/** An SDK adds headers from its vendor's environment variables, whatever server it is pointed at. */
const headersFor = ({ api, apiKey, headers, vendorHeaders }: Endpoint, fromSdk: Headers): Headers => {
  const sent = new Headers([...fromSdk].filter(([name]) => vendorHeaders || PROTOCOL_HEADERS.has(name)))
  const name = KEY_HEADERS[api]
  if (apiKey !== undefined) sent.set(name, `${name === "authorization" ? "Bearer " : ""}${Redacted.value(apiKey)}`)
  for (const [name, value] of Object.entries(headers)) sent.set(name, Redacted.value(value))
  return sent
}

const urlFor = ({ query }: Endpoint, fromSdk: Parameters<typeof fetch>[0]): URL => {
  const url = new URL(fromSdk instanceof Request ? fromSdk.url : fromSdk)
  if (query !== undefined) url.search = [url.search, Redacted.value(query)].filter(Boolean).join("&")
  return url
}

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

export const patientFetch: typeof fetch = (url, init) => fetch(url, { dispatcher, ...init } as RequestInit)

const startOf = async ({ body }: Response): Promise<string> => {
  const chunks: Array<Uint8Array> = []
  let size = 0
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk)
      if ((size += chunk.length) >= MOST_REFUSAL_BYTES) break
    }
  } catch {
    // The status still says what went wrong.
  }
  return Buffer.concat(chunks).toString("utf8", 0, MOST_REFUSAL_BYTES)
}

/** `onBytes` is told of all that arrives, pings included, and may throw to end the response. */
export const makeTransport = (endpoint: Endpoint, onBytes: (size: number) => void, attach?: Attach): Transport => {
  let refusal: Refusal | undefined

  const admit = async (response: Response): Promise<Response> => {
    const { ok, status, headers, body } = response
    onBytes(0)
    if (!ok || body === null || /^(text\/html|application\/json)/i.test(headers.get("content-type") ?? "")) {
      refusal = { status, headers, body: await startOf(response) }
      throw new Error(`HTTP ${status}`)
    }
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => {
        onBytes(chunk.length)
        output.enqueue(chunk)
      },
    })
    return new Response(body.pipeThrough(watch), { status, headers })
  }

  return {
    admit,
    refusal: () => refusal,
    fetch: async (url, init) => {
      const headers = headersFor(endpoint, new Headers(init?.headers))
      const body = attach?.(init?.body as string)
      if (body) headers.set("content-length", String(body.length))
      const streamed = body && ({ body: ReadableStream.from(body.pieces), duplex: "half" } as object)
      // A redirect would carry the key and the documents to another server. With these two options, `fetch`
      // also keeps no second copy of the body for one.
      return admit(
        await patientFetch(urlFor(endpoint, url), { ...init, ...streamed, headers, redirect: "error", window: null }),
      )
    },
  }
}
