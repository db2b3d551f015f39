import { expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { renameSync, rmSync, writeFileSync } from "node:fs"
import { PathNotAllowed, Policy } from "../../../src/index.ts"
import { fakePdf } from "../../../src/testing/index.ts"
import { dump, execute, numbered, onEachStore, pdf, setUp, until } from "./support.ts"

onEachStore("Batch.run", (store) => {
  it.live("gives each input one line, in order, and pays for nothing twice", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { "b.pdf": pdf("B"), "Z.pdf": pdf("Z"), "a.pdf": pdf("A") })
      const tallies = []
      const first = yield* batch.run({
        inputs: ["b.pdf", "."],
        onProgress: (now) => Effect.sync(() => tallies.push(now)),
      })
      expect(Object.entries(first.says).join(" ")).toBe("Z.pdf,Z a.pdf,A b.pdf,B")
      expect(first.lines[1]).toMatchObject({ model: "test/one", coverage: [{ pdf: batch.path("a.pdf"), read: "1" }] })
      expect(tallies.at(-1)).toEqual({ listing: false, total: 3, done: 3, failed: 0, reused: 0, costUsd: 0.75 })
      expect(batch.requests.some(({ cache }) => cache)).toBe(false)

      expect(yield* batch.run()).toMatchObject({ lines: first.lines, reused: 3, costUsd: 0.75 })
      expect(batch.asked).toHaveLength(3)
      expect(yield* execute(batch.db, "SELECT * FROM pdf_batch_inputs")).toEqual([])
    }),
  )

  it.live("asks once for identical files, and names each in its own line", () =>
    Effect.gen(function* () {
      const long = fakePdf({ pages: Array.from({ length: 30 }, () => "Long") })
      const batch = yield* setUp(store, { "a.pdf": long, "b.pdf": long, "x.pdf": "no", "y.pdf": "no" })
      const { lines, costUsd } = yield* batch.run()
      expect([batch.asked, costUsd]).toEqual([["Long"], 0.25])
      expect(lines[1]).toMatchObject({ sameAs: batch.path("a.pdf"), coverage: [{ pdf: batch.path("b.pdf") }] })
      expect(lines[1].text).toContain("Note: b.pdf: ")
      expect(lines[3].error.message).toContain(`${batch.path("y.pdf")} is not a PDF`)
    }),
  )

  it.live("redoes a changed file, and neither a renamed nor a removed one", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(3))
      yield* batch.run()
      writeFileSync(batch.path("0.pdf"), pdf("9"))
      renameSync(batch.path("1.pdf"), batch.path("new.pdf"))
      rmSync(batch.path("2.pdf"))
      expect((yield* batch.run()).says).toEqual({ "0.pdf": "9", "new.pdf": "1" })
      expect(batch.asked.slice(3)).toEqual(["9"])
    }),
  )

  it.live("follows files that change or vanish while it runs", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { ...numbered(3), "twin.pdf": pdf("2") })
      batch.reply = () => {
        if (batch.asked.length > 1) return
        writeFileSync(batch.path("0.pdf"), pdf("changed while asked"))
        writeFileSync(batch.path("1.pdf"), pdf("changed while queued"))
        rmSync(batch.path("2.pdf"))
      }
      expect((yield* batch.run({ inputs: ["0.pdf", "."], concurrency: 1 })).says).toEqual({
        "0.pdf": "changed while asked",
        "1.pdf": "changed while queued",
        "2.pdf": "PdfNotFound",
        "twin.pdf": "2",
      })
    }),
  )

  it.live("takes another prompt, model, schema or range for another job, and the same meaning for the same", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { "a.pdf": pdf('{"total":5}') })
      const schema = { type: "object", properties: { total: { type: "number" } }, required: ["total"] }
      const reused = (options, settings) => Effect.map(batch.run(options, settings), (finished) => finished.reused)
      for (const options of [{}, { prompt: "Other?" }, { pages: "1" }, { schema }])
        expect(yield* reused(options)).toBe(0)
      expect(yield* reused({}, { pdfModel: "test/two" })).toBe(0)
      for (const options of [{ model: "test/two" }, { prompt: " Other? " }, { mode: "auto", maxBytesMb: 50 }]) {
        expect(yield* reused(options)).toBe(1)
      }
      expect(yield* reused({}, { pdfModel: { primary: "test/one", fallbacks: ["test/two"] } })).toBe(1)
      expect((yield* batch.run({ schema })).lines[0].value).toEqual({ total: 5 })
    }),
  )

  it.live("redoes under new limits the answers that left something out, and no others", () =>
    Effect.gen(function* () {
      const long = fakePdf({ pages: Array.from({ length: 30 }, () => "Long") })
      const batch = yield* setUp(store, { "long.pdf": long, "short.pdf": pdf("Short") })
      expect((yield* batch.run()).lines[0].coverage[0].unread).not.toBe("")
      expect(yield* batch.run()).toMatchObject({ reused: 2 })
      const raised = yield* batch.run({}, { pdfMaxPages: 30 })
      expect(raised).toMatchObject({ reused: 1, costUsd: 0.75, lines: [{ coverage: [{ unread: "" }] }, {}] })
      expect(yield* batch.run()).toMatchObject({ reused: 2, lines: raised.lines })
    }),
  )

  it.live("counts what failed tries cost", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      const failures = ["TimedOut", "Refused"].map((_tag) => ({ _tag, billed: true }))
      batch.reply = () => failures.shift()
      expect(yield* batch.run()).toMatchObject({ failed: 1, costUsd: 0.5 })
      expect(yield* batch.run({ retryFailed: true })).toMatchObject({ done: 1, costUsd: 0.75 })
    }),
  )

  it.live("gives a stopped run's results so far, and leaves its jobs to the workers", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(3))
      batch.reply = (text) => (text === "0" ? undefined : { _tag: "QuotaExhausted" })
      yield* Effect.flip(batch.run({ inputs: ["0.pdf", "1.pdf", "2.pdf"], concurrency: 1 }))
      batch.reply = () => undefined
      const { says } = yield* batch.run({ stored: true })
      expect(says).toEqual({ "0.pdf": "0", "1.pdf": "Unanswered", "2.pdf": "Unanswered" })
      expect(batch.asked).toEqual(["0", "1"])
      yield* batch.work()
      expect(yield* batch.run({ stored: true })).toMatchObject({ done: 3, failed: 0 })
    }),
  )

  it.live("goes on past bad files, and asks about failures again only when told to", () =>
    Effect.gen(function* () {
      const files = { "empty.pdf": "", "big.pdf": pdf("x".repeat(2000)), "no.pdf": pdf("no"), "bug.pdf": pdf("bug") }
      const batch = yield* setUp(store, { ...files, "ok.pdf": pdf("ok") })
      batch.reply = (text) => ({ no: { _tag: "Refused" }, bug: Effect.die(new Error("a bug")) })[text]
      const options = { inputs: [".", "gone.pdf"], maxBytesMb: 0.001 }
      const first = yield* batch.run(options)
      expect(first).toMatchObject({ total: 6, done: 1, failed: 5 })
      expect(first.says).toEqual({
        "big.pdf": "PdfTooLarge",
        "bug.pdf": "WorkerCrashed",
        "empty.pdf": "InvalidPdf",
        "gone.pdf": "PdfNotFound",
        "no.pdf": "ProviderError",
        "ok.pdf": "ok",
      })
      expect(first.lines[4].error.reason).toBe("Refused")

      batch.reply = () => "fine"
      expect((yield* batch.run()).says).toMatchObject({ "big.pdf": "fine", "no.pdf": "ProviderError" })
      expect((yield* batch.run({ retryFailed: true })).says).toMatchObject({ "no.pdf": "fine", "ok.pdf": "ok" })
    }),
  )

  it.live("opens locked files once it has the password, and stores none", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { "locked.pdf": pdf("L", { password: "hunter2" }), "open.pdf": pdf("O") })
      expect((yield* batch.run()).says).toEqual({ "locked.pdf": "PasswordRequired", "open.pdf": "O" })
      expect((yield* batch.run({ password: "wrong" })).lines[0].error.message).toContain("is incorrect")
      let during
      batch.reply = () => Effect.map(dump(batch.db), (rows) => void (during = rows))
      expect((yield* batch.run({ password: "hunter2" })).says).toEqual({ "locked.pdf": "L", "open.pdf": "O" })
      expect(batch.asked).toEqual(["O", "L"])
      expect(during).toContain("What does it say?")
      expect(during + (yield* dump(batch.db))).not.toContain("hunter2")
    }),
  )

  it.live("gives a locked file's answer only to a run whose password opens it, even from a store of format 1", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { "locked.pdf": pdf("L", { password: "hunter2" }), "open.pdf": pdf("O") })
      yield* batch.run({ password: "hunter2" })
      for (const options of [{}, { stored: true }, { password: "wrong" }]) {
        expect(yield* batch.run(options)).toMatchObject({
          failed: 1,
          says: { "locked.pdf": "PasswordRequired", "open.pdf": "O" },
        })
        yield* execute(batch.db, "UPDATE pdf_batch_results SET locked = NULL")
      }
      expect((yield* batch.run({ password: "hunter2" })).says).toEqual({ "locked.pdf": "L", "open.pdf": "O" })
      expect(batch.asked).toHaveLength(2)
    }),
  )

  it.live("withholds a locked file's stored failure too, since it may quote the file", () =>
    Effect.gen(function* () {
      const outline = [{ title: "Merger terms", level: 1, page: 1 }]
      const batch = yield* setUp(store, { "locked.pdf": pdf("L", { password: "hunter2", outline }) })
      const errorWith = (password) =>
        Effect.map(batch.run({ section: "Price", password }), ({ lines }) => lines[0].error)
      expect((yield* errorWith("hunter2")).message).toContain("Merger terms")
      expect((yield* errorWith(undefined))._tag).toBe("PasswordRequired")
      expect((yield* errorWith("hunter2"))._tag).toBe("UnknownSection")
    }),
  )

  it.live("redoes a fallback's incomplete answer once its own model is back, and keeps it until then", () =>
    Effect.gen(function* () {
      const long = fakePdf({ pages: Array.from({ length: 30 }, () => "Long") })
      const batch = yield* setUp(store, { "long.pdf": long, "short.pdf": pdf("Short") })
      const run = Effect.map(
        batch.run({}, { pdfModel: { primary: "test/one", fallbacks: ["test/two"] } }),
        ({ lines, costUsd }) => [...lines.map(({ model }) => model), costUsd],
      )
      batch.reply = (_, model) => (model === "one" ? { _tag: "Unavailable" } : undefined)
      expect(yield* run).toEqual(["test/two", "test/two", 0.5])
      expect(yield* run).toEqual(["test/two", "test/two", 0.5])
      batch.reply = () => undefined
      expect(yield* run).toEqual(["test/one", "test/two", 0.75])
      expect(yield* run).toEqual(["test/one", "test/two", 0.75])
    }),
  )

  it.live("obeys a policy that is merged with its tool", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      const admit = ({ pdf }) => Effect.fail(new PathNotAllowed({ pdf, roots: [] }))
      const refused = yield* Effect.flip(batch.run({}, { beside: Layer.succeed(Policy.Policy, { admit }) }))
      expect([refused._tag, batch.asked]).toEqual(["PathNotAllowed", []])
    }),
  )

  it.live("keeps NUL and lone surrogates in a prompt and an answer", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      batch.reply = () => "a\0b\ud800c'"
      expect((yield* batch.run({ prompt: "\0 \udc00 '" })).says).toEqual({ "0.pdf": "a\0b\ud800c'" })
    }),
  )

  it.live("resumes after an interruption, and pays for no file that has left the inputs", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(4))
      batch.reply = (text) => (text === "1" ? Effect.never : undefined)
      const first = yield* Effect.forkChild(batch.run({ inputs: ["0.pdf", "1.pdf", "2.pdf", "3.pdf"], concurrency: 1 }))
      yield* until(() => batch.asked.length === 2)
      yield* Fiber.interrupt(first)
      batch.reply = () => undefined
      expect(yield* batch.run({ inputs: ["0.pdf", "1.pdf", "3.pdf"], concurrency: 1 })).toMatchObject({ done: 3 })
      expect(batch.asked).toEqual(["0", "1", "1", "3"])
    }),
  )

  it.live("shares the jobs with a second run on the store, and each writes its own inputs", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(30))
      batch.reply = () => Effect.sleep(20)
      const runs = yield* Effect.all([batch.run(), batch.run({ inputs: ["1*.pdf"] })], { concurrency: 2 })
      expect(runs.map(({ lines, done }) => [lines.length, done]).join(" ")).toBe("30,30 11,11")
      expect(batch.asked).toHaveLength(30)
    }),
  )

  it.live("keeps to its own store inside a program that has another", () =>
    Effect.gen(function* () {
      const [outer, inner] = [yield* setUp(store, {}), yield* setUp(store, numbered(1))]
      yield* Effect.provide(inner.run(), outer.layer())
      expect(yield* execute(inner.db, "SELECT failed FROM pdf_batch_results")).toEqual([{ failed: 0 }])
    }),
  )

  it.live("refuses a bad question before any work", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(1))
      const tagOf = (options) => Effect.map(Effect.flip(batch.run(options)), ({ _tag }) => _tag)
      expect(yield* tagOf({ model: "openai/gpt-5" })).toBe("NoUsableModel")
      expect(yield* tagOf({ pages: "x" })).toBe("InvalidPages")
      expect(yield* tagOf({ schema: 5 })).toBe("InvalidArgument")
      expect(yield* tagOf({ concurrency: 0 })).toBe("InvalidArgument")
      expect(yield* tagOf({ stored: true, retryFailed: true })).toBe("InvalidArgument")
      expect(yield* tagOf({ inputs: [] })).toBe("PdfRequired")
      expect(yield* tagOf({ inputs: [".", "*.pfd"] })).toBe("NoPdfsFound")
      expect(batch.asked).toEqual([])
    }),
  )
})

onEachStore("Batch.work", (store) => {
  /** Starts a run whose one slot is held by its first job until `release`. */
  const heldRun = Effect.fnUntraced(function* (batch, options = {}) {
    const gate = yield* Deferred.make()
    batch.reply = () => (batch.asked.length === 1 ? Deferred.await(gate) : undefined)
    const fiber = yield* Effect.forkChild(batch.run({ concurrency: 1, ...options }))
    yield* until(() => batch.asked.length === 1)
    return { fiber, release: Effect.andThen(Deferred.succeed(gate, undefined), Fiber.join(fiber)) }
  })

  it.live("finishes a stopped run with the run's own model, and ends", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(5))
      yield* Fiber.interrupt((yield* heldRun(batch)).fiber)
      yield* batch.work({}, { pdfModel: "test/two" })
      const { lines, reused } = yield* batch.run()
      expect([reused, ...new Set(lines.map(({ model }) => model))]).toEqual([5, "test/one"])
    }),
  )

  it.live("waits for a run, and leaves it the files that it has no password for", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, { ...numbered(2), "locked.pdf": pdf("L", { password: "hunter2" }) })
      const { release } = yield* heldRun(batch, { inputs: ["0.pdf", "locked.pdf", "1.pdf"], password: "hunter2" })
      const worker = yield* Effect.forkChild(batch.work({ concurrency: 1 }))
      yield* until(() => batch.asked.includes("1"))
      expect((yield* release).says).toEqual({ "0.pdf": "0", "1.pdf": "1", "locked.pdf": "L" })
      yield* Fiber.join(worker)
    }),
  )

  it.live("stops when it can open no file, and fails none", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(30))
      const { release } = yield* heldRun(batch)
      const error = yield* Effect.flip(batch.work({}, { sandboxRoot: batch.path("elsewhere") }))
      expect(error).toMatchObject({ _tag: "BatchStopped", reason: "access" })
      expect(yield* release).toMatchObject({ done: 30, failed: 0 })
    }),
  )

  it.live("refuses to answer under other limits than the run's", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(2))
      yield* Fiber.interrupt((yield* heldRun(batch)).fiber)
      const { message } = yield* Effect.flip(batch.work({}, { pdfMaxPages: 5 }))
      expect(message).toMatch(/allow 5 pages.*batch's: 20 pages/)
      expect(batch.asked).toHaveLength(1)
    }),
  )

  it.live("spends nothing on a run that another has replaced", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(store, numbered(5))
      yield* Fiber.interrupt((yield* heldRun(batch, { prompt: "Wrong" })).fiber)
      batch.reply = () => ({ _tag: "QuotaExhausted" })
      yield* Effect.flip(batch.run({ prompt: "Right" }))
      batch.reply = () => undefined
      yield* batch.work()
      expect(batch.requests.filter(({ prompt }) => prompt === "Wrong")).toHaveLength(1)
    }),
  )
})
