/** What an adapter is: it maps a request onto one SDK's stream, and that stream onto these events. */
import { base64 } from "../bytes.ts"
import type { Candidate, Endpoint, Request } from "./model.ts"

export type Ending = "complete" | "truncated" | "refused" | "unusable"

/** What one event of the provider's stream tells. An empty one is still a sign of life. */
export interface Event {
  readonly text?: string | undefined
  /** `why` is the provider's own word for it. */
  readonly end?: { readonly ending: Ending; readonly why: string } | undefined
  /** Given only by servers that may cut the input without saying so. */
  readonly inputTokens?: number | undefined
}

export interface Connection {
  readonly candidate: Candidate
  readonly endpoint: Endpoint
  /** It adds the key and the configured headers, so that no SDK ever holds a real secret. */
  readonly fetch: typeof fetch
  readonly signal: AbortSignal
}

export type Adapter = (connection: Connection, request: Request) => AsyncIterable<Event>

/** Each SDK wants a key, and looks in the environment if it gets none. */
export const PLACEHOLDER_KEY = "set-by-transport"

/** A reason that is not listed is no success. */
export const endOf = (endings: Readonly<Record<string, Ending>>, why: string | null | undefined): Event["end"] =>
  why ? { ending: endings[why] ?? "unusable", why } : undefined

export const dataUrl = (mediaType: string, bytes: Uint8Array): string => `data:${mediaType};base64,${base64(bytes)}`
