/** The steps of extraction that do more than call their stage, and what they keep between attempts. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import { hasOmission } from "../domain/omission.ts"
import type { Page, PagePart } from "../domain/page.ts"
import { type LoadedPdf, type Pictures, type Selection, withoutOcr } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { counting } from "../domain/Progress.ts"
import { type Note, notesPrompt, unnoted } from "../request/notes.ts"
import { type Asking, paragraphs, type Question } from "../request/question.ts"
import type { ContextTooSmall } from "../request/tokens.ts"
import { Settings } from "../settings/Settings.ts"
import { Extract } from "../stages/Extract.ts"
import { Render } from "../stages/Render.ts"
import { Select } from "../stages/Select.ts"
import { type Window, Windows } from "../stages/Windows.ts"
import type { Step } from "./open.ts"
import type { Target } from "./routes.ts"

/** One `ask` call as its attempts see it. What one model was given is kept for the next. */
export interface Job<A = unknown> extends Asking<A> {
  readonly pdfs: NonEmptyReadonlyArray<LoadedPdf>
  readonly settings: Settings["Service"]
  /** The pages to send. Absent until a model needs extraction. */
  selections?: ReadonlyArray<Selection>
  /** How many times a model has asked for more pages. */
  rounds: number
  /** The pictures of each window that has no notes yet, by `windowKey`. */
  readonly pictures: Map<string, Pictures>
  notes: Array<Note>
}

export type Selections = ReadonlyArray<Selection>

/** Reads some pages of each PDF, and reports progress. */
export const readPages = Effect.fnUntraced(function* (
  lists: ReadonlyArray<{ readonly pdf: LoadedPdf; readonly numbers: ReadonlyArray<number> }>,
): Effect.fn.Return<Selections, EngineFailed, Extract> {
  const extract = yield* Extract
  const advance = yield* counting("pages", lists.flatMap(({ numbers }) => numbers).length)
  return yield* Effect.forEach(
    lists,
    ({ pdf, numbers }) =>
      extract.pages(pdf, numbers).pipe(
        Effect.tap(() => advance(numbers.length)),
        Effect.map((pages) => ({ pdf, pages })),
      ),
    { concurrency: 2 },
  )
})

/** Reads the pages that may be chosen. OCR is slow, so it runs now only where the text is needed to rank them. */
export const extractPages = Effect.fnUntraced(function* ({ pdfs, call }: Job) {
  const select = yield* Select
  const lists = yield* Effect.forEach(pdfs, (pdf) =>
    Effect.map(select.shortlist(pdf, call), (numbers) => ({
      pdf: numbers.length > call.maxPages ? pdf : withoutOcr(pdf),
      numbers,
    })),
  )
  return (yield* readPages(lists)).map(({ pages }, index): Selection => ({ pdf: pdfs[index]!, pages }))
})

/** `extractPages` may have skipped OCR. It runs now if the model gets no pictures, and so could not read a scan. */
export const readScans = ({ route }: Target, selections: Selections): Step<Selections, EngineFailed> => {
  const isPutOff = (page: Page): boolean =>
    page.ocrArea !== undefined && !hasOmission(page, "OcrNotReached") && !hasOmission(page, "OcrFailed")
  return Effect.forEach(selections, (selection) => {
    const numbers = selection.pages.filter(isPutOff).map(({ page }) => page)
    if (route !== "text" || !selection.pdf.ocr || numbers.length === 0) return Effect.succeed(selection)
    return Effect.map(
      Extract.use((extract) => extract.pages(selection.pdf, numbers)),
      (read) => ({
        ...selection,
        pages: selection.pages.map((page) => read.find((other) => other.page === page.page) ?? page),
      }),
    )
  })
}

/** The notes from earlier attempts that are short enough for this one's model. */
export const usableNotes = ({ notes }: Job, { candidate }: Target): Array<Note> =>
  notes.filter(({ tokens }) => tokens <= candidate.maxOutputTokens)

/** Packs the pages that have no notes yet. A window must leave room for the question or for a request for notes. */
export const packWindows = (
  job: Job,
  target: Target,
  selections: Selections,
  question: Question,
): Step<ReadonlyArray<Window>, ContextTooSmall> => {
  const forAnswer = paragraphs(question.instructions ?? "", question.prompt)
  const forNotes = notesPrompt(job.call.prompt, job.form.needs)
  return Windows.use((windows) =>
    windows.pack(target.candidate, {
      selections: unnoted(selections, usableNotes(job, target)),
      prompt: forAnswer.length > forNotes.length ? forAnswer : forNotes,
      withPictures: target.route === "pictures",
    }),
  )
}

/** The same for windows that hold the same content, although they were packed for different models. */
export const windowKey = (window: Window): string =>
  JSON.stringify(
    window.map(({ pdf, pages }) => [
      pdf.name,
      pages.map(({ page, part, markdown }: PagePart) => [page, part, markdown.length]),
    ]),
  )

/** Absent when the text goes alone. */
export const renderPictures = Effect.fnUntraced(function* (
  job: Job,
  { route }: Target,
  window: Window,
): Effect.fn.Return<Pictures | undefined, never, Render> {
  if (route === "text") return undefined
  const key = windowKey(window)
  const pictures = job.pictures.get(key) ?? (yield* Render.use((render) => render.withinBudget(window)))
  job.pictures.set(key, pictures)
  return pictures
})
