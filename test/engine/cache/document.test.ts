import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Redacted from "effect/Redacted"
import { cachedDocument } from "../../../src/engine/cache/document.ts"
import { PdfEngine } from "../../../src/engine/PdfEngine.ts"
import { PageCache, Settings } from "../../../src/index.ts"
import { fakePdf, layerFakeEngine } from "../../../src/testing/fakeEngine.ts"

const abc = fakePdf({ pages: ["a", "b", "c"], outline: [{ title: "One", level: 1 }] })

/** `work` lists what reached the engine. `beforeRead` runs before each of its reads. */
const setUp = Effect.fnUntraced(function* (cacheMb = 1, beforeRead = () => Effect.yieldNow) {
  const engine = yield* Effect.provide(PdfEngine, layerFakeEngine)
  const work = []
  const noting = (what, effect) => Effect.suspend(() => (work.push(what), effect))
  const caches = yield* Effect.provide(PageCache.make(), Settings.layer({ pdf: { cacheMb } }))
  const open = (file) =>
    Effect.map(noting("open", engine.open(file)), (document) => ({
      ...document,
      read: (pages) => noting(`read ${pages.join()}`, Effect.andThen(beforeRead(), document.read(pages))),
      render: (page, pixels) => noting(`render ${page}`, document.render(page, pixels)),
    }))
  const use = Effect.fnUntraced(function* (bytes, action, word?) {
    const password = word && Redacted.make(word)
    const cache = yield* caches.forFile(bytes, password)
    return yield* action(yield* cachedDocument("a.pdf", open({ pdf: "a.pdf", bytes, password }), cache))
  }, Effect.scoped)
  return { work, use, read: (bytes, pages, password?) => use(bytes, ({ read }) => read(pages), password) }
})

describe("a cached document", () => {
  it.effect("gives the very same pages for the same content, and asks only for what it lacks", () =>
    Effect.gen(function* () {
      const { work, read } = yield* setUp()
      const [first] = yield* read(abc, [1, 2])
      expect((yield* read(Uint8Array.from(abc), [1]))[0]).toBe(first)
      expect(work).toEqual(["open", "read 1,2"])
      expect((yield* read(abc, [2, 3])).map(({ markdown }) => markdown)).toEqual(["b", "c"])
      expect(work.slice(2)).toEqual(["open", "read 3"])
    }),
  )

  it.effect("tells apart files that differ only in a late byte", () =>
    Effect.gen(function* () {
      const { read } = yield* setUp()
      const ending = (last) => fakePdf({ pages: ["x".repeat(5_000_000), last] })
      yield* read(ending("1"), [2])
      expect((yield* read(ending("2"), [2]))[0].markdown).toBe("2")
    }),
  )

  it.effect("serves a locked file only to a call with its password", () =>
    Effect.gen(function* () {
      const { work, read } = yield* setUp()
      const locked = fakePdf({ pages: ["secret"], password: "key" })
      yield* read(locked, [1], "key")
      yield* read(locked, [1], "key")
      expect(work).toEqual(["open", "read 1"])
      for (const password of [undefined, "wrong"]) {
        expect((yield* Effect.flip(read(locked, [1], password)))._tag).toBe("PasswordRequired")
      }
    }),
  )

  it.effect("is not poisoned by a caller who changes what it gave", () =>
    Effect.gen(function* () {
      const { work, use } = yield* setUp()
      const spoil = Effect.fnUntraced(function* ({ outline, read, render }) {
        const [[page], { png }] = [yield* read([1]), yield* render(1, 9)]
        const seen = JSON.stringify([outline, page, png])
        Reflect.set(page, "markdown", "spoilt")
        Reflect.set(page.omissions, 0, "spoilt")
        outline[0].title = "spoilt"
        png.fill(0)
        return seen
      })
      expect(new Set([yield* use(abc, spoil), yield* use(abc, spoil), yield* use(abc, spoil)]).size).toBe(1)
      expect(work).toEqual(["open", "read 1", "render 1"])
    }),
  )

  it.effect("remembers no failure", () =>
    Effect.gen(function* () {
      const { work, use, read } = yield* setUp()
      const bad = fakePdf({ pages: [{ omissions: [{ _tag: "EngineFailed", problem: "a trap" }], undrawable: true }] })
      const both = Effect.andThen(read(bad, [1]), Effect.flip(use(bad, ({ render }) => render(1, 9))))
      yield* Effect.andThen(both, both)
      expect(work.filter((what) => what !== "open")).toEqual(["read 1", "render 1", "read 1", "render 1"])
    }),
  )

  it.effect("forgets the least recently used file when it is full", () =>
    Effect.gen(function* () {
      const { work, read } = yield* setUp(1)
      const [a, b, c] = ["a", "b", "c"].map((letter) => fakePdf({ pages: [letter.repeat(40_000)] }))
      for (const bytes of [a, b, a, c]) yield* read(bytes, [1])
      work.length = 0
      yield* read(a, [1])
      expect(work).toEqual([])
      yield* read(b, [1])
      expect(work).toEqual(["open", "read 1"])
    }),
  )

  it.effect("shares the work of two calls at once", () =>
    Effect.gen(function* () {
      const { work, read } = yield* setUp()
      const [one, two] = yield* Effect.all([read(abc, [1, 2]), read(abc, [2, 3])], { concurrency: 2 })
      expect(two[0]).toBe(one[1])
      expect(work.filter((what) => what !== "open")).toEqual(["read 1,2", "read 3"])
    }),
  )

  it.effect("takes over the work of a call that is interrupted", () =>
    Effect.gen(function* () {
      let reads = 0
      const { read } = yield* setUp(1, () => (++reads === 1 ? Effect.never : Effect.void))
      const first = yield* Effect.forkChild(read(abc, [1]), { startImmediately: true })
      const second = yield* Effect.forkChild(read(abc, [1]), { startImmediately: true })
      yield* Fiber.interrupt(first)
      expect([(yield* Fiber.join(second))[0].markdown, reads]).toEqual(["a", 2])
    }),
  )
})
