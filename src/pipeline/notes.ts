/** Reads windows side by side into notes. A note that is taken stays, so a fallback pays only for the rest. */
import * as Effect from "effect/Effect"
import type { AttemptError } from "./attempts.ts"
import type { Turn } from "./Fallback.ts"
import { counting } from "../domain/Progress.ts"
import type { Request } from "../domain/model.ts"
import type { Provider } from "../providers/Provider.ts"
import { type Compose, contextTooSmall, type NoReadableText } from "../stages/Compose.ts"
import { type Delivery, deliveredPages, joinDeliveries } from "../request/delivery.ts"
import type { Selection } from "../domain/pdf.ts"
import type { Window, Windows } from "../stages/Windows.ts"
import type { Easel } from "./pictureCache.ts"
import {
  groupNotes,
  inPageOrder,
  type Note,
  noteOf,
  pagesCovered,
  requestFromNotes,
  unnoted,
} from "../request/notes.ts"
import type { PagePart } from "../request/pageParts.ts"

interface Tools {
  /** What each window is asked. */
  readonly prompt: string
  readonly windows: Windows["Service"]
  readonly easel: Easel
  readonly compose: Compose["Service"]
  readonly ask: Provider["Service"]["ask"]
  readonly concurrency: number
}

interface Task {
  readonly selections: ReadonlyArray<Selection>
  /** What the notes must leave room for in the last request. */
  readonly lastPrompt: string
  readonly cache: boolean
}

export interface Notebook {
  /** The notes from earlier turns that are short enough for this one's model. */
  readonly notesFor: (turn: Turn) => ReadonlyArray<Note>
  /** It fails if any window does: an answer from some of the windows would pass for one from all. */
  readonly fill: (
    turn: Turn,
    task: Task,
  ) => Effect.Effect<
    { readonly notes: ReadonlyArray<Note>; readonly deliveries: ReadonlyArray<Delivery> },
    AttemptError
  >
}

/** A window with no text and no picture is not sent, and does not fail the others. */
type WindowNote = Note & { readonly empty?: NoReadableText }

/** One of several windows is accountable only for its own pages. */
const apart = (window: Window): Window =>
  window.map(({ pdf, pages }) => {
    const wanted = [...new Set(pages.map(({ page }) => page))]
    return { pdf: { ...pdf, wanted, omissions: [], document: { ...pdf.document, outline: [] } }, pages }
  })

/** Another turn would split a page elsewhere, and may be able to see what this one could not. */
const standsAlone = ({ route }: Turn, window: Window): boolean =>
  window
    .flatMap(({ pages }) => pages)
    .every(({ part, picture }: PagePart) => part === undefined && (route === "pictures" || picture === "none"))

/** After a failure it starts no more, but lets those under way finish, since they are paid for. */
const forEachUntilFailure = <A, B, E>(
  items: ReadonlyArray<A>,
  task: (item: A) => Effect.Effect<B, E>,
  concurrency: number,
): Effect.Effect<ReadonlyArray<B>, E> =>
  Effect.gen(function* () {
    const failures: Array<E> = []
    const unlessFailed = (item: A): Effect.Effect<ReadonlyArray<B>> =>
      failures.length > 0
        ? Effect.succeed([])
        : Effect.match(task(item), { onSuccess: (done) => [done], onFailure: (error) => (failures.push(error), []) })
    const done = yield* Effect.forEach(items, unlessFailed, { concurrency })
    return failures[0] === undefined ? done.flat() : yield* Effect.fail(failures[0])
  })

export const makeNotebook = ({ prompt, windows, easel, compose, ask, concurrency }: Tools): Notebook => {
  let kept: Array<Note> = []

  const takeNote = (
    turn: Turn,
    request: Request,
    deliveries: ReadonlyArray<Delivery>,
  ): Effect.Effect<Note, AttemptError> =>
    ask(turn.candidate, request).pipe(
      Effect.mapBoth({
        onSuccess: (reply) => ({ reply }),
        onFailure: (error) => error.with({ detail: `on ${pagesCovered(deliveries)}, ${error.detail}` }),
      }),
      turn.send,
      Effect.map(({ reply }) => noteOf(turn.candidate, reply, deliveries)),
    )

  const readWindow = Effect.fnUntraced(function* (
    turn: Turn,
    window: Window,
    cache: boolean,
  ): Effect.fn.Return<WindowNote, AttemptError> {
    const { selections, pictures } = yield* easel.draw(turn.route, window)
    const keep = (note: Note): void => {
      easel.discard(window)
      if (standsAlone(turn, window)) kept.push(note)
    }
    return yield* compose.request(turn.candidate, { prompt, selections, pictures }).pipe(
      Effect.flatMap(({ request, deliveries }) => takeNote(turn, { ...request, cache }, deliveries)),
      Effect.tap((note) => Effect.sync(() => keep(note))),
      Effect.catchTag("NoReadableText", (empty) => {
        const deliveries = selections.map((selection) => deliveredPages(selection, turn.candidate, pictures))
        return Effect.succeed({ text: "", tokens: 0, deliveries, empty })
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
    return yield* forEachUntilFailure(groups, merge, concurrency)
  })

  const notesFor: Notebook["notesFor"] = ({ candidate }) =>
    kept.filter(({ tokens }) => tokens <= candidate.maxOutputTokens)

  const fill: Notebook["fill"] = Effect.fnUntraced(function* (turn, { selections, lastPrompt, cache }) {
    const earlier = notesFor(turn)
    kept = [...earlier]
    const load = { selections: unnoted(selections, earlier), prompt, withPictures: turn.route === "pictures" }
    const rest = yield* windows.pack(turn.candidate, load)
    const advance = yield* counting("windows", rest.length)
    const read = (window: Window): ReturnType<typeof readWindow> =>
      Effect.tap(readWindow(turn, apart(window), cache), advance(1))
    const fresh = yield* forEachUntilFailure(rest, read, concurrency)

    const unsent = fresh.filter(({ empty }) => empty !== undefined)
    let notes = inPageOrder(selections, [...earlier, ...fresh.filter(({ empty }) => empty === undefined)])
    if (notes.length === 0 && unsent[0]?.empty !== undefined) return yield* unsent[0].empty
    while (true) {
      const accounts = [...notes, ...unsent].flatMap((note) => note.deliveries)
      const deliveries = selections.map((selection) => joinDeliveries(selection, accounts))
      if (groupNotes(turn.candidate, notes, lastPrompt, deliveries).length === 1) return { notes, deliveries }
      notes = yield* condense(turn, notes)
    }
  })

  return { notesFor, fill }
}
