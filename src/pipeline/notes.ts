/** Has the model take notes on each window, concurrently. Notes are kept, so a fallback model reads only the rest. */
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Request } from "../domain/model.ts"
import type { PagePart } from "../domain/page.ts"
import type { Selection } from "../domain/pdf.ts"
import { counting } from "../domain/Progress.ts"
import { type Delivery, deliveryOf, joinDeliveries, onTheirOwn, pictureLimitFor } from "../request/delivery.ts"
import {
  groupNotes,
  inPageOrder,
  type Note,
  noteOf,
  notesPrompt,
  pagesCovered,
  requestFromNotes,
} from "../request/notes.ts"
import { paragraphs, type Question } from "../request/question.ts"
import { contextTooSmall } from "../request/tokens.ts"
import { Compose, type Composed, type NoReadableText } from "../stages/Compose.ts"
import type { Window } from "../stages/Windows.ts"
import type { Attempt } from "./Fallback.ts"
import type { Step } from "./open.ts"
import type { AttemptError } from "./routes.ts"
import { cachesPages, requestOnce } from "./send.ts"
import { type Job, renderPictures, usableNotes, windowKey } from "./steps.ts"

/** A window with no text and no picture is not sent, and does not fail the others. */
type WindowNote = Note & { readonly empty?: NoReadableText }

export const needsNotes = (job: Job, attempt: Attempt, windows: ReadonlyArray<Window>): boolean =>
  windows.length > 1 || usableNotes(job, attempt).length > 0

/** Whether a fallback model can reuse a window's note. It cannot if a page was split, or went without its picture. */
const servesAnyModel = ({ route }: Attempt, window: Window): boolean =>
  window
    .flatMap(({ pages }) => pages)
    .every(({ part, picture }: PagePart) => part === undefined && (route === "pictures" || picture === "none"))

/** After a failure it starts no more, but lets those under way finish, since they are paid for. */
const forEachUntilFailure = Effect.fnUntraced(function* <A, B, E, R>(
  items: ReadonlyArray<A>,
  task: (item: A) => Effect.Effect<B, E, R>,
  concurrency: number,
) {
  let failure: Result.Result<B, E> | undefined
  const unlessFailed = Effect.fnUntraced(function* (item: A) {
    const result = failure ?? (yield* Effect.result(task(item)))
    return Result.isFailure(result) ? (failure ??= result) : result
  })
  return yield* Effect.fromResult(Result.all(yield* Effect.forEach(items, unlessFailed, { concurrency })))
})

const promptForNotes = ({ call, form }: Job): string => notesPrompt(call.prompt, form.needs)

const takeNote = (
  { candidate, send }: Attempt,
  request: Request,
  deliveries: ReadonlyArray<Delivery>,
): Step<Note, AttemptError> =>
  send((adjusted) =>
    Effect.mapBoth(requestOnce(adjusted, request), {
      onSuccess: (reply) => ({ reply }),
      onFailure: (error) => error.with({ detail: `on ${pagesCovered(deliveries)}, ${error.detail}` }),
    }),
  ).pipe(Effect.map(({ reply }) => noteOf(candidate, reply, deliveries)))

const readWindow: (job: Job, attempt: Attempt, window: Window) => Step<WindowNote, AttemptError> = Effect.fnUntraced(
  function* (job, attempt, window) {
    const pictures = yield* renderPictures(job, attempt, window)
    const material = { prompt: promptForNotes(job), selections: window, pictures }
    const composed = yield* Effect.result((yield* Compose).request(attempt.candidate, material))
    if (composed._tag === "Failure") {
      if (composed.failure._tag !== "NoReadableText") return yield* composed.failure
      const deliveries = window.map((pages) =>
        deliveryOf(pages, pictures, pictureLimitFor(attempt.candidate, pictures)),
      )
      return { text: "", tokens: 0, deliveries, empty: composed.failure }
    }
    const { request, deliveries } = composed.success
    const note = yield* takeNote(attempt, { ...request, cache: cachesPages(job) }, deliveries)
    job.pictures.delete(windowKey(window))
    if (servesAnyModel(attempt, window)) job.notes.push(note)
    return note
  },
)

/** Notes that are too many for one request are themselves read into notes. */
const condense = (job: Job, attempt: Attempt, notes: ReadonlyArray<Note>): Step<ReadonlyArray<Note>, AttemptError> => {
  const { candidate } = attempt
  const groups = groupNotes(candidate, notes, promptForNotes(job), [])
  if (groups.length === notes.length) return Effect.fail(contextTooSmall(candidate))
  const merge = (group: ReadonlyArray<Note>): Step<Note, AttemptError> =>
    group.length === 1
      ? Effect.succeed(group[0]!)
      : takeNote(
          attempt,
          requestFromNotes(candidate, group, promptForNotes(job)),
          group.flatMap((note) => note.deliveries),
        )
  return forEachUntilFailure(groups, merge, job.settings.concurrentWindows)
}

/** It fails if any window does, since an answer from only some windows would look complete. */
export const composeFromNotes: (
  job: Job,
  attempt: Attempt,
  selections: ReadonlyArray<Selection>,
  windows: ReadonlyArray<Window>,
  question: Question,
) => Step<Composed, AttemptError> = Effect.fnUntraced(function* (job, attempt, selections, windows, question) {
  const earlier = usableNotes(job, attempt)
  job.notes = [...earlier]
  const advance = yield* counting("windows", windows.length)
  const fresh = yield* forEachUntilFailure(
    windows,
    (window) => Effect.tap(readWindow(job, attempt, window.map(onTheirOwn)), advance(1)),
    job.settings.concurrentWindows,
  )

  const blank = fresh.filter(({ empty }) => empty !== undefined)
  let notes = inPageOrder(selections, [...earlier, ...fresh.filter(({ empty }) => empty === undefined)])
  if (notes.length === 0 && blank[0]?.empty !== undefined) return yield* blank[0].empty
  const { prompt, instructions = "" } = question
  const beside = paragraphs(instructions, prompt)
  while (true) {
    const accounts = [...notes, ...blank].flatMap((note) => note.deliveries)
    const deliveries = selections.map((selection) => joinDeliveries(selection, accounts))
    if (groupNotes(attempt.candidate, notes, beside, deliveries).length === 1) {
      const request = requestFromNotes(attempt.candidate, notes, beside, selections, deliveries)
      return {
        deliveries,
        request: { ...request, instructions: paragraphs(request.instructions, instructions), prompt, cache: false },
      }
    }
    notes = yield* condense(job, attempt, notes)
  }
})
