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
      expect(batch.warnings[0]).toContain("Slowing down")
    }),
  )

  it.live.each([
    ["Unavailable", 5, 1],
    ["TimedOut", 2, 1],
    ["Unavailable", 5, 12],
  ])("gives up for this run on files that are always %j, after %i tries (%i of 14)", ([_tag, tries, bad]) =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(14))
      batch.reply = (text) => (Number(text) < bad ? { _tag } : undefined)
      // The queue's delays run on the database's clock.
      const hurry = execute(batch.db, "UPDATE pdf_batch_queue SET visible_at = created_at")
      yield* Effect.forkChild(Effect.forever(Effect.delay(Effect.ignore(hurry), 200)))
      const finished = yield* batch.run({ concurrency: 14 })
      expect(finished).toMatchObject({ done: 14 - bad, failed: bad, says: { "0.pdf": "ProviderError" } })
      expect(batch.asked.filter((text) => text === "0")).toHaveLength(tries)
      batch.reply = () => undefined
      expect(yield* batch.run()).toMatchObject({ done: 14 })
    }),
  )

  it.live("tries every other file before it asks again about one that failed", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(4))
      batch.reply = () => (batch.asked.length === 1 ? { _tag: "TimedOut" } : undefined)
      expect(yield* batch.run({ concurrency: 1 })).toMatchObject({ done: 4 })
      expect(batch.asked.lastIndexOf(batch.asked[0])).toBe(4)
    }),
  )

  it.live("does not slow down for a file that fails while others are answered", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, numbered(2))
      const rows = (table) => execute(batch.db, `SELECT * FROM pdf_batch_${table}`)
      const untilAny = (table) => Effect.repeat(Effect.delay(rows(table), 10), { until: (found) => found.length > 0 })
      const first = Effect.as(untilAny("results"), { _tag: "Unavailable" })
      batch.reply = () => [first][batch.asked.length - 1]
      expect(yield* batch.run()).toMatchObject({ done: 2 })
      expect([batch.asked.length, batch.warnings]).toEqual([3, []])
    }),
  )
})
