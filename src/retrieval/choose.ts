/** Shares out a limited number of places among a document's pages. */
import { analysisOf, type Sheet } from "./analysis.ts"
import { bestOf, type Evidence, totalsOf } from "./bm25.ts"
import { likenessOf } from "./likeness.ts"
import { asksForSummary, hasSubject } from "./query.ts"
import { type Fit, rank } from "./rank.ts"
import type { Document } from "./structure.ts"
import { spread, survey } from "./survey.ts"

/** Under this score, an overview of the document is the better bet. */
const FAINT = 0.1
/** On the scale on which the best match is 1. */
const LIKENESS = 0.25
const MOST_LEADS = 4
/** A page with a picture and fewer terms than this says too little to be ranked. */
const FEWEST_TERMS = 15

const isUnreadable = ({ sheet }: Fit<Sheet>): boolean =>
  (sheet.picture ?? "none") !== "none" &&
  (analysisOf(sheet).terms.length < FEWEST_TERMS || sheet.markdown.includes("[garbled]"))

/** The best match, then the best for what that one lacks, and so on: no part of a question is crowded out by another. */
const leadsOf = (evidence: ReadonlyArray<Evidence>, count: number): Array<number> => {
  const [lead, score] = bestOf(totalsOf(evidence))
  if (count === 0 || score < FAINT) return []
  const lacking = evidence.filter((clue) => !clue.has(lead))
  return [lead, ...leadsOf(lacking, count - 1)]
}

/** The pages that something speaks for. Likeness only orders them. */
const bestFirst = <S extends Sheet>(fits: ReadonlyArray<Fit<S>>): Array<Fit<S>> => {
  const likeness = likenessOf(
    fits.map(({ sheet }) => sheet),
    fits.map(({ match }) => match),
  )
  return fits
    .map((fit, index) => ({ fit, score: fit.match + fit.context + LIKENESS * (likeness.get(index) ?? 0) }))
    .filter(({ fit }) => fit.match + fit.context > FAINT)
    .sort((a, b) => b.score - a.score)
    .map(({ fit }) => fit)
}

/** At most `count` pages, best fit first. */
export const choosePages = <S extends Sheet>(document: Document<S>, prompt: string, count: number): Array<S> => {
  const { fits, evidence, subject, outlines } = rank([document], prompt)
  const [outline = []] = outlines
  const pointed = hasSubject(subject)
  const fitting = pointed ? bestFirst(fits) : []
  const named = fits.filter(({ named }) => named < Infinity).sort((a, b) => a.named - b.named)
  const leads = pointed
    ? leadsOf(evidence, Math.min(MOST_LEADS, Math.ceil(count / 3))).flatMap((index) => fits[index] ?? [])
    : []

  const chosen = new Set<Fit<S>>()
  const take = (from: ReadonlyArray<Fit<S>>, most = count): void => {
    const fresh = from.filter((fit) => !chosen.has(fit))
    for (const fit of fresh.slice(0, Math.min(most, count - chosen.size))) chosen.add(fit)
  }
  const takeOverview = (from: ReadonlyArray<Fit<S>>, most = count): void => {
    const byNumber = new Map(from.filter((fit) => !chosen.has(fit)).map((fit) => [fit.sheet.page, fit]))
    const numbers = survey([...byNumber.keys()], outline, Math.min(most, count - chosen.size))
    take(numbers.flatMap((page) => byNumber.get(page) ?? []))
  }

  take(named.length <= count ? named : named.toSorted((a, b) => b.match - a.match))
  take(leads)
  if (fitting.length > 0) {
    // The answer is as likely to be on a page that ranking cannot read as on any other.
    const unreadable = fits.filter(isUnreadable)
    const share = Math.ceil(((count - chosen.size) * unreadable.length) / fits.length)
    const end = chosen.size + share
    take(fitting.filter(isUnreadable), share)
    const unhinted = unreadable.filter((fit) => !chosen.has(fit))
    take(spread(unhinted, end - chosen.size))
  }
  const section = fits.filter(({ inNamedSection }) => inNamedSection)
  const summaryShare = pointed ? Math.floor(count / 2) : count
  if (asksForSummary(subject)) takeOverview(section.length > 0 ? section : fits, summaryShare)
  take(fitting)
  takeOverview(section)
  takeOverview(fits)

  const first = [...named, ...leads.slice(0, 1), ...fitting].filter((fit) => chosen.has(fit))
  return Array.from(new Set([...first, ...chosen]), ({ sheet }) => sheet)
}
