/** One line of stderr that is drawn over and over. Off a terminal it draws nothing. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { oneLine } from "../../internal/text.ts"

const BAR_WIDTH = 20
const CLEAR_LINE = "\r\u001b[2K"
/** A wrapped line could not be cleared, and no count of characters tells how wide they are. */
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
