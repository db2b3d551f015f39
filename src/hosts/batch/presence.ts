/** Knows which workers are alive, so that what a killed one held is freed without waiting for its lease. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schedule from "effect/Schedule"
import type { Scope } from "effect/Scope"
import { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import { randomUUID } from "node:crypto"
import { readlinkSync } from "node:fs"
import { hostname } from "node:os"
import { type StoreFailed, withRetries } from "./database.ts"

export const HEARTBEAT = "2 seconds"
export const LEASE_SECONDS = 15

interface WorkerProcess {
  readonly id: string
  readonly machine: string
  readonly pid: number
  /** Tells this process from an earlier one with the same pid, as in a restarted container. */
  readonly born: string
}

/** Containers can share a host's name without seeing each other's processes. */
const thisMachine = (): string =>
  [hostname(), ...Option.toArray(Option.liftThrowable(() => readlinkSync("/proc/self/ns/pid"))())].join(" ")

const hasEnded = ({ pid, born }: WorkerProcess, self: WorkerProcess): boolean => {
  if (pid === self.pid) return born !== self.born
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return Predicate.hasProperty(error, "code") && error.code === "ESRCH"
  }
}

/** By the database's clock, which all machines share. */
const now = (sql: SqlClient): Fragment =>
  sql.literal(sql.onDialectOrElse({ pg: () => "extract(epoch FROM now())", orElse: () => "unixepoch()" }))

export const liveWorkers = (sql: SqlClient): Fragment =>
  sql`SELECT id FROM pdf_batch_workers WHERE seen_at > ${now(sql)} - ${LEASE_SECONDS}`

/** Counts the caller among the workers until the scope closes, and gives its id. */
export const join: Effect.Effect<string, StoreFailed, SqlClient | Scope> = Effect.gen(function* () {
  const sql = yield* SqlClient
  const self = { id: randomUUID(), machine: thisMachine(), pid: process.pid, born: String(performance.timeOrigin) }
  const beat = sql`
    INSERT INTO pdf_batch_workers VALUES (${self.id}, ${self.machine}, ${self.pid}, ${self.born}, ${now(sql)})
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`
  const remove = (id: string) => sql`DELETE FROM pdf_batch_workers WHERE id = ${id}`

  yield* Effect.acquireRelease(beat, () => Effect.ignore(remove(self.id)))
  const neighbours =
    yield* sql<WorkerProcess>`SELECT id, pid, born FROM pdf_batch_workers WHERE machine = ${self.machine}`
  for (const worker of neighbours) if (hasEnded(worker, self)) yield* remove(worker.id)
  yield* sql`DELETE FROM pdf_batch_workers WHERE id NOT IN (${liveWorkers(sql)})`
  // The queue does not record who holds a lease, so they can be ended early only when no one else is left.
  yield* sql`
    UPDATE pdf_batch_queue SET acquired_at = NULL, acquired_by = NULL
    WHERE state = 'pending' AND acquired_at IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM pdf_batch_workers WHERE id <> ${self.id})`
  yield* Effect.ignore(beat).pipe(Effect.schedule(Schedule.spaced(HEARTBEAT)), Effect.forkScoped)
  return self.id
}).pipe(withRetries)
