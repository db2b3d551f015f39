/**
 * Scores pages against a prompt with BM25. A search library would build an index for each set of pages and keep no
 * word positions; one pass over each page's cached terms is quicker, and finds phrases too.
 */
import { type Analysis, analysisOf, type Sheet } from "./analysis.ts"
import { literalsOf } from "./literals.ts"
import { type Clue, cluesOf, subjectWords } from "./query.ts"
import { sieveOf, type Term } from "./terms.ts"

/** A title, and the sheets under it: from index `start`, up to but not including `end`. */
export interface Heading {
  readonly terms: ReadonlyArray<Term>
  readonly start: number
  readonly end: number
}

/** What one thing that was looked for adds to the score of each sheet, by the sheet's index. */
export type Evidence = Map<number, number>

export interface Matches {
  readonly evidence: ReadonlyArray<Evidence>
  /** The sheets whose own text matches. */
  readonly found: ReadonlySet<number>
}

const [K1, B] = [1.5, 0.5]
const WEIGHT = { root: 0.7, near: 0.5, section: 2 }
const NEAR = 3
/** Of single terms, and of phrases. */
const MOST_CLUES = 100
const MOST_ROOTS = 16

type Counts = Map<number, number>
type Place = readonly [sheet: number, position: number]

const addTo = (totals: Map<number, number>, key: number, amount: number): void => {
  totals.set(key, (totals.get(key) ?? 0) + amount)
}

export const totalsOf = (evidence: ReadonlyArray<Evidence>): Evidence => {
  const totals: Evidence = new Map()
  for (const scores of evidence) for (const [sheet, score] of scores) addTo(totals, sheet, score)
  return totals
}

/** The sheet with the highest score, and that score. */
export const bestOf = (scores: Evidence): readonly [sheet: number, score: number] =>
  [...scores].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])

const placesOf = (analyses: ReadonlyArray<Analysis>, wanted: ReadonlyArray<Term>): Map<Term, Array<Place>> => {
  const places = new Map(wanted.map((term): [Term, Array<Place>] => [term, []]))
  const mayBeWanted = sieveOf(wanted)
  analyses.forEach(({ terms }, sheet) => {
    for (let position = 0; position < terms.length; position++) {
      const term = terms[position] ?? 0
      if (mayBeWanted(term)) places.get(term)?.push([sheet, position])
    }
  })
  return places
}

const countClue = ({ terms, loose }: Clue, starts: ReadonlyArray<Place>, analyses: ReadonlyArray<Analysis>): Counts => {
  const counts: Counts = new Map()
  for (const [sheet, start] of starts) {
    const { terms: text, emphasis } = analyses[sheet] as Analysis
    const weight = emphasis[start] ?? 1
    if (terms.every((term, offset) => text[start + offset] === term)) addTo(counts, sheet, weight)
    else if (loose && terms[0] !== terms[1]) {
      let position = start - NEAR
      while (position <= start + NEAR && text[position] !== terms[1]) position++
      if (position <= start + NEAR) addTo(counts, sheet, weight * WEIGHT.near)
    }
  }
  return counts
}

/** The longer a section, the less its title says of each page. */
const countTitles = (headings: ReadonlyArray<Heading>): Counts => {
  const counts: Counts = new Map()
  for (const { start, end } of headings) {
    for (let sheet = start; sheet < end; sheet++) addTo(counts, sheet, WEIGHT.section / Math.sqrt(end - start))
  }
  return counts
}

const countEach = <A>(items: ReadonlyArray<A>, count: (item: A) => number): Counts =>
  new Map(items.map((item, index) => [index, count(item)] as const).filter(([, times]) => times > 0))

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
  const meanLength = analyses.reduce((sum, { terms }) => sum + terms.length, 1) / sheets.length
  const evidence: Array<Evidence> = []
  const found = new Set<number>()

  const weigh = (weight: number, counts: Counts, inherited: Counts = new Map()): void => {
    const rarity = Math.log(1 + (sheets.length - counts.size + 0.5) / (counts.size + 0.5))
    const scores: Evidence = new Map(inherited)
    for (const [sheet, count] of counts) {
      addTo(scores, sheet, count / (1 - B + (B * (analyses[sheet]?.terms.length ?? 0)) / meanLength))
    }
    for (const [sheet, count] of scores) scores.set(sheet, (weight * rarity * count) / (count + K1))
    if (scores.size > 0) evidence.push(scores)
  }
  const accept = (weight: number, counts: Counts, inherited?: Counts): void => {
    for (const sheet of counts.keys()) found.add(sheet)
    weigh(weight, counts, inherited)
  }

  const clues = cluesOf(
    prompt,
    analyses.flatMap(({ abbreviations }) => abbreviations),
  )
  const places = placesOf(
    analyses,
    clues.flatMap(({ terms }) => terms),
  )
  const titled = Map.groupBy(
    headings.flatMap((heading) =>
      heading.terms.filter((term) => places.has(term)).map((term) => ({ ...heading, term })),
    ),
    ({ term }) => term,
  )
  const frequency = ({ terms }: Clue): number =>
    Math.min(...terms.map((term) => (places.get(term)?.length ?? 0) + (titled.get(term)?.length ?? 0)))
  const present = clues
    .map((clue) => ({ clue, times: frequency(clue) }))
    .filter(({ times }) => times > 0)
    .sort((a, b) => b.clue.weight - a.clue.weight || a.times - b.times)

  for (const group of Map.groupBy(present, ({ clue }) => clue.terms.length === 1).values()) {
    for (const { clue } of group.slice(0, MOST_CLUES)) {
      const [first = 0, second] = clue.terms
      const inherited = second === undefined ? countTitles(titled.get(first) ?? []) : undefined
      accept(clue.weight, countClue(clue, places.get(first) ?? [], analyses), inherited)
    }
  }

  for (const { pattern, weight } of literalsOf(prompt)) {
    accept(
      weight,
      countEach(sheets, ({ markdown }) => Number(pattern.test(markdown))),
    )
  }

  if (analyses.reduce((sum, { english }) => sum + english, 0) < 0) {
    const countRoot = (root: string): Counts => countEach(analyses, ({ spelling }) => spelling.split(root).length - 1)
    const words = subjectWords(prompt).filter((word) => /^\p{L}[\p{L}\p{M}]{2}/u.test(word))
    for (const word of words.slice(0, MOST_ROOTS)) {
      const counts = countRoot(rootOf(word))
      if (counts.size > 0) accept(WEIGHT.root, counts)
      else for (const part of partsOf(word)) weigh(WEIGHT.root, countRoot(part))
    }
  }
  return { evidence, found }
}
