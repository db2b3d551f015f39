/** What an adapter is: it maps a request onto one SDK's stream, and that stream onto these events. */
import * as Redacted from "effect/Redacted"
import type { Candidate, Endpoint, Quote, Request, Tokens } from "../domain/model.ts"
import type { Transport } from "./transport.ts"

/** `unenforced`: the provider could not hold the answer to the schema. */
export type Ending = "complete" | "truncated" | "refused" | "unenforced" | "unusable"

/** What one event of the provider's stream tells. */
export interface Event {
  readonly text?: string | null | undefined
  /** The model's words in declining to answer. */
  readonly refusal?: string | null | undefined
  /** `why` is the provider's own word for it. */
  readonly end?: { readonly ending: Ending; readonly why: string } | undefined
  /** The totals so far. */
  readonly usage?: Tokens | undefined
  readonly quote?: Quote | undefined
  /** The model that the server says is answering. */
  readonly model?: string | undefined
}

export interface Connection {
  readonly candidate: Candidate
  readonly endpoint: Endpoint
  readonly transport: Transport
  readonly signal: AbortSignal
  /** False once the server has refused the fields that steer its cache. */
  readonly cacheFields: boolean
}

export type Adapter = (connection: Connection, request: Request) => AsyncIterable<Event>

/** Each SDK wants a key, and looks in the environment if it gets none. The transport sets the real one. */
export const PLACEHOLDER_KEY = "set-by-transport"

/** Retries and deadlines are ours, whoever made the client. The timeout is the longest that a timer takes. */
export const SINGLE_TRY = { maxRetries: 0, timeout: 2 ** 31 - 1, fetchOptions: { redirect: "manual" } } as const

/** The host's client, if it gave one. Its shape chose the adapter. */
export const hostClient = <Client>({ client }: Endpoint): Client | undefined =>
  client && (Redacted.value(client) as Client)

/** A reason that is not listed is no success. */
export const endOf = (endings: Readonly<Record<string, Ending>>, why: string | null | undefined): Event["end"] =>
  why ? { ending: (Object.hasOwn(endings, why) && endings[why]) || "unusable", why: String(why as unknown) } : undefined

/** The sum of a server's counts. Servers leave some out, or send `null`. */
export const count = (...counts: ReadonlyArray<unknown>): number =>
  counts.reduce<number>((sum, each) => (Number.isSafeInteger(each) ? sum + Math.max(0, each as number) : sum), 0)

/** The index of the part after which a follow-up question differs, if one is expected. */
export const cacheBoundary = ({ cache, documents }: Request): number | undefined =>
  cache ? documents.length - 1 : undefined
