/** Scores pages against a prompt's words, phrases and quotations. */
import { plainText } from "../domain/markdown.ts"
import { type Analysis, analysisOf, EMPHASIS, perDocument, type PageText } from "./analysis.ts"
import { addTo, counterOf, type Counts, type Scores, scorerOf, totalsOf } from "./bm25.ts"
import { hintsOf, literalsOf } from "./literals.ts"
import { type Phrase, phrasesOf, subjectWords } from "./query.ts"
import { type Term, termsOf, wordsOf } from "./terms.ts"
import { synonymsIn } from "./thesaurus.ts"

/** What is ranked: pages or passages, from one document or several. */
export interface Corpus {
  readonly pages: ReadonlyArray<PageText>
  /** Each title, with the indices of the pages under it: from `start`, up to but not including `end`. */
  readonly sections: ReadonlyArray<{ readonly title: string; readonly start: number; readonly end: number }>
}

export interface Match {
  /** About 1 for the best page, and 0 for one that has nothing to do with the query. */
  readonly score: number
  /** Whether the page is a hit for `search`. One that only has a related word, or a matching title above it, is not. */
  readonly found: boolean
}

/** Words that are on nearly every page score under this, and must not be scaled up to a good match. */
const WEAKEST_BEST = 1
const WEIGHT = { root: 0.7, family: 0.8, title: 0.8, section: 2, synonyms: 1.1 }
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

/** A heading or a row's label counts by the share of its words that the prompt has: the whole of one marks the very place. */
const countTitle = ({ terms, emphasis }: Analysis, position: number, said: ReadonlySet<Term>): number => {
  const kind = emphasis[position]
  if (kind === EMPHASIS.body) return 0
  let [start, end] = [position, position]
  while (emphasis[end] === kind) end++
  while (emphasis[start - 1] === kind) start--
  const words = terms.subarray(start, end).filter((term) => term > 0 || said.has(term))
  return EMPHASIS.heading * (words.filter((term) => said.has(term)).length / words.length) ** 2
}

/** A word without what may be its ending. A short root must start a word, unless its script has prefixes. */
const rootOf = (word: string): string => {
  if (/^[\p{sc=Hebrew}\p{sc=Arabic}]/u.test(word)) return word.slice(0, Math.max(3, word.length - 2))
  const root = word.slice(0, Math.max(4, Math.min(word.length - 2, Math.ceil(word.length * 0.75))))
  return word.length < 5 ? ` ${root}` : root
}

/** What to try for a word that is nowhere: a compound's two ends, or a Hebrew word without its prefix. */
const fragmentsOf = (word: string): Array<string> => {
  if (/^[בהוכלמש].../.test(word)) return [rootOf(word.slice(1))]
  return word.length >= 9 ? [word.slice(0, 5), word.slice(-6, -1)] : []
}

/** Each page's words, each after a space. Other languages than English have no good stems, so roots are looked up here. */
const spellingsOf = perDocument((pages) => pages.map(({ markdown }) => ["", ...wordsOf(plainText(markdown))].join(" ")))

/** One match for each page. */
export const matchWords = (prompt: string, { pages, sections }: Corpus): Array<Match> => {
  const analyses = pages.map(analysisOf)
  const phrases = phrasesOf(
    prompt,
    analyses.flatMap(({ abbreviations }) => abbreviations),
  )
  const said = new Set(phrases.flatMap(({ terms }) => terms))
  const synonyms = synonymsIn(prompt).map((group) => group.map(termsOf))
  const [count, score] = [counterOf(analyses, [...said, ...synonyms.flat(2)]), scorerOf(analyses)]
  const titled = Map.groupBy(
    sections.flatMap((section) =>
      termsOf(section.title).flatMap((term) => (said.has(term) ? { ...section, term } : [])),
    ),
    ({ term }) => term,
  )

  const scoreWord = ({ terms: [term = 0], weight }: Phrase, counts: Counts): Scores => {
    const scores = score(weight, counts, countSections(titled.get(term) ?? []))
    score(weight * WEIGHT.family, count.family(term)).forEach((kin, page) => {
      if (kin > (scores.get(page) ?? 0)) scores.set(page, kin)
    })
    const titles = count.best(term, (analysis, position) => countTitle(analysis, position, said))
    score(weight * WEIGHT.title, titles).forEach((extra, page) => addTo(scores, page, extra))
    return scores
  }

  const evidence: Array<Scores> = []
  const found = new Set<number>()
  const accept = (counts: Counts, scores: Scores): void => {
    for (const page of counts.keys()) found.add(page)
    if (scores.size > 0) evidence.push(scores)
  }

  const counted = phrases
    .map((phrase) => ({ phrase, counts: count.phrase(phrase.terms) }))
    // A word that is nowhere may still have a family or be in a title, but comes last.
    .sort(
      (a, b) =>
        Math.sign(b.counts.size) - Math.sign(a.counts.size) ||
        b.phrase.weight - a.phrase.weight ||
        a.counts.size - b.counts.size,
    )
  for (const [isWord, group] of Map.groupBy(counted, ({ phrase }) => phrase.terms.length === 1)) {
    for (const { phrase, counts } of group.slice(0, MOST_PHRASES)) {
      accept(counts, isWord ? scoreWord(phrase, counts) : score(phrase.weight, counts))
    }
  }

  // A group counts as one word, which is seldom rare. The prompt's own term scores here as well, so it stays ahead.
  for (const group of synonyms) evidence.push(score(WEIGHT.synonyms, totalsOf(group.map(count.phrase))))

  const countPattern = (pattern: RegExp): Counts => countEach(pages, ({ markdown }) => Number(pattern.test(markdown)))
  for (const { pattern, weight } of literalsOf(prompt)) {
    const counts = countPattern(pattern)
    accept(counts, score(weight, counts))
  }
  for (const { pattern, weight } of hintsOf(prompt)) evidence.push(score(weight, countPattern(pattern)))

  if (analyses.reduce((sum, { english }) => sum + english, 0) < 0) {
    const countRoot = (root: string): Counts =>
      countEach(spellingsOf(pages), (spelling) => spelling.split(root).length - 1)
    const words = subjectWords(prompt).filter((word) => /^\p{L}[\p{L}\p{M}]{2}/u.test(word))
    for (const word of words.slice(0, MOST_ROOTS)) {
      const counts = countRoot(rootOf(word))
      if (counts.size > 0) accept(counts, score(WEIGHT.root, counts))
      else evidence.push(...fragmentsOf(word).map((part) => score(WEIGHT.root, countRoot(part))))
    }
  }
  const totals = totalsOf(evidence)
  const best = [...totals.values()].reduce((a, b) => Math.max(a, b), WEAKEST_BEST)
  return pages.map((_, index) => ({ score: (totals.get(index) ?? 0) / best, found: found.has(index) }))
}
