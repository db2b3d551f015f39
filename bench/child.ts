/** Holds one contender, and runs its task whenever it is told to. */
import { contenders } from "./contenders.ts"
import type { Sample } from "./race.ts"
import type { Task } from "./task.ts"
import { usage } from "./usage.cjs"

const [name = "", json = ""] = process.argv.slice(2)
const task = JSON.parse(json) as Task
const ready = contenders[name]!(task)

process.on("disconnect", () => process.exit())
process.on("message", async (chosen: Array<string>) => {
  const run = await ready
  const failed: Array<string> = []
  const [before, start] = [usage(), performance.now()]
  for (const pdf of chosen) {
    await run(pdf).catch((error: unknown) => {
      if (name === "Promise" || failed.push(pdf) === chosen.length) throw error
      console.error(`Left out, because ${name} refuses it: ${pdf}`)
    })
  }
  const [millis, { cpuMillis, peakMb }] = [performance.now() - start, usage()]
  process.send?.([{ millis, cpuMillis: cpuMillis - before.cpuMillis, peakMb } satisfies Sample, failed])
})
