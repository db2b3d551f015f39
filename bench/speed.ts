/** effect-pdf beside its peers: `node bench/speed.ts markdown|pictures|cli <pdf…>`. Times are in milliseconds. */
import { extractPagesMarkdown } from "@firecrawl/pdf-inspector"
import { LiteParse } from "@llamaindex/liteparse"
import { createEngine } from "clawpdf"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { createPdfTool } from "../dist/hosts/Promise.js"
import { PdfTool } from "../dist/index.js"
import { race } from "./measure.ts"

const [work = "", ...files] = process.argv.slice(2)
const settings = { agents: { defaults: { pdfMaxBytesMb: 100 } } }
const tool = await createPdfTool(settings)
const runtime = ManagedRuntime.make(PdfTool.layerWith(settings))
const clawpdf = await createEngine()
const liteParse = new LiteParse({ outputFormat: "markdown", ocrEnabled: false, quiet: true })

const command =
  (script: string, ...args: Array<string>) =>
  (): unknown =>
    execFileSync(process.execPath, [join(import.meta.dirname, script), ...args], { stdio: "ignore" })

const works: Record<string, (pdf: string) => Record<string, () => unknown>> = {
  markdown: (pdf) => ({
    Effect: () => runtime.runPromise(PdfTool.read({ pdf })),
    Promise: () => tool.read({ pdf }),
    LiteParse: () => liteParse.parse(pdf),
    "pdf-inspector": () => extractPagesMarkdown(readFileSync(pdf)),
    "clawpdf (plain text)": async () => {
      await using document = await clawpdf.open(readFileSync(pdf))
      for (let page = 1; page <= document.pageCount; page++) document.page(page).text()
    },
  }),
  pictures: (pdf) => ({
    Effect: () => runtime.runPromise(PdfTool.read({ pdf, images: true })),
    Promise: () => tool.read({ pdf, images: true }),
    clawpdf: async () => {
      await using document = await clawpdf.open(readFileSync(pdf))
      for (let number = 1; number <= document.pageCount; number++) {
        const page = document.page(number)
        page.text()
        await page.png({ scale: Math.sqrt(860_000 / (page.width * page.height)), forms: true })
      }
    },
  }),
  cli: (pdf) => ({
    "effect-pdf": command("../dist/cli/bin.js", "read", pdf, "--max-bytes-mb", "100"),
    LiteParse: command("node_modules/.bin/lit", "parse", pdf, "--format", "markdown", "--no-ocr"),
    "pdf-inspector": command("node_modules/.bin/pdf-inspector", pdf),
    "clawpdf (plain text)": command("node_modules/.bin/clawpdf", pdf, "--mode", "text", "--max-pages", "9999"),
  }),
}

const contendersFor = works[work]
if (contendersFor === undefined) throw new Error(`Name the work: ${Object.keys(works).join(", ")}.`)
const rows: Record<string, unknown> = {}
for (const pdf of files) {
  const { pageCount } = await tool.read({ pdf, pages: "1" })
  rows[basename(pdf)] = { pages: pageCount, ...(await race(contendersFor(pdf))) }
}
console.table(rows)
