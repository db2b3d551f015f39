/** Runs a few jobs at a time, strictly in their order of arrival. A `Semaphore` lets a caller that comes straight back go first. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"

/** When no job has ended for this long, one more may run, so that stuck pages do not hold up other files. */
const STALL = "1 second"

interface Place {
  /** Done once no waiting job is ahead of this one. */
  readonly isFirstWaiting: Deferred.Deferred<void>
  readonly mayRun: Deferred.Deferred<void>
}

export interface JobQueue {
  readonly run: <A, E>(job: Effect.Effect<A, E>) => Effect.Effect<A, E>
  /** How many more jobs would run at once. */
  readonly free: () => number
}

export const makeJobQueue = (concurrency: number): JobQueue => {
  const places: Array<Place> = []

  const admit = (): void => {
    const [running, withFirstWaiting] = [places.slice(0, concurrency), places.slice(0, concurrency + 1)]
    for (const { mayRun } of running) Deferred.doneUnsafe(mayRun, Effect.void)
    for (const { isFirstWaiting } of withFirstWaiting) Deferred.doneUnsafe(isFirstWaiting, Effect.void)
  }

  const join = Effect.sync(() => {
    const place: Place = { isFirstWaiting: Deferred.makeUnsafe(), mayRun: Deferred.makeUnsafe() }
    places.push(place)
    admit()
    return place
  })

  const wait = ({ isFirstWaiting, mayRun }: Place): Effect.Effect<unknown> =>
    Deferred.isDoneUnsafe(mayRun)
      ? Effect.void
      : Effect.andThen(Deferred.await(isFirstWaiting), Effect.timeoutOption(Deferred.await(mayRun), STALL))

  const leave = (place: Place): Effect.Effect<void> =>
    Effect.sync(() => {
      places.splice(places.indexOf(place), 1)
      admit()
    })

  return {
    run: (job) => Effect.acquireUseRelease(join, (place) => Effect.andThen(wait(place), job), leave),
    free: () => Math.max(0, concurrency - places.length),
  }
}
