/** Decides how many of a worker's jobs may ask at once, and when. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"

const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 30_000
/** How long a worker waits for a model that answers nothing. */
const LONGEST_OUTAGE_MS = 600_000

export const make = (concurrency: number) => {
  const allowance = Semaphore.makeUnsafe(concurrency)
  const running = Semaphore.makeUnsafe(concurrency)
  // A job that must run alone holds this while it waits, so that later jobs cannot overtake it for ever.
  const entry = Semaphore.makeUnsafe(1)
  let limit = concurrency
  let resumeAt = 0
  let outage: { readonly since: number; readonly pause: number } | undefined

  const resize = (to: number): Effect.Effect<void> => {
    limit = Math.min(concurrency, Math.max(1, to))
    return allowance.resize(Math.floor(limit))
  }

  const pause: Effect.Effect<void> = Effect.flatMap(Clock.currentTimeMillis, (now) =>
    now >= resumeAt ? Effect.void : Effect.andThen(Effect.sleep(resumeAt - now), pause),
  )

  return {
    /** Runs a job once the pause is over and there is room: beside others, or with the worker to itself. */
    admit: <A, E, R>(company: "shared" | "alone", job: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
      pause.pipe(
        Effect.andThen(entry.withPermit(running.takeScoped(company === "alone" ? concurrency : 1))),
        Effect.andThen(job),
        Effect.scoped,
        allowance.withPermits(1),
      ),
    /** After an answer: one more job at once, for each round of answers. */
    speedUp: Effect.suspend(() => {
      outage = undefined
      return resize(limit + 1 / limit)
    }),
    /** After a refusal: half as many at once, and a pause that doubles. False once the refusals have lasted too long. */
    slowDown: Effect.fnUntraced(function* (askedWait: Duration.Duration) {
      const now = yield* Clock.currentTimeMillis
      // Jobs that were asking together are refused together, and count as one refusal.
      if (now >= resumeAt || outage === undefined) {
        outage = outage
          ? { since: outage.since, pause: Math.min(LONGEST_PAUSE_MS, 2 * outage.pause) }
          : { since: now, pause: FIRST_PAUSE_MS }
        yield* resize(limit / 2)
      }
      resumeAt = Math.max(resumeAt, now + outage.pause, now + Duration.toMillis(askedWait))
      return resumeAt - outage.since <= LONGEST_OUTAGE_MS
    }),
    /** Admits no more jobs, and waits for those that are asking, since they are paid for. */
    drain: Effect.andThen(entry.take(1), Effect.asVoid(running.take(concurrency))),
  }
}
