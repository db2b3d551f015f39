/** The rows that compare our speed with that of other libraries, and with PDFium's own. */
import { nearest, type Pictured, type Sampled } from "./corpus.ts"
import { cold, fresh, node, race, type Rounds, type Runner, warm } from "./race.ts"
import { type Bench, CLI, described, type Lines, rounded, type Row, taskOn, verdict } from "./table.ts"
import { inBench } from "./task.ts"

/** The least ratio, and the goal. */
type Bar = readonly [number, number]

interface Peer {
  readonly name: string
  readonly runner: Runner
  /** A peer with none is only there for comparison. */
  readonly bar?: Bar | undefined
}

/** A fixed number, since our code goes on getting faster for several passes. */
const AFTER_ONE_PASS: Rounds = { warmUp: { least: 1, most: 1, millis: 0 }, counted: { least: 3, most: 3, millis: 0 } }

const against = async (work: string, ours: Runner, peers: ReadonlyArray<Peer>, rounds?: Rounds): Promise<Lines> => {
  const samples = await race({ ours, ...Object.fromEntries(peers.map(({ name, runner }) => [name, runner])) }, rounds)
  const own = samples["ours"]!
  return peers.map(({ name, bar }, index) => {
    const theirs = samples[name]!
    const ratio = theirs.millis / own.millis
    return [
      index === 0 ? work : "",
      name,
      `**${ratio.toFixed(2)}x**`,
      bar ? `${bar[0]}x, ${verdict(ratio >= bar[0])}` : "",
      bar ? `${bar[1]}x` : "",
      ...(["millis", "cpuMillis", "peakMb"] as const).map((key) => `${rounded(own[key])} / ${rounded(theirs[key])}`),
    ]
  })
}

const toMarkdown =
  (work: string, kind: "filings" | "short", start: typeof warm, bars: Record<string, Bar | undefined>): Row =>
  (bench) => {
    const task = taskOn(bench, bench[kind])
    const peers = Object.entries(bars).map(([name, bar]) => ({ name, bar, runner: start(name, task) }))
    return against(described(work, bench[kind]), start("Promise", task), peers, AFTER_ONE_PASS)
  }

/** So small that a page costs only what PDFium spends to decode its images and scale them down. */
const THUMBNAIL_PIXELS = 5000

const toPng = async (bench: Bench, work: string, files: ReadonlyArray<Pictured>): Promise<Lines> => {
  if (files.length === 0) return []
  const drawing = (sizeOf: (pixels: number) => number) =>
    taskOn(bench, files, {
      options: { images: true, pages: "1-20" },
      pixels: Object.fromEntries(files.map(({ pdf, pixels }) => [pdf, pixels.map(sizeOf)])),
    })
  const [task, thumbnails] = [drawing((pixels) => pixels), drawing(() => THUMBNAIL_PIXELS)]
  const peers: Array<Peer> = [
    { name: "clawpdf", runner: warm("clawpdf", task), bar: [3, 5] },
    { name: "clawpdf, thumbnails only", runner: warm("clawpdf", thumbnails) },
  ]
  return against(described(`${work} to PNG, at the same pixels`, files), warm("Promise", task), peers, AFTER_ONE_PASS)
}

const ownTime = async (work: string, files: ReadonlyArray<Sampled>): Promise<ReadonlyArray<string>> => {
  const { stdout } = await node([inBench("pagePass.ts"), "--json", "--passes", "6", ...files.map(({ pdf }) => pdf)])
  const pass = (JSON.parse(stdout) as Record<string, Record<"ratio" | "ours ms" | "parse ms", number>>)["pass 6"]!
  const name = `Our own time for a page of ${work}, one thread, warm (less is better)`
  const bar = `0.6x, ${verdict(pass.ratio <= 0.6)}`
  return [
    name,
    "`FPDF_LoadPage`",
    `**${pass.ratio}x**`,
    bar,
    "0.3x",
    "",
    `${pass["ours ms"]} / ${pass["parse ms"]}`,
    "",
  ]
}

export const speedRows: Record<string, Row> = {
  filings: toMarkdown("Filings to Markdown", "filings", warm, { LiteParse: [2, 3], "pdf-inspector": [3, 5] }),

  first: toMarkdown("Filings, first pass in a new process", "filings", fresh, { LiteParse: [1.2, 2] }),

  short: toMarkdown("Short files one at a time", "short", warm, {
    LiteParse: [1.5, 2],
    "pdf-inspector": [1.4, 2],
    clawpdf: undefined,
  }),

  scans: async (bench) => [
    ...(await toPng(bench, "Scans", bench.scans)),
    ...(await toPng(bench, "Image slides", bench.slides)),
  ],

  cold(bench) {
    const file = nearest(bench.short, 15)
    const bin = (name: string, ...flags: Array<string>): Runner => cold(`node_modules/.bin/${name}`, ...flags)
    return against(
      described("Cold `read`, whole process", [file]),
      cold(CLI, "read", file.pdf, "--no-cache", "--no-ocr"),
      [
        { name: "clawpdf, plain text", runner: bin("clawpdf", file.pdf, "--mode", "text"), bar: [0.6, 1] },
        { name: "LiteParse", runner: bin("lit", "parse", file.pdf, "--format", "markdown", "--no-ocr") },
      ],
    )
  },

  own: async ({ filings, short }) => [await ownTime("filings", filings), await ownTime("short files", short)],
}
