/** An adapter maps a request onto one SDK's stream, and that stream onto reply events. */
import * as Redacted from "effect/Redacted"
import type { Candidate, Ending, Endpoint, Part, ReplyEvent, Request } from "../domain/model.ts"
import type { Transport } from "./transport.ts"

export interface Connection {
  readonly candidate: Candidate
  readonly endpoint: Endpoint
  readonly transport: Transport
  readonly signal: AbortSignal
}

export type Adapter = (connection: Connection, request: Request) => AsyncIterable<ReplyEvent>

/** Each SDK wants a key, and looks in the environment if it gets none. The transport sets the real one. */
export const PLACEHOLDER_KEY = "set-by-transport"

/** Turns off an SDK's own retries, redirects and timeout, also for a host's client. The timeout is the longest that Node allows. */
export const SINGLE_TRY = { maxRetries: 0, timeout: 2 ** 31 - 1, fetchOptions: { redirect: "manual" } } as const

/** The host's client, if it gave one. The cast is safe because the adapter was chosen by the client's methods. */
export const hostClient = <Client>({ client }: Endpoint): Client | undefined =>
  client && (Redacted.value(client) as Client)

/** A finish reason that is not in `endings` makes the reply unusable. */
export const endingEvent = (endings: Readonly<Record<string, Ending>>, reason: string | null | undefined): ReplyEvent =>
  reason
    ? {
        ending: (Object.hasOwn(endings, reason) && endings[reason]) || "unusable",
        finishReason: String(reason as unknown),
      }
    : {}

/** Makes one part of neighbouring texts. Some servers make a message of each part, and drop those that do not fit. */
export const joinTextParts = (parts: ReadonlyArray<Part>): Array<Part> =>
  parts.reduce<Array<Part>>((joined, part) => {
    const last = joined.at(-1)
    return part.type === "text" && last?.type === "text"
      ? joined.with(-1, { type: "text", text: `${last.text}\n\n${part.text}` })
      : [...joined, part]
  }, [])

/** The sum of a server's counts. Servers leave some out, or send `null`. */
export const count = (...counts: ReadonlyArray<unknown>): number =>
  counts.reduce<number>((sum, each) => (Number.isSafeInteger(each) ? sum + Math.max(0, each as number) : sum), 0)

/** The index of the part after which a follow-up question differs, if one is expected. */
export const cacheBoundary = ({ cache, documents }: Request): number | undefined =>
  cache ? documents.length - 1 : undefined
