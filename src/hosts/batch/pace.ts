/** Decides how many of a worker's jobs may ask at once, and when. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"

const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 30_000
/** How long a worker waits for a model that answers nothing. */
const PATIENCE_MS = 600_000

export interface Pace {
  /** Runs a job once the pause is over and there is room: beside others, or with the worker to itself. */
  readonly admit: (company: "shared" | "alone") => <A, E, R>(job: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
  /** After an answer: one more job at once, for each round of answers. */
  readonly speedUp: Effect.Effect<void>
  /** After a refusal: half as many at once, and a pause that doubles. False once patience has run out. */
  readonly slowDown: (askedWait: Duration.Duration) => Effect.Effect<boolean>
  /** Admits no more jobs, and waits for those that are asking, since they are paid for. */
  readonly drain: Effect.Effect<void>
}

export const make = (concurrency: number): Pace => {
  const allowance = Semaphore.makeUnsafe(concurrency)
  const room = Semaphore.makeUnsafe(concurrency)
  // A job that waits for the whole room holds the door, or others would pass it for ever.
  const door = Semaphore.makeUnsafe(1)
  let limit = concurrency
  let resumeAt = 0
  let trouble: { readonly since: number; readonly pause: number } | undefined

  const resize = (to: number): Effect.Effect<void> => {
    limit = Math.min(concurrency, Math.max(1, to))
    return allowance.resize(Math.floor(limit))
  }

  const pause: Effect.Effect<void> = Effect.flatMap(Clock.currentTimeMillis, (now) =>
    now >= resumeAt ? Effect.void : Effect.andThen(Effect.sleep(resumeAt - now), pause),
  )

  return {
    admit: (company) => (job) =>
      pause.pipe(
        Effect.andThen(door.withPermit(room.takeScoped(company === "alone" ? concurrency : 1))),
        Effect.andThen(job),
        Effect.scoped,
        allowance.withPermits(1),
      ),
    speedUp: Effect.suspend(() => {
      trouble = undefined
      return resize(limit + 1 / limit)
    }),
    slowDown: Effect.fnUntraced(function* (askedWait) {
      const now = yield* Clock.currentTimeMillis
      // Jobs that were asking together are refused together, and count as one refusal.
      if (now >= resumeAt || trouble === undefined) {
        trouble = trouble
          ? { since: trouble.since, pause: Math.min(LONGEST_PAUSE_MS, 2 * trouble.pause) }
          : { since: now, pause: FIRST_PAUSE_MS }
        yield* resize(limit / 2)
      }
      resumeAt = Math.max(resumeAt, now + trouble.pause, now + Duration.toMillis(askedWait))
      return resumeAt - trouble.since <= PATIENCE_MS
    }),
    drain: Effect.andThen(door.take(1), Effect.asVoid(room.take(concurrency))),
  }
}
