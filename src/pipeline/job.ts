/** One `ask` call as its attempts see it. What one model was given is kept for the next. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import type { LoadedPdf, Pictures, Selection } from "../domain/pdf.ts"
import type { Note } from "../request/notes.ts"
import { type Asking, PromptCache } from "../request/question.ts"
import { Settings } from "../settings/Settings.ts"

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

export const makeJob = Effect.fnUntraced(function* <A>(
  given: Pick<Job<A>, "call" | "pdfs" | "form" | "onText">,
): Effect.fn.Return<Job<A>, never, Settings> {
  const settings = yield* Settings
  const cache = settings.promptCache && (yield* PromptCache)
  return { ...given, settings, cache, rounds: 0, pictures: new Map(), notes: [] }
})
