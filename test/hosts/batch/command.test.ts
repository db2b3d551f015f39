import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readdirSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { text } from "node:stream/consumers"
import { setTimeout } from "node:timers/promises"
import { fixture, tempFolder } from "../../support/files.ts"
import { loopback, refusing, streaming, wire } from "../../support/servers.ts"
import { dump, execute, onEachStore, POSTGRES, tempPostgres, until } from "./support.ts"

const bin = join(import.meta.dirname, "../../../src/bin.ts")
const prose = readFileSync(fixture("prose.pdf"))

/** Real PDFs that differ in a closing comment, which the model reads as its answer. */
const invoices = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`in/${n}.pdf`, Buffer.concat([prose, Buffer.from(`\n%${n}`)])]),
  )

const numberIn = ({ body }) => {
  const sent = body.messages[0].content.find(({ type }) => type === "document")
  return sent ? atob(sent.source.data).split("%").at(-1) : "extracted"
}

const setUp = Effect.fnUntraced(function* (files, respond = (_number, _response) => undefined) {
  const folder = yield* tempFolder(files)
  const model = yield* loopback(async (response, request) => {
    await respond(numberIn(request), response)
    if (!response.writableEnded) streaming(wire.anthropic(numberIn(request)))(response)
  })
  const keys = { ANTHROPIC_API_KEY: "sk-secret-key", ANTHROPIC_BASE_URL: model.url }
  const start = (args, env = keys) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        const child = spawn(process.execPath, [bin, "batch", ...args], {
          cwd: folder,
          env: { NODE_NO_WARNINGS: "1", ...env },
        })
        const all = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)])
        return {
          child,
          ended: Effect.promise(async () => all.then(([[code], stdout, stderr]) => ({ code, stdout, stderr }))),
        }
      }),
      ({ child, ended }) => (child.kill("SIGKILL"), ended),
    )
  const read = (name) => readFileSync(join(folder, name), "utf8")
  const says = (jsonl = read("out.jsonl")) =>
    jsonl
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map((line) => [basename(line.pdf), line.error?._tag ?? line.text])
  return {
    folder,
    keys,
    model,
    start,
    read,
    says,
    run: (args, env) => Effect.flatMap(start(args, env), ({ ended }) => ended),
  }
})

const answers = (count) =>
  Array.from({ length: count }, (_, n) => [`${n}.pdf`, `${n}`]).toSorted(([a], [b]) => (a < b ? -1 : 1))

describe("effect-pdf batch", () => {
  it.live("writes a line for each file, says whether any failed, and keeps no secret", () =>
    Effect.gen(function* () {
      const batch = yield* setUp({ ...invoices(2), "in/locked.pdf": readFileSync(fixture("encrypted.pdf")) })
      const args = ["in", "-p", "Which?", "--out", "out.jsonl"]
      expect(yield* batch.run(args)).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining("2 done, 1 failed"),
      })
      expect(batch.says()).toEqual([...answers(2), ["locked.pdf", "PasswordRequired"]])

      expect(yield* batch.run(args, { ...batch.keys, EFFECT_PDF_PASSWORD: "open sesame" })).toMatchObject({ code: 0 })
      expect(batch.says()).toEqual([...answers(2), ["locked.pdf", "extracted"]])
      expect(batch.model.requests).toHaveLength(3)
      expect(readdirSync(batch.folder).toSorted()).toEqual(["effect-pdf-batch.db", "in", "out.jsonl"])
      expect(batch.read("effect-pdf-batch.db") + batch.read("out.jsonl")).not.toMatch(/sesame|sk-secret/)
    }),
  )

  it.live("needs a model, unless local/passages is named, and prints the lines with no --out", () =>
    Effect.gen(function* () {
      const batch = yield* setUp({ "in/a\u009b.pdf": prose })
      expect((yield* batch.run(["in"], {})).stderr).toMatch(/^NoUsableModel/)
      const { code, stdout } = yield* batch.run(["in", "--model", "local/passages"], {})
      expect([code, batch.says(stdout)[0][0], stdout.includes("\u009b")]).toEqual([0, "a\u009b.pdf", false])
    }),
  )

  it.live("says how to get the PostgreSQL driver where it is missing", () =>
    Effect.gen(function* () {
      const hide = `require("node:module").registerHooks({ resolve: (id, context, next) => next(id.replace("sql-pg", "absent"), context) })`
      const batch = yield* setUp({ "hide.cjs": hide })
      const { stderr } = yield* batch.run(["--work", "--db", "postgres://127.0.0.1:1/db"], {
        NODE_OPTIONS: "-r ./hide.cjs",
      })
      expect(stderr).toContain("npm install @effect/sql-pg")
    }),
  )

  it.live("stops for a bad key, and leaves the earlier output as it was", () =>
    Effect.gen(function* () {
      const earlier = '{"pdf":"/a.pdf","sha256":null}\n'
      const batch = yield* setUp({ ...invoices(2), "out.jsonl": earlier }, (_, response) => refusing(401, {})(response))
      const { code, stderr } = yield* batch.run(["in", "--out", "out.jsonl"])
      expect([code, batch.read("out.jsonl")]).toEqual([3, earlier])
      expect(stderr).toMatch(/BatchStopped: .*API key.*No job is lost/)
    }),
  )

  it.live("goes on past a file that the server forbids", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(
        invoices(3),
        (number, response) => number === "0" && refusing(403, "Blocked")(response),
      )
      expect(yield* batch.run(["in", "--out", "out.jsonl", "--concurrency", "1"])).toMatchObject({ code: 1 })
      expect(batch.says()).toEqual(answers(3).with(0, ["0.pdf", "ProviderError"]))
    }),
  )

  it.live("writes CSV to a .csv file, and again over it", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(invoices(1))
      for (const _ of [1, 2]) expect(yield* batch.run(["in", "--out", "out.CSV"])).toMatchObject({ code: 0 })
      expect(batch.read("out.CSV")).toMatch(/^\ufeffpdf,answer,note,.*\r\n.*0\.pdf,0,,,,anthropic.*\r\n$/)
    }),
  )

  it.live("never replaces finished results with those of a mistyped store or question", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(invoices(1))
      yield* batch.run(["in", "--out", "out.jsonl"])
      for (const slip of [
        ["--db", "typo.db"],
        ["-p", "Typo?"],
      ]) {
        const { code, stderr } = yield* batch.run(["in", "--out", "out.jsonl", "--stored", ...slip])
        expect([code, stderr, batch.says()]).toEqual([2, expect.stringContaining("the same --db"), answers(1)])
      }
      expect(readdirSync(batch.folder)).not.toContain("typo.db")
    }),
  )

  it.live.each([
    [["--out", "notes.txt"], "some other file"],
    [["--out", "in"], "not a file"],
    [["--out", "missing/out.jsonl"], "folder does not exist"],
    [["--out", "same", "--db", "same"], "both name"],
    [["--db", "notes.txt"], "some other file"],
    [["--db", "app.db"], "another program's database"],
    [["--db", "missing/batch.db"], "missing/batch.db"],
    [["--db", "mysql://me:hunter2@127.0.0.1/db"], "neither"],
    [["--db", "postgres://me:12/hunter2@127.0.0.1/db"], "malformed"],
    [["--work"], "--work takes"],
  ])("refuses %j before it asks or changes anything", ([flags, problem]) =>
    Effect.gen(function* () {
      const batch = yield* setUp({ ...invoices(1), "notes.txt": "x" })
      yield* execute(join(batch.folder, "app.db"), "CREATE TABLE customers (name TEXT)")
      const before = [readdirSync(batch.folder), batch.read("notes.txt"), batch.read("app.db")]
      const { code, stderr } = yield* batch.run(["in", flags].flat())
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(problem) })
      expect(stderr).not.toContain("hunter2")
      expect([readdirSync(batch.folder), batch.read("notes.txt"), batch.read("app.db")]).toEqual(before)
      expect(batch.model.requests).toEqual([])
    }),
  )

  it.live(
    "fails the file that kills every worker, and none that ran beside it",
    () =>
      Effect.gen(function* () {
        let running
        const batch = yield* setUp(invoices(3), (number) =>
          number === "1" ? running.child.kill("SIGKILL") : setTimeout(300),
        )
        const codes = []
        while (codes.length < 8 && codes.at(-1) !== 1) {
          running = yield* batch.start(["in", "--out", "out.jsonl"])
          codes.push((yield* running.ended).code)
        }
        expect(codes).toEqual([null, null, null, null, null, 1])
        expect(batch.says()).toEqual(answers(3).with(1, ["1.pdf", "WorkerCrashed"]))
      }),
    120_000,
  )
})

onEachStore("effect-pdf batch", (store) => {
  it.live(
    "loses no job and doubles no result when its workers are killed at random",
    () =>
      Effect.gen(function* () {
        const [count, concurrency, rounds] = [120, 4, 3]
        // However slow the machine, some jobs are left for the last run.
        let most = 100
        const batch = yield* setUp(invoices(count), () =>
          batch.model.requests.length > most ? new Promise(() => {}) : setTimeout(40),
        )
        const db = yield* store
        const flags = ["--db", db, "--concurrency", `${concurrency}`]
        const command = ["in", "--out", "out.jsonl", ...flags]
        for (let round = 0; round < rounds; round++) {
          const workers = [yield* batch.start(command), yield* batch.start(["--work", ...flags])]
          for (const { child, ended } of yield* Random.shuffle(workers)) {
            const mark = Math.min(most, batch.model.requests.length + (yield* Random.nextIntBetween(1, 12)))
            yield* until(() => batch.model.requests.length >= mark || child.exitCode !== null)
            child.kill("SIGKILL")
            yield* ended
          }
        }
        // Leases that would outlast the test, were they waited out.
        yield* execute(db, "UPDATE pdf_batch_queue SET acquired_at = '2999-01-01' WHERE acquired_at IS NOT NULL")
        most = Infinity
        expect(yield* batch.run(command)).toMatchObject({ code: 0 })
        expect(batch.says()).toEqual(answers(count))
        expect(batch.model.requests.length).toBeLessThanOrEqual(count + 2 * rounds * concurrency)
      }).pipe(Random.withSeed(1)),
    120_000,
  )
})

describe.skipIf(!POSTGRES)("effect-pdf batch --work", () => {
  it.live("shares a run, rides out lost connections, and ends with it", () =>
    Effect.gen(function* () {
      const { promise: gate, resolve: open } = Promise.withResolvers()
      const batch = yield* setUp(invoices(12), () => gate)
      const db = yield* tempPostgres
      const env = { ...batch.keys, EFFECT_PDF_DB: db }
      const commands = [["--work"], ["in", "--out", "out.jsonl"]]
      const workers = yield* Effect.forEach(commands, (args) => batch.start([...args, "--concurrency", "2"], env))
      yield* until(() => batch.model.requests.length === 4)
      const rows = yield* dump(db)
      yield* execute(
        db,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'effect-pdf' AND datname = current_database()",
      )
      open()
      for (const { ended } of workers) expect(yield* ended).toMatchObject({ code: 0 })
      expect([batch.says(), batch.model.requests.length]).toEqual([answers(12), 12])
      expect(rows).not.toMatch(new RegExp(`sk-secret|${new URL(db).password || "sk-secret"}`))
    }),
  )

  it.live("names a database that turns it away, without the password", () =>
    Effect.gen(function* () {
      const batch = yield* setUp({})
      const db = Object.assign(new URL(POSTGRES), { username: "nobody_here", password: "hunter2" }).href
      const { stderr } = yield* batch.run(["--work", "--db", db])
      expect(stderr).toMatch(/^StoreRefused: .*nobody_here/)
      expect(stderr).not.toContain("hunter2")
    }),
  )
})
