/** The tools in the Vercel AI SDK. It runs on the SDK's mock model, so it needs no key. */
import { dynamicTool, generateText, jsonSchema, stepCountIs } from "ai"
import { MockLanguageModelV4 } from "ai/test"
import { type AgentTool, createPdfTool, type ToolOutput } from "effect-pdf/promise"

const forVercel = ({ description, parameters, execute }: AgentTool) =>
  dynamicTool({
    description,
    inputSchema: jsonSchema(parameters),
    execute: (input, { abortSignal }) => execute(input, { signal: abortSignal }),
    toModelOutput: ({ output }) => ({
      type: "content",
      value: (output as ToolOutput).content.map((block) =>
        block.type === "text"
          ? block
          : { type: "file", mediaType: block.mimeType, data: { type: "data", data: block.data } },
      ),
    }),
  })

const pdf = await createPdfTool()
const tools = Object.fromEntries((await pdf.tools()).map((tool) => [tool.name, forVercel(tool)]))

// Any model goes here. This one reads a scan, and then says what it was shown.
const model = new MockLanguageModelV4({
  doGenerate: async ({ prompt }) => {
    const shown = JSON.stringify(prompt).match(/image\/png/g)?.length
    const input = JSON.stringify({ pdf: "fixtures/scan.pdf", pages: "1" })
    return {
      content: [
        shown === undefined
          ? { type: "tool-call", toolCallId: "1", toolName: "pdf_read", input }
          : { type: "text", text: `Pictures shown: ${shown}` },
      ],
      finishReason: { unified: shown === undefined ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    }
  },
})

const { text } = await generateText({ model, tools, stopWhen: stepCountIs(5), prompt: "Read fixtures/scan.pdf" })
console.log(text)
