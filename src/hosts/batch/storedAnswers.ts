/** Checks the stored answers of a run's inputs before they are given out. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import * as Stream from "effect/Stream"
import { PdfTool } from "../../PdfTool.ts"
import { fileReference } from "../../sources/spellings.ts"
import { query, type StoreFailed } from "./database.ts"
import { classify } from "./failures.ts"
import { fingerprint } from "./fingerprint.ts"
import { type BatchServices, failForNow } from "./inputs.ts"
import * as Jobs from "./jobs.ts"
import { type Answered, failedResult, type JobResult } from "./outcome.ts"
import { askerOf, type Password } from "./question.ts"
import { ROWS_AT_ONCE, type Run, withResults } from "./runs.ts"

interface Stored {
  readonly digest: string
  readonly path: string
  readonly outcome: string
}

const CONCURRENT_OPENS = 4

/** Each result once, with one of the paths that it serves. */
const resultsWhere = (run: Run, test: (sql: SqlClient) => Fragment): Stream.Stream<Stored, StoreFailed, SqlClient> =>
  Stream.paginate("", (after) =>
    query(
      (sql) => sql<Stored>`
        SELECT i.digest, MIN(i.path) AS path, MIN(r.outcome) AS outcome FROM ${withResults(sql, run)}
        AND i.outcome IS NULL AND ${test(sql)} AND i.digest > ${after}
        GROUP BY i.digest ORDER BY i.digest LIMIT ${ROWS_AT_ONCE}`,
    ).pipe(Effect.map((rows) => [rows, Option.fromUndefinedOr(rows.at(-1)?.digest)] as const)),
  )

const update = ({ question }: Run, digest: string, values: Record<string, unknown>) =>
  query(
    (sql) =>
      sql`UPDATE pdf_batch_results SET ${sql.update(values)} WHERE question = ${question.id} AND digest = ${digest}`,
  )

/** These failures can quote a file's titles, or what a model said of it. */
const mayQuoteFile = ({ error }: JobResult): boolean =>
  !error || ["UnknownSection", "InvalidReply", "ProviderError", "AllModelsFailed"].includes(error._tag)

/** A result about a locked file goes only to a run whose password opens that file. */
export const withholdLocked = (run: Run, password: Password): Effect.Effect<void, StoreFailed, BatchServices> => {
  const check = Effect.fnUntraced(function* ({ digest, path }: Stored) {
    const tool = yield* PdfTool
    const call = { pdf: fileReference(path), pages: "1", maxBytesMb: run.question.maxBytesMb, ocr: false }
    // A file whose first page cannot be read has still opened.
    const open = (password?: Password) =>
      Effect.catchIf(
        tool.read({ ...call, password }),
        (error) => error._tag === "EngineFailed" && error.doing !== "opening",
        () => Effect.void,
      )
    const locked = yield* Effect.as(open(), 0).pipe(
      Effect.catchTag("PasswordRequired", (error) => (password ? Effect.as(open(password), 1) : Effect.fail(error))),
      Effect.result,
    )
    yield* Result.isSuccess(locked)
      ? update(run, digest, { locked: locked.success })
      : failForNow({ run: run.id, digest }, failedResult(path, locked.failure))
  })
  return resultsWhere(run, (sql) => sql`(r.failed = 1 OR r.failed = 0 AND COALESCE(r.locked, 1) = 1)`).pipe(
    Stream.filter(({ outcome }) => mayQuoteFile(JSON.parse(outcome) as JobResult)),
    Stream.mapEffect(check, { concurrency: CONCURRENT_OPENS }),
    Stream.runDrain,
  )
}

/**
 * Asks the batch's own model about each file that a fallback answered in an earlier run, leaving something out. The old
 * answer stands until there is a new one, and the first sign that the model is still down ends the pass.
 */
export const redoFallbackAnswers = Effect.fnUntraced(function* (run: Run, password: Password, concurrency: number) {
  const { question } = run
  const ask = yield* askerOf({ ...question, fallbacks: false }, password)
  let isDown = false

  const redo = Effect.fnUntraced(function* ({ digest, path }: Stored) {
    const answer = yield* Effect.result(ask(path))
    if (Result.isSuccess(answer)) {
      const now = yield* Effect.option(fingerprint(path, question.maxBytesMb, undefined))
      if (Option.getOrUndefined(now)?.digest === digest) yield* Jobs.replaceResult(question, digest, answer.success)
      return
    }
    yield* Jobs.charge(question, digest, answer.failure)
    const { _tag } = classify(answer.failure)
    // No better answer can be had, so this one is final.
    if (_tag === "Permanent") yield* update(run, digest, { limits: null })
    if (isDown || (_tag !== "Account" && _tag !== "Transient")) return
    isDown = true
    yield* Effect.logWarning(`Keeping a fallback's incomplete answers for now. ${answer.failure.message}`)
  })

  yield* resultsWhere(run, (sql) => sql`i.reused = 1 AND r.limits IS NOT NULL`).pipe(
    Stream.filter(
      ({ outcome }) => ![question.model, question.formerModel].includes((JSON.parse(outcome) as Answered).model),
    ),
    Stream.mapEffect((stored) => (isDown ? Effect.void : redo(stored)), { concurrency, unordered: true }),
    Stream.runDrain,
  )
})
