/** What the batch command says on stderr while it runs. */
import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import type { Scope } from "effect/Scope"
import { oneLine } from "../../internal/text.ts"
import { sqlProblem } from "../batch/database.ts"
import type { Tally } from "../batch/runs.ts"
import { tell } from "./output.ts"
import { progressBar } from "./progressBar.ts"

/** Off a terminal, as in a log, a line this often takes the place of the bar. */
const LINE_EVERY_MS = 30_000

const count = (number: number): string => number.toLocaleString("en")

/** At the pace of `fresh` inputs in `workedMs`. */
const timeLeft = (left: number, fresh: number, workedMs: number): string =>
  Duration.format(Duration.seconds(Math.ceil((left * workedMs) / fresh / 1000)))
    .split(" ", 2)
    .join(" ")

export const tallyText = (
  { listing, total, done, failed, reused, costUsd }: Tally,
  pace?: { fresh: number; ms: number },
): string => {
  const left = total - done - failed
  return [
    `${count(done)} done, ${count(failed)} failed of ${count(total)}${listing ? " so far" : ""}`,
    !listing && left > 0 && pace !== undefined && pace.fresh > 0 && `${timeLeft(left, pace.fresh, pace.ms)} left`,
    costUsd !== undefined && `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`,
    reused > 0 && `${count(reused)} from the store`,
  ]
    .filter(Boolean)
    .join("; ")
}

export interface BatchProgress {
  readonly show: (tally: Tally) => Effect.Effect<void>
  /** Prints each warning as one line, clear of the bar. */
  readonly logger: Layer.Layer<never>
}

export const batchProgress: Effect.Effect<BatchProgress, never, Scope> = Effect.gen(function* () {
  const bar = yield* progressBar
  let toldAt = yield* Clock.currentTimeMillis
  let first: { readonly at: number; readonly fresh: number } | undefined
  let lastWarning = ""

  const show = Effect.fnUntraced(function* (tally: Tally) {
    const now = yield* Clock.currentTimeMillis
    const finished = tally.done + tally.failed
    const fresh = finished - tally.reused
    first ??= { at: now, fresh }
    const text = tallyText(tally, { fresh: fresh - first.fresh, ms: now - first.at })
    if (bar.isShown) return yield* bar.show(finished / tally.total, text)
    if (now - toldAt < LINE_EVERY_MS) return
    toldAt = now
    yield* tell(text)
  })

  const logger = Logger.make(({ message, cause }) => {
    const warning = oneLine([message, cause.reasons.length > 0 ? sqlProblem(Cause.squash(cause)) : []].flat().join(" "))
    if (warning !== lastWarning) Effect.runSync(Effect.andThen(bar.clear, tell(warning)))
    lastWarning = warning
  })
  return { show, logger: Logger.layer([logger]) }
})
