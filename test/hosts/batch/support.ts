import * as PgClient from "@effect/sql-pg/PgClient"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import { describe } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Redacted from "effect/Redacted"
import { SqlClient } from "effect/sql/SqlClient"
import * as Stream from "effect/Stream"
import { randomBytes } from "node:crypto"
import { join, relative } from "node:path"
import * as Batch from "../../../src/hosts/batch/index.ts"
import { PdfTool, Provider, ProviderError, Settings } from "../../../src/index.ts"
import { fakePdf, layerFakeEngine } from "../../../src/testing/index.ts"
import { tempFolder } from "../../support/files.ts"

export const POSTGRES = process.env.EFFECT_PDF_TEST_POSTGRES

export const clientOf = (db) =>
  db.startsWith("postgres") ? PgClient.layer({ url: Redacted.make(db) }) : SqliteClient.layer({ filename: db })

export const execute = (db, statement) =>
  Effect.flatMap(SqlClient, (sql) => sql.unsafe(statement)).pipe(Effect.provide(clientOf(db)))

export const tempSqlite = Effect.map(tempFolder(), (folder) => join(folder, "batch.db"))

export const tempPostgres = Effect.gen(function* () {
  const name = `batch_${randomBytes(8).toString("hex")}`
  yield* Effect.acquireRelease(execute(POSTGRES, `CREATE DATABASE ${name}`), () =>
    Effect.orDie(execute(POSTGRES, `DROP DATABASE ${name} WITH (FORCE)`)),
  )
  return Object.assign(new URL(POSTGRES), { pathname: name }).href
})

/** The tests are given an effect that makes an empty store. */
export const onEachStore = (title, tests) => {
  describe(`${title}, on SQLite`, () => tests(tempSqlite))
  describe.skipIf(!POSTGRES)(`${title}, on PostgreSQL`, () => tests(tempPostgres))
}

/** Every row of every table, as text. */
export const dump = Effect.fnUntraced(function* (db) {
  const tables = ["results", "charges", "files", "runs", "inputs", "trials", "workers", "queue"]
  const rows = yield* Effect.forEach(tables, (table) => execute(db, `SELECT * FROM pdf_batch_${table}`))
  return rows.flat().flatMap(Object.values).join("\n")
})

export const pdf = (text, more = {}) => fakePdf({ pages: [text], ...more })

/** `0.pdf` holds the text `0`, and so on. */
export const numbered = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.pdf`, pdf(`${n}`)]))

const models = { providers: { test: { baseUrl: "http://127.0.0.1/v1", models: [{ id: "one" }, { id: "two" }] } } }

/**
 * A folder, a store, and a model that answers with a file's own text. `state.reply` may give another answer, a reason to
 * fail, or an effect of either.
 */
export const setUp = Effect.fnUntraced(function* (store, files) {
  const folder = yield* tempFolder(files)
  const db = yield* store
  const state = { asked: [], requests: [], warnings: [], reply: (_text, _model) => undefined }

  const ask = Effect.fnUntraced(function* ({ model }, request) {
    const text = request.pages[0].markdown
    state.asked.push(text)
    state.requests.push(request)
    const given = state.reply(text, model)
    const reply = (Effect.isEffect(given) ? yield* given : given) ?? text
    const usage = { inputTokens: 9, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0.25 }
    if (reply._tag) {
      const { billed, ...reason } = reply
      return yield* new ProviderError({ model: `test/${model}`, reason, detail: reply._tag, ...(billed && { usage }) })
    }
    return { text: reply, truncated: false, usage }
  })

  const layer = ({ pdfModel = "test/one", pdfMaxPages = 20, env = {}, beside = Layer.empty, ...settings } = {}) =>
    Batch.layer.pipe(
      Layer.provide([PdfTool.layerNoDeps, beside, clientOf(db)]),
      Layer.provide(PdfTool.layerStages),
      Layer.provide([Layer.succeed(Provider.Provider, { ask }), layerFakeEngine]),
      Layer.provide(PdfTool.layerPlatform),
      Layer.provide([
        Settings.layer({
          agents: { defaults: { workspace: folder, ...(pdfModel && { pdfModel }), pdfMaxPages } },
          models,
          pdf: { retries: 0, ...settings },
        }),
        ConfigProvider.layer(ConfigProvider.fromEnv({ env })),
      ]),
      Layer.provideMerge(Logger.layer([Logger.make(({ message }) => state.warnings.push(String(message)))])),
    )

  /** `says` has each file's answer, or its error's tag. */
  const run = (options = {}, settings = {}) =>
    Effect.gen(function* () {
      const finished = yield* Batch.run({ inputs: ["."], prompt: "What does it say?", ...options })
      const lines = yield* Stream.runCollect(finished.lines)
      const says = Object.fromEntries(lines.map((line) => [relative(folder, line.pdf), line.error?._tag ?? line.text]))
      return { ...finished, lines, says }
    }).pipe(Effect.scoped, Effect.provide(layer(settings)))

  const work = (options = {}, settings = {}) => Effect.provide(Batch.work(options), layer(settings))

  return Object.assign(state, { folder, db, layer, run, work, path: (name) => join(folder, name) })
})

export const until = (condition) => Effect.repeat(Effect.sleep(10), { until: () => condition() })
