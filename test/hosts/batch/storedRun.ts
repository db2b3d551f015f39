/**
 * The run in `fixtures/batch-format-*.db`. With a new format, `node test/hosts/batch/storedRun.ts` adds its store.
 * The older ones stay as they were written.
 */
import * as Effect from "effect/Effect"
import { FORMAT_VERSION } from "../../../src/hosts/batch/index.ts"
import { fixture } from "../../support/files.ts"
import { execute, pdf, setUp, tempSqlite, until } from "./support.ts"

export const files = {
  "answered.pdf": pdf('{"total":1}'),
  "broken.pdf": "not a PDF",
  "leased.pdf": pdf('{"total":2}'),
  "queued.pdf": pdf('{"total":3}'),
}

export const options = {
  inputs: [...Object.keys(files), "vanished.pdf"],
  prompt: "What is the total?",
  pages: "1-",
  schema: { type: "object", properties: { total: { type: "number" } }, required: ["total"] },
  concurrency: 1,
}

export const STORED_FOLDER = "/invoices"

export const moveFolder = (db, from, to) =>
  Effect.forEach(["files.path", "inputs.path", "inputs.outcome", "results.outcome"], (name) => {
    const [table, column] = name.split(".")
    return execute(db, `UPDATE pdf_batch_${table} SET ${column} = replace(${column}, '${from}', '${to}')`)
  })

const write = Effect.gen(function* () {
  const batch = yield* setUp(tempSqlite, files)
  yield* Effect.sleep("3 seconds") // Only then are the files' stamps remembered.
  batch.reply = () => (batch.asked.length === 2 ? Effect.never : undefined)
  yield* Effect.forkChild(batch.run(options))
  yield* until(() => batch.asked.length === 2)

  const copy = yield* tempSqlite
  yield* execute(batch.db, `VACUUM INTO '${copy}'`)
  yield* moveFolder(copy, batch.folder, STORED_FOLDER)
  yield* execute(copy, "UPDATE pdf_batch_workers SET machine = 'elsewhere', seen_at = 0")
  yield* execute(copy, `VACUUM INTO '${fixture(`batch-format-${FORMAT_VERSION}.db`)}'`)
})

if (import.meta.main) await Effect.runPromise(Effect.scoped(write))
