/** Lets a model ask for more pages, and adds those that the limits allow. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import { nameOf } from "../domain/model.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { type LoadedPdf, pdfsNamed, type Selection } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { counting, report } from "../domain/Progress.ts"
import {
  moreInstructions,
  type MoreRequest,
  NO_MORE_INSTRUCTIONS,
  PAGES_PER_SEARCH,
  withMoreKey,
} from "../request/more.ts"
import type { Question } from "../request/question.ts"
import { searchPages } from "../retrieval/search.ts"
import type { Step } from "./open.ts"
import type { Target } from "./routes.ts"
import { type Job, readPages } from "./steps.ts"

const MOST_ROUNDS = 2

/** A call that names its pages has chosen them itself. */
export const mayAskAgain = ({ call, rounds }: Job): boolean =>
  call.pages === undefined && call.section === undefined && rounds < MOST_ROUNDS

const unsentOf = ({ pdf, pages, unsent = [] }: Selection): Array<number> => {
  const sent = new Set(pages.map(({ page }) => page))
  return [...new Set([...unsent.map(({ page }) => page), ...pdf.wanted])].filter((page) => !sent.has(page))
}

const pagesLeft = ({ call, settings }: Job, { pages }: Selection): number =>
  Math.max(0, Math.min(settings.maxExtraPages, call.maxPages + settings.maxExtraPages - pages.length))

/** Tells the model how to ask for more, where it could get any. */
export const offerMore = (job: Job, { candidate }: Target, question: Question): Question => {
  const incomplete = (job.selections ?? []).filter((selection) => unsentOf(selection).length > 0)
  const left = Math.max(0, ...incomplete.map((selection) => pagesLeft(job, selection)))
  if (left === 0 || !mayAskAgain(job) || candidate.extractive) {
    return job.rounds > 0 && incomplete.length > 0 ? { ...question, instructions: NO_MORE_INSTRUCTIONS } : question
  }
  const schema = question.options?.schema
  return {
    ...question,
    instructions: moreInstructions(left, schema !== undefined),
    options: { ...question.options, ...(schema && { schema: withMoreKey(schema) }) },
  }
}

/** The same selection, with these pages read if they were not. */
const withPagesRead = Effect.fnUntraced(function* (selection: Selection, numbers: ReadonlyArray<number>) {
  const { pdf, unsent = [] } = selection
  const known = new Set(unsent.map(({ page }) => page))
  const unread = numbers.filter((page) => !known.has(page)).sort((a, b) => a - b)
  const [fresh] = unread.length === 0 ? [] : yield* readPages([{ pdf, numbers: unread }])
  return { ...selection, unsent: [...unsent, ...(fresh?.pages ?? [])] }
})

/** Pages named by number come first, then those that a search finds, and last the rest of the file, best fit first. */
const pagesAskedOf = Effect.fnUntraced(function* (selection: Selection, requests: ReadonlyArray<MoreRequest>) {
  const { pdf, unsent = [] } = selection
  const named = requests.flatMap(({ pages = "" }) =>
    PageRanges.expand(
      Result.getOrElse(PageRanges.parse(pages), () => []),
      pdf.document.pageCount,
    ),
  )
  const document = { file: pdf.name, pages: unsent.toSorted((a, b) => a.page - b.page), outline: pdf.document.outline }
  const searches = yield* Effect.forEach(
    requests.flatMap(({ search }) => search || []),
    (search) => searchPages(Stream.succeed(document), search, PAGES_PER_SEARCH),
  )
  const found = searches.flatMap(({ hits }) => hits)
  const rest = unsentOf(selection)
  const wantsAll = requests.some(({ pages }) => pages?.trim().toLowerCase() === "all")
  const available = new Set(rest)
  return [...new Set([...named, ...found.map(({ page }) => page), ...(wantsAll ? rest : [])])].filter((page) =>
    available.has(page),
  )
})

const extend = Effect.fnUntraced(function* (job: Job, given: Selection, requests: ReadonlyArray<MoreRequest>) {
  const searchable = yield* withPagesRead(given, requests.some(({ search }) => search) ? unsentOf(given) : [])
  const asked = yield* pagesAskedOf(searchable, requests)
  const granted = asked.slice(0, pagesLeft(job, given))
  const selection = yield* withPagesRead(searchable, granted)
  const byNumber = new Map(selection.unsent.map((page) => [page.page, page]))
  return {
    ...selection,
    // What the model asked for comes first, so that it is the first to get a picture.
    pages: [...granted.flatMap((page) => byNumber.get(page) ?? []), ...given.pages],
    unsent: selection.unsent.filter(({ page }) => !granted.includes(page)),
    refused: [...(given.refused ?? []), ...asked.slice(granted.length)],
  }
})

export const addPages: (
  job: Job,
  target: Target,
  selections: ReadonlyArray<Selection>,
  requests: ReadonlyArray<MoreRequest>,
) => Step<ReadonlyArray<Selection>, EngineFailed> = Effect.fn("PdfTool.more")(function* (
  job,
  { candidate, route },
  selections,
  requests,
) {
  const pdfs = selections.map(({ pdf }) => pdf)
  // A name that fits no file stands for all of them.
  const meantBy = (file = ""): ReadonlyArray<LoadedPdf> => {
    const named = pdfsNamed(file, pdfs)
    return named.length > 0 ? named : pdfs
  }
  const extended = yield* Effect.forEach(selections, (selection) =>
    extend(
      job,
      selection,
      requests.filter(({ file }) => meantBy(file).includes(selection.pdf)),
    ),
  )
  job.rounds++
  job.pictures.clear()
  const count = (all: ReadonlyArray<Selection>): number => all.flatMap(({ pages }) => pages).length
  const added = count(extended) - count(selections)
  yield* Effect.annotateCurrentSpan("pages", added)
  yield* Effect.flatMap(counting("pages", added), (advance) => advance(added))
  yield* report({ _tag: "Asking", model: nameOf(candidate), route })
  return extended
})
