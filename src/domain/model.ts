/** What goes to a model and what comes back, the same for every provider. */
import type * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import type * as Redacted from "effect/Redacted"
import type { Api, NativeLimits } from "../providers/catalogue.ts"
import type { SdkClient } from "../providers/clients.ts"

export interface Endpoint {
  readonly api: Api
  readonly baseUrl: string
  /** The query that the base URL was written with, which may hold a key. */
  readonly query?: Redacted.Redacted | undefined
  /** Absent for a server that needs none. */
  readonly apiKey: Redacted.Redacted | undefined
  readonly headers: Readonly<Record<string, Redacted.Redacted>>
  /** Whether the headers that an SDK takes from its vendor's environment variables are meant for this server. */
  readonly vendorHeaders: boolean
  /** The host's own client, which brings its address and credentials. `baseUrl` then only says where it calls. */
  readonly client?: Redacted.Redacted<SdkClient> | undefined
}

/** In US dollars for a million tokens. */
export interface Price {
  readonly input: number
  readonly output: number
  readonly cacheRead: number
  readonly cacheWrite: number
}

/** A model that can be called. */
export interface Candidate {
  readonly provider: string
  readonly model: string
  /** `"host"`: only a `Provider` layer of the host's own knows how to reach it. */
  readonly endpoint: Endpoint | "built-in" | "host"
  /** Present when the provider takes PDFs as they are. */
  readonly native: NativeLimits | undefined
  /** Present when it takes them too, but is sent them only in `mode: "native"`. */
  readonly nativeOnRequest?: NativeLimits | undefined
  readonly vision: boolean
  /** In tokens. Each is `Infinity` where there is no known limit. */
  readonly contextWindow: number
  readonly maxOutputTokens: number
  /** The cap for one more request, if thinking uses up the first. Absent when the settings give a cap. */
  readonly raisedOutputTokens?: number | undefined
  /** Present when the settings give one. */
  readonly price?: Price | undefined
}

export const nameOf = ({ provider, model }: Pick<Candidate, "provider" | "model">): string => `${provider}/${model}`

export type Part =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image"; readonly png: Uint8Array }
  | { readonly type: "pdf"; readonly name: string; readonly bytes: Uint8Array }

export interface SentPage {
  readonly name: string
  readonly page: number
  readonly markdown: string
}

/** One user turn: the documents, then the prompt. */
export interface Request {
  readonly instructions: string
  readonly documents: ReadonlyArray<Part>
  readonly prompt: string
  /** The text in `documents` without its framing, for a provider that works on pages rather than on a prompt. */
  readonly pages: ReadonlyArray<SentPage>
  /** The reply must be JSON of this shape. Its root is an object. */
  readonly schema?: JsonSchema | undefined
  /** Asks for the provider's own citations of the PDF parts. Set only where `citesPdfs` holds. */
  readonly cite?: boolean | undefined
  /** Another prompt may come with the same instructions and documents, so the provider should cache those. */
  readonly cache?: boolean | undefined
}

/** Whether the provider itself cites the PDFs that it is sent. It cannot do that and keep to a schema. */
export const citesPdfs = ({ endpoint }: Candidate): boolean =>
  typeof endpoint === "object" && endpoint.api === "anthropic-messages"

/** Takes the answer as it is written. What it is given, joined, is always a start of the reply's text. */
export type TextSink = (text: string) => Effect.Effect<void>

/** Text cut in the middle of an emoji makes an API refuse the whole request as invalid JSON. */
export const partsOf = ({ documents, prompt }: Request): ReadonlyArray<Part> =>
  [...documents, { type: "text", text: prompt } as const].map((part) => {
    if (part.type === "image") return part
    return part.type === "text"
      ? { ...part, text: part.text.toWellFormed() }
      : { ...part, name: part.name.toWellFormed() }
  })

export interface Tokens {
  /** With those read from and written to a cache. */
  readonly inputTokens: number
  /** With thinking. */
  readonly outputTokens: number
  readonly cacheReadTokens: number
  readonly cacheWriteTokens: number
  /** In US dollars. Absent where the price is not known. */
  readonly costUsd?: number | undefined
}

/** Words that a reply gives as a document's. `page` counts within the file as it was sent. */
export interface Quote {
  readonly name: string
  readonly page: number
  readonly quote: string
}

export interface Reply {
  readonly text: string
  /** The model ran out of room before its answer ended. */
  readonly truncated: boolean
  /** Absent when the server does not count. */
  readonly usage?: Tokens | undefined
  /** The provider's own citations. */
  readonly quotes?: ReadonlyArray<Quote> | undefined
}
