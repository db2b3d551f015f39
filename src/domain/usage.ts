/** What a call's requests add up to. */
import * as Schema from "effect/Schema"

/** What one request was billed. */
export const Tokens = Schema.Struct({
  /** With those read from and written to a cache. */
  inputTokens: Schema.Finite,
  /** With thinking. */
  outputTokens: Schema.Finite,
  cacheReadTokens: Schema.Finite,
  cacheWriteTokens: Schema.Finite,
  /** In US dollars. Absent where the price is not known. */
  costUsd: Schema.optional(Schema.Finite),
})
export type Tokens = typeof Tokens.Type

export const Usage = Schema.Struct({
  requests: Schema.Int,
  ...Tokens.fields,
  /** Absent unless the price of every billed request is known: a partial sum would look like the total. */
  costUsd: Schema.optionalKey(Schema.Finite),
})
export type Usage = typeof Usage.Type

/** `bills` has an entry for each request that was billed; it is empty where the server did not count. */
export const totalUsage = (requests: number, bills: ReadonlyArray<Partial<Tokens>>): Usage => {
  const sum = (key: keyof Tokens): number => bills.reduce((total, bill) => total + (bill[key] ?? 0), 0)
  return {
    requests,
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    ...(bills.every(({ costUsd }) => costUsd !== undefined) && { costUsd: sum("costUsd") }),
  }
}
