/**
 * Says how well each page's text matches a query, for `ask`, `search` and `local/passages` alike. What else counts, such
 * as being named in the prompt or standing beside a match, is added to its scores afterwards.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Corpus, type Match, matchWords } from "./match.ts"

export type { Corpus, Match }

export interface Service {
  /** One match for each of `corpus.pages`. It cannot fail: a ranker that depends on a server falls back on the built-in one. */
  readonly score: (query: string, corpus: Corpus) => Effect.Effect<ReadonlyArray<Match>>
}

const byWords: Service = { score: (query, corpus) => Effect.sync(() => matchWords(query, corpus)) }

/** By default, BM25 over words and phrases, with no model call. */
export const Ranker: Context.Reference<Service> = Context.Reference("effect-pdf/Ranker", {
  defaultValue: () => byWords,
})

export const layer: Layer.Layer<never> = Layer.succeed(Ranker, byWords)
