/** `ask`: from the arguments to the answer. Every stage is here, in order; `steps.ts` has the call of each. */
import * as Effect from "effect/Effect"
import type { AskArguments } from "../domain/arguments.ts"
import { countDelivered } from "../domain/metrics.ts"
import type { TextSink } from "../domain/model.ts"
import { Provider } from "../providers/Provider.ts"
import { type Form, questionFor } from "../request/question.ts"
import { Input } from "../stages/Input.ts"
import { askResult } from "./askResult.ts"
import { Fallback, type Attempt } from "./Fallback.ts"
import { type Job, makeJob } from "./job.ts"
import { addPages, offerMore } from "./more.ts"
import { composeFromNotes, needsNotes } from "./notes.ts"
import { applyPolicy, loadPdfs, resolveReferences } from "./open.ts"
import { askProvider, sendNatively } from "./send.ts"
import {
  chooseModels,
  composeRequest,
  extractPages,
  packWindows,
  readScans,
  renderPictures,
  type Selections,
  selectPages,
  verifyQuotes,
} from "./steps.ts"

export const ask = Effect.fnUntraced(function* <A>(
  given: AskArguments,
  formOf: (cite: boolean) => Form<A>,
  onText?: TextSink,
) {
  const checked = yield* Input.use((input) => input.ask(given))
  const form = formOf(checked.cite)
  const call = { ...checked, fields: form.fields }
  const locations = yield* resolveReferences(call)
  const allowed = yield* applyPolicy(locations)
  const pdfs = yield* loadPdfs(allowed, call)
  const chain = yield* chooseModels(call)
  const job = yield* makeJob({ call, pdfs, form, onText })
  const { refine } = yield* Provider
  const outcome = yield* Fallback.use((fallback) =>
    fallback.firstAnswer(chain, { mode: call.mode, retries: job.settings.retries, refine }, (attempt) =>
      attempt.route === "native" ? sendNatively(job, attempt) : byExtraction(job, attempt),
    ),
  )
  yield* countDelivered(outcome.answer.deliveries)
  const quotes = call.cite ? yield* verifyQuotes(outcome.answer.quotes, pdfs) : undefined
  return askResult(call, outcome, quotes)
})

const byExtraction = Effect.fnUntraced(function* <A>(job: Job<A>, attempt: Attempt) {
  job.selections ??= yield* selectPages(job, yield* extractPages(job))
  while (true) {
    const selections: Selections = (job.selections = yield* readScans(attempt, job.selections))
    const question = offerMore(job, attempt, questionFor(attempt, job))
    const windows = yield* packWindows(job, attempt, selections, question)
    const composed = needsNotes(job, attempt, windows)
      ? yield* composeFromNotes(job, attempt, selections, windows, question)
      : yield* composeRequest(attempt, selections, yield* renderPictures(job, attempt, selections), question)
    const response = yield* askProvider(job, attempt, composed, question)
    if (!("more" in response)) return response
    job.selections = yield* addPages(job, attempt, selections, response.more)
  }
})
