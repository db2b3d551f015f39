/** The ways to do a piece of work on a PDF. Each loads only its own library, and starts from the file's path. */
import { readFile } from "node:fs/promises"
import { inBench, QUESTION, type Task } from "./task.ts"

type Contender = (pdf: string) => Promise<unknown>

const argumentsFor = ({ call = "read", options }: Task, pdf: string): never =>
  ({ pdf, ...{ ask: { prompt: QUESTION }, read: {}, search: { query: QUESTION } }[call], ...options }) as never

export const createTool = async (settings?: string) =>
  (await import("../dist/hosts/promise/index.js")).createPdfTool(settings)

export const contenders: Record<string, (task: Task) => Promise<Contender>> = {
  async Promise(task) {
    const tool = await createTool(task.settings)
    return (pdf) => tool[task.call ?? "read"](argumentsFor(task, pdf))
  },

  async Effect(task) {
    const [{ PdfTool }, { make }] = await Promise.all([import("../dist/index.js"), import("effect/ManagedRuntime")])
    const runtime = make(PdfTool.layerWith(task.settings))
    return (pdf) => runtime.runPromise(PdfTool[task.call ?? "read"](argumentsFor(task, pdf)))
  },

  async MCP(task) {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js")
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js")
    const client = new Client({ name: "bench", version: "0" })
    const args = [inBench("../dist/cli/bin.js"), "mcp", "--config", task.settings]
    await client.connect(new StdioClientTransport({ command: process.execPath, args }))
    const name = { ask: "pdf", read: "pdf_read", search: "pdf_search" }[task.call ?? "read"]
    // A reply holds only so many pages, and tells how to get the next.
    const call = async (given: Record<string, unknown>): Promise<void> => {
      const { isError, content } = await client.callTool({ name, arguments: given })
      const text = (content as Array<{ text?: string }>).map((part) => part.text).join("")
      if (isError) throw new Error(text)
      const next = /<pdf_next>[^{]*(\{.*\})/.exec(text)?.[1]
      if (next) await call({ pdf: given["pdf"], images: false, ...JSON.parse(next) })
    }
    return (pdf) => call({ ...(argumentsFor(task, pdf) as object), ...(task.call === "read" && { images: false }) })
  },

  async LiteParse() {
    const { LiteParse } = await import("@llamaindex/liteparse")
    const parser = new LiteParse({ outputFormat: "markdown", ocrEnabled: false, quiet: true })
    return (pdf) => parser.parse(pdf)
  },

  async "pdf-inspector"() {
    const { extractPagesMarkdown } = await import("@firecrawl/pdf-inspector")
    return async (pdf) => extractPagesMarkdown(await readFile(pdf))
  },

  async clawpdf({ pixels }) {
    const engine = await (await import("clawpdf")).createEngine()
    return async (pdf) => {
      await using document = await engine.open(await readFile(pdf))
      const wanted = pixels?.[pdf]
      for (let index = 0; index < (wanted?.length ?? document.pageCount); index++) {
        const page = document.page(index + 1)
        page.text()
        if (wanted) await page.png({ scale: Math.sqrt(wanted[index]! / (page.width * page.height)), forms: true })
      }
    }
  },
}
