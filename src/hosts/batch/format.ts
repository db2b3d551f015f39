/** The store's tables. A format's version is the number of its last migration. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as PersistedQueue from "effect/persistence/PersistedQueue"
import * as Migrator from "effect/sql/Migrator"
import { SqlClient } from "effect/sql/SqlClient"
import { storeFailed } from "./database.ts"
import { type StoreFailed, StoreRefused } from "./errors.ts"

export const FORMAT_VERSION = 1
export const FORMAT_TABLE = "pdf_batch_format"
export const QUEUE_TABLE = "pdf_batch_queue"

const createTables = Effect.gen(function* () {
  const sql = yield* SqlClient
  // Paths sort by their bytes, so that the output's order is the same in every database and locale.
  const path = sql.literal(sql.onDialectOrElse({ pg: () => `TEXT COLLATE "C"`, orElse: () => "TEXT" }))
  yield* sql`CREATE TABLE pdf_batch_results (
    question TEXT NOT NULL, digest TEXT NOT NULL, failed INTEGER NOT NULL, cost_usd DOUBLE PRECISION,
    limits TEXT, outcome TEXT NOT NULL, PRIMARY KEY (question, digest))`
  yield* sql`CREATE TABLE pdf_batch_charges (
    question TEXT NOT NULL, digest TEXT NOT NULL, cost_usd DOUBLE PRECISION NOT NULL)`
  yield* sql`CREATE TABLE pdf_batch_files (path ${path} NOT NULL PRIMARY KEY, stamp TEXT, digest TEXT NOT NULL)`
  yield* sql`CREATE TABLE pdf_batch_runs (
    id TEXT NOT NULL PRIMARY KEY, question TEXT NOT NULL, request TEXT NOT NULL, listing INTEGER NOT NULL)`
  yield* sql`CREATE TABLE pdf_batch_inputs (
    run TEXT NOT NULL, path ${path} NOT NULL, digest TEXT, reused INTEGER NOT NULL, outcome TEXT,
    PRIMARY KEY (run, path))`
  yield* sql`CREATE INDEX pdf_batch_inputs_digest ON pdf_batch_inputs (digest, run)`
  yield* sql`CREATE TABLE pdf_batch_trials (digest TEXT NOT NULL PRIMARY KEY, started INTEGER NOT NULL)`
  yield* sql`CREATE TABLE pdf_batch_workers (
    id TEXT NOT NULL PRIMARY KEY, machine TEXT NOT NULL, pid INTEGER NOT NULL, born TEXT NOT NULL,
    seen_at DOUBLE PRECISION NOT NULL)`
})

/** Brings a store up to this format, and leaves a newer one untouched. */
export const migrate: Effect.Effect<void, StoreRefused | StoreFailed, SqlClient> = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* Migrator.make({})({ table: FORMAT_TABLE, loader: Migrator.fromRecord({ "1_tables": createTables }) })
  const [newer] = yield* sql<{ version: number }>`
    SELECT migration_id AS version FROM ${sql(FORMAT_TABLE)} WHERE migration_id > ${FORMAT_VERSION} ORDER BY 1 DESC`
  if (newer !== undefined) {
    return yield* new StoreRefused({
      problem: `it has format ${newer.version}, and this effect-pdf reads up to format ${FORMAT_VERSION}`,
      remedy: "Upgrade effect-pdf, or use another store",
    })
  }
  yield* Effect.scoped(Layer.build(PersistedQueue.layerMigrationsSql({ tableName: QUEUE_TABLE })))
}).pipe(
  Effect.mapError((error) => (error._tag === "StoreRefused" ? error : storeFailed(error))),
  // The queue's migrations report a failure as a defect.
  Effect.catchDefect((defect) => Effect.fail(storeFailed(defect))),
)
