/** A model on loopback that answers at once, as Anthropic or as an OpenAI-compatible server. */
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"

const usage = { input_tokens: 1_000_000, output_tokens: 1 }

const anthropic = [
  { type: "message_start", message: { id: "1", type: "message", role: "assistant", model: "m", content: [], usage } },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Yes." } },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
  { type: "message_stop" },
].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)

const chunk = { choices: [{ index: 0, delta: { content: "Yes." }, finish_reason: "stop" }] }
const openAi = [`data: ${JSON.stringify(chunk)}\n\n`, "data: [DONE]\n\n"]

/** Gives its address. It does not keep the process alive. */
export const startModel = async (): Promise<string> => {
  const server = createServer((request, response) =>
    request.resume().on("end", () => {
      response.setHeader("content-type", "text/event-stream")
      response.end((request.url?.includes("/messages") ? anthropic : openAi).join(""))
    }),
  )
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

export const settingsFor = (url: string, pdf: object): object => ({
  agents: { defaults: { pdfModel: "bench/m", pdfMaxBytesMb: 100 } },
  models: {
    providers: {
      anthropic: { baseUrl: url, apiKey: "none" },
      bench: {
        baseUrl: `${url}/v1`,
        api: "openai-completions",
        models: [{ id: "m", input: ["text", "image"], contextWindow: 400_000 }],
      },
    },
  },
  pdf,
})
