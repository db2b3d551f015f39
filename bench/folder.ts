/**
 * `node bench/folder.ts <folder of filings> [files] [search|memory|hosts|ocr]…`, after a build. It times a first and a second
 * search of a folder beside pdfgrep, measures memory at ten times the files, and times each call through each interface.
 */
import { PDFDocument } from "@cantoo/pdf-lib"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { spawnSync } from "node:child_process"
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { createPdfTool } from "../dist/hosts/promise/index.js"
import { PdfTool } from "../dist/index.js"

const [source, countText = "100", ...named] = process.argv.slice(2)
const filings = globSync("*10[KQ]*.pdf", { cwd: source ?? "." })
  .sort()
  .map((name) => resolve(source ?? ".", name))
if (filings[0] === undefined) {
  console.error(
    "Usage: node bench/folder.ts <folder with files named *10K*.pdf or *10Q*.pdf> [files] [search|memory|hosts|ocr]…",
  )
  process.exit(2)
}

const COUNT = Number(countText)
const PHRASE = "material weakness"
const ROUNDS = 5
const CLI = join(import.meta.dirname, "../dist/cli/bin.js")
const scratch = mkdtempSync(join(tmpdir(), "effect-pdf-bench-"))
process.on("exit", () => rmSync(scratch, { recursive: true }))

const row = (...cells: Array<string | number>): void => console.log(`| ${cells.join(" | ")} |`)
const head = (...cells: Array<string>): void =>
  console.log(`\n| ${cells.join(" | ")} |\n${"| --- ".repeat(cells.length)}|`)

/** The copies differ in a closing comment, so that no cache takes one for another. */
const folderOf = (name: string, originals: ReadonlyArray<Uint8Array>, count: number): string => {
  const folder = join(scratch, name)
  mkdirSync(folder)
  for (let n = 0; n < count; n++) {
    writeFileSync(
      join(folder, `${n}.pdf`),
      Buffer.concat([originals[n % originals.length]!, Buffer.from(`\n% ${name} ${n}\n`)]),
    )
  }
  return folder
}

const timed = (command: string, args: Array<string>) => {
  const start = performance.now()
  const env = { PATH: process.env["PATH"], LANG: "C.UTF-8", XDG_CACHE_HOME: join(scratch, "cache") }
  const { stdout, stderr, error, status } = spawnSync(command, args, { env, encoding: "utf8", maxBuffer: Infinity })
  // pdfgrep exits with 1 when nothing matches.
  if (error || (status !== 0 && !(command === "pdfgrep" && status === 1)))
    throw new Error(`${command} failed: ${error?.message ?? stderr}`)
  return { seconds: (performance.now() - start) / 1000, stdout, stderr }
}

const cli = (...args: Array<string>) => {
  const run = timed(process.execPath, ["--require", join(import.meta.dirname, "usage.cjs"), CLI, ...args])
  return { ...run, ...(JSON.parse(run.stderr.split("\n").at(-1)!) as { cpuMillis: number; peakMb: number }) }
}

const search = (...flags: Array<string>): void => {
  const folder = folderOf(
    `filings${flags.join("")}`,
    filings.map((path) => readFileSync(path)),
    COUNT,
  )
  head(`Search of ${COUNT} filings ${flags.join(" ")}`, "Seconds", "CPU seconds", "Peak MB", "Files found", "Speed")
  // pdfgrep keeps nothing between files, so it reads each original once, and that time counts for each copy.
  const once = filings.slice(0, COUNT).map((path) => timed("pdfgrep", ["-ic", `\\b${PHRASE}\\b`, path]))
  const copies = Array.from({ length: COUNT }, (_, n) => once[n % once.length]!)
  const peer = { seconds: copies.reduce((sum, { seconds }) => sum + seconds, 0) }
  row("pdfgrep", peer.seconds.toFixed(1), "", "", copies.filter(({ stdout }) => Number(stdout) > 0).length, "")
  const ours = (name: string, against: [string, number], ...args: Array<string>): number => {
    const { seconds, cpuMillis, peakMb, stdout } = cli("search", folder, ...args, ...flags, "--files")
    const speed = `${(against[1] / seconds).toFixed(1)}x ${against[0]}`
    row(
      name,
      seconds.toFixed(1),
      (cpuMillis / 1000).toFixed(1),
      Math.round(peakMb),
      stdout.split("\n").length - 1,
      speed,
    )
    return seconds
  }
  const first = ours("First", ["pdfgrep", peer.seconds], `"${PHRASE}"`)
  ours("Second, another phrase", ["the first", first], '"interest rate"')
  ours("Second, plain words", ["the first", first], "goodwill impairment")
}

const memory = async (): Promise<void> => {
  const [whole, part] = [
    await PDFDocument.load(readFileSync(filings[0]!), { password: "" }),
    await PDFDocument.create(),
  ]
  for (const page of await part.copyPages(whole, [10, 11, 12, 13, 14])) part.addPage(page)
  const bytes = await part.save()
  head("Files of 5 pages", "Seconds", "Peak MB")
  for (const count of [COUNT, 10 * COUNT]) {
    const { seconds, peakMb } = cli("search", folderOf(`short-${count}`, [bytes], count), "our customers", "--no-ocr")
    row(count, seconds.toFixed(1), Math.round(peakMb))
  }
}

const medianMillis = async (run: () => unknown): Promise<number> => {
  await run()
  const times: Array<number> = []
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now()
    await run()
    times.push(performance.now() - start)
  }
  return Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]!)
}

const hosts = async (): Promise<void> => {
  const folder = folderOf("hosts", [readFileSync(filings[0]!)], 3)
  const pdf = join(folder, "0.pdf")
  const settings = { pdf: { ocr: false, cacheDir: join(scratch, "cache", "effect-pdf") } } as const
  const [runtime, tool] = [ManagedRuntime.make(PdfTool.layerWith(settings)), await createPdfTool(settings)]
  const client = new Client({ name: "bench", version: "0" })
  const args = [CLI, "mcp", "--no-ocr", "--root", folder]
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: { XDG_CACHE_HOME: join(scratch, "cache") } }),
  )

  const pictures = ["--images", join(scratch, "pictures")]
  const calls = [
    ["Phrase in 3 files", "search", { pdf: folder, query: `"${PHRASE}"` }, [folder, `"${PHRASE}"`]],
    ["`outline`", "outline", { pdf, outline: true }, [pdf]],
    ["`section`", "read", { pdf, section: "Item 2", images: false }, [pdf, "--section", "Item 2"]],
    ["`tables`", "tables", { pdf }, [pdf]],
    ['`images: "all"`', "read", { pdf, pages: "5", images: "all" }, [pdf, "--pages", "5", "--all-images", ...pictures]],
    [
      "`region`",
      "read",
      { pdf, pages: "5", region: [0, 0, 0.5, 0.5] },
      [pdf, "--pages", "5", "--region", "0,0,0.5,0.5", ...pictures],
    ],
  ] as const
  head("Milliseconds, one filing, caches warm", "Effect", "Promise", "MCP", "CLI, whole process")
  for (const [label, name, input, flags] of calls) {
    const overMcp = async (): Promise<void> => {
      const { isError, content } = await client.callTool({
        name: name === "search" ? "pdf_search" : "pdf_read",
        arguments: input,
      })
      if (isError) throw new Error(JSON.stringify(content))
    }
    row(
      label,
      await medianMillis(() =>
        runtime.runPromise(PdfTool.PdfTool.use<unknown, unknown, never>((service) => service[name](input))),
      ),
      await medianMillis(() => tool[name](input)),
      name === "tables" ? "" : await medianMillis(overMcp),
      await medianMillis(() => cli(name, ...flags, "--no-ocr")),
    )
  }
  await Promise.all([client.close(), tool.dispose(), runtime.dispose()])
}

// pdfgrep has no OCR, so `search` is the same work. `ocr` is the default settings, and runs only when it is named.
const measures = { search: () => search("--no-ocr"), memory, hosts, ocr: search }
for (const [name, measure] of Object.entries(measures)) {
  if (named.length === 0 ? name !== "ocr" : named.includes(name)) await measure()
}
