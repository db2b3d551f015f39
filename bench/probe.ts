/** Takes one figure in a fresh process, and prints it as JSON: `node bench/probe.ts <name> <settings> <pdf…>`. */
import { registerHooks } from "node:module"
import { monitorEventLoopDelay } from "node:perf_hooks"
import { setImmediate } from "node:timers/promises"
import { createTool } from "./contenders.ts"
import { usage } from "./usage.cjs"

const [name = "", settings, ...files] = process.argv.slice(2)
const MB = 2 ** 20

const probes: Record<string, () => Promise<object>> = {
  async long() {
    const tool = await createTool(settings)
    const delay = monitorEventLoopDelay({ resolution: 1 })
    delay.enable()
    await tool.read({ pdf: files[0] })
    return { p99: delay.percentile(99) / 1e6, worst: delay.max / 1e6, peakMb: usage().peakMb }
  },

  /** The median resident memory of each 500 calls. */
  async memory() {
    const tool = await createTool(settings)
    const medians: Array<number> = []
    for (let calls = 0; calls < 2000;) {
      const sizes: Array<number> = []
      while (sizes.length < 500) {
        await tool.read({ pdf: files[calls++ % files.length], pages: "1" })
        sizes.push(process.memoryUsage.rss() / MB)
      }
      medians.push(sizes.sort((a, b) => a - b)[250] ?? NaN)
    }
    return { medians }
  },

  async layer() {
    const counts = { workers: 0, sdkModules: 0 }
    process.on("worker", () => counts.workers++)
    registerHooks({
      resolve(specifier, context, next) {
        if (/^(@anthropic-ai\/|@google\/genai|openai|sharp|@hyzyla\/)/.test(specifier)) counts.sdkModules++
        return next(specifier, context)
      },
    })
    await createTool(settings)
    await setImmediate()
    return counts
  },
}

console.log(JSON.stringify(await probes[name]?.()))
