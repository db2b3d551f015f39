/** One process of `batch.ts`: queues a folder, works some of it with a tool that answers at once, and prints figures. */
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Batch from "../src/hosts/batch/index.ts"
import { layerDatabase } from "../src/hosts/cli/batchStore.ts"
import { PdfTool } from "../src/index.ts"

const WORKED = 3000
const [folder = "", count = "", db = ""] = process.argv.slice(2)

const queued = Deferred.makeUnsafe<void>()
const worked = Deferred.makeUnsafe<void>()
let located = 0
let asked = 0

const layerInstantTool = Layer.effect(
  PdfTool.PdfTool,
  PdfTool.PdfTool.useSync((tool) => ({
    ...tool,
    locate: (input) => {
      if (++located === Number(count)) Deferred.doneUnsafe(queued, Effect.void)
      return tool.locate(input)
    },
    ask: Effect.fnUntraced(function* () {
      yield* Deferred.await(queued)
      if (++asked === WORKED) yield* Deferred.succeed(worked, undefined)
      return {
        content: [],
        details: { text: "An answer. ".repeat(50), coverage: [], usage: { costUsd: 0.01 } },
      } as never
    }),
  })),
).pipe(Layer.provide(PdfTool.layer))

await Effect.gen(function* () {
  const start = performance.now()
  const run = Batch.run({ inputs: [folder], model: "local/passages", onProgress: () => Effect.void })
  const measure = Effect.gen(function* () {
    yield* Deferred.await(queued)
    const middle = performance.now()
    yield* Deferred.await(worked)
    const [queueMs, workMs] = [(middle - start) / Number(count), (performance.now() - middle) / WORKED]
    const peakMb = process.resourceUsage().maxRSS / 1024
    gc?.()
    console.log(JSON.stringify({ queueMs, workMs, peakMb, heapMb: process.memoryUsage().heapUsed / 2 ** 20 }))
  })
  yield* Effect.raceFirst(run, measure)
}).pipe(
  Effect.scoped,
  Effect.provide(Layer.provide(Batch.layer, [layerInstantTool, layerDatabase(Redacted.make(db))])),
  Effect.provide(NodeFileSystem.layer),
  Effect.runPromise,
)
