/** Holds one contender, and runs its task whenever it is told to. */
import { contenders, type Task } from "./contenders.ts"
import type { Sample } from "./race.ts"
import { usage } from "./usage.cjs"

const [name = "", json = ""] = process.argv.slice(2)
const task = JSON.parse(json) as Task
const ready = contenders[name]!(task)

process.on("disconnect", () => process.exit())
process.on("message", async (chosen: Array<string>) => {
  const contender = await ready
  const { run, prepare } = typeof contender === "function" ? { run: contender, prepare: undefined } : contender
  const files = (prepare ? await Promise.all(chosen.map(prepare)) : chosen).values()
  const failed: Array<string> = []
  const [before, start] = [usage(), performance.now()]
  await Promise.all(
    Array.from({ length: task.atOnce ?? 1 }, async () => {
      for (const pdf of files) {
        await run(pdf).catch((error: unknown) => {
          if (name === "Promise" || failed.push(pdf) === chosen.length) throw error
          console.error(`Left out, because ${name} refuses it: ${pdf}`)
        })
      }
    }),
  )
  const [millis, { cpuMillis, peakMb }] = [performance.now() - start, usage()]
  process.send?.([{ millis, cpuMillis: cpuMillis - before.cpuMillis, peakMb } satisfies Sample, failed])
})
