/** The time that one call has spent on OCR. */
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Omission } from "../../domain/omission.ts"

/** The clock runs while any page is being read, and stands while the call does other things, such as ask a model. */
export interface OcrTime {
  spent: number
  since: number
  running: number
}

export const noOcrTime = (): OcrTime => ({ spent: 0, since: 0, running: 0 })

/** Absent outside a call. */
export const CallOcrTime = Context.Reference<OcrTime | undefined>("effect-pdf/CallOcrTime", {
  defaultValue: () => undefined,
})

/** Gives all the OCR of a call one budget. */
export const withOcrBudget = <A, E, R>(call: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.suspend(() => Effect.provideService(call, CallOcrTime, noOcrTime()))

/** A page that has started is finished, so that every call gets further than the last. */
export const withinBudget =
  (time: OcrTime, budget: Duration.Duration) =>
  <A>(work: Effect.Effect<A, Omission>): Effect.Effect<A, Omission> => {
    const change = (by: number): Effect.Effect<void> =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        if (time.running > 0) time.spent += now - time.since
        time.since = now
        time.running += by
      })
    return Effect.acquireUseRelease(
      change(1),
      () => (time.spent < Duration.toMillis(budget) ? work : Effect.fail<Omission>({ _tag: "OcrNotReached" })),
      () => change(-1),
    )
  }
