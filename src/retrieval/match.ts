/** Scores pages against a prompt's words, phrases and quotations. */
import { type Analysis, analysisOf, EMPHASIS, type Sheet } from "./analysis.ts"
import { addTo, counterOf, type Counts, type Evidence, scorerOf } from "./bm25.ts"
import { literalsOf } from "./literals.ts"
import { type Clue, cluesOf, subjectWords } from "./query.ts"
import type { Term } from "./terms.ts"

/** A title, and the sheets under it: from index `start`, up to but not including `end`. */
export interface Heading {
  readonly terms: ReadonlyArray<Term>
  readonly start: number
  readonly end: number
}

export interface Matches {
  readonly evidence: ReadonlyArray<Evidence>
  /** The sheets whose own text matches. */
  readonly found: ReadonlySet<number>
}

const WEIGHT = { root: 0.7, family: 0.8, heading: 0.25, section: 2 }
/** Of single terms, and of phrases. */
const MOST_CLUES = 100
const MOST_ROOTS = 16

/** The longer a section, the less its title says of each page. */
const countTitles = (headings: ReadonlyArray<Heading>): Counts => {
  const counts: Counts = new Map()
  for (const { start, end } of headings) {
    for (let sheet = start; sheet < end; sheet++) addTo(counts, sheet, WEIGHT.section / Math.sqrt(end - start))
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

/** A heading counts by the share of its words that the prompt has: the whole of a short one marks the very place. */
const countHeadings = ({ headings }: Analysis, term: Term, said: ReadonlySet<Term>): number =>
  headings.reduce(
    (most, terms) =>
      terms.includes(term)
        ? Math.max(most, (EMPHASIS.heading * terms.filter((word) => said.has(word)).length) / terms.length)
        : most,
    0,
  )

/**
 * About 1 to 2. A subject's word gathers on a few pages, while filler such as "major" is strewn about: this compares the
 * pages that a word would reach by chance with those that it does.
 */
const topicality = (counts: Counts, sheets: number): number => {
  const times = [...counts.values()].reduce((sum, count) => sum + count, 0)
  return Math.min(2, (sheets * (1 - Math.exp(-times / sheets)) + 1) / (counts.size + 1))
}

/** A word without what may be its ending. A short root must start a word, unless its script has prefixes. */
const rootOf = (word: string): string => {
  if (/^[\p{sc=Hebrew}\p{sc=Arabic}]/u.test(word)) return word.slice(0, Math.max(3, word.length - 2))
  const root = word.slice(0, Math.max(4, Math.min(word.length - 2, Math.ceil(word.length * 0.75))))
  return word.length < 5 ? ` ${root}` : root
}

/** What to try for a word that is nowhere: a compound's two ends, or a Hebrew word without its prefix. */
const partsOf = (word: string): Array<string> => {
  if (/^[בהוכלמש].../.test(word)) return [rootOf(word.slice(1))]
  return word.length >= 9 ? [word.slice(0, 5), word.slice(-6, -1)] : []
}

export const match = (sheets: ReadonlyArray<Sheet>, prompt: string, headings: ReadonlyArray<Heading> = []): Matches => {
  const analyses = sheets.map(analysisOf)
  const clues = cluesOf(
    prompt,
    analyses.flatMap(({ abbreviations }) => abbreviations),
  )
  const said = new Set(clues.flatMap(({ terms }) => terms))
  const [count, score] = [counterOf(analyses, [...said]), scorerOf(analyses)]
  const titled = Map.groupBy(
    headings.flatMap((heading) => heading.terms.filter((term) => said.has(term)).map((term) => ({ ...heading, term }))),
    ({ term }) => term,
  )

  const scoreWord = ({ terms: [term = 0], weight: given }: Clue, counts: Counts): Evidence => {
    const weight = given * topicality(counts, sheets.length)
    const scores = score(weight, counts, countTitles(titled.get(term) ?? []))
    score(weight * WEIGHT.family, count.family(term)).forEach((kin, sheet) => {
      if (kin > (scores.get(sheet) ?? 0)) scores.set(sheet, kin)
    })
    const headed = countEach(analyses, (analysis, sheet) =>
      counts.has(sheet) ? countHeadings(analysis, term, said) : 0,
    )
    score(weight * WEIGHT.heading, headed).forEach((extra, sheet) => addTo(scores, sheet, extra))
    return scores
  }

  const evidence: Array<Evidence> = []
  const found = new Set<number>()
  const accept = (counts: Counts, scores: Evidence): void => {
    for (const sheet of counts.keys()) found.add(sheet)
    if (scores.size > 0) evidence.push(scores)
  }

  const counted = clues
    .map((clue) => ({ clue, counts: count.phrase(clue.terms) }))
    // A word that is nowhere may still have a family or be in a title, but comes last.
    .sort(
      (a, b) =>
        Math.sign(b.counts.size) - Math.sign(a.counts.size) ||
        b.clue.weight - a.clue.weight ||
        a.counts.size - b.counts.size,
    )
  for (const [isWord, group] of Map.groupBy(counted, ({ clue }) => clue.terms.length === 1)) {
    for (const { clue, counts } of group.slice(0, MOST_CLUES)) {
      accept(counts, isWord ? scoreWord(clue, counts) : score(clue.weight, counts))
    }
  }

  for (const { pattern, weight } of literalsOf(prompt)) {
    const counts = countEach(sheets, ({ markdown }) => Number(pattern.test(markdown)))
    accept(counts, score(weight, counts))
  }

  if (analyses.reduce((sum, { english }) => sum + english, 0) < 0) {
    const countRoot = (root: string): Counts => countEach(analyses, ({ spelling }) => spelling.split(root).length - 1)
    const words = subjectWords(prompt).filter((word) => /^\p{L}[\p{L}\p{M}]{2}/u.test(word))
    for (const word of words.slice(0, MOST_ROOTS)) {
      const counts = countRoot(rootOf(word))
      if (counts.size > 0) accept(counts, score(WEIGHT.root, counts))
      else evidence.push(...partsOf(word).map((part) => score(WEIGHT.root, countRoot(part))))
    }
  }
  return { evidence, found }
}
