/** Brings together all that speaks for each page: its match, its neighbours, its kind, and being named. */
import * as Effect from "effect/Effect"
import { covers } from "../domain/pageRanges.ts"
import { analyseAll, analysisOf, type PageText } from "./analysis.ts"
import { namedIn } from "./named.ts"
import { type Document, pageCountOf } from "./outline.ts"
import { priorsOf } from "./priors.ts"
import { trimmed } from "./query.ts"
import { Ranker } from "./Ranker.ts"
import { hasSureEnd, type Section, sectionsOf } from "./sections.ts"

export interface Ranked<P extends PageText> {
  /** An index into the documents that were ranked. */
  readonly document: number
  readonly page: P
  /** Its place among the pages that the prompt names; `Infinity` if it is not one. */
  readonly named: number
  readonly inNamedSection: boolean
  /** Whether its own text matches the prompt. */
  readonly found: boolean
  /** How well it matches, where the best is 1. */
  readonly match: number
  /** What else speaks for it, on the same scale. */
  readonly context: number
}

export interface Ranking<P extends PageText> {
  /** In the order given. */
  readonly pages: ReadonlyArray<Ranked<P>>
  /** The prompt without the words that name a page or a section. */
  readonly subject: string
  /** Those that the prompt names by number. */
  readonly namedSections: ReadonlyArray<Section>
}

/** A table or an argument runs on more often than it has begun on the page before. */
const WEIGHT = { afterMatch: 0.4, beforeMatch: 0.2, sameTable: 0.9, divider: 0.7, nextSlide: 0.9, namedSection: 1 }
const DIVIDER_TERMS = 6

/** By bisection, since an outline may have thousands of entries. */
const countBefore = (pages: ReadonlyArray<PageText>, page: number): number => {
  let [low, high] = [0, pages.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((pages[middle]?.page ?? page) < page) low = middle + 1
    else high = middle
  }
  return low
}

/** What each page gains from a match beside it, or at the start of a table that runs on into it. */
const fromNeighbours = (pages: ReadonlyArray<PageText>, matches: ReadonlyArray<number>): Array<number> => {
  let carried = 0
  return pages.map((page, index) => {
    const [before, own] = [pages[index - 1], matches[index] ?? 0]
    const { top } = analysisOf(page).columns
    const runsOn = top > 0 && before?.page === page.page - 1 && analysisOf(before).columns.bottom === top
    carried = Math.max(own, runsOn ? WEIGHT.sameTable * carried : 0)
    // Squared, so that the neighbours of weak matches take few places.
    const beside = (step: number): number =>
      pages[index + step]?.page === page.page + step ? (matches[index + step] ?? 0) ** 2 : 0
    return Math.max(WEIGHT.afterMatch * beside(-1), WEIGHT.beforeMatch * beside(1), carried - own)
  })
}

/** A page with only a title, as between the parts of a slide deck, lends its match to the run of pages after it. */
const fromDividers = (pages: ReadonlyArray<PageText>, matches: ReadonlyArray<number>): Array<number> => {
  let lent = 0
  return pages.map((page, index) => {
    const [{ length }, own] = [analysisOf(page).terms, matches[index] ?? 0]
    const isDivider = length > 0 && length <= DIVIDER_TERMS && !/[.:]$/.test(page.markdown)
    lent = isDivider ? WEIGHT.divider * own : WEIGHT.nextSlide * lent
    return isDivider ? 0 : lent
  })
}

export const rank = Effect.fnUntraced(function* <P extends PageText>(
  documents: ReadonlyArray<Document<P>>,
  wholePrompt: string,
): Effect.fn.Return<Ranking<P>> {
  const prompt = trimmed(wholePrompt).normalize("NFC")
  const allPages = documents.flatMap(({ pages }) => pages)
  yield* analyseAll(allPages)

  let count = 0
  const parts = documents.map((document) => {
    const { pages } = document
    const start = count
    count += pages.length
    const sections = sectionsOf(document.outline, pageCountOf(document))
      .filter(hasSureEnd)
      .map(({ title, first, last }) => ({
        title,
        start: start + countBefore(pages, first),
        end: start + countBefore(pages, last + 1),
      }))
    return {
      pages,
      start,
      sections,
      named: namedIn(prompt.normalize("NFKC"), document),
    }
  })
  const subject = parts.flatMap(({ named }) => named.words).reduce((text, words) => text.replace(words, " "), prompt)
  const corpus = { pages: allPages, sections: parts.flatMap(({ sections }) => sections) }
  const matches = yield* (yield* Ranker).score(subject, corpus)

  const ranked = parts.flatMap(({ pages, start, named }, document) => {
    const scores = pages.map((_, index) => matches[start + index]?.score ?? 0)
    const [priors, neighbours] = [priorsOf(pages, subject), fromNeighbours(pages, scores)]
    const dividers = fromDividers(pages, scores)
    const places = new Map(named.pages.map((page, place) => [page, place]))
    return pages.map((page, index): Ranked<P> => {
      const inNamedSection = covers(named.sections, page.page)
      return {
        document,
        page,
        named: places.get(page.page) ?? Infinity,
        inNamedSection,
        found: matches[start + index]?.found ?? false,
        match: scores[index] ?? 0,
        context:
          Math.max(neighbours[index] ?? 0, dividers[index] ?? 0) +
          (priors[index] ?? 0) +
          (inNamedSection ? WEIGHT.namedSection : 0),
      }
    })
  })
  return { pages: ranked, subject, namedSections: parts.flatMap(({ named }) => named.sections) }
})

/** The pages that match the prompt or are named by it, best first. Context reorders them, but adds none. */
export const hitsOf = <P extends PageText>({ pages }: Ranking<P>): Array<Ranked<P>> => {
  const score = ({ match, context, inNamedSection }: Ranked<P>): number =>
    match * (1 + context / 2) + Number(inNamedSection)
  return pages
    .filter(({ found, named, inNamedSection }) => found || inNamedSection || named < Infinity)
    .sort((a, b) => a.named - b.named || score(b) - score(a))
}
