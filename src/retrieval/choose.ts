/** Shares out a limited number of places among a document's pages. */
import * as Effect from "effect/Effect"
import type { PartialSection } from "../domain/pdf.ts"
import { analyseAll, analysisOf, type PageText } from "./analysis.ts"
import { similarityOf } from "./feedback.ts"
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
/** On the scale on which the best match is 1. */
const SIMILARITY = 0.25
const MOST_COVERING = 4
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

/** The pages that something speaks for. Resembling the best matches only orders them. */
const bestFirst = <P extends PageText>(ranked: ReadonlyArray<Ranked<P>>): Array<P> => {
  const similarity = similarityOf(
    ranked.map(({ page }) => page),
    ranked.map(({ match }) => match),
  )
  return ranked
    .map(({ page, match, context }, index) => ({ page, score: match + context, extra: similarity.get(index) ?? 0 }))
    .filter(({ score }) => score > FAINT)
    .sort((a, b) => b.score - a.score + SIMILARITY * (b.extra - a.extra))
    .map(({ page }) => page)
}

/** For one of several things that are asked, which gets too few places to spend them on neighbours. */
const ownMatchFirst = <P extends PageText>(ranked: ReadonlyArray<Ranked<P>>): Array<P> =>
  ranked
    .filter(({ match }) => match > FAINT)
    .sort((a, b) => b.match - a.match + SUBQUESTION_CONTEXT * (b.context - a.context))
    .map(({ page }) => page)

/** The best match, then the best for the words that it lacks, and so on, so that common words do not crowd out a rare one. */
const covering = Effect.fnUntraced(function* <P extends PageText>(
  document: Document<P>,
  subject: string,
  ranked: ReadonlyArray<Ranked<P>>,
  count: number,
) {
  const pages: Array<P> = []
  for (let [words, matches] = [subjectWords(subject), ranked]; ;) {
    const [best] = matches.toSorted((a, b) => b.match - a.match)
    if (best === undefined || best.match < FAINT) return pages
    words = words.filter((word) => !analysisOf(best.page).terms.includes(termOf(word)))
    if (pages.push(best.page) === count || words.length === 0) return pages
    matches = (yield* rank([document], words.join(" "))).pages
  }
})

/** The first of each list, then the second of each, and so on. */
const inTurns = <A>(lists: ReadonlyArray<ReadonlyArray<A>>): Array<A> =>
  lists
    .flatMap((list) => [...list.entries()])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item)

/** At most `count` pages. */
export const choosePages = Effect.fnUntraced(function* <P extends PageText>(
  given: Document<P>,
  { prompt, fields }: Question,
  count: number,
): Effect.fn.Return<Choice<P>> {
  const { pages } = given
  yield* analyseAll(pages)
  const document = { ...given, outline: outlineOf(given) }
  const { pages: ranked, subject, namedSections } = yield* rank([document], prompt)
  const pointed = hasSubject(subject)
  const fitting = pointed ? bestFirst(ranked) : []
  const best = pointed ? yield* covering(document, subject, ranked, Math.min(MOST_COVERING, Math.ceil(count / 3))) : []
  const named = ranked.filter(({ named }) => named < Infinity)
  named.sort((a, b) => (named.length <= count ? a.named - b.named : b.match - a.match))

  const asked = fields.length > 0 ? fields : subquestionsOf(subject)
  const forEach = yield* Effect.forEach(asked.filter(hasSubject), (question) =>
    Effect.map(rank([document], question), (ranking) => ownMatchFirst(ranking.pages)),
  )
  const sections = [...namedSections, ...sectionsAbout(allSectionsOf(given), subject)].map((section) => {
    const numbers = new Set(pagesOf(section, pages))
    return { title: section.title, pages: pages.filter(({ page }) => numbers.has(page)) }
  })
  const inSections = new Set(sections.flatMap((section) => section.pages))

  const chosen = new Set<P>()
  const take = (from: ReadonlyArray<P>, most = count): void => {
    const fresh = new Set(from.filter((page) => !chosen.has(page)))
    for (const page of [...fresh].slice(0, Math.min(most, count - chosen.size))) chosen.add(page)
  }
  const takeOverview = (from: ReadonlyArray<P>, most = count): void => {
    const byNumber = new Map(from.filter((page) => !chosen.has(page)).map((page) => [page.page, page]))
    const numbers = overview([...byNumber.keys()], document.outline, Math.min(most, count - chosen.size))
    take(numbers.flatMap((page) => byNumber.get(page) ?? []))
  }

  take(named.map(({ page }) => page))
  if (new Set([...chosen, ...inSections]).size <= count) take([...inSections])
  take(inTurns([best, ...forEach].map((list) => list.slice(0, 1))))
  // Whatever their words, some of many facts are likely to be on the first page or in the main tables.
  if (forEach.length >= MANY_SUBQUESTIONS) take([...pages.slice(0, 1), ...mainTablesOf(pages).slice(0, MAIN_TABLES)])
  take(inTurns([best, ...forEach.map((list) => list.slice(0, PAGES_PER_SUBQUESTION))]))
  if (fitting.length + forEach.flat().length > 0) {
    // The answer is as likely to be on a page that ranking cannot read as on any other.
    const unreadable = pages.filter(isUnreadable)
    const end = chosen.size + Math.ceil(((count - chosen.size) * unreadable.length) / pages.length)
    take(fitting.filter(isUnreadable), end - chosen.size)
    take(
      spread(
        unreadable.filter((page) => !chosen.has(page)),
        end - chosen.size,
      ),
    )
  }
  if (fields.length > 0) take(inTurns([fitting, ...forEach]))
  if (asksForSummary(subject))
    takeOverview(inSections.size > 0 ? [...inSections] : pages, pointed ? Math.floor(count / 2) : count)
  take(fitting.filter((page) => inSections.has(page)))
  takeOverview([...inSections])
  take(fitting)
  takeOverview(pages)

  const byFit = inTurns([[...best.slice(0, 1), ...fitting], ...(fields.length > 0 ? forEach : [])])
  const order = [...new Set([...named.map(({ page }) => page), ...byFit, ...chosen])]
  return {
    pages: order.filter((page) => chosen.has(page)),
    unsent: [...new Set([...inSections, ...order, ...pages])].filter((page) => !chosen.has(page)),
    partial: sections.flatMap(({ title, pages: all }) => {
      const { sent = [], missing } = Object.groupBy(all, (page) => (chosen.has(page) ? "sent" : "missing"))
      return missing ? { title, sent: sent.map(({ page }) => page), missing: missing.map(({ page }) => page) } : []
    }),
  }
})
