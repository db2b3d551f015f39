/** The ways to do a piece of work on a PDF. Each loads only its own library, and starts from the file's path. */
import { randomUUID } from "node:crypto"
import { readFile, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { inBench } from "./race.ts"

export type Call = "ask" | "read" | "search"

export interface Task {
  readonly files: ReadonlyArray<string>
  /** The paths of a scratch folder, and of a settings file that names a model on loopback. */
  readonly scratch: string
  readonly settings: string
  readonly modelUrl: string
  readonly atOnce?: number
  readonly call?: Call
  readonly options?: object
  /** The pixels of each page's picture, by file. */
  readonly pixels?: Record<string, ReadonlyArray<number>>
}

type Run = (pdf: string) => Promise<unknown>
/** `prepare` is not timed, and gives the file to run on. */
type Contender = Run | { readonly prepare: (pdf: string) => Promise<string>; readonly run: Run }

export const QUESTIONS = ["What are the main risks that it names?", "How did revenue change from the year before?"]

const argumentsFor = ({ call = "read", options }: Task, pdf: string): never =>
  ({ pdf, ...{ ask: { prompt: QUESTIONS[0] }, read: {}, search: { query: QUESTIONS[0] } }[call], ...options }) as never

export const createTool = async (settings?: string) =>
  (await import("../dist/hosts/promise/index.js")).createPdfTool(settings)

/** Asks a new copy of the file the questions up to the one that is timed. */
const question = (index: number) => async (task: Task) => {
  const tool = await createTool(task.settings)
  const prepare = async (original: string): Promise<string> => {
    const pdf = join(task.scratch, `${randomUUID()}.pdf`)
    await writeFile(pdf, [await readFile(original), `\n%${pdf}\n`])
    for (const prompt of QUESTIONS.slice(0, index)) await tool.ask({ pdf, prompt })
    return pdf
  }
  return { prepare, run: (pdf: string) => tool.ask({ pdf, prompt: QUESTIONS[index] }) }
}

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

  "first question": question(0),
  "second question": question(1),

  async LiteParse() {
    const { LiteParse } = await import("@llamaindex/liteparse")
    const parser = new LiteParse({ outputFormat: "markdown", ocrEnabled: false, quiet: true })
    return (pdf) => parser.parse(pdf)
  },

  async "pdf-inspector"() {
    const { extractPagesMarkdown } = await import("@firecrawl/pdf-inspector")
    return async (pdf) => extractPagesMarkdown(await readFile(pdf))
  },

  async unpdf() {
    const { extractText } = await import("unpdf")
    return async (pdf) => extractText({ data: new Uint8Array(await readFile(pdf)), verbosity: 0 })
  },

  async clawpdf({ pixels }) {
    const engine = await (await import("clawpdf")).createEngine()
    return async (pdf) => {
      await using document = await engine.open(await readFile(pdf))
      for (let number = 1; number <= document.pageCount; number++) {
        const page = document.page(number)
        const wanted = pixels?.[pdf]?.[number - 1]
        page.text()
        if (wanted) await page.png({ scale: Math.sqrt(wanted / (page.width * page.height)), forms: true })
      }
    }
  },

  async SDK({ modelUrl }) {
    const { default: Anthropic } = await import("@anthropic-ai/sdk")
    const client = new Anthropic({ apiKey: "none", baseURL: modelUrl })
    return async (pdf) => {
      const data = (await readFile(pdf)).toString("base64")
      const source = { type: "base64", media_type: "application/pdf", data } as const
      const content = [{ type: "document", source } as const, { type: "text", text: `${QUESTIONS[0]}` } as const]
      return client.messages.stream({ model: "m", max_tokens: 1000, messages: [{ role: "user", content }] }).finalText()
    }
  },
}
