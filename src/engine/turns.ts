/** Lets jobs run strictly in their order of arrival. A `Semaphore` lets a caller that comes straight back go first. */
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"

/** When no job has ended for this long, one more may run, so that stuck pages do not hold up other files. */
const STANDSTILL = "1 second"

interface Ticket {
  readonly isNext: Deferred.Deferred<void>
  readonly isDue: Deferred.Deferred<void>
}

export interface Turns {
  readonly withTurn: <A, E>(job: Effect.Effect<A, E>) => Effect.Effect<A, E>
  /** How many more jobs would run at once. */
  readonly free: () => number
}

export const makeTurns = (size: number): Turns => {
  const line: Array<Ticket> = []

  const admit = (): void => {
    const [due, next] = [line.slice(0, size), line.slice(0, size + 1)]
    for (const { isDue } of due) Deferred.doneUnsafe(isDue, Effect.void)
    for (const { isNext } of next) Deferred.doneUnsafe(isNext, Effect.void)
  }

  const join = Effect.sync(() => {
    const ticket: Ticket = { isNext: Deferred.makeUnsafe(), isDue: Deferred.makeUnsafe() }
    line.push(ticket)
    admit()
    return ticket
  })

  const wait = ({ isNext, isDue }: Ticket): Effect.Effect<unknown> =>
    Deferred.isDoneUnsafe(isDue)
      ? Effect.void
      : Effect.andThen(Deferred.await(isNext), Effect.timeoutOption(Deferred.await(isDue), STANDSTILL))

  const leave = (ticket: Ticket): Effect.Effect<void> =>
    Effect.sync(() => {
      line.splice(line.indexOf(ticket), 1)
      admit()
    })

  return {
    withTurn: (job) => Effect.acquireUseRelease(join, (ticket) => Effect.andThen(wait(ticket), job), leave),
    free: () => Math.max(0, size - line.length),
  }
}
