/** Brings together all that speaks for each page: its words, its neighbours, its kind, and being named. */
import type { OutlineEntry } from "../domain/page.ts"
import { covers } from "../domain/pageRanges.ts"
import { analysisOf, type Sheet } from "./analysis.ts"
import { bestOf, type Evidence, totalsOf } from "./bm25.ts"
import { type Heading, match } from "./match.ts"
import { namedIn } from "./named.ts"
import { priorsOf } from "./priors.ts"
import { trimmed } from "./query.ts"
import { type Document, printedOutline, sectionsOf } from "./structure.ts"
import { termsOf } from "./terms.ts"

export interface Fit<S extends Sheet> {
  readonly document: number
  readonly sheet: S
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

export interface Ranking<S extends Sheet> {
  /** In the order given, which is also how `evidence` counts them. */
  readonly fits: ReadonlyArray<Fit<S>>
  readonly evidence: ReadonlyArray<Evidence>
  /** The prompt without the words that name a page or a section. */
  readonly subject: string
  readonly outlines: ReadonlyArray<ReadonlyArray<OutlineEntry>>
}

/** A table or an argument runs on more often than it has begun on the page before. */
const WEIGHT = { afterMatch: 0.4, beforeMatch: 0.2, sameTable: 0.9, namedSection: 1 }
/** Words that are on nearly every page score under this, and must not be scaled up to a good match. */
const WEAKEST_BEST = 1

/** By bisection, since an outline may have thousands of entries. */
const countBefore = (pages: ReadonlyArray<Sheet>, page: number): number => {
  let [low, high] = [0, pages.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((pages[middle]?.page ?? page) < page) low = middle + 1
    else high = middle
  }
  return low
}

/** A table that runs on takes its match along. Gives what that adds to each page's own. */
const carriedOver = (pages: ReadonlyArray<Sheet>, matches: ReadonlyArray<number>): Array<number> => {
  let carried = 0
  return pages.map((sheet, index) => {
    const [before, own] = [pages[index - 1], matches[index] ?? 0]
    const { top } = analysisOf(sheet).columns
    const runsOn = top > 0 && before?.page === sheet.page - 1 && analysisOf(before).columns.bottom === top
    carried = Math.max(own, runsOn ? WEIGHT.sameTable * carried : 0)
    return carried - own
  })
}

export const rank = <S extends Sheet>(documents: ReadonlyArray<Document<S>>, wholePrompt: string): Ranking<S> => {
  const prompt = trimmed(wholePrompt).normalize("NFC")
  let count = 0
  const parts = documents.map(({ pages, pageCount = pages.at(-1)?.page ?? 0, outline: own }) => {
    const outline = own.length > 0 ? own : printedOutline(pages)
    const sections = sectionsOf(outline, pageCount)
    const start = count
    count += pages.length
    const headings = sections.map(({ title, first, last }): Heading => ({
      terms: termsOf(title),
      start: start + countBefore(pages, first),
      end: start + countBefore(pages, last + 1),
    }))
    return { pages, outline, start, headings, named: namedIn(prompt.normalize("NFKC"), pages, sections, pageCount) }
  })

  const subject = parts.flatMap(({ named }) => named.words).reduce((text, words) => text.replace(words, " "), prompt)
  const { evidence, found } = match(
    parts.flatMap(({ pages }) => pages),
    subject,
    parts.flatMap(({ headings }) => headings),
  )
  const scores = totalsOf(evidence)
  const best = Math.max(WEAKEST_BEST, bestOf(scores)[1])

  const fits = parts.flatMap(({ pages, start, named }, document) => {
    const priors = priorsOf(pages, subject)
    const places = new Map(named.pages.map((page, place) => [page, place]))
    const matches = pages.map((_, index) => (scores.get(start + index) ?? 0) / best)
    const carried = carriedOver(pages, matches)
    return pages.map((sheet, index): Fit<S> => {
      // Squared, so that the neighbours of weak matches take few places.
      const beside = (step: number): number =>
        pages[index + step]?.page === sheet.page + step ? (matches[index + step] ?? 0) ** 2 : 0
      const inNamedSection = covers(named.ranges, sheet.page)
      const neighbours = Math.max(WEIGHT.afterMatch * beside(-1), WEIGHT.beforeMatch * beside(1), carried[index] ?? 0)
      return {
        document,
        sheet,
        named: places.get(sheet.page) ?? Infinity,
        inNamedSection,
        found: found.has(start + index),
        match: matches[index] ?? 0,
        context: neighbours + (priors[index] ?? 0) + (inNamedSection ? WEIGHT.namedSection : 0),
      }
    })
  })
  return { fits, evidence, subject, outlines: parts.map(({ outline }) => outline) }
}

/** The sheets that match the prompt or are named by it, best first. Context reorders them, but adds none. */
export const hitsOf = <S extends Sheet>({ fits }: Ranking<S>): Array<Fit<S>> => {
  const score = ({ match, context, inNamedSection }: Fit<S>): number =>
    match * (1 + context / 2) + Number(inNamedSection)
  return fits
    .filter(({ found, named, inNamedSection }) => found || inNamedSection || named < Infinity)
    .sort((a, b) => a.named - b.named || score(b) - score(a))
}
