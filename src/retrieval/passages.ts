/** Scores a page by its best sentence or row, since a fact is stated in one place, while a topic is spread over a page. */
import type { Passage } from "./analysis.ts"
import { type Place, raiseTo, type Scores } from "./bm25.ts"

/** A word, a phrase or a group of synonyms from the prompt. */
export interface Clue {
  readonly places: ReadonlyArray<Place>
  /** What it adds to a passage, however often it stands there. */
  readonly worth: number
}

/** A passage of this many words scores half of what its clues are worth. */
const HALVING_LENGTH = 12

/** For each page, the score of its best passage, and of the best that also holds a match of `value`. */
export const scorePassages = (
  clues: ReadonlyArray<Clue>,
  value: RegExp | undefined,
): { readonly best: Scores; readonly withValue: Scores } => {
  const sums = new Map<Passage, { readonly page: number; sum: number; last?: Clue }>()
  for (const clue of clues) {
    for (const { page, passage } of clue.places) {
      let entry = sums.get(passage)
      if (entry === undefined) sums.set(passage, (entry = { page, sum: 0 }))
      if (entry.last !== clue) entry.sum += clue.worth
      entry.last = clue
    }
  }
  const [best, withValue]: [Scores, Scores] = [new Map(), new Map()]
  sums.forEach(({ page, sum }, { text, words }) => {
    const score = sum / (1 + words / HALVING_LENGTH)
    raiseTo(best, page, score)
    if (score > (withValue.get(page) ?? 0) && value?.test(text)) withValue.set(page, score)
  })
  return { best, withValue }
}
