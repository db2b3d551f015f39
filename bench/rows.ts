/** What the benchmark measures. Each row gives lines for one of three tables. */
import { join } from "node:path"
import { type Call, QUESTIONS, type Task } from "./contenders.ts"
import { type Corpus, nearest, repeated, type Sampled, tenMegabytes } from "./corpus.ts"
import { cold, node, inBench, race, type Runner, type Sample, warm } from "./race.ts"

export interface Bench extends Corpus {
  /** Its settings turn the cache off. */
  readonly task: Omit<Task, "files">
  readonly settingsWithCache: string
}

type Lines = Array<ReadonlyArray<string>>
type Row = (bench: Bench) => Promise<Lines>

interface Peer {
  readonly name: string
  readonly runner: Runner
  /** The least ratio, and the goal. */
  readonly bar?: readonly [number, number] | undefined
}

const CLI = "../dist/cli/bin.js"
const PEER_NAMES: Record<string, string> = { clawpdf: "clawpdf, plain text", unpdf: "unpdf, plain text" }

const rounded = (value: number): string => (value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString("en"))
const verdict = (isMet: boolean): string => (isMet ? "met" : "**missed**")

const described = (work: string, files: ReadonlyArray<Sampled>): string =>
  `${work} (${files.length > 1 ? `${files.length} files, ` : ""}${files.reduce((sum, file) => sum + file.pageCount, 0)} pages)`

const taskOn = ({ task }: Bench, files: ReadonlyArray<Pick<Sampled, "pdf">>, more?: Partial<Task>): Task => ({
  ...task,
  files: files.map(({ pdf }) => pdf),
  ...more,
})

const against = async (work: string, ours: Runner, peers: ReadonlyArray<Peer>): Promise<Lines> => {
  const samples = await race({ ours, ...Object.fromEntries(peers.map(({ name, runner }) => [name, runner])) })
  const own = samples["ours"] as Sample
  return peers.map(({ name, bar }, index) => {
    const theirs = samples[name] as Sample
    const ratio = theirs.millis / own.millis
    return [
      index === 0 ? work : "",
      name,
      `**${ratio.toFixed(ratio < 10 ? 2 : 0)}x**`,
      bar ? `${bar[0]}x, ${verdict(ratio >= bar[0])}` : "",
      bar ? `${bar[1]}x` : "",
      ...(["millis", "cpuMillis", "peakMb"] as const).map((key) => `${rounded(own[key])} / ${rounded(theirs[key])}`),
    ]
  })
}

const markdown = (work: string, task: Task, bars: Record<string, Peer["bar"]>): Promise<Lines> =>
  against(
    work,
    warm("Promise", task),
    Object.entries(bars).map(([name, bar]) => ({ name: PEER_NAMES[name] ?? name, runner: warm(name, task), bar })),
  )

const peers: Record<string, Row> = {
  long: (bench) =>
    markdown(described("Long reports to Markdown", bench.long), taskOn(bench, bench.long), {
      LiteParse: [1.5, 2],
      clawpdf: [1.5, 2],
      "pdf-inspector": [2, 4],
      unpdf: undefined,
    }),

  short: (bench) =>
    markdown(described("Short documents to Markdown, one at a time", bench.short), taskOn(bench, bench.short), {
      LiteParse: [1.5, 2],
      "pdf-inspector": [1.5, 2],
      clawpdf: undefined,
      unpdf: undefined,
    }),

  concurrent: (bench) =>
    markdown(described("Short documents, 16 at once", bench.short), taskOn(bench, bench.short, { atOnce: 16 }), {
      clawpdf: [1.5, 2],
    }),

  scans(bench) {
    const pixels = Object.fromEntries(bench.scans.map(({ pdf, pixels }) => [pdf, pixels]))
    const task = taskOn(bench, bench.scans, { options: { images: true }, pixels })
    return against(described("Scans to PNG, at the same pixels", bench.scans), warm("Promise", task), [
      { name: "clawpdf", runner: warm("clawpdf", task), bar: [2.5, 4] },
    ])
  },

  second(bench) {
    const files = [nearest(bench.long, 200)]
    const task = taskOn(bench, files, { settings: bench.settingsWithCache })
    return against(described("A second question on a long PDF", files), warm("second question", task), [
      { name: "our first", runner: warm("first question", task), bar: [20, 100] },
    ])
  },

  cold(bench) {
    const file = nearest(bench.short, 15)
    const bin = (name: string, ...flags: Array<string>): Runner => cold(`node_modules/.bin/${name}`, ...flags)
    return against(described("Cold `effect-pdf read`, whole process", [file]), cold(CLI, "read", file.pdf), [
      { name: "clawpdf, plain text", runner: bin("clawpdf", file.pdf, "--mode", "text"), bar: [0.8, 1.5] },
      { name: "LiteParse", runner: bin("lit", "parse", file.pdf, "--format", "markdown", "--no-ocr") },
      { name: "pdf-inspector", runner: bin("pdf-inspector", file.pdf) },
    ])
  },

  async native(bench) {
    const pdf = await tenMegabytes(join(bench.task.scratch, "ten.pdf"))
    const options = { model: "anthropic/claude-opus-4-6" }
    // Whether a collection falls within one call is chance.
    const files = Array.from({ length: 10 }, () => ({ pdf }))
    const task = taskOn(bench, files, { call: "ask", options, settings: bench.settingsWithCache })
    return against("Native `ask` of 10 MB, to loopback (10 calls)", warm("Promise", task), [
      { name: "the bare SDK", runner: warm("SDK", task), bar: [0.8, 0.95] },
    ])
  },
}

const probe = async <A>(name: string, settings: string, ...files: Array<string>): Promise<A> =>
  JSON.parse((await node([inBench("probe.ts"), name, settings, ...files])).stdout) as A

const also: Record<string, Row> = {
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

const FLAGS: Record<Call, Array<string>> = { ask: ["-p", `${QUESTIONS[0]}`], read: [], search: [`${QUESTIONS[0]}`] }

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
    rows: peers,
  },
  { head: ["Measure", "Figure", "Bar"], rows: also },
  {
    head: ["Milliseconds, cache off", "Effect", "Promise", "MCP", "CLI, cold"],
    rows: { ask: throughHosts("ask"), read: throughHosts("read"), search: throughHosts("search") },
  },
]
