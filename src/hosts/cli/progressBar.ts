/** One line of stderr that is drawn over and over. Off a terminal it draws nothing. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { describeProgress, Progress, type ProgressEvent } from "../../domain/Progress.ts"
import { oneLine } from "../../internal/text.ts"
import { tell } from "./output.ts"

const BAR_WIDTH = 20
const CLEAR_LINE = "\r\u001b[2K"
/** Turns the terminal's line wrapping off for the line, since a wrapped one could not be cleared. */
const unwrapped = (line: string): string => `\u001b[?7l${line}\u001b[?7h`

export interface ProgressBar {
  readonly isShown: boolean
  /** `fraction` is from 0 to 1. */
  readonly show: (fraction: number, text: string) => Effect.Effect<void>
  /** Call it before printing anything else. */
  readonly clear: Effect.Effect<void>
}

export const barLine = (fraction: number, text: string): string => {
  const filled = Math.round(Math.min(1, Math.max(0, fraction || 0)) * BAR_WIDTH)
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${oneLine(text)}`
}

/** The line is cleared when the scope closes. */
export const progressBar: Effect.Effect<ProgressBar, never, Scope.Scope> = Effect.acquireRelease(
  Effect.sync((): ProgressBar => {
    const isShown = process.stderr.isTTY === true && process.env.TERM !== "dumb"
    let drawn = false
    const draw = (line: string): Effect.Effect<void> =>
      Effect.sync(() => {
        if (isShown && (drawn || line !== "")) process.stderr.write(CLEAR_LINE + line)
        drawn = line !== ""
      })
    return { isShown, show: (fraction, text) => draw(unwrapped(barLine(fraction, text))), clear: draw("") }
  }),
  (bar) => bar.clear,
)

/** When stderr is not a terminal, progress is printed as a line this often. */
const LINE_EVERY_MS = 5000

/** `asks` is for a call to a model: every event is shown, and the bar stops short of full until the answer comes. */
export const showProgress = (
  bar: ProgressBar,
  { asks = true } = {},
): ((event: ProgressEvent) => Effect.Effect<void>) => {
  let [fraction, ofFiles, toldAt]: [number, boolean, number | undefined] = [0, false, undefined]
  return Effect.fnUntraced(function* (event) {
    const unit = event._tag === "Advanced" ? event.unit : undefined
    // Once files are being counted, the bar follows them and not the pages within one file.
    ofFiles ||= unit === "files"
    if (event._tag === "Advanced" && (unit === "files" || !ofFiles))
      fraction = event.done / (event.total * (asks ? 1.1 : 1))
    if (!asks && unit === undefined) return
    if (bar.isShown && event._tag !== "AttemptFailed") return yield* bar.show(fraction, describeProgress(event))

    const now = yield* Clock.currentTimeMillis
    const isDue = now - (toldAt ??= now) >= LINE_EVERY_MS
    if (event._tag === "Advanced" && !isDue && !(unit === "windows" && event.done > 0)) return
    toldAt = now
    yield* Effect.andThen(bar.clear, tell(describeProgress(event)))
  })
}

/** The bar is gone by the time the call ends. */
export const withProgressBar = <A, E, R>(call: Effect.Effect<A, E, R>, { asks = false } = {}): Effect.Effect<A, E, R> =>
  Effect.scopedWith((scope) =>
    Effect.flatMap(Scope.provide(progressBar, scope), (bar) =>
      Effect.provideService(call, Progress, showProgress(bar, { asks })),
    ),
  )
