/**
 * BM25 without an index. A search library would build one for each set of pages and keep no word positions; one pass
 * over each page's cached terms is quicker, and finds phrases too.
 */
import type { Analysis } from "./analysis.ts"
import { familyOf, type Term } from "./terms.ts"

/** How often something stands on each page, by the page's index. */
export type Counts = Map<number, number>
/** What one thing that was looked for adds to the score of each page, by the page's index. */
export type Scores = Map<number, number>

const [K1, B] = [1.5, 0.5]
const SIEVE = 1 << 15

export const addTo = (totals: Map<number, number>, key: number, amount: number): void => {
  totals.set(key, (totals.get(key) ?? 0) + amount)
}

export const totalsOf = (parts: ReadonlyArray<Scores>): Scores => {
  const totals: Scores = new Map()
  for (const scores of parts) scores.forEach((score, page) => addTo(totals, page, score))
  return totals
}

export interface Counter {
  readonly phrase: (terms: ReadonlyArray<Term>) => Counts
  readonly family: (term: Term) => Counts
  /** For each page, the most that `value` gives for a place of the term. */
  readonly best: (term: Term, value: (analysis: Analysis, position: number) => number) => Counts
}

/** Reads the pages once, to count any phrase that starts with one of `wanted`, or the family of any. */
export const counterOf = (analyses: ReadonlyArray<Analysis>, wanted: ReadonlyArray<Term>): Counter => {
  const places = new Map(wanted.map((term) => [familyOf(term), [] as Array<{ page: number; position: number }>]))
  // This spares a look-up in the map for nearly every word.
  const sieve = new Uint8Array(SIEVE)
  for (const family of places.keys()) sieve[family % SIEVE] = 1
  analyses.forEach(({ terms }, page) => {
    for (let position = 0; position < terms.length; position++) {
      const family = familyOf(terms[position] ?? 0)
      if (sieve[family % SIEVE] === 1) places.get(family)?.push({ page, position })
    }
  })
  const count = (first: Term, phrase: ReadonlyArray<Term>): Counts => {
    const counts: Counts = new Map()
    for (const { page, position } of places.get(familyOf(first)) ?? []) {
      const { terms, emphasis } = analyses[page] as Analysis
      if (phrase.every((term, offset) => terms[position + offset] === term))
        addTo(counts, page, emphasis[position] ?? 1)
    }
    return counts
  }
  const best: Counter["best"] = (term, value) => {
    const counts: Counts = new Map()
    for (const { page, position } of places.get(familyOf(term)) ?? []) {
      const analysis = analyses[page] as Analysis
      const own = analysis.terms[position] === term ? value(analysis, position) : 0
      if (own > (counts.get(page) ?? 0)) counts.set(page, own)
    }
    return counts
  }
  return { phrase: (terms) => count(terms[0] ?? 0, terms), family: (term) => count(term, []), best }
}

/** `inherited` counts add to a page's own, but do not make a thing any less rare. */
export type Scorer = (weight: number, counts: Counts, inherited?: Counts) => Scores

export const scorerOf = (analyses: ReadonlyArray<Analysis>): Scorer => {
  const totalLength = (power: number): number => analyses.reduce((sum, { terms }) => sum + terms.length ** power, 1)
  // Weighted by length, so that blank and abridged pages do not make all the others seem long.
  const meanLength = totalLength(2) / totalLength(1)
  return (weight, counts, inherited) => {
    const rarity = Math.log(1 + (analyses.length - counts.size + 0.5) / (counts.size + 0.5))
    const saturated = (count: number): number => (weight * rarity * count) / (count + K1)
    const scores: Scores = new Map()
    inherited?.forEach((count, page) => scores.set(page, saturated(count)))
    counts.forEach((count, page) => {
      const length = 1 - B + (B * (analyses[page]?.terms.length ?? 0)) / meanLength
      scores.set(page, saturated(count / length + (inherited?.get(page) ?? 0)))
    })
    return scores
  }
}
