/** The route by extraction: one window is one request; several are read into notes, and the answer is made of those. */
import * as Effect from "effect/Effect"
import type { Form, LastRequest, Question } from "../request/question.ts"
import type { AttemptError } from "./attempts.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { Turn } from "./Fallback.ts"
import { counting } from "../domain/Progress.ts"
import type { Candidate, Request } from "../domain/model.ts"
import { Provider } from "../providers/Provider.ts"
import type { ProviderError } from "../domain/ProviderError.ts"
import { Settings } from "../settings/Settings.ts"
import { Compose } from "../stages/Compose.ts"
import { Extract } from "../stages/Extract.ts"
import type { AskCall } from "../domain/call.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import { makeEasel } from "./pictureCache.ts"
import { makeNotebook } from "./notes.ts"
import { notesPrompt, requestFromNotes } from "../request/notes.ts"
import { LEGIBLE_PIXELS } from "../domain/page.ts"
import { Render } from "../stages/Render.ts"
import { Select } from "../stages/Select.ts"
import type { Selection } from "../domain/pdf.ts"
import { contextOf, textTokensOf, tokensOfPixels } from "../request/tokens.ts"
import { Windows } from "../stages/Windows.ts"

/** Does all that comes before a turn's last request. */
export type Prepare = (turn: Turn, question: Question) => Effect.Effect<LastRequest, AttemptError>

/** One serves a whole call, so that pages are extracted, drawn and noted once however many models are tried. */
export type Extraction = (pdfs: ReadonlyArray<LoadedPdf>, call: AskCall, form: Form<unknown>) => Effect.Effect<Prepare>

export type Needs = Extract | Select | Windows | Render | Compose | Provider | Settings

/** Says what a refusal means for this request: text alone, or smaller windows. */
const diagnosed = (error: ProviderError, candidate: Candidate, request: Request): ProviderError => {
  const { reason } = error
  if (reason._tag !== "InputRefused" && reason._tag !== "InputDropped") return error
  const because = reason._tag === "InputRefused" ? reason.because : "size"
  const pictures = request.documents.filter(({ type }) => type === "image").length
  if (because === "media" && pictures > 0) return error.with({ reason: { _tag: "PicturesRefused" } })
  if (because !== "size" || (reason.contextWindow ?? Infinity) < contextOf(candidate)) return error
  // The server names no smaller context, so one is tried that holds half of this request, and an answer in its last quarter.
  const size = Math.min(contextOf(candidate), textTokensOf(request) + pictures * tokensOfPixels(LEGIBLE_PIXELS))
  return error.with({ reason: { ...reason, contextWindow: Math.floor(size / 2 / 0.75) } })
}

export const make: Effect.Effect<Extraction, never, Needs> = Effect.gen(function* () {
  const [extract, select, windows] = yield* Effect.all([Extract, Select, Windows])
  const [render, compose, provider, settings] = yield* Effect.all([Render, Compose, Provider, Settings])

  const ask: Provider["Service"]["ask"] = (candidate, request, onText) =>
    Effect.mapError(provider.ask(candidate, request, onText), (error) => diagnosed(error, candidate, request))

  const choosePages = Effect.fnUntraced(function* (pdfs: ReadonlyArray<LoadedPdf>, call: AskCall) {
    const lists = yield* Effect.forEach(pdfs, (pdf) =>
      Effect.map(select.shortlist(pdf, call), (list) => ({ pdf, list })),
    )
    const advance = yield* counting("pages", lists.flatMap(({ list }) => list).length)
    const choose = ({ pdf, list }: (typeof lists)[number]): Effect.Effect<Selection, EngineFailed> =>
      extract.pages(pdf, list).pipe(
        Effect.tap(() => advance(list.length)),
        Effect.flatMap((pages) => select.choose(pdf, pages, call)),
      )
    return yield* Effect.forEach(lists, choose, { concurrency: 2 })
  })

  return Effect.fnUntraced(function* (pdfs, call, form) {
    const chosen = yield* Effect.cached(choosePages(pdfs, call))
    const forNotes = notesPrompt(call.prompt, form.needs)
    const easel = makeEasel(render)
    const notebook = makeNotebook({
      prompt: forNotes,
      windows,
      easel,
      compose,
      ask,
      concurrency: settings.concurrentWindows,
    })

    return Effect.fnUntraced(function* (turn, { prompt, options }): Effect.fn.Return<LastRequest, AttemptError> {
      const { candidate, route } = turn
      const selections = yield* chosen
      // Pages that were chosen for one prompt will not be sent with the next.
      const cache = options?.cache === true && selections.every(({ pdf, pages }) => pages.length === pdf.wanted.length)

      const packed = yield* windows.pack(candidate, { selections, prompt, withPictures: route === "pictures" })
      if (packed.length <= 1 && notebook.notesFor(turn).length === 0) {
        const drawing = yield* easel.draw(route, selections)
        return Effect.fnUntraced(function* (question) {
          const { request, deliveries } = yield* compose.request(candidate, { prompt: question.prompt, ...drawing })
          return { reply: yield* ask(candidate, { ...request, ...options, cache }, question.onText), deliveries }
        })
      }

      const { notes, deliveries } = yield* notebook.fill(turn, { selections, lastPrompt: prompt, cache })
      return (question) => {
        const request = { ...requestFromNotes(candidate, notes, question.prompt, deliveries), ...options, cache: false }
        return Effect.map(ask(candidate, request, question.onText), (reply) => ({ reply, deliveries }))
      }
    })
  })
})
