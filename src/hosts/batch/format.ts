/** The store's tables. A format's version is the number of its last migration. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as PersistedQueue from "effect/persistence/PersistedQueue"
import * as Migrator from "effect/sql/Migrator"
import { SqlClient } from "effect/sql/SqlClient"
import { chmod, stat } from "node:fs/promises"
import { sqlProblem, type StoreFailed, storeFailed, StoreRefused } from "./database.ts"
import { type AnswerLimits, encodeLimits } from "./question.ts"

export const FORMAT_VERSION = 2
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

/** Format 1 held limits as a sentence, such as "20 pages, 4096 output tokens, no pictures". */
const parseLimits = (sentence: string): AnswerLimits => {
  const [pages = "", tokens = "", pictures] = sentence.split(", ")
  // `ocr` has its default, so that no stored answer is redone only because of the upgrade.
  return {
    ocr: true,
    maxPages: parseInt(pages),
    maxOutputTokens: parseInt(tokens) || null,
    vision: pictures === "pictures",
  }
}

/** Limits and closing lines become fields. `locked` is null for an answer of format 1, until a run has opened its file. */
const toFormat2 = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* sql`ALTER TABLE pdf_batch_results ADD COLUMN locked INTEGER`
  const sentences = yield* sql<{
    limits: string
  }>`SELECT DISTINCT limits FROM pdf_batch_results WHERE limits IS NOT NULL`
  for (const { limits } of sentences) {
    yield* sql`UPDATE pdf_batch_results SET limits = ${encodeLimits(parseLimits(limits))} WHERE limits = ${limits}`
  }
  const incomplete = yield* sql<{ question: string; digest: string; outcome: string }>`
    SELECT question, digest, outcome FROM pdf_batch_results WHERE limits IS NOT NULL`
  for (const { question, digest, outcome } of incomplete) {
    const answer = JSON.parse(outcome) as { text: string }
    const marked = JSON.stringify({ ...answer, closingLine: answer.text.split("\n").at(-1) })
    yield* sql`UPDATE pdf_batch_results SET outcome = ${marked} WHERE question = ${question} AND digest = ${digest}`
  }
  for (const { id, request } of yield* sql<{ id: string; request: string }>`SELECT id, request FROM pdf_batch_runs`) {
    const question = JSON.parse(request) as { limits: string }
    const typed = JSON.stringify({ ...question, limits: parseLimits(question.limits) })
    yield* sql`UPDATE pdf_batch_runs SET request = ${typed} WHERE id = ${id}`
  }
})

/** Our statements name these columns of `PersistedQueue`'s table, which Effect may change in a minor release. */
const QUEUE_COLUMNS = ["id", "queue_name", "state", "acquired_at", "acquired_by"]

const requireQueueColumns = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* Effect.mapError(
    sql`SELECT ${sql.literal(QUEUE_COLUMNS.join(", "))} FROM ${sql(QUEUE_TABLE)} LIMIT 0`,
    (error) =>
      new StoreRefused({
        problem: `this version of Effect's PersistedQueue has a table that effect-pdf does not know (${sqlProblem(error)})`,
        remedy: "Upgrade effect-pdf, or install the version of effect that it names as its peer",
      }),
  )
})

const OTHERS_CAN_WRITE = 0o022

/**
 * SQLite makes files that every user can read. A file is left as it is if it also holds another program's tables, or if
 * others can write to it, which means that it was shared on purpose.
 */
const makePrivate = Effect.gen(function* () {
  const sql = yield* SqlClient
  const [own] = yield* sql<{ file: string }>`
    SELECT file FROM pragma_database_list WHERE name = 'main' AND file <> ''
    AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE tbl_name NOT GLOB 'pdf_batch_*' AND tbl_name NOT GLOB 'sqlite_*')`
  if (own === undefined) return
  for (const file of [own.file, `${own.file}-wal`, `${own.file}-shm`]) {
    const restrict = async () => ((await stat(file)).mode & OTHERS_CAN_WRITE) === 0 && chmod(file, 0o600)
    // A journal may not exist, and some file systems have no permissions.
    yield* Effect.ignore(Effect.tryPromise(restrict))
  }
})

/** Brings a store up to this format, and leaves a newer one untouched. */
export const migrate: Effect.Effect<void, StoreRefused | StoreFailed, SqlClient> = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* Migrator.make({})({
    table: FORMAT_TABLE,
    loader: Migrator.fromRecord({ "1_tables": createTables, "2_limits_and_locks": toFormat2 }),
  })
  const [newer] = yield* sql<{ version: number }>`
    SELECT migration_id AS version FROM ${sql(FORMAT_TABLE)} WHERE migration_id > ${FORMAT_VERSION} ORDER BY 1 DESC`
  if (newer !== undefined) {
    return yield* new StoreRefused({
      problem: `it has format ${newer.version}, and this effect-pdf reads up to format ${FORMAT_VERSION}`,
      remedy: "Upgrade effect-pdf, or use another store",
    })
  }
  yield* Effect.scoped(Layer.build(PersistedQueue.layerMigrationsSql({ tableName: QUEUE_TABLE })))
  yield* requireQueueColumns
  yield* sql.onDialectOrElse({ sqlite: () => makePrivate, orElse: () => Effect.void })
}).pipe(
  Effect.mapError((error) => (error._tag === "StoreRefused" ? error : storeFailed(error))),
  // The queue's migrations report a failure as a defect.
  Effect.catchDefect((defect) => Effect.fail(storeFailed(defect))),
)
