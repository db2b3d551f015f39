/** What a batch's queue costs in time and memory, and how workers on PostgreSQL add up. */
import * as Effect from "effect/Effect"
import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { POSTGRES, tempPostgres, tempSqlite } from "../test/hosts/batch/support.ts"
import { fixture, tempFolder } from "../test/support/files.ts"
import { loopback, streaming, wire } from "../test/support/servers.ts"

const MODEL_MS = 200
const WARM_UP_MS = 4000
const MEASURED_MS = 8000
const CONCURRENCY = 4

/** A folder of files that differ only in a closing comment. */
const copies = (bytes: Buffer, count: number) =>
  Effect.map(tempFolder(), (folder) => {
    for (let n = 0; n < count; n++) {
      if (n < 100) mkdirSync(join(folder, String(n)))
      writeFileSync(join(folder, String(n % 100), `${n}.pdf`), Buffer.concat([bytes, Buffer.from(`\n% ${n}\n`)]))
    }
    return folder
  })

const queueCost = Effect.fnUntraced(function* (count: number) {
  const folder = yield* copies(Buffer.from("%PDF-"), count)
  for (const [store, make] of Object.entries({ SQLite: tempSqlite, ...(POSTGRES && { PostgreSQL: tempPostgres }) })) {
    const args = ["--expose-gc", join(import.meta.dirname, "batchQueue.ts"), folder, String(count), yield* make]
    const { queueMs, workMs, peakMb, heapMb } = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }))
    console.log(
      `${store}, ${count} queued: ${(queueMs + workMs).toFixed(2)} ms a job (${queueMs.toFixed(2)} to list, hash and queue;`,
      `${workMs.toFixed(2)} to take, check and store), ${peakMb.toFixed(0)} MB at most, ${heapMb.toFixed(0)} MB of live heap`,
    )
  }
}, Effect.scoped)

/** Jobs a second, counted at the model once every process has warmed up. */
const throughput = Effect.fnUntraced(function* (folder: string, processes: number) {
  const model = yield* loopback(async (response) =>
    streaming(wire.anthropic("Yes."))(await setTimeout(MODEL_MS, response)),
  )
  const env = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: model.url, EFFECT_PDF_DB: yield* tempPostgres }
  const command = [join(import.meta.dirname, "../src/bin.ts"), "batch", "--concurrency", String(CONCURRENCY)]
  const children = Array.from({ length: processes }, (_, n) =>
    spawn(process.execPath, [...command, n === 0 ? folder : "--work"], { env, stdio: ["ignore", "ignore", "inherit"] }),
  )
  const ends = children.map((child) => once(child, "close"))
  while (model.requests.length === 0 && children[0]?.exitCode === null) yield* Effect.sleep(50)
  yield* Effect.sleep(WARM_UP_MS)
  const before = model.requests.length
  yield* Effect.sleep(MEASURED_MS)
  const rate = ((model.requests.length - before) / MEASURED_MS) * 1000
  for (const child of children) child.kill("SIGKILL")
  yield* Effect.promise(() => Promise.all(ends))
  return rate
}, Effect.scoped)

const main = Effect.gen(function* () {
  for (const count of [10_000, 100_000]) yield* queueCost(count)
  if (!POSTGRES) return console.log("Set EFFECT_PDF_TEST_POSTGRES, or run this under .ci/postgres, to measure workers.")
  const folder = yield* copies(readFileSync(fixture("prose.pdf")), 1500)
  const [one, three] = [yield* throughput(folder, 1), yield* throughput(folder, 3)]
  console.log(
    `${CONCURRENCY} at once in each: 1 process ${one} jobs a second, 3 processes ${three}: ${(three / one).toFixed(2)}x`,
  )
})

await Effect.runPromise(Effect.scoped(main))
