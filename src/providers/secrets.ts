/** Takes an endpoint's secrets out of what its server says. Servers quote requests back: whole, encoded or cut short. */
import * as Redacted from "effect/Redacted"
import type { Endpoint } from "../domain/model.ts"
import { keysOf } from "./clients.ts"

const REDACTED = "<redacted>"

/** Any run of this many characters of a secret is taken out. */
const RUN_LENGTH = 8

/** A host's client can hold tokens that we never see, so anything that looks like one goes. */
export const scrubOpaque = (text: string): string =>
  text.replace(/[\w+/=.~%-]{32,}/g, (run) => (/\d/.test(run) ? REDACTED : run))

const secretsIn = (
  { apiKey, headers, query, client }: Endpoint,
  sent: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const pairs = query === undefined ? [] : Redacted.value(query).split("&")
  return [
    ...sent,
    ...[apiKey ?? [], Object.values(headers)].flat().map(Redacted.value),
    ...pairs.flatMap((pair) => [pair.replace(/^[^=]*=/, ""), ...new URLSearchParams(pair).values()]),
    ...(client === undefined ? [] : keysOf(Redacted.value(client))),
  ].flatMap((secret) => {
    const [, scheme, token = secret] = /^(Bearer|Basic) +(.*)/i.exec(secret) ?? []
    return scheme?.toLowerCase() === "basic" ? [token, ...Buffer.from(token, "base64").toString().split(":")] : token
  })
}

/** Base64 spells the same text in three ways, by where it starts. */
const encodingsOf = (secret: string): ReadonlyArray<string> => [
  secret,
  encodeURIComponent(secret.toWellFormed()),
  JSON.stringify(secret).slice(1, -1).replaceAll("/", "\\/"),
  ...[0, 1, 2].flatMap((start) => {
    const bytes = Buffer.from(secret).subarray(start)
    return [bytes.toString("base64"), bytes.toString("base64url")]
  }),
]

/** The strings to remove for one secret. A short key of letters, such as "ollama", is a placeholder and is left in. */
const fragmentsToRemove = (secret: string): ReadonlyArray<string> =>
  secret.length < RUN_LENGTH
    ? [secret].filter(() => secret.length >= 4 && /[^a-z]/i.test(secret))
    : encodingsOf(secret).flatMap((spelling) =>
        Array.from({ length: spelling.length - RUN_LENGTH + 1 }, (_, start) =>
          spelling.slice(start, start + RUN_LENGTH),
        ),
      )

/** Lower case of the same length, since `%2F` and `%2f` are one character. */
const folded = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())

/** `sent` are the header and query values that a host's client was seen to send. */
export const scrub = (endpoint: Endpoint, text: string, sent: ReadonlyArray<string> = []): string => {
  const searched = folded(text)
  const isSecret = new Uint8Array(text.length)
  for (const piece of new Set(secretsIn(endpoint, sent).flatMap(fragmentsToRemove).map(folded))) {
    for (let at = searched.indexOf(piece); at >= 0; at = searched.indexOf(piece, at + 1)) {
      isSecret.fill(1, at, at + piece.length)
    }
  }
  const clean = text.replace(/./gs, (character, at: number) =>
    !isSecret[at] ? character : isSecret[at - 1] ? "" : REDACTED,
  )
  return endpoint.client === undefined ? clean : scrubOpaque(clean)
}
