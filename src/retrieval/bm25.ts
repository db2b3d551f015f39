/**
 * BM25 without an index. A search library would build one for each set of pages and keep no word positions; one pass
 * over each page's cached terms is quicker, and finds phrases too.
 */
import type { Analysis, Passage } from "./analysis.ts"
import type { Term } from "./terms.ts"

/** How often something stands on each page, by the page's index. */
export type Counts = Map<number, number>
/** By the page's index. */
export type Scores = Map<number, number>

/** Where a word or phrase starts. */
export interface Place {
  /** The page's index. */
  readonly page: number
  readonly passage: Passage
  readonly position: number
}

const [K1, B] = [1.5, 0.5]
const SIEVE = (1 << 15) - 1

export const addTo = (totals: Map<number, number>, key: number, amount: number): void => {
  totals.set(key, (totals.get(key) ?? 0) + amount)
}

export const raiseTo = (maxima: Map<number, number>, key: number, amount: number): void => {
  if (amount > (maxima.get(key) ?? 0)) maxima.set(key, amount)
}

export const countsOf = (places: ReadonlyArray<Place>): Counts => {
  const counts: Counts = new Map()
  for (const { page } of places) addTo(counts, page, 1)
  return counts
}

/** Reads the pages once, to find any phrase that starts with one of `wanted`. Places are in reading order. */
export const finderOf = (
  analyses: ReadonlyArray<Analysis>,
  wanted: ReadonlyArray<Term>,
): ((phrase: ReadonlyArray<Term>) => ReadonlyArray<Place>) => {
  const places = new Map(wanted.map((term) => [term, [] as Array<Place>]))
  // This spares a look-up in the map for nearly every word.
  const sieve = new Uint8Array(SIEVE + 1)
  for (const term of wanted) sieve[term & SIEVE] = 1
  analyses.forEach(({ terms, passages }, page) => {
    let at = 0
    for (let position = 0; position < terms.length; position++) {
      const term = terms[position] ?? 0
      if (sieve[term & SIEVE] === 0) continue
      while ((passages[at] as Passage).end <= position) at++
      places.get(term)?.push({ page, passage: passages[at] as Passage, position })
    }
  })
  return ([first = 0, ...rest]) =>
    (places.get(first) ?? []).filter(({ page, position }) =>
      rest.every((term, offset) => analyses[page]?.terms[position + 1 + offset] === term),
    )
}

export const rarityOf = (counts: Counts, pageCount: number): number =>
  Math.log(1 + (pageCount - counts.size + 0.5) / (counts.size + 0.5))

/** `inherited` counts add to a page's own, but do not make a thing any less rare. */
export type Scorer = (weight: number, counts: Counts, inherited?: Counts) => Scores

export const scorerOf = (analyses: ReadonlyArray<Analysis>): Scorer => {
  const totalLength = (power: number): number => analyses.reduce((sum, { terms }) => sum + terms.length ** power, 1)
  // Weighted by length, so that blank and abridged pages do not make all the others seem long.
  const meanLength = totalLength(2) / totalLength(1)
  return (weight, counts, inherited) => {
    const rarity = rarityOf(counts, analyses.length)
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
