/** A run is one command's question and inputs. It is kept only until its output is written. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Record from "effect/Record"
import { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import * as Stream from "effect/Stream"
import { hasRows, type Query, query, StoreFailed } from "./database.ts"
import { type JobResult, type Line, toOutputLine } from "./outcome.ts"
import { liveWorkers } from "./presence.ts"
import type { BatchQuestion } from "./question.ts"

export interface Run {
  /** The id of the worker that started it. */
  readonly id: string
  readonly question: BatchQuestion
}

export interface Tally {
  /** Whether inputs are still being found, so that `total` may grow. */
  readonly listing: boolean
  readonly total: number
  readonly done: number
  readonly failed: number
  /** Of the done and the failed, those whose result was in the store already. */
  readonly reused: number
  /** What the inputs have cost, in this run and earlier ones, failed tries too. Undefined where no price is known. */
  readonly costUsd: number | undefined
}

export const ROWS_AT_ONCE = 256

const remove = (which: (sql: SqlClient) => Fragment): Query<unknown> =>
  query((sql) =>
    sql.withTransaction(
      Effect.gen(function* () {
        const runs = yield* sql<{ id: string }>`DELETE FROM pdf_batch_runs WHERE ${which(sql)} RETURNING id`
        for (const { id } of runs) yield* sql`DELETE FROM pdf_batch_inputs WHERE run = ${id}`
      }),
    ),
  )

export const begin = ({ id, question }: Run): Query<unknown> =>
  query((sql) => sql`INSERT INTO pdf_batch_runs VALUES (${id}, ${question.id}, ${JSON.stringify(question)}, 1)`)

/** Removes the runs whose process has stopped, so that no worker goes on paying for their questions. */
export const endStopped: Query<unknown> = remove((sql) => sql`id NOT IN (${liveWorkers(sql)})`)

export const endListing = Effect.fnUntraced(function* ({ id }: Run): Effect.fn.Return<void, StoreFailed, SqlClient> {
  yield* query((sql) => sql`UPDATE pdf_batch_runs SET listing = 0 WHERE id = ${id}`)
  // Until it has counted the new rows, PostgreSQL sorts the whole queue for each job that is taken.
  const sql = yield* SqlClient
  if (sql.onDialectOrElse({ pg: () => true, orElse: () => false })) yield* Effect.ignore(sql`ANALYZE pdf_batch_queue`)
})

/** Whether a run may yet add inputs for this question. */
export const isListing = ({ id }: BatchQuestion): Query<boolean> =>
  hasRows((sql) => sql`pdf_batch_runs WHERE question = ${id} AND listing = 1 AND id IN (${liveWorkers(sql)})`)

export const end = ({ id }: Run): Query<unknown> => remove((sql) => sql`id = ${id}`)

/** The runs that have jobs in the queue, or whose starter is alive and may add some. */
export const unfinished: Query<ReadonlyArray<Run>> = query(
  (sql) => sql<{ id: string; request: string }>`
    SELECT id, request FROM pdf_batch_runs r WHERE id IN (${liveWorkers(sql)})
    OR EXISTS (SELECT 1 FROM pdf_batch_queue WHERE queue_name = r.question AND state = 'pending')`,
).pipe(Effect.map((rows) => rows.map(({ id, request }) => ({ id, question: JSON.parse(request) as BatchQuestion }))))

const replaced = new StoreFailed({ problem: "another run changed this one's inputs or results" })

/** Each input `i` of the run, with its result `r`. An input's own outcome is a failure that a later run tries again. */
export const withResults = (sql: SqlClient, { id, question }: Run): Fragment => sql`
  pdf_batch_inputs i LEFT JOIN pdf_batch_results r ON r.question = ${question.id} AND r.digest = i.digest
  WHERE i.run = ${id}`

export const tally = Effect.fnUntraced(function* (run: Run): Effect.fn.Return<Tally, StoreFailed, SqlClient> {
  const [row] = yield* query(
    (sql) => sql<Record<keyof Tally, number | bigint | null>>`
      SELECT COUNT(*) AS total, SUM(i.reused) AS reused,
        COUNT(*) FILTER (WHERE i.outcome IS NULL AND r.failed = 0) AS done,
        COUNT(*) FILTER (WHERE i.outcome IS NOT NULL OR r.failed = 1) AS failed,
        (SELECT SUM(cost_usd) FROM (
            SELECT question, digest, cost_usd FROM pdf_batch_results UNION ALL SELECT * FROM pdf_batch_charges
          ) paid WHERE question = ${run.question.id} AND cost_usd IS NOT NULL
          AND digest IN (SELECT digest FROM pdf_batch_inputs WHERE run = ${run.id})) AS "costUsd",
        (SELECT listing FROM pdf_batch_runs WHERE id = ${run.id}) AS listing
      FROM ${withResults(sql, run)}`,
  )
  if (row === undefined || row.listing === null) return yield* replaced
  const counts = Record.map(row, Number)
  return { ...counts, listing: counts.listing === 1, costUsd: row.costUsd === null ? undefined : counts.costUsd }
})

/** The digests of some of the inputs that have no outcome yet. */
export const waiting = (run: Run): Query<ReadonlyArray<{ readonly digest: string }>> =>
  query(
    (sql) =>
      sql`SELECT i.digest FROM ${withResults(sql, run)} AND i.outcome IS NULL AND r.digest IS NULL LIMIT ${ROWS_AT_ONCE}`,
  )

/** One line for each input, in the order of their paths. */
export const lines = (run: Run): Stream.Stream<Line, StoreFailed, SqlClient> =>
  Stream.paginate(
    "",
    Effect.fnUntraced(function* (after) {
      const rows = yield* query(
        (sql) => sql<{ path: string; digest: string | null; outcome: string | null }>`
          SELECT i.path, i.digest, COALESCE(i.outcome, r.outcome) AS outcome
          FROM ${withResults(sql, run)} AND i.path > ${after} ORDER BY i.path LIMIT ${ROWS_AT_ONCE}`,
      )
      if (!(yield* hasRows((sql) => sql`pdf_batch_runs WHERE id = ${run.id}`))) return yield* replaced
      const page = yield* Effect.forEach(rows, ({ path, digest, outcome }) =>
        outcome === null
          ? Effect.fail(replaced)
          : Effect.succeed(toOutputLine(path, digest, JSON.parse(outcome) as JobResult)),
      )
      return [page, Option.fromUndefinedOr(rows.at(-1)?.path)] as const
    }),
  )
