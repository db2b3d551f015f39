/** Shares out a limited number of places among a document's pages. */
import * as Effect from "effect/Effect"
import type { PartialSection } from "../domain/pdf.ts"
import { analyseAll, analysisOf, type PageText } from "./analysis.ts"
import { type Document, outlineOf } from "./outline.ts"
import { overview, spread } from "./overview.ts"
import { mainTablesOf } from "./priors.ts"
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
/** One of several things that are asked gets too few places to spend them on neighbours. */
const SUBQUESTION_CONTEXT = 0.2
const MANY_SUBQUESTIONS = 4
const MAIN_TABLES = 4
const PAGES_PER_SUBQUESTION = 2
/** A page with a picture and fewer terms than this says too little to be ranked. */
const FEWEST_TERMS = 15

/** A scan that OCR did not reach counts, whatever stamp or footer is typed on it. */
const isUnreadable = (page: PageText): boolean =>
  (page.picture === "required" && page.ocrArea !== undefined) ||
  ((page.picture ?? "none") !== "none" &&
    (analysisOf(page).terms.length < FEWEST_TERMS || page.markdown.includes("[garbled]")))

/** The pages that something speaks for. */
const bestFirst = <P extends PageText>(ranked: ReadonlyArray<Ranked<P>>, contextWeight = 1): Array<P> =>
  ranked
    .map(({ page, match, context }) => ({ page, score: match + contextWeight * context }))
    .filter(({ score }) => score > FAINT)
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page)

/** The first of each list, then the second of each, and so on. */
const inTurns = <A>(lists: ReadonlyArray<ReadonlyArray<A>>): Array<A> =>
  lists
    .flatMap((list) => [...list.entries()])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item)

/** The pages that have a claim to a place, each list best first. */
interface Candidates<P> {
  /** The prompt without the words that name a page or a section. */
  readonly subject: string
  readonly named: ReadonlyArray<P>
  /** Those that the prompt names or is about. */
  readonly sections: ReadonlyArray<{ readonly title: string; readonly pages: ReadonlyArray<P> }>
  /** The best match, and the best for the words that it lacks, so that common words do not crowd out a rare one. */
  readonly best: ReadonlyArray<P>
  readonly forPrompt: ReadonlyArray<P>
  /** A list for each field, or for each of several things that the prompt asks. */
  readonly forParts: ReadonlyArray<ReadonlyArray<P>>
}

const candidatesOf = Effect.fnUntraced(function* <P extends PageText>(
  document: Document<P>,
  { prompt, fields }: Question,
  count: number,
): Effect.fn.Return<Candidates<P>> {
  const { pages: ranked, subject, namedSections } = yield* rank([document], prompt)
  const named = ranked.filter(({ named }) => named < Infinity)
  const parts = (fields.length > 0 ? fields : subquestionsOf(subject)).filter(hasSubject)
  const [best] = hasSubject(subject) ? bestFirst(ranked, 0) : []
  const rest = subjectWords(subject).filter((word) => best && !analysisOf(best).terms.includes(termOf(word)))
  const [forRest] = rest.length > 0 ? bestFirst((yield* rank([document], rest.join(" "))).pages, 0) : []
  return {
    subject,
    named: named
      .toSorted((a, b) => (named.length <= count ? a.named - b.named : b.match - a.match))
      .map(({ page }) => page),
    sections: [...namedSections, ...sectionsAbout(allSectionsOf(document), subject)].map((section) => {
      const numbers = new Set(pagesOf(section, document.pages))
      return { title: section.title, pages: document.pages.filter(({ page }) => numbers.has(page)) }
    }),
    best: [best, forRest].filter((page) => page !== undefined),
    forPrompt: hasSubject(subject) ? bestFirst(ranked) : [],
    forParts: yield* Effect.forEach(parts, (part) =>
      Effect.map(rank([document], part), ({ pages }) => bestFirst(pages, SUBQUESTION_CONTEXT)),
    ),
  }
})

/** Fills the places, from the strongest claim to the weakest. */
const fill = <P extends PageText>(
  { pages, outline }: Document<P>,
  { subject, named, sections, best, forPrompt, forParts }: Candidates<P>,
  { fields }: Question,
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
  take([best, ...forParts].flatMap((list) => list.slice(0, 1)))
  // Whatever their words, some of many facts are likely to be on the first page or in the main tables.
  if (forParts.length >= MANY_SUBQUESTIONS) take([...pages.slice(0, 1), ...mainTablesOf(pages).slice(0, MAIN_TABLES)])
  take(inTurns([best, ...forParts].map((list) => list.slice(0, PAGES_PER_SUBQUESTION))))
  if ([forPrompt, ...forParts].some((list) => list.length > 0)) {
    // The answer is as likely to be on a page that ranking cannot read as on any other.
    const unreadable = pages.filter(isUnreadable)
    const end = chosen.size + Math.round(((count - chosen.size) * unreadable.length) / pages.length)
    take(forPrompt.filter(isUnreadable), end - chosen.size)
    take(spread(unchosen(unreadable), end - chosen.size))
  }
  if (fields.length > 0) take(inTurns([forPrompt, ...forParts]))
  const forSummary = hasSubject(subject) ? Math.floor(count / 2) : count
  if (asksForSummary(subject)) takeOverview(inSections.size > 0 ? inSections : pages, forSummary)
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
  const chosen = fill(document, candidates, question, count)

  const { named, sections, best, forPrompt, forParts } = candidates
  const byFit = inTurns([[...best.slice(0, 1), ...forPrompt], ...(question.fields.length > 0 ? forParts : [])])
  const order = [...new Set([...named, ...byFit, ...chosen])]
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
