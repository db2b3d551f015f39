import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { copyFileSync } from "node:fs"
import { fixture } from "../../support/files.ts"
import { files, moveFolder, options, STORED_FOLDER } from "./storedRun.ts"
import { dump, execute, numbered, onEachStore, setUp, tempSqlite } from "./support.ts"

it.live("a store of format 1 gives up its results, and its unfinished run can be finished", () =>
  Effect.gen(function* () {
    const batch = yield* setUp(tempSqlite, files)
    copyFileSync(fixture("batch-format-1.db"), batch.db)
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
