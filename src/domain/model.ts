/** What goes to a model and what comes back, the same for every provider. */
import type * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import type * as Redacted from "effect/Redacted"
import type * as Stream from "effect/Stream"
import type { Tokens } from "./usage.ts"

export type { Tokens }

export const APIS = [
  "anthropic-messages",
  "google-generative-ai",
  "openai-completions",
  "openai-responses",
  "ollama",
] as const
export type Api = (typeof APIS)[number]

type Method = (...parameters: never) => unknown

/** An `Anthropic`, `GoogleGenAI` or `OpenAI` client, or a cloud's version of one, such as `AzureOpenAI`. */
export type SdkClient =
  | { readonly messages: { readonly create: Method } }
  | { readonly models: { readonly generateContentStream: Method } }
  | { readonly chat: { readonly completions: { readonly create: Method } } }

/** What one request may hold when PDFs go as they are. Bytes are counted before base64. */
export interface NativeLimits {
  readonly pagesPerRequest: number
  readonly pagesPerPdf: number
  readonly bytesPerRequest: number
  readonly bytesPerPdf: number
}

/** What a server has said about itself and one of its models. */
export interface Server {
  readonly kind: "ollama" | "llama.cpp" | "other"
  /** The context that requests run in. A candidate's own is lowered when its estimate of tokens proves too low. */
  readonly contextWindow?: number | undefined
  /** How many full requests it can hold at once. */
  readonly slots?: number | undefined
}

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
  /** `"unknown"` until a server of the user's own has been asked. Absent for a vendor's service, which is never asked. */
  readonly server?: Server | "unknown" | undefined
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
  readonly endpoint: Endpoint | ModelFunction
  /** Present when the provider takes PDFs as they are. */
  readonly native: NativeLimits | undefined
  /** Present when it takes them too, but is sent them only in `mode: "native"`. */
  readonly nativeOnRequest?: NativeLimits | undefined
  readonly vision: boolean
  /** It cites the PDFs that it is sent, though not while it keeps to a schema. */
  readonly citesPdfs?: boolean | undefined
  /** It only quotes the pages that it is sent. So it follows no directions, and has no context to fill. */
  readonly extractive?: boolean | undefined
  /** In tokens. Each is `Infinity` where there is no known limit. */
  readonly contextWindow: number
  readonly maxOutputTokens: number
  /** The cap for one more request, if thinking uses up the first. Absent when the settings give a cap. */
  readonly raisedOutputTokens?: number | undefined
  /** Present when the settings give one. */
  readonly price?: Price | undefined
  /** What the settings say of the model, as opposed to what is assumed. */
  readonly configured?: {
    readonly vision?: boolean | undefined
    readonly contextWindow?: number | undefined
    readonly maxTokens?: number | undefined
  }
  /** The options that its server has refused in this call. Requests leave them out. */
  readonly refused?: ReadonlyArray<"cache" | "schema"> | undefined
}

/** Absent until the server has been asked, and for a model that is on no server of the user's own. */
export const serverOf = ({ endpoint }: Candidate): Server | undefined =>
  typeof endpoint === "object" && endpoint.server !== "unknown" ? endpoint.server : undefined

/** Whether its server has said that it is Ollama or llama.cpp. */
export const isLocalServer = (candidate: Candidate): boolean => (serverOf(candidate)?.kind ?? "other") !== "other"

export const nameOf = ({ provider, model }: Pick<Candidate, "provider" | "model">): string => `${provider}/${model}`

export type Part =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image"; readonly mimeType: "image/png" | "image/jpeg"; readonly bytes: Uint8Array }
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
  /** Asks for the model's own citations. Set only for one that `citesPdfs` or is `extractive`. */
  readonly cite?: boolean | undefined
  /** Another prompt may come with the same instructions and documents, so the provider should cache those. */
  readonly cache?: boolean | undefined
}

/** Takes the answer as it is written. The pieces so far, joined, are a prefix of the reply's text. */
export type TextSink = (text: string) => Effect.Effect<void>

/** The documents, then the prompt. Half an emoji is replaced, since an API would refuse the request as invalid JSON. */
export const messageParts = ({ documents, prompt }: Request): ReadonlyArray<Part> =>
  [...documents, { type: "text", text: prompt } as const].map((part) => {
    if (part.type === "image") return part
    return part.type === "text"
      ? { ...part, text: part.text.toWellFormed() }
      : { ...part, name: part.name.toWellFormed() }
  })

/** A quotation from a document, as the reply gives it. `page` counts within the file as it was sent. */
export interface Quote {
  readonly name: string
  readonly page: number
  readonly quote: string
}

/** `unenforced`: the provider could not hold the answer to the schema. `unfinished`: no ending has come yet. */
export type Ending = "complete" | "truncated" | "refused" | "unenforced" | "unusable" | "unfinished"

/** One piece of a reply. Texts, refusals and quotes add up; of the other fields, the last one given holds. */
export interface ReplyEvent {
  readonly text?: string | null | undefined
  /** The model's words in declining to answer. */
  readonly refusal?: string | null | undefined
  readonly quotes?: ReadonlyArray<Quote> | undefined
  readonly ending?: Ending | undefined
  /** The provider's own word for the ending. */
  readonly finishReason?: string | undefined
  readonly usage?: Tokens | undefined
  /** The model that the server says is answering. */
  readonly model?: string | undefined
}

/** A model as a function. Its reply is complete unless it gives another `ending`. */
export type ModelFunction<R = never> = (
  request: Request,
) => Effect.Effect<string | Reply | ReplyEvent, unknown, R> | Stream.Stream<string | ReplyEvent, unknown, R>

export interface Reply {
  readonly text: string
  /** The model ran out of room before its answer ended. */
  readonly truncated: boolean
  /** Absent when the server does not count. */
  readonly usage?: Tokens | undefined
  /** The provider's own citations. */
  readonly quotes?: ReadonlyArray<Quote> | undefined
}
