/** What every use of the database shares. */
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { SqlClient } from "effect/sql/SqlClient"
import { isSqlError, type SqlError } from "effect/sql/SqlError"
import { causeChain } from "../../problems.ts"
import { oneLine } from "../../text.ts"
import { StoreFailed } from "./errors.ts"

/** It keeps no driver error as its cause, because those can hold the database's URL. */
export const storeFailed = (error: unknown): StoreFailed =>
  new StoreFailed({ problem: oneLine(causeChain(error), 400) })

/** Rides out a restart of the database or a busy spell, so that an answer that was paid for is not dropped. */
export const patiently = <A, E, R>(statement: Effect.Effect<A, E, R>): Effect.Effect<A, StoreFailed, R> =>
  statement.pipe(
    Effect.retry({
      while: (error) => !isSqlError(error) || error.isRetryable,
      schedule: Schedule.spaced("500 millis").pipe(Schedule.upTo({ duration: "30 seconds" })),
    }),
    Effect.mapError(storeFailed),
  )

export type Query<A> = Effect.Effect<A, StoreFailed, SqlClient>

export const query = <A>(statement: (sql: SqlClient) => Effect.Effect<A, SqlError>): Query<A> =>
  patiently(Effect.flatMap(SqlClient, statement))
