import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as TestClock from "effect/testing/TestClock"
import { execFile } from "node:child_process"
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { diskStore } from "../../../src/engine/cache/store.ts"
import { PageCache } from "../../../src/index.ts"
import { tempFolder } from "../../support/files.ts"

const FILE = "pages-1.db"
const one = (text) => new Map([[1, text]])

/** Each use stands for a run of its own. */
const write = (folder, key, text, limits?) =>
  Effect.scoped(Effect.flatMap(diskStore(folder, limits), (store) => store.write(key, one(text))))
const read = (folder, key) =>
  Effect.scoped(Effect.flatMap(diskStore(folder), (store) => store.read(key, [1]))).pipe(
    Effect.map((found) => found.get(1)),
  )

describe("the cache on disk", () => {
  it.effect("keeps values between runs, where only their owner can read them", () =>
    Effect.gen(function* () {
      const folder = join(yield* tempFolder(), "new")
      const store = yield* diskStore(folder)
      yield* store.write("a", one("text"))
      expect([yield* read(folder, "a"), yield* read(folder, "b")]).toEqual(["text", undefined])
      for (const name of ["", ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077).toBe(0)
    }),
  )

  it.effect("forgets what was not used for 30 days", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder()
      yield* Effect.all([write(folder, "used", "kept"), write(folder, "unused", "forgotten")])
      for (const _ of [1, 2]) {
        yield* TestClock.adjust("20 days")
        expect(yield* read(folder, "used")).toBe("kept")
      }
      expect(yield* read(folder, "unused")).toBeUndefined()
      expect(readFileSync(join(folder, FILE), "latin1")).not.toContain("forgotten")
    }),
  )

  it.effect("stays within its bytes, and drops the oldest first", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder()
      for (const key of "abcdefgh")
        yield* write(folder, key, key.repeat(50_000), { maxBytes: 200_000, maxAgeMillis: 1e9 })
      expect(statSync(join(folder, FILE)).size).toBeLessThanOrEqual(200_000)
      expect([yield* read(folder, "a"), (yield* read(folder, "h")).length]).toEqual([undefined, 50_000])
    }),
  )

  it.effect.each([
    ["a changed value", (text) => text.replace("total 100", "total 900")],
    ["a cut file", (text) => text.slice(0, 5000)],
    ["no database at all", () => "junk".repeat(2000)],
  ] as const)("takes %s for a miss, and then works again", ([, damage]) =>
    Effect.gen(function* () {
      const folder = yield* tempFolder()
      yield* write(folder, "a", "total 100")
      writeFileSync(join(folder, FILE), damage(readFileSync(join(folder, FILE), "latin1")), "latin1")
      expect(yield* read(folder, "a")).toBeUndefined()
      yield* write(folder, "a", "total 100")
      expect(yield* read(folder, "a")).toBe("total 100")
    }),
  )

  it.effect("does not use a file that others can reach, and says so once", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({ [FILE]: "" })
      chmodSync(join(folder, FILE), 0o666)
      const logged = []
      const store = yield* diskStore(folder)
      const found = yield* Effect.andThen(store.write("a", one("text")), store.read("a", [1])).pipe(
        Effect.provide(Logger.layer([Logger.make(({ message }) => logged.push(String(message)))])),
      )
      expect([found.size, statSync(join(folder, FILE)).size]).toEqual([0, 0])
      expect(logged).toEqual([expect.stringContaining("private to this user")])
    }),
  )

  it.live("gives each of several processes only whole values", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder()
      const script = `
        import { Effect } from "effect"
        import { diskStore } from ${JSON.stringify(import.meta.resolve("../../../src/engine/cache/store.ts"))}
        await Effect.runPromise(Effect.scoped(Effect.gen(function* () {
          const store = yield* diskStore(process.argv[1])
          for (let page = 0; page < 200; page++) yield* store.write("shared", new Map([[page, process.argv[2].repeat(3000)]]))
        })))`
      const run = (letter) =>
        promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, folder, letter])
      const outputs = yield* Effect.promise(() => Promise.all(["a", "b", "c"].map(run)))
      const found = yield* Effect.flatMap(diskStore(folder), (store) => store.read("shared", [0, 199]))
      expect(outputs.map(({ stdout }) => stdout)).toEqual(["", "", ""])
      expect([...found.values()].filter((text) => /^(.)\1{2999}$/.test(text))).toHaveLength(200)
    }),
  )

  it.effect("is cleared without touching the user's own files", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({ "notes.txt": "mine" })
      yield* write(folder, "a", "text")
      expect(yield* PageCache.clear(folder)).toBeGreaterThan(0)
      expect([readdirSync(folder), yield* PageCache.clear(join(folder, "absent"))]).toEqual([["notes.txt"], 0])
    }),
  )
})
