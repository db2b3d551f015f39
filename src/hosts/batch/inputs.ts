/** A run's inputs: each path, the content that it holds, and the job that answers for it. */
import * as Array from "effect/Array"
import * as Effect from "effect/Effect"
import { FileSystem } from "effect/FileSystem"
import { SqlClient } from "effect/sql/SqlClient"
import { PdfTool, type ReadError } from "../../PdfTool.ts"
import type { Listed } from "../../sources/listing.ts"
import { type Query, query, type StoreFailed, withRetries } from "./database.ts"
import { type Fingerprint, fingerprint } from "./fingerprint.ts"
import { offerAll, type Queue } from "./jobs.ts"
import { failedResult, type JobResult, unanswered } from "./outcome.ts"
import type { BatchQuestion } from "./question.ts"
import type { Run } from "./runs.ts"

export type BatchServices = SqlClient | PdfTool | FileSystem

const CONCURRENT_READS = 4

/**
 * Adds paths to a run, or updates their digests, and queues each content that has no result. With no queue,
 * those are marked as unanswered.
 */
export const addInputs = Effect.fnUntraced(function* (
  { id: run, question }: Run,
  queue: Queue | undefined,
  listed: ReadonlyArray<Listed<ReadError>>,
): Effect.fn.Return<void, StoreFailed, BatchServices> {
  const sql = yield* SqlClient
  const byPath = new Map(listed.map((entry) => [entry.path, entry]))
  const remembered = yield* withRetries(
    sql<Fingerprint & { path: string }>`SELECT * FROM pdf_batch_files WHERE ${sql.in("path", [...byPath.keys()])}`,
  )
  const known = new Map(remembered.map((file) => [file.path, file]))
  const [found, refused] = yield* Effect.partition(
    byPath.values(),
    ({ path, error }) =>
      (error ? Effect.fail(error) : fingerprint(path, question.maxBytesMb, known.get(path))).pipe(
        Effect.mapBoth({
          onSuccess: ({ stamp, digest }) => ({ path, stamp, digest }),
          onFailure: (cause) => ({
            run,
            path,
            digest: null,
            reused: 0,
            outcome: JSON.stringify(failedResult(path, cause)),
          }),
        }),
      ),
    { concurrency: CONCURRENT_READS },
  )

  yield* Effect.gen(function* () {
    const digests = new Set(found.map(({ digest }) => digest))
    const results = yield* sql<{ digest: string }>`
      SELECT digest FROM pdf_batch_results WHERE question = ${question.id} AND ${sql.in("digest", [...digests])}`
    for (const { digest } of results) digests.delete(digest)

    const changed = found.filter(({ path, stamp }) => stamp !== (known.get(path)?.stamp ?? null))
    if (Array.isArrayNonEmpty(changed)) {
      yield* sql`INSERT INTO pdf_batch_files ${sql.insert(changed)}
        ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp, digest = excluded.digest`
    }
    const rows = [
      ...found.map(({ path, digest }) => {
        const outcome = digests.has(digest) && queue === undefined ? JSON.stringify(unanswered(path)) : null
        return { run, path, digest, reused: digests.has(digest) ? 0 : 1, outcome }
      }),
      ...refused,
    ]
    if (Array.isArrayNonEmpty(rows)) {
      yield* sql`INSERT INTO pdf_batch_inputs ${sql.insert(rows)}
        ON CONFLICT (run, path) DO UPDATE SET digest = excluded.digest, outcome = excluded.outcome`
    }
    if (queue !== undefined) yield* offerAll(queue, question, [...digests])
  }).pipe(sql.withTransaction, withRetries)
})

export interface InputFile extends Fingerprint {
  readonly run: string
  readonly path: string
}

/** A file that waits for this job, from the worker's own run if it has one. None if the job has a result. */
export const inputFor = (
  question: BatchQuestion,
  digest: string,
  own: string | undefined,
): Query<InputFile | undefined> =>
  query(
    (sql) => sql<InputFile>`
      SELECT i.run, i.path, i.digest, f.stamp FROM pdf_batch_inputs i
      LEFT JOIN pdf_batch_files f ON f.path = i.path AND f.digest = i.digest
      WHERE i.digest = ${digest} AND i.outcome IS NULL
      AND (SELECT question FROM pdf_batch_runs WHERE id = i.run) = ${question.id}
      AND NOT EXISTS (SELECT 1 FROM pdf_batch_results WHERE question = ${question.id} AND digest = ${digest})
      ORDER BY i.run = ${own ?? ""} DESC, i.path LIMIT 1`,
  ).pipe(Effect.map(([input]) => input))

/** Fails a job in one run, and stores no result, so that the next run tries it again. */
export const failForNow = ({ run, digest }: Pick<InputFile, "run" | "digest">, outcome: JobResult): Query<unknown> =>
  query(
    (sql) =>
      sql`UPDATE pdf_batch_inputs SET outcome = ${JSON.stringify(outcome)} WHERE digest = ${digest} AND run = ${run}`,
  )
