/** Pseudo-relevance feedback: pages that resemble the best matches may give the answer in other words than the prompt. */
import { analysisOf, perDocument, type PageText } from "./analysis.ts"
import { addTo, bestOf, counterOf, type Counts, type Scores, scorerOf, totalsOf } from "./bm25.ts"
import type { Term } from "./terms.ts"

/** How many of the best matches are read for the terms that they share. */
const EXAMPLES = 10
const KEYWORDS = 20

const highest = (scores: Iterable<[number, number]>, count: number): Array<[number, number]> =>
  [...scores].sort(([, a], [, b]) => b - a).slice(0, count)

/** For each page, the terms that most set it apart, and by how much. A term on few pages leads nowhere, and one on most, everywhere. */
const keywordsOf = perDocument((pages): ((index: number) => ReadonlyArray<[Term, number]>) => {
  const spread: Counts = new Map()
  for (const page of pages) for (const term of new Set(analysisOf(page).terms)) addTo(spread, term, 1)
  const known: Array<Array<[Term, number]>> = []
  const find = (page: PageText): Array<[Term, number]> => {
    const counts: Counts = new Map()
    for (const term of analysisOf(page).terms) addTo(counts, term, 1)
    const weights = Array.from(counts, ([term, count]): [Term, number] => {
      const found = spread.get(term) ?? 0
      return [
        term,
        found > 2 && found < pages.length / 2 ? (Math.log(pages.length / found) * count) / (count + 1.5) : 0,
      ]
    })
    return highest(weights, 2 * KEYWORDS).filter(([, weight]) => weight > 0)
  }
  return (index) => (known[index] ??= find(pages[index] as PageText))
})

/** From 0 to 1, by the page's index. `matches` has each page's match with the prompt. */
export const similarityOf = (pages: ReadonlyArray<PageText>, matches: ReadonlyArray<number>): Scores => {
  const weights: Counts = new Map()
  for (const [index, match] of highest(matches.entries(), EXAMPLES)) {
    if (match > 0) for (const [term, weight] of keywordsOf(pages)(index)) addTo(weights, term, match * weight)
  }
  const terms = highest(weights, KEYWORDS).map(([term]) => term)
  const analyses = pages.map(analysisOf)
  const [count, score] = [counterOf(analyses, terms), scorerOf(analyses)]
  const totals = totalsOf(terms.map((term) => score(1, count.phrase([term]))))
  const [, best] = bestOf(totals)
  return new Map(Array.from(totals, ([index, total]) => [index, total / best]))
}
