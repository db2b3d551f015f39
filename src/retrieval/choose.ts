/** Shares out a limited number of places among a document's pages. */
import * as Effect from "effect/Effect"
import type { PartialSection } from "../domain/pdf.ts"
import { analyseAll, analysisOf, type PageText } from "./analysis.ts"
import { type Document, outlineOf } from "./outline.ts"
import { overview, spread } from "./overview.ts"
import { mainTablePriors } from "./priors.ts"
import { asksForSummary, hasSubject, subjectWords, subquestionsOf } from "./query.ts"
import { rank, type Ranked } from "./rank.ts"
import { allSectionsOf, pagesOf, sectionsAbout } from "./sections.ts"
import { termOf } from "./terms.ts"

export interface Question {
  readonly prompt: string
  /** What each field of a typed answer asks for. */
  readonly fields: ReadonlyArray<string>
}

export interface Choice<P> {
  /** Best first. */
  readonly pages: ReadonlyArray<P>
  /** The others, best first. */
  readonly unsent: ReadonlyArray<P>
  readonly partial: ReadonlyArray<PartialSection>
}

/** Under this score, an overview of the document is the better bet. */
const FAINT = 0.1
/** How the odds that a page holds a fact grow with its scores and shrink with its place. Fitted to labelled fields. */
const ODDS = { match: 8, place: -0.7, firstPage: 2, lastPage: 0.3 }
/** A page that matches nothing needs these odds to take a place from the overview. */
const LEAST_ODDS = 0.25
/** The parts of a prompt get these places each, and the rest go to the prompt as a whole. */
const PAGES_PER_PART = 3
/** A schema's fields get these places each before a summary gets any. */
const PAGES_PER_FIELD = 2
/** A page with a picture and fewer terms than this says too little to be ranked. */
const FEWEST_TERMS = 15

/** A scan that OCR did not reach counts, whatever stamp or footer is typed on it. */
const isUnreadable = (page: PageText): boolean =>
  (page.picture === "required" && page.ocrArea !== undefined) ||
  ((page.picture ?? "none") !== "none" &&
    (analysisOf(page).terms.length < FEWEST_TERMS || page.markdown.includes("[garbled]")))

/** The pages that something speaks for. */
const bestFirst = <P extends PageText>(ranked: ReadonlyArray<Ranked<P>>): Array<P> =>
  ranked
    .map(({ page, match, context }) => ({ page, score: match + context }))
    .filter(({ score }) => score > FAINT)
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page)

const oddsByPlace = (index: number, count: number): number =>
  index === 0 ? ODDS.firstPage : index === count - 1 ? ODDS.lastPage : (index + 1) ** ODDS.place

/**
 * Orders pages by how many of several facts each is likely to hold. A fact with one clear page takes one place, and
 * leaves more for those in doubt. One that matches nowhere falls to the opening pages and the main tables.
 */
const byExpectedFacts = <P extends PageText>(
  pages: ReadonlyArray<P>,
  rankings: ReadonlyArray<ReadonlyArray<Ranked<P>>>,
): Array<P> => {
  const priorOdds = mainTablePriors(pages).map((prior, index) => prior ** 2 + oddsByPlace(index, pages.length))
  const chances = rankings.map((ranked) => {
    // Taken from each score, so that those of another ranker cannot overflow.
    const top = ranked.reduce((most, { match }) => Math.max(most, match), 0)
    const odds = ranked.map(({ match }, index) => Math.exp(ODDS.match * (match - top)) * (priorOdds[index] ?? 0))
    const sum = odds.reduce((a, b) => a + b, 0)
    return odds.map((own) => own / sum)
  })
  return pages
    .map((page, index) => ({ page, facts: chances.reduce((sum, own) => sum + (own[index] ?? 0), 0) }))
    .filter((_, at) => (priorOdds[at] ?? 0) > LEAST_ODDS || rankings.some((ranked) => (ranked[at]?.match ?? 0) > FAINT))
    .sort((a, b) => b.facts - a.facts)
    .map(({ page }) => page)
}

/** The best page, and the best for the words that it lacks, so that common words do not crowd out a rare one. */
const coverWords = Effect.fnUntraced(function* <P extends PageText>(
  document: Document<P>,
  subject: string,
  best: P | undefined,
): Effect.fn.Return<Array<P>> {
  if (best === undefined) return []
  const rest = subjectWords(subject).filter((word) => !analysisOf(best).terms.includes(termOf(word)))
  const { pages = [] } = rest.length > 0 ? yield* rank([document], rest.join(" ")) : {}
  return [best, ...bestFirst(pages.map((page) => ({ ...page, context: 0 }))).slice(0, 1)]
})

/** The pages that have a claim to a place, each list best first. */
interface Candidates<P> {
  /** The prompt without the words that name a page or a section. */
  readonly subject: string
  readonly named: ReadonlyArray<P>
  /** Those that the prompt names or is about. */
  readonly sections: ReadonlyArray<{ readonly title: string; readonly pages: ReadonlyArray<P> }>
  readonly forPrompt: ReadonlyArray<P>
  /** For the fields of a schema, or for the things that a prompt asks. */
  readonly forParts: ReadonlyArray<P>
}

const candidatesOf = Effect.fnUntraced(function* <P extends PageText>(
  document: Document<P>,
  { prompt, fields }: Question,
  count: number,
): Effect.fn.Return<Candidates<P>> {
  const { pages: ranked, subject, namedSections } = yield* rank([document], prompt)
  const named = ranked.filter(({ named }) => named < Infinity)
  const forPrompt = hasSubject(subject) ? bestFirst(ranked) : []
  const parts = (fields.length > 0 ? fields : subquestionsOf(subject)).filter(hasSubject)
  const rankings = yield* Effect.forEach(parts, (part) => Effect.map(rank([document], part), ({ pages }) => pages))
  const forParts =
    parts.length === 0
      ? yield* coverWords(document, subject, forPrompt[0])
      : byExpectedFacts(document.pages, hasSubject(subject) ? [ranked, ...rankings] : rankings)
  return {
    subject,
    named: named
      .toSorted((a, b) => (named.length <= count ? a.named - b.named : b.match - a.match))
      .map(({ page }) => page),
    sections: [...namedSections, ...sectionsAbout(allSectionsOf(document), subject)].map((section) => {
      const numbers = new Set(pagesOf(section, document.pages))
      return { title: section.title, pages: document.pages.filter(({ page }) => numbers.has(page)) }
    }),
    forPrompt,
    forParts: fields.length > 0 ? forParts : forParts.slice(0, PAGES_PER_PART * Math.max(1, parts.length)),
  }
})

/** Fills the places, from the strongest claim to the weakest. */
const fill = <P extends PageText>(
  { pages, outline }: Document<P>,
  { subject, named, sections, forPrompt, forParts }: Candidates<P>,
  fieldCount: number,
  count: number,
): ReadonlySet<P> => {
  const chosen = new Set<P>()
  const unchosen = (from: Iterable<P>): Array<P> => [...new Set(from)].filter((page) => !chosen.has(page))
  const take = (from: Iterable<P>, most = count): void => {
    for (const page of unchosen(from).slice(0, Math.min(most, count - chosen.size))) chosen.add(page)
  }
  const takeOverview = (from: Iterable<P>, most = count): void => {
    const byNumber = new Map(unchosen(from).map((page) => [page.page, page]))
    const numbers = overview([...byNumber.keys()], outline, Math.min(most, count - chosen.size))
    take(numbers.flatMap((page) => byNumber.get(page) ?? []))
  }
  const inSections = new Set(sections.flatMap((section) => section.pages))

  take(named)
  if (chosen.union(inSections).size <= count) take(inSections)
  take(forParts, Math.ceil(count / 2))
  if (forPrompt.length + forParts.length > 0) {
    // The answer is as likely to be on a page that ranking cannot read as on any other.
    const unreadable = pages.filter(isUnreadable)
    const end = chosen.size + Math.round(((count - chosen.size) * unreadable.length) / pages.length)
    take(forPrompt.filter(isUnreadable), end - chosen.size)
    take(spread(unchosen(unreadable), end - chosen.size))
  }
  take(forParts.slice(0, PAGES_PER_FIELD * fieldCount))
  const forSummary = hasSubject(subject) ? Math.floor(count / 2) : count
  if (asksForSummary(subject)) takeOverview(inSections.size > 0 ? inSections : pages, forSummary)
  take(forParts)
  take(forPrompt.filter((page) => inSections.has(page)))
  takeOverview(inSections)
  take(forPrompt)
  takeOverview(pages)
  return chosen
}

/** At most `count` pages. */
export const choosePages = Effect.fnUntraced(function* <P extends PageText>(
  given: Document<P>,
  question: Question,
  count: number,
): Effect.fn.Return<Choice<P>> {
  yield* analyseAll(given.pages)
  const document = { ...given, outline: outlineOf(given) }
  const candidates = yield* candidatesOf(document, question, count)
  const chosen = fill(document, candidates, question.fields.length, count)

  const { named, sections, forPrompt, forParts } = candidates
  const order = [...new Set([...named, ...(question.fields.length > 0 ? forParts : forPrompt), ...chosen])]
  const next = new Set([...sections.flatMap(({ pages }) => pages), ...order, ...given.pages])
  return {
    pages: order.filter((page) => chosen.has(page)),
    unsent: [...next].filter((page) => !chosen.has(page)),
    partial: sections.flatMap(({ title, pages }) => {
      const { sent = [], missing } = Object.groupBy(pages, (page) => (chosen.has(page) ? "sent" : "missing"))
      return missing ? { title, sent: sent.map(({ page }) => page), missing: missing.map(({ page }) => page) } : []
    }),
  }
})
