/**
 * Measures OCR on simulated scans, after a build: node bench/ocr.ts words|tables|race|second CORPUS [SCRATCH] [SEED]
 * CORPUS holds `real/`, `tables/` and `hard/`, as for `score.ts`. The scans are kept in SCRATCH, so that they are made once.
 * `words` reads the pages that OCR was tuned on or, with a SEED, other pages that the seed draws.
 */
import { execFile } from "node:child_process"
import { existsSync } from "node:fs"
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises"
import { createRequire } from "node:module"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { promisify } from "node:util"
import { gunzipSync } from "node:zlib"
import { createPdfTool } from "../dist/hosts/promise/index.js"
import { agreementOf, f1Of, type Labelled } from "./accuracy/adjacency.ts"
import { drawnSample, type Sample, tuningSample } from "./ocrSamples.ts"
import { writeScan } from "./ocrScans.ts"

const [measure = "", corpus = "", scratch = join(tmpdir(), "effect-pdf-ocr"), seed = ""] = process.argv.slice(2)
await mkdir(scratch, { recursive: true })
const inScratch = (name: string): string => resolve(scratch, name)

const settings = { agents: { defaults: { pdfMaxBytesMb: 100 } }, pdf: { cacheMb: 0, ocr: { maxSeconds: 3600 } } }
const tool = await createPdfTool(settings)

/** A page that OCR failed on, as it may on a busy machine, would spoil a figure. */
const pagesOf = async (pdf: string): Promise<Array<string>> => {
  const { pages } = await tool.read({ pdf })
  const failure = pages.flatMap(({ omitted = [] }) => omitted).find((clause) => clause.startsWith("OCR failed"))
  if (failure) throw new Error(`${pdf}: ${failure}`)
  return pages.map(({ markdown }) => markdown)
}

/** With no seed, the pages that OCR was tuned on. */
const samples = async (seed = ""): Promise<Array<Sample>> => {
  const path = inScratch(`samples${seed}.json`)
  if (existsSync(path)) return JSON.parse(await readFile(path, "utf8"))
  const found = await (seed ? drawnSample(tool, corpus, seed, await samples()) : tuningSample(tool, corpus))
  await writeFile(path, JSON.stringify(found))
  return found
}

/** Without regard to order or case. A number must have its points and commas right. */
const tokensOf = (markdown: string): Array<string> =>
  markdown
    .replace(/\]\(\S+\)|<\/?\w+>/g, " ")
    .normalize("NFKC")
    .toLowerCase()
    .match(/\d+(?:[.,]\d+)*|\p{L}+/gu) ?? []

const isNumber = (token: string): boolean => /\d/.test(token)
const percent = (part: ReadonlyArray<string>, whole: ReadonlyArray<string>): string =>
  `${((100 * part.length) / whole.length).toFixed(1)}% of ${whole.length}`

const accuracy = (truths: ReadonlyArray<string>, texts: ReadonlyArray<string>): string => {
  const [wanted, given] = [truths.flatMap(tokensOf), texts.flatMap(tokensOf)]
  const right = truths.flatMap((truth, index) => {
    const unmatched = Map.groupBy(tokensOf(texts[index] ?? ""), (token) => token)
    return tokensOf(truth).filter((token) => unmatched.get(token)?.pop() !== undefined)
  })
  const share = (test: (token: string) => boolean): string => percent(right.filter(test), wanted.filter(test))
  return `words ${share((token) => !isNumber(token))}, numbers ${share(isNumber)}, precision ${percent(right, given)}`
}

const timed = async <A>(work: () => Promise<A>): Promise<{ value: A; seconds: number; cpu: number }> => {
  const [start, usage] = [performance.now(), process.cpuUsage()]
  const value = await work()
  const { user, system } = process.cpuUsage(usage)
  return { value, seconds: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 }
}

const PAGES = { race: 10, search: 40 }

const spread = <A>(items: ReadonlyArray<A>, count: number): Array<A> =>
  Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]!)

const measures: Record<string, () => Promise<void>> = {
  async words() {
    const pages = await samples(seed)
    const texts = await pagesOf(await writeScan(inScratch(`words${seed}.pdf`), pages))
    console.log(
      `${pages.length} pages: ${accuracy(
        pages.map(({ text }) => text),
        texts,
      )}`,
    )
  },

  async tables() {
    const lines = (await readFile(join(corpus, "tables/tables.jsonl"), "utf8")).trim().split("\n")
    const agreements = []
    for (const labelled of lines.map((line) => JSON.parse(line) as Labelled & { file: string })) {
      const pdf = resolve(corpus, "tables", labelled.file)
      const sources = (await tool.read({ pdf, ocr: false })).pages.map(({ page }) => ({ pdf, page }))
      const texts = await pagesOf(await writeScan(inScratch(labelled.file), sources))
      agreements.push(agreementOf(texts.join("\n\n"), labelled))
    }
    console.log(`${lines.length} files: table F1 ${f1Of(agreements).toFixed(3)}`)
  },

  /** Each with its defaults, on the same language data. LiteParse would download its own. */
  async race() {
    const pages = spread(await samples(), PAGES.race)
    const pdf = await writeScan(inScratch("race.pdf"), pages)
    const data = createRequire(import.meta.url).resolve("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz")
    await writeFile(inScratch("eng.traineddata"), gunzipSync(await readFile(data)))
    const { LiteParse } = await import("@llamaindex/liteparse")
    const peer = new LiteParse({ outputFormat: "markdown", tessdataPath: resolve(scratch), quiet: true })
    const contenders = {
      "effect-pdf": () => pagesOf(pdf),
      LiteParse: async () => (await peer.parse(pdf)).pages.map(({ text }) => text),
    }
    for (const [name, read] of Object.entries(contenders)) {
      const { value, seconds, cpu } = await timed(read)
      const speed = `${(pages.length / seconds).toFixed(2)} pages a second, ${(cpu / pages.length).toFixed(2)} CPU seconds a page`
      console.log(
        `${name}: ${speed}; ${accuracy(
          pages.map(({ text }) => text),
          value,
        )}`,
      )
    }
  },

  async second() {
    const pdf = await writeScan(inScratch("search.pdf"), spread(await samples(), PAGES.search))
    const cache = await mkdtemp(inScratch("cache-"))
    await writeFile(inScratch("settings.json"), JSON.stringify({ pdf: { cacheDir: cache, ocr: settings.pdf.ocr } }))
    const bin = join(import.meta.dirname, "../dist/cli/bin.js")
    const command = [bin, "search", pdf, "revenue", "--max-bytes-mb", "100", "--config", inScratch("settings.json")]
    const search = () => promisify(execFile)(process.execPath, command)
    const [first, second] = [await timed(search), await timed(search)]
    await rm(cache, { recursive: true })
    const same =
      JSON.stringify(first.value.stdout) === JSON.stringify(second.value.stdout) ? "the same hits" : "OTHER HITS"
    console.log(
      `first ${first.seconds.toFixed(1)} s, second ${second.seconds.toFixed(2)} s: ${(first.seconds / second.seconds).toFixed(0)}x, ${same}`,
    )
  },
}

await (measures[measure] ?? (() => Promise.reject(new Error(`Name a measure: ${Object.keys(measures).join(", ")}.`))))()
await tool.dispose()
