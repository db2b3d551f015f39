/** What the benchmark measures. Each row gives lines for one of three tables. */
import { join } from "node:path"
import { nearest, repeated } from "./corpus.ts"
import { cold, node, race, type Runner, warm } from "./race.ts"
import { speedRows } from "./speed.ts"
import { CLI, described, type Lines, rounded, type Row, taskOn, verdict } from "./table.ts"
import { type Call, inBench, QUESTION } from "./task.ts"

const probe = async <A>(name: string, settings: string, ...files: Array<string>): Promise<A> =>
  JSON.parse((await node([inBench("probe.ts"), name, settings, ...files])).stdout) as A

const resourceRows: Record<string, Row> = {
  async scale(bench) {
    const make = (times: number) => repeated(nearest(bench.long, 100), times, join(bench.task.scratch, `${times}.pdf`))
    const [hundred, thousand] = [await make(1), await make(10)]
    const long = await probe<Record<"p99" | "worst" | "peakMb", number>>("long", bench.settingsWithCache, thousand)
    const reading = (pdf: string): Runner => warm("Promise", taskOn(bench, [{ pdf }]))
    const { one, ten } = await race({ one: reading(hundred), ten: reading(thousand) })
    const growth = ten!.millis / one!.millis
    const delay = `${rounded(long.p99)} ms (worst ${rounded(long.worst)})`
    return [
      ["Event loop's p99 delay while 1,000 pages are read", delay, `under 20 ms, ${verdict(long.p99 < 20)}`],
      ["Peak memory for 1,000 pages", `${rounded(long.peakMb)} MB`, `under 500 MB, ${verdict(long.peakMb < 500)}`],
      ["Time for 1,000 pages against 100", `${growth.toFixed(1)}x`, `at most 11x, ${verdict(growth <= 11)}`],
    ]
  },

  async memory({ task, short }) {
    const { medians } = await probe<{ medians: Array<number> }>("memory", task.settings, ...short.map(({ pdf }) => pdf))
    const isFlat = medians[3]! <= 1.05 * medians[1]!
    const figure = `${medians.map(rounded).join(", ")} MB`
    return [["Resident memory over 2,000 calls, by quarter", figure, `last within 5% of second, ${verdict(isFlat)}`]]
  },

  async layer({ task }) {
    const { workers, sdkModules } = await probe<Record<"workers" | "sdkModules", number>>("layer", task.settings)
    const bar = `none, ${verdict(workers + sdkModules === 0)}`
    return [["Workers started and SDKs loaded by building the layer", `${workers} and ${sdkModules}`, bar]]
  },
}

const FLAGS: Record<Call, Array<string>> = { ask: ["-p", QUESTION], read: [], search: [QUESTION] }

const throughHosts =
  (call: Call): Row =>
  async (bench) => {
    const lines: Lines = []
    for (const file of [nearest(bench.short, 2), nearest(bench.long, 100)]) {
      const task = taskOn(bench, [file], { call })
      const samples = await race({
        ...Object.fromEntries(["Effect", "Promise", "MCP"].map((host) => [host, warm(host, task)])),
        CLI: cold(CLI, call, file.pdf, ...FLAGS[call], "--config", task.settings),
      })
      lines.push([described(`\`${call}\``, [file]), ...Object.values(samples).map(({ millis }) => rounded(millis))])
    }
    return lines
  }

export const tables: ReadonlyArray<{ readonly head: ReadonlyArray<string>; readonly rows: Record<string, Row> }> = [
  {
    head: ["Work", "Against", "Speed", "Must reach", "Goal", "ms, ours / theirs", "CPU ms", "Peak MB"],
    rows: speedRows,
  },
  { head: ["Measure", "Figure", "Bar"], rows: resourceRows },
  {
    head: ["Milliseconds, cache off", "Effect", "Promise", "MCP", "CLI, cold"],
    rows: { ask: throughHosts("ask"), read: throughHosts("read"), search: throughHosts("search") },
  },
]
