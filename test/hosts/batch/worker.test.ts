import { describe, expect, it } from "@effect/vitest"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { execute, numbered, setUp, tempSqlite } from "./support.ts"

const chain = { pdfModel: { primary: "test/one", fallbacks: ["test/two"] } }

describe("a batch whose models fail", () => {
  it.live.each([
    ["QuotaExhausted", undefined],
    ["BadCredentials", undefined],
    ["QuotaExhausted", "BadCredentials"],
    ["BadCredentials", "InvalidRequest"],
  ])("stops for %j with every job kept", ([first, second]) =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(40))
      const settings = second ? chain : {}
      batch.reply = (_, model) => (batch.asked.length <= 3 ? undefined : { _tag: model === "one" ? first : second })
      const error = yield* Effect.flip(batch.run({ concurrency: 2 }, settings))
      expect(error).toMatchObject({ _tag: "BatchStopped", reason: "model", problem: expect.stringContaining(first) })
      expect(batch.asked.length).toBeLessThan(16)
      batch.reply = () => undefined
      expect(yield* batch.run({}, settings)).toMatchObject({ done: 40, reused: 3 })
    }),
  )

  it.live("keeps the answer that was on its way when it stopped", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(2))
      batch.reply = () => (batch.asked.length === 1 ? Effect.sleep(300) : { _tag: "QuotaExhausted" })
      yield* Effect.flip(batch.run())
      expect(yield* execute(batch.db, "SELECT failed FROM pdf_batch_results")).toEqual([{ failed: 0 }])
    }),
  )

  it.live("stops when every request is turned down, as for a misspelt model", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(60))
      batch.reply = () => ({ _tag: "InvalidRequest" })
      expect(yield* Effect.flip(batch.run({ concurrency: 1 }))).toMatchObject({ reason: "model" })
      expect(batch.asked).toHaveLength(20)
      batch.reply = () => undefined
      expect(yield* batch.run()).toMatchObject({ done: 60 })
    }),
  )

  it.live("goes on while a fallback answers, and keeps what only the fallback failed for the next run", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(2))
      batch.reply = (text, model) => (model === "one" ? { _tag: "QuotaExhausted" } : { 1: { _tag: "Refused" } }[text])
      expect((yield* batch.run({}, chain)).says).toEqual({ "0.pdf": "0", "1.pdf": "AllModelsFailed" })
      batch.reply = () => undefined
      expect((yield* batch.run({}, chain)).says).toEqual({ "0.pdf": "0", "1.pdf": "1" })
    }),
  )

  it.live.each([
    [{ _tag: "RateLimited", retryAfter: Duration.millis(1200) }, {}],
    [{ _tag: "Unavailable" }, chain],
  ])("waits out %j and fails no job", ([reason, settings]) =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(40))
      let [endsAt, refused] = [undefined, 0]
      batch.reply = () => {
        endsAt ??= Date.now() + 900
        return Date.now() < endsAt ? (refused++, reason) : undefined
      }
      expect(yield* batch.run({ concurrency: 4 }, settings)).toMatchObject({ done: 40, failed: 0 })
      expect(refused).toBeLessThanOrEqual(8)
    }),
  )

  it.live.each([
    ["Unavailable", 5],
    ["TimedOut", 2],
  ])("gives up for this run on a file that alone is always %j", ([_tag, tries]) =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(3))
      batch.reply = (text) => (text === "1" ? { _tag } : undefined)
      // The queue's delays run on the database's clock.
      const hurry = execute(batch.db, "UPDATE pdf_batch_queue SET visible_at = created_at")
      yield* Effect.forkChild(Effect.forever(Effect.delay(Effect.ignore(hurry), 200)))
      expect((yield* batch.run()).says).toEqual({ "0.pdf": "0", "1.pdf": "ProviderError", "2.pdf": "2" })
      expect(batch.asked.filter((text) => text === "1")).toHaveLength(tries)
      batch.reply = () => undefined
      expect(yield* batch.run()).toMatchObject({ done: 3 })
    }),
  )

  it.live("gives up on no file while most are unanswered, however often each has failed", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(4))
      // Two timeouts for each of three files would be their end, were the files to blame.
      batch.reply = () => (batch.asked.length > 1 && batch.asked.length <= 7 ? { _tag: "TimedOut" } : undefined)
      expect(yield* batch.run()).toMatchObject({ done: 4 })
    }),
  )
})
