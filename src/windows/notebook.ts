/** Reads windows side by side into notes. A note that is taken stays, so a fallback pays only for the rest. */
import * as Effect from "effect/Effect"
import type { AttemptError } from "../attempts.ts"
import type { Turn } from "../Fallback.ts"
import { counting } from "../Progress.ts"
import type { Request } from "../providers/model.ts"
import type { Provider } from "../providers/Provider.ts"
import { ProviderError } from "../providers/ProviderError.ts"
import type { Compose, NoReadableText } from "../stages/Compose.ts"
import { type Delivery, deliveredPages, joinDeliveries } from "../stages/delivery.ts"
import type { Selection } from "../stages/Select.ts"
import { contextTooSmall, type Window } from "../stages/Windows.ts"
import { type Easel, keyOf } from "./easel.ts"
import { groupNotes, type Note, noteOf, pagesCovered, requestFromNotes } from "./notes.ts"

interface Tools {
  /** What each window is asked. */
  readonly prompt: string
  readonly easel: Easel
  readonly compose: Compose["Service"]
  readonly ask: Provider["Service"]["ask"]
  readonly concurrency: number
}

interface Task {
  readonly selections: ReadonlyArray<Selection>
  readonly windows: ReadonlyArray<Window>
  /** What the notes must leave room for in the last request. */
  readonly lastPrompt: string
  readonly cache: boolean
}

/** It fails if any window does: an answer from some of the windows would pass for one from all. */
export type Notebook = (
  turn: Turn,
  task: Task,
) => Effect.Effect<{ readonly notes: ReadonlyArray<Note>; readonly deliveries: ReadonlyArray<Delivery> }, AttemptError>

/** A window with no text and no picture is not sent, and does not fail the others. */
type WindowNote = Note & { readonly empty?: NoReadableText }

/** One of several windows is accountable only for its own pages. */
const apart = (window: Window): Window =>
  window.map(({ pdf, pages }) => {
    const wanted = [...new Set(pages.map(({ page }) => page))]
    return { pdf: { ...pdf, wanted, omissions: [], document: { ...pdf.document, outline: [] } }, pages }
  })

export const makeNotebook = ({ prompt, easel, compose, ask, concurrency }: Tools): Notebook => {
  const taken = new Map<string, Note>()

  const takeNote = (
    turn: Turn,
    request: Request,
    deliveries: ReadonlyArray<Delivery>,
  ): Effect.Effect<Note, AttemptError> =>
    ask(turn.candidate, request).pipe(
      Effect.mapBoth({
        onSuccess: (reply) => ({ reply }),
        onFailure: ({ model, reason, detail, usage }) =>
          new ProviderError({ model, reason, usage, detail: `on ${pagesCovered(deliveries)}, ${detail}` }),
      }),
      turn.send,
      Effect.map(({ reply }) => noteOf(reply, deliveries)),
    )

  const readWindow = Effect.fnUntraced(function* (
    turn: Turn,
    window: Window,
    cache: boolean,
  ): Effect.fn.Return<WindowNote, AttemptError> {
    const key = `${turn.route} ${keyOf(window)}`
    const known = taken.get(key)
    if (known !== undefined) return known
    const { selections, pictures } = yield* easel.draw(turn.route, window)
    return yield* compose.request(turn.candidate, { prompt, selections, pictures }).pipe(
      Effect.flatMap(({ request, deliveries }) => takeNote(turn, { ...request, cache }, deliveries)),
      Effect.tap((note) => Effect.sync(() => (taken.set(key, note), easel.discard(window)))),
      Effect.catchTag("NoReadableText", (empty) => {
        const deliveries = selections.map((selection) => deliveredPages(selection, turn.candidate, pictures))
        return Effect.succeed({ text: "", deliveries, empty })
      }),
    )
  })

  /** Notes that are too many for one request are themselves read into notes. */
  const condense = Effect.fnUntraced(function* (turn: Turn, notes: ReadonlyArray<Note>) {
    const groups = groupNotes(turn.candidate, notes, prompt, [])
    if (groups.length === notes.length) return yield* contextTooSmall(turn.candidate)
    const merge = (group: ReadonlyArray<Note>): Effect.Effect<Note, AttemptError> => {
      if (group.length === 1 && group[0] !== undefined) return Effect.succeed(group[0])
      const deliveries = group.flatMap((note) => note.deliveries)
      return takeNote(turn, requestFromNotes(turn.candidate, group, prompt, []), deliveries)
    }
    return yield* Effect.forEach(groups, merge, { concurrency })
  })

  return Effect.fnUntraced(function* (turn, { selections, windows, lastPrompt, cache }) {
    const advance = yield* counting("windows", windows.length)
    const all = yield* Effect.forEach(
      windows,
      (window) => Effect.tap(readWindow(turn, apart(window), cache), advance(1)),
      {
        concurrency,
      },
    )
    const unsent = all.filter(({ empty }) => empty !== undefined)
    if (unsent.length === all.length && unsent[0]?.empty !== undefined) return yield* unsent[0].empty

    let notes: ReadonlyArray<Note> = all.filter(({ empty }) => empty === undefined)
    while (true) {
      const accounts = [...notes, ...unsent].flatMap((note) => note.deliveries)
      const deliveries = selections.map((selection) => joinDeliveries(selection, accounts))
      if (groupNotes(turn.candidate, notes, lastPrompt, deliveries).length === 1) return { notes, deliveries }
      notes = yield* condense(turn, notes)
    }
  })
}
