/** The queue of a question's jobs, and their results. A job's id is its file's digest. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as PersistedQueue from "effect/persistence/PersistedQueue"
import * as Schema from "effect/Schema"
import type { Scope } from "effect/Scope"
import { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import type { AskError } from "../../PdfTool.ts"
import { hasRows, type Query, query, type StoreFailed, withRetries } from "./database.ts"
import { QUEUE_TABLE } from "./format.ts"
import type { JobResult } from "./outcome.ts"
import { HEARTBEAT, LEASE_SECONDS } from "./presence.ts"
import { type BatchQuestion, encodeLimits } from "./question.ts"

/** `setbacks` grows each time that the job fails because the models are busy. */
const Job = Schema.Struct({ digest: Schema.String, setbacks: Schema.Int })
export type Job = typeof Job.Type
export type Queue = PersistedQueue.PersistedQueue<Job>

const layerQueue = Layer.provide(
  PersistedQueue.layer,
  PersistedQueue.layerStorageSql({
    tableName: QUEUE_TABLE,
    pollInterval: "250 millis",
    lockRefreshInterval: HEARTBEAT,
    lockExpiration: Duration.seconds(LEASE_SECONDS),
  }),
)

/** The worker decides when a job has failed, so that each failure has a line. The queue never gives up on one. */
export const openQueue = ({ id }: BatchQuestion): Effect.Effect<Queue, never, SqlClient | Scope> =>
  Effect.flatMap(Layer.build(Layer.fresh(layerQueue)), (context) =>
    Effect.provide(PersistedQueue.make({ name: id, schema: Job, maxAttempts: 2 ** 31 - 1 }), context),
  )

/** Does nothing if the job is in the queue already. */
export const offer = (
  queue: Queue,
  job: Job,
  delay?: Duration.Input,
): Effect.Effect<unknown, PersistedQueue.PersistedQueueError | Schema.SchemaError> =>
  queue.offer(job, { id: job.digest, delay, deduplicate: "untilExecuted" })

/** `offer` looks for an ended job before each insert. Deleting those in one statement halves the round trips. */
export const offerAll = Effect.fnUntraced(function* (
  queue: Queue,
  { id }: BatchQuestion,
  digests: ReadonlyArray<string>,
) {
  const sql = yield* SqlClient
  yield* sql`DELETE FROM pdf_batch_queue WHERE queue_name = ${id} AND state <> 'pending' AND ${sql.in("id", digests)}`
  for (const digest of digests) yield* queue.offer({ digest, setbacks: 0 }, { id: digest })
})

export const hasPending = ({ id }: BatchQuestion): Query<boolean> =>
  hasRows((sql) => sql`pdf_batch_queue WHERE queue_name = ${id} AND state = 'pending'`)

export const hasAnswers = ({ id }: BatchQuestion): Query<boolean> =>
  hasRows((sql) => sql`pdf_batch_results WHERE question = ${id} AND failed = 0`)

/**
 * If a lease expires and two workers answer, the first result is kept. JSON text escapes NUL and lone surrogates, which
 * PostgreSQL takes neither as text nor as jsonb.
 */
export const saveResult = ({ id, limits }: BatchQuestion, digest: string, outcome: JobResult): Query<unknown> =>
  query(
    (sql) => sql`
      INSERT INTO pdf_batch_results ${sql.insert({
        question: id,
        digest,
        failed: outcome.error ? 1 : 0,
        cost_usd: outcome.error ? null : (outcome.usage.costUsd ?? null),
        limits: !outcome.error && outcome.closingLine !== undefined ? encodeLimits(limits) : null,
        locked: !outcome.error && outcome.locked ? 1 : 0,
        outcome: JSON.stringify(outcome),
      })} ON CONFLICT DO NOTHING`,
  )

/** Records what was paid for a try that gave no answer. */
export const charge = ({ id }: BatchQuestion, digest: string, error: AskError): Query<unknown> => {
  const costUsd = "usage" in error && error.usage?.costUsd
  return costUsd
    ? query((sql) => sql`INSERT INTO pdf_batch_charges VALUES (${id}, ${digest}, ${costUsd})`)
    : Effect.void
}

export const forgetFailures = ({ id }: BatchQuestion): Query<unknown> =>
  query((sql) => sql`DELETE FROM pdf_batch_results WHERE question = ${id} AND failed = 1`)

/** Deletes results, and keeps their cost as charges. */
const forget = ({ id }: BatchQuestion, which: (sql: SqlClient) => Fragment): Query<unknown> =>
  query((sql) => {
    const results = sql`pdf_batch_results WHERE question = ${id} AND ${which(sql)}`
    return sql`INSERT INTO pdf_batch_charges SELECT question, digest, cost_usd FROM ${results} AND cost_usd > 0`.pipe(
      Effect.andThen(sql`DELETE FROM ${results}`),
      sql.withTransaction,
    )
  })

/** Forgets the answers that left something out under other limits. */
export const forgetOutdated = (question: BatchQuestion): Query<unknown> =>
  forget(question, (sql) => sql`limits <> ${encodeLimits(question.limits)}`)

export const replaceResult = (question: BatchQuestion, digest: string, outcome: JobResult): Query<unknown> =>
  forget(question, (sql) => sql`digest = ${digest}`).pipe(
    Effect.andThen(saveResult(question, digest, outcome)),
    (both) => Effect.flatMap(SqlClient, (sql) => withRetries(sql.withTransaction(both))),
  )

/** Marks a file as being read alone until the scope closes, and gives the number of such trials that never ended. */
export const beginTrial = (digest: string): Effect.Effect<number, StoreFailed, SqlClient | Scope> =>
  Effect.acquireRelease(
    query(
      (sql) => sql<{ started: number }>`
        INSERT INTO pdf_batch_trials VALUES (${digest}, 1)
        ON CONFLICT (digest) DO UPDATE SET started = pdf_batch_trials.started + 1 RETURNING started`,
    ).pipe(Effect.map(([row]) => (row?.started ?? 1) - 1)),
    () => Effect.ignore(query((sql) => sql`DELETE FROM pdf_batch_trials WHERE digest = ${digest}`)),
  )
