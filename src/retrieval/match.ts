/** Scores pages against a prompt's words, phrases and quotations. */
import { type Analysis, analysisOf, type PageText } from "./analysis.ts"
import { addTo, type Counts, countsOf, finderOf, type Place, raiseTo, rarityOf, type Scores, scorerOf } from "./bm25.ts"
import { hintsOf, literalsOf } from "./literals.ts"
import { lineItemsIn } from "./metrics.ts"
import { type Clue, scorePassages } from "./passages.ts"
import { phrasesOf, subjectWords } from "./query.ts"
import { fragmentsOf, rootOf, spellingsOf } from "./roots.ts"
import { type Term, termsOf } from "./terms.ts"
import { synonymsIn, verbFormsIn } from "./thesaurus.ts"
import { headingsAskedBy } from "./topics.ts"
import { valueAskedBy } from "./values.ts"

/** What is ranked: pages or passages, from one document or several. */
export interface Corpus {
  readonly pages: ReadonlyArray<PageText>
  /** Each title, with the indices of the pages under it: from `start`, up to but not including `end`. */
  readonly sections: ReadonlyArray<{ readonly title: string; readonly start: number; readonly end: number }>
}

export interface Match {
  /** About 1 for the best page, and 0 for one that has nothing to do with the query. */
  readonly score: number
  /** Whether the page is a hit for `search`. One that only has a synonym, or a matching title above it, is not. */
  readonly found: boolean
}

const WEIGHT = {
  root: 0.7,
  title: 0.8,
  section: 2,
  synonyms: 1.4,
  hasSynonyms: 0.6,
  verbForms: 0.7,
  lineItem: 1.5,
  topic: 3,
}
/** Beside the score of the whole page, which has 1. */
const PASSAGE = { best: 0.4, withValue: 0.6 }
/** In BM25's units. A best score of `full` is scaled to 1, and a weaker one to less, so that other signals can outweigh it. */
const STRENGTH = { full: 10, half: 3 }
/** A title that the prompt has whole counts as this many mentions. */
const WHOLE_TITLE = 3
/** Of single terms, and of phrases. */
const MOST_PHRASES = 100
const MOST_ROOTS = 16

/** The longer a section, the less its title says of each page. */
const countSections = (sections: Corpus["sections"]): Counts => {
  const counts: Counts = new Map()
  for (const { start, end } of sections) {
    for (let page = start; page < end; page++) addTo(counts, page, WEIGHT.section / Math.sqrt(end - start))
  }
  return counts
}

const countEach = <A>(items: ReadonlyArray<A>, count: (item: A, index: number) => number): Counts => {
  const counts: Counts = new Map()
  items.forEach((item, index) => {
    const times = count(item, index)
    if (times > 0) counts.set(index, times)
  })
  return counts
}

const isInTitle = ({ passage, position }: Place): boolean => position < passage.titleEnd

/** A heading or a row's label counts by the share of its words that the prompt has: the whole of one marks the very place. */
const countTitles = (
  analyses: ReadonlyArray<Analysis>,
  places: ReadonlyArray<Place>,
  said: ReadonlySet<Term>,
): Counts => {
  const counts: Counts = new Map()
  for (const { page, passage } of places.filter(isInTitle)) {
    const title = (analyses[page] as Analysis).terms.subarray(passage.start, passage.titleEnd)
    let [shared, others] = [0, 0]
    for (const term of title) {
      if (said.has(term)) shared++
      else if (term > 0) others++
    }
    raiseTo(counts, page, WHOLE_TITLE * (shared / (shared + others)) ** 2)
  }
  return counts
}

/** Words that are on nearly every page score under 1, and must not be scaled up to a good match. */
const bestOf = (scores: Scores): number => [...scores.values()].reduce((a, b) => Math.max(a, b), 1)

/** Puts the scores of whole pages and of passages on one scale. */
const combine = (whole: Scores, passages: ReturnType<typeof scorePassages>): Scores => {
  const totals: Scores = new Map()
  const add = (scores: Scores, weight: number): void => {
    const best = bestOf(scores)
    scores.forEach((score, page) => addTo(totals, page, (weight * score) / best))
  }
  add(whole, 1)
  add(passages.best, PASSAGE.best)
  add(passages.withValue, PASSAGE.withValue)
  const strengthOf = (score: number): number => score / (score + STRENGTH.half)
  const scale = strengthOf(bestOf(whole)) / strengthOf(STRENGTH.full) / bestOf(totals)
  return new Map(Array.from(totals, ([page, total]) => [page, scale * total]))
}

/** One match for each page. */
export const matchWords = (prompt: string, { pages, sections }: Corpus): Array<Match> => {
  const analyses = pages.map(analysisOf)
  const phrases = phrasesOf(
    prompt,
    analyses.flatMap(({ abbreviations }) => abbreviations),
  )
  const said = new Set(phrases.flatMap(({ terms }) => terms))
  const [synonyms = [], verbForms = [], lineItems = []] = [synonymsIn, verbFormsIn, lineItemsIn].map((groupsIn) =>
    groupsIn(prompt).map((group) => group.map(termsOf)),
  )
  const find = finderOf(analyses, [...said, ...[synonyms, verbForms, lineItems].flat(3)])
  const score = scorerOf(analyses)
  const titled = Map.groupBy(
    sections.flatMap((section) =>
      termsOf(section.title).flatMap((term) => (said.has(term) ? { ...section, term } : [])),
    ),
    ({ term }) => term,
  )

  const whole: Scores = new Map()
  const clues: Array<Clue> = []
  const found = new Set<number>()
  const add = (weight: number, counts: Counts, inherited?: Counts): Counts => {
    score(weight, counts, inherited).forEach((amount, page) => addTo(whole, page, amount))
    return counts
  }
  const addClue = (weight: number, places: ReadonlyArray<Place>, inherited?: Counts): Counts => {
    const counts = countsOf(places)
    clues.push({ places, worth: weight * rarityOf(counts, pages.length) })
    return add(weight, counts, inherited)
  }
  const markFound = (counts: Counts): void => counts.forEach((_, page) => found.add(page))

  // A word that is nowhere may still be in a section's title, but comes last.
  const sought = phrases
    .map((phrase) => ({ ...phrase, places: find(phrase.terms) }))
    .sort(
      (a, b) =>
        Math.sign(b.places.length) - Math.sign(a.places.length) ||
        b.weight - a.weight ||
        a.places.length - b.places.length,
    )
  const { words = [], longer = [] } = Object.groupBy(sought, ({ terms }) => (terms.length === 1 ? "words" : "longer"))
  for (const {
    terms: [term = 0],
    weight: given,
    places,
  } of words.slice(0, MOST_PHRASES)) {
    // A word with synonyms scores below as well, with its group.
    const weight = synonyms.flat().some((terms) => terms.length === 1 && terms[0] === term)
      ? given * WEIGHT.hasSynonyms
      : given
    markFound(addClue(weight, places, countSections(titled.get(term) ?? [])))
    add(weight * WEIGHT.title, countTitles(analyses, places, said))
  }
  for (const { weight, places } of longer.slice(0, MOST_PHRASES)) markFound(addClue(weight, places))
  for (const group of synonyms) addClue(WEIGHT.synonyms, group.flatMap(find))
  for (const forms of verbForms) addClue(WEIGHT.verbForms, forms.filter(([term = 0]) => !said.has(term)).flatMap(find))
  for (const group of lineItems) addClue(WEIGHT.lineItem, group.flatMap(find).filter(isInTitle))

  const countPattern = (pattern: RegExp): Counts => countEach(pages, ({ markdown }) => Number(pattern.test(markdown)))
  for (const { pattern, weight } of literalsOf(prompt)) markFound(add(weight, countPattern(pattern)))
  for (const { pattern, weight } of hintsOf(prompt)) add(weight, countPattern(pattern))
  for (const heading of headingsAskedBy(prompt)) {
    const counts = countEach(analyses, ({ headings }) => Number(headings.some(({ text }) => heading.test(text))))
    add(WEIGHT.topic, counts)
  }

  const isEnglish = analyses.reduce((sum, { english }) => sum + english, 0) >= 0
  if (!isEnglish || pages.filter(({ ocr }) => ocr).length > pages.length / 2) {
    const countRoot = (root: string): Counts =>
      countEach(spellingsOf(pages), (spelling) => spelling.split(root).length - 1)
    const long = subjectWords(prompt).filter((word) => /^\p{L}[\p{L}\p{M}]{2}/u.test(word))
    for (const word of long.slice(0, MOST_ROOTS)) {
      const counts = add(WEIGHT.root, countRoot(rootOf(word)))
      if (!isEnglish) markFound(counts)
      if (counts.size === 0) for (const part of fragmentsOf(word)) add(WEIGHT.root, countRoot(part))
    }
  }

  const scores = combine(whole, scorePassages(clues, valueAskedBy(prompt)))
  return pages.map((_, index) => ({ score: scores.get(index) ?? 0, found: found.has(index) }))
}
