import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { chmodSync, copyFileSync, statSync } from "node:fs"
import { fakePdf } from "../../../src/testing/index.ts"
import { fixture } from "../../support/files.ts"
import { files, moveFolder, options, STORED_FOLDER } from "./storedRun.ts"
import { dump, execute, numbered, onEachStore, setUp, tempSqlite } from "./support.ts"

it.live.each([1, 2])("a store of format %i gives up its results, and its unfinished run can be finished", (format) =>
  Effect.gen(function* () {
    const batch = yield* setUp(tempSqlite, files)
    copyFileSync(fixture(`batch-format-${format}.db`), batch.db)
    yield* moveFolder(batch.db, STORED_FOLDER, batch.folder)

    yield* batch.work({ concurrency: 1 })
    const finished = yield* batch.run(options)
    expect(batch.asked).toEqual(['{"total":2}', '{"total":3}'])
    expect(finished).toMatchObject({ total: 5, done: 3, failed: 2, reused: 4, costUsd: 0.75 })
    expect(finished.lines).toMatchObject([
      { value: { total: 1 }, model: "test/one", coverage: [{ pageCount: 1, read: "1" }], usage: { inputTokens: 9 } },
      { error: { _tag: "InvalidPdf" } },
      { value: { total: 2 } },
      { value: { total: 3 } },
      { error: { _tag: "PdfNotFound" }, sha256: null },
    ])
  }),
)

onEachStore("a store", (store) => {
  it.live("of format 1 keeps an incomplete answer until a limit changes", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { "long.pdf": fakePdf({ pages: Array.from({ length: 30 }, () => "Long") }) })
      const { lines } = yield* batch.run()
      const [{ limits, outcome }] = yield* execute(batch.db, "SELECT limits, outcome FROM pdf_batch_results")
      const { maxOutputTokens, vision } = JSON.parse(limits as string)
      for (const statement of [
        `UPDATE pdf_batch_results SET limits = '20 pages, ${maxOutputTokens} output tokens, ${vision ? "" : "no "}pictures'`,
        `UPDATE pdf_batch_results SET outcome = '${JSON.stringify({ ...JSON.parse(outcome as string), closingLine: undefined })}'`,
        "ALTER TABLE pdf_batch_results DROP COLUMN locked",
        "DELETE FROM pdf_batch_format WHERE migration_id > 1",
      ])
        yield* execute(batch.db, statement)
      expect(yield* batch.run()).toMatchObject({ reused: 1, lines })
      expect(yield* batch.run({}, { pdfMaxPages: 30 })).toMatchObject({ done: 1, reused: 0 })
    }),
  )

  it.live("keeps the answers of a provider's former default model, and asks today's about the other files", () =>
    Effect.gen(function* () {
      const long = fakePdf({ pages: Array.from({ length: 30 }, () => "Long") })
      const batch = yield* setUp(store, { ...numbered(1), "long.pdf": long })
      const settings = { pdfModel: "", env: { GEMINI_API_KEY: "key", GOOGLE_GEMINI_BASE_URL: "http://127.0.0.1" } }
      const run = (options) => batch.run({ mode: "extract", ...options }, settings)
      const [former, today] = ["google/gemini-3-flash-preview", "google/gemini-3.8-flash"]
      yield* run({ inputs: ["long.pdf"], model: former })

      expect((yield* run({ stored: true })).lines).toMatchObject([{ error: { _tag: "Unanswered" } }, { model: former }])
      expect((yield* run({})).lines).toMatchObject([{ model: today }, { model: former }])
      expect(yield* run({})).toMatchObject({ reused: 2 })
      expect(batch.asked).toEqual(["Long", "0"])
      expect(yield* run({ model: today })).toMatchObject({ reused: 0 })
    }),
  )

  it.live("is refused if the queue's table lacks a column that our statements name", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      yield* batch.run()
      yield* execute(batch.db, "ALTER TABLE pdf_batch_queue RENAME COLUMN acquired_by TO holder")
      expect((yield* Effect.flip(batch.run())).message).toMatch(/PersistedQueue.*acquired_by.*Upgrade/)
    }),
  )
})

it.live.skipIf(process.platform === "win32")(
  "a SQLite store and its journal are private, unless shared on purpose",
  () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(1))
      const modeOf = (suffix) => statSync(batch.db + suffix).mode & 0o777
      let modes
      batch.reply = () => void (modes = ["", "-wal", "-shm"].map(modeOf))
      yield* batch.run()
      expect(modes).toEqual([0o600, 0o600, 0o600])
      chmodSync(batch.db, 0o660)
      yield* batch.run()
      expect(modeOf("")).toBe(0o660)
    }),
)

onEachStore("a store of a newer format", (store) => {
  it.live("is refused, and left as it is", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      yield* batch.run()
      yield* execute(batch.db, "INSERT INTO pdf_batch_format (migration_id, name) VALUES (99, 'later')")
      const before = yield* dump(batch.db)
      const error = yield* Effect.flip(batch.run({ prompt: "Another" }))
      expect(error).toMatchObject({ _tag: "StoreRefused", message: expect.stringMatching(/format 99.*Upgrade/) })
      expect(yield* dump(batch.db)).toBe(before)
    }),
  )
})
