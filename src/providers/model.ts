/** What goes to a model and what comes back, the same for every provider. */
import type * as Redacted from "effect/Redacted"
import type { Api, NativeLimits } from "./catalogue.ts"

export interface Endpoint {
  readonly api: Api
  readonly baseUrl: string
  /** Absent for a server that needs none. */
  readonly apiKey: Redacted.Redacted | undefined
  readonly headers: Readonly<Record<string, Redacted.Redacted>>
  /** Whether the headers that an SDK takes from its vendor's environment variables are meant for this server. */
  readonly vendorHeaders: boolean
}

/** A model that can be called. */
export interface Candidate {
  readonly provider: string
  readonly model: string
  readonly endpoint: Endpoint | "built-in"
  /** Present when the provider takes PDFs as they are. */
  readonly native: NativeLimits | undefined
  readonly vision: boolean
  /** In tokens. Each is `Infinity` where there is no known limit. */
  readonly contextWindow: number
  readonly maxOutputTokens: number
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
}

export const partsOf = ({ documents, prompt }: Request): ReadonlyArray<Part> => [
  ...documents,
  { type: "text", text: prompt },
]

export interface Reply {
  readonly text: string
  /** The model ran out of room before its answer ended. */
  readonly truncated: boolean
}
