/** `npm run soak -- [calls] [--seed N] [--hang-seconds N] [--sabotage name]`: mixed calls at once, against faults. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { fork } from "node:child_process"
import { once } from "node:events"
import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { parseArgs } from "node:util"
import { PdfTool, type Settings } from "../../src/index.ts"
import { callFor } from "./calls.ts"
import { bytesOf } from "./documents.ts"
import { mark, MODELS, type Plan, planCall, type PlannedFile } from "./plan.ts"
import { growthIn, measure, type Resources } from "./resources.ts"
import { layerSabotage, SABOTAGE } from "./sabotage.ts"
import type { ServerReport } from "./server.ts"
import { verdictOn } from "./verdict.ts"

const AT_ONCE = 64
const ROUNDS = 6

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    "hang-seconds": { type: "string", default: "120" },
    sabotage: { type: "string" },
  },
})
const [calls, seed, hangSeconds] = [Number(positionals[0] ?? 5000), Number(values.seed), Number(values["hang-seconds"])]
const sabotage = values.sabotage as keyof typeof SABOTAGE | undefined
if (
  ![calls, seed, hangSeconds].every((value) => Number.isInteger(value) && value > 0) ||
  (sabotage && !(sabotage in SABOTAGE))
) {
  console.error(
    `Usage: npm run soak -- [calls] [--seed N] [--hang-seconds N] [--sabotage ${Object.keys(SABOTAGE).join("|")}]`,
  )
  process.exit(2)
}

const server = fork(join(import.meta.dirname, "server.ts"), [String(seed)])
const askServer = async (): Promise<ServerReport> => {
  server.send("report")
  return (await once(server, "message"))[0]
}
const origin = `http://127.0.0.1:${(await askServer()).port}`
const folder = await mkdtemp(join(tmpdir(), "effect-pdf-soak-"))

const models = [{ id: "soak", input: ["text", "image"], contextWindow: 200_000 }]
/** A long file takes several windows. */
const smallModels = [{ ...models[0]!, contextWindow: 10_000, maxTokens: 2000 }]
const settings: Settings.SettingsInput = {
  agents: { defaults: { pdfModel: { primary: MODELS[0], fallbacks: MODELS.slice(1) } } },
  models: {
    providers: {
      anthropic: { baseUrl: origin, apiKey: "soak", models },
      google: { baseUrl: origin, apiKey: "soak", models },
      openai: { baseUrl: `${origin}/v1`, apiKey: "soak", models: smallModels },
      responses: { baseUrl: `${origin}/v1`, api: "openai-responses", models: smallModels },
    },
  },
  // A small cache is full early, so that what grows later is a leak.
  pdf: { allowedHostnames: [new URL(origin).host], idleTimeoutSeconds: 5, cacheMb: 1 },
}
const runtime = ManagedRuntime.make(
  PdfTool.layerWith(settings, { platform: layerSabotage(sabotage) }).pipe(
    Layer.provide(ConfigProvider.layer(ConfigProvider.fromEnv({ env: {} }))),
  ),
)

const problems: Array<string> = []
const outcomes: Record<string, Record<string, number>> = {}
/** Calls that failed at a provider. The server must own to a fault in each. */
const blamingServer: Array<number> = []
const slowest = { call: 0, cancel: 0 }
process.on("uncaughtException", (error) => problems.push(`defect outside any call: ${error.stack}`))

/** A lane writes over its own two files, so that a result kept by path would go to the wrong call. */
const referenceTo = async (file: PlannedFile, name: string): Promise<string> => {
  if (file.remote) return `${origin}/files/${file.id}${file.damage ? `?damage=${encodeURI(file.damage)}` : ""}`
  await writeFile(join(folder, name), bytesOf(file))
  return join(folder, name)
}

const run = async (plan: Plan, lane: number): Promise<void> => {
  const pdfs = await Promise.all(plan.files.map((file, slot) => referenceTo(file, `${lane}-${slot}.pdf`)))
  const started = performance.now()
  const watchdog = new AbortController()
  const fiber = runtime.runFork(callFor(plan, pdfs))
  let cancelled: number | undefined
  const after = (ms: number): Promise<void> => setTimeout(ms, undefined, watchdog).catch(() => new Promise(() => {}))
  if (plan.cancelAfterMs !== undefined) {
    void after(plan.cancelAfterMs).then(() => {
      cancelled = performance.now()
      fiber.interruptUnsafe()
    })
  }
  const exit = await Promise.race([
    Effect.runPromise(Fiber.await(fiber)),
    after(hangSeconds * 1000).then(() => "hang" as const),
  ])
  watchdog.abort()
  slowest.call = Math.max(slowest.call, performance.now() - started)
  if (cancelled !== undefined) slowest.cancel = Math.max(slowest.cancel, performance.now() - cancelled)
  const { outcome, problem } = verdictOn(plan, exit)
  if (problem !== undefined) problems.push(`${outcome}: ${JSON.stringify(plan)} ${problem.slice(0, 600)}`)
  if (outcome === "provider failed") blamingServer.push(plan.id)
  const tally = (outcomes[plan.kind] ??= {})
  tally[outcome] = (tally[outcome] ?? 0) + 1
}

const rounds: Array<Resources> = []
let next = 0
for (let round = 1; round <= ROUNDS; round++) {
  const lane = async (_: unknown, number: number): Promise<void> => {
    while (next < (calls * round) / ROUNDS) await run(planCall(seed, next++), number)
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane))
  await askServer()
  rounds.push(await measure())
  console.log(`${next} calls, ${Math.round(process.uptime())} s, ${problems.length} problems`)
}

const { replies, fromNotes, faulted } = await askServer()
const blameless = blamingServer.filter((id) => !faulted.includes(mark("call", id)))
problems.push(
  ...blameless.map((id) => `needless error from a sound provider: ${JSON.stringify(planCall(seed, id))}`),
  ...growthIn(rounds),
)
const disposed = await Promise.race([runtime.dispose().then(() => true), setTimeout(hangSeconds * 1000, false)])
if (!disposed) problems.push("hang: the tool did not close")
await rm(folder, { recursive: true })

console.table(outcomes)
console.table(rounds)
console.log(
  `Seed ${seed}: ${faulted.length} of ${replies} provider replies were faulty, and ${fromNotes} came from notes.`,
)
console.log(
  `The slowest call took ${Math.round(slowest.call)} ms, and the slowest to stop ${Math.round(slowest.cancel)} ms.`,
)
console.log(
  problems.length === 0 ? "Passed." : `Failed, with ${problems.length} problems:\n${problems.slice(-20).join("\n")}`,
)
process.exit(problems.length === 0 ? 0 : 1)
