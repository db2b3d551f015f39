/** What every use of the database shares. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { SqlClient } from "effect/sql/SqlClient"
import { isSqlError, type SqlError } from "effect/sql/SqlError"
import type { Fragment } from "effect/sql/Statement"
import { causeChain } from "../../internal/problems.ts"
import { oneLine } from "../../internal/text.ts"

export class StoreRefused extends Schema.TaggedError<StoreRefused>()("StoreRefused", {
  problem: Schema.String,
  remedy: Schema.String,
}) {
  override get message(): string {
    return `The batch's store cannot be used: ${this.problem}. ${this.remedy}.`
  }
}

export class StoreFailed extends Schema.TaggedError<StoreFailed>()("StoreFailed", { problem: Schema.String }) {
  override get message(): string {
    return `The batch's store failed: ${this.problem}. Check that the database can be reached and written to, then run the same command again.`
  }
}

/** A `SqlError` repeats the message of its reason. */
export const sqlProblem = (error: unknown): string => oneLine(causeChain(isSqlError(error) ? error.reason : error), 400)

/** It keeps no driver error as its cause, because those can hold the database's URL. */
export const storeFailed = (error: unknown): StoreFailed => new StoreFailed({ problem: sqlProblem(error) })

/** Retries while the database restarts or is busy, so that an answer that was paid for is not dropped. */
export const withRetries = <A, E, R>(statement: Effect.Effect<A, E, R>): Effect.Effect<A, StoreFailed, R> =>
  statement.pipe(
    Effect.retry({
      // A server that is starting or stopping is among the unknown errors.
      while: (error) => !isSqlError(error) || error.isRetryable || error.reason._tag === "UnknownError",
      schedule: Schedule.spaced("500 millis").pipe(Schedule.upTo({ duration: "30 seconds" })),
    }),
    Effect.mapError(storeFailed),
  )

export type Query<A> = Effect.Effect<A, StoreFailed, SqlClient>

export const query = <A>(statement: (sql: SqlClient) => Effect.Effect<A, SqlError>): Query<A> =>
  withRetries(Effect.flatMap(SqlClient, statement))

export const hasRows = (rows: (sql: SqlClient) => Fragment): Query<boolean> =>
  Effect.map(
    query((sql) => sql`SELECT 1 FROM ${rows(sql)} LIMIT 1`),
    (found) => found.length > 0,
  )

/** A query takes longer as a run grows, so the pause grows with it: polling uses at most a twentieth of the time. */
export const poll = <A, E, R>(look: Effect.Effect<A, E, R>, until: (seen: A) => boolean): Effect.Effect<A, E, R> =>
  Effect.gen(function* () {
    while (true) {
      const [took, seen] = yield* Effect.timed(look)
      if (until(seen)) return seen
      yield* Effect.sleep(Duration.max(Duration.millis(100), Duration.times(took, 20)))
    }
  })
