/** `ask`: from the arguments to the answer. Every stage is here, in order. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import type { AskArguments } from "../domain/arguments.ts"
import type { TextSink } from "../domain/model.ts"
import { Provider } from "../providers/Provider.ts"
import { type Form, PromptCache, questionFor } from "../request/question.ts"
import { Settings } from "../settings/Settings.ts"
import { Compose } from "../stages/Compose.ts"
import { Input } from "../stages/Input.ts"
import { requireChain } from "../stages/internal/modelChain.ts"
import { Models } from "../stages/Models.ts"
import { Select } from "../stages/Select.ts"
import { Verify } from "../stages/Verify.ts"
import { askResult, countDelivered } from "./askResult.ts"
import { type Attempt, Fallback } from "./Fallback.ts"
import { addPages, offerMore } from "./more.ts"
import { composeFromNotes, needsNotes } from "./notes.ts"
import { applyPolicy, loadPdfs, resolveReferences } from "./open.ts"
import { askProvider, sendNatively } from "./send.ts"
import { extractPages, type Job, packWindows, readScans, renderPictures, type Selections } from "./steps.ts"

export const ask = Effect.fnUntraced(function* <A>(
  given: AskArguments,
  formOf: (cite: boolean) => Form<A>,
  onText?: TextSink,
) {
  const [settings, input, models] = yield* Effect.all([Settings, Input, Models])
  const [fallback, { refine }, verify] = yield* Effect.all([Fallback, Provider, Verify])
  const checked = yield* input.ask(given)
  const form = formOf(checked.cite)
  const call = { ...checked, fields: form.fields }
  const locations = yield* resolveReferences(call)
  const allowed = yield* applyPolicy(locations)
  const pdfs = yield* loadPdfs(allowed, call)
  const chain = yield* requireChain(yield* models.plan(call.model))
  const cache = settings.promptCache && (yield* PromptCache)
  const job: Job<A> = { call, pdfs, form, onText, settings, cache, rounds: 0, pictures: new Map(), notes: [] }
  const outcome = yield* fallback.firstAnswer(
    chain,
    { mode: call.mode, retries: settings.retries, refine },
    (attempt) => (attempt.route === "native" ? sendNatively(job, attempt) : byExtraction(job, attempt)),
  )
  yield* countDelivered(outcome.answer.deliveries)
  const quotes = call.cite ? yield* verify.quotes(outcome.answer.quotes, pdfs) : undefined
  return askResult(call, outcome, quotes)
})

const byExtraction = Effect.fnUntraced(function* <A>(job: Job<A>, attempt: Attempt) {
  const [select, compose] = yield* Effect.all([Select, Compose])
  job.selections ??= yield* Effect.forEach(yield* extractPages(job), ({ pdf, pages }) =>
    select.choose(pdf, pages, job.call),
  )
  while (true) {
    const selections: Selections = (job.selections = yield* readScans(attempt, job.selections))
    const question = offerMore(job, attempt, questionFor(attempt, job))
    const windows = yield* packWindows(job, attempt, selections, question)
    const composed = needsNotes(job, attempt, windows)
      ? yield* composeFromNotes(job, attempt, selections, windows, question)
      : yield* compose.request(attempt.candidate, {
          ...Struct.pick(question, ["prompt", "instructions"]),
          selections,
          pictures: yield* renderPictures(job, attempt, selections),
        })
    const response = yield* askProvider(job, attempt, composed, question)
    if (!("more" in response)) return response
    job.selections = yield* addPages(job, attempt, selections, response.more)
  }
})
