/** One line of stderr that is drawn over and over. Off a terminal, as in a log, plain lines take its place. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { describeProgress, Progress, type ProgressEvent } from "../../domain/Progress.ts"
import { oneLine } from "../../internal/text.ts"
import { tell } from "./output.ts"

const BAR_WIDTH = 20
const CLEAR_LINE = "\r\u001b[2K"
/** Turns the terminal's line wrapping off for the line, since a wrapped one could not be cleared. */
const unwrapped = (line: string): string => `\u001b[?7l${line}\u001b[?7h`

export interface ProgressBar {
  /** `fraction` is from 0 to 1. Off a terminal the text is printed as a line: now and then, or at once if it `isNews`. */
  readonly show: (fraction: number, text: string, isNews?: boolean) => Effect.Effect<void>
  /** Call it before printing anything else. */
  readonly clear: Effect.Effect<void>
}

const barLine = (fraction: number, text: string): string => {
  const filled = Math.round(Math.min(1, Math.max(0, fraction || 0)) * BAR_WIDTH)
  return unwrapped(`${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${oneLine(text)}`)
}

/** The bar is gone by the time that `use` ends. */
export const withBar = Effect.fnUntraced(function* <A, E, R>(
  use: (bar: ProgressBar) => Effect.Effect<A, E, R>,
  secondsBetweenLines = 5,
) {
  const isTerminal = process.stderr.isTTY === true && process.env.TERM !== "dumb"
  let [isDrawn, toldAt] = [false, yield* Clock.currentTimeMillis]
  const draw = (line: string): Effect.Effect<void> =>
    Effect.sync(() => {
      if (isDrawn || line !== "") process.stderr.write(CLEAR_LINE + line)
      isDrawn = line !== ""
    })
  const show: ProgressBar["show"] = Effect.fnUntraced(function* (fraction, text, isNews = false) {
    if (isTerminal) return yield* draw(barLine(fraction, text))
    const now = yield* Clock.currentTimeMillis
    if (!isNews && now - toldAt < 1000 * secondsBetweenLines) return
    toldAt = now
    yield* tell(text)
  })
  return yield* Effect.ensuring(use({ show, clear: draw("") }), draw(""))
})

/** For a call that `asks` a model, every event is shown, and the bar stops short of full. */
export const showProgress = (bar: ProgressBar, asks: boolean): ((event: ProgressEvent) => Effect.Effect<void>) => {
  let [fraction, countsFiles] = [0, false]
  return (event) => {
    const text = describeProgress(event)
    if (event._tag === "AttemptFailed") return Effect.andThen(bar.clear, tell(text))
    if (event._tag !== "Advanced") return asks ? bar.show(fraction, text, true) : Effect.void
    // Once files are being counted, the bar follows them and not the pages within one file.
    countsFiles ||= event.unit === "files"
    if (event.unit === "files" || !countsFiles) fraction = event.done / (event.total * (asks ? 1.1 : 1))
    return bar.show(fraction, text, event.unit === "windows" && event.done > 0)
  }
}

export const withProgressBar = <A, E, R>(call: Effect.Effect<A, E, R>, { asks = false } = {}): Effect.Effect<A, E, R> =>
  withBar((bar) => Effect.provideService(call, Progress, showProgress(bar, asks)))
