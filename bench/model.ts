/** A model on loopback that answers at once, as an OpenAI-compatible server. */
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"

/** Gives its address. It does not keep the process alive. */
export const startModel = async (content = "Yes."): Promise<string> => {
  const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] }
  const server = createServer((request, response) =>
    request.resume().on("end", () => {
      response.setHeader("content-type", "text/event-stream")
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
    }),
  )
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

export const settingsFor = (url: string, pdf: object): object => ({
  agents: { defaults: { pdfModel: "bench/m", pdfMaxBytesMb: 100 } },
  models: {
    providers: {
      bench: {
        baseUrl: `${url}/v1`,
        api: "openai-completions",
        models: [{ id: "m", input: ["text", "image"], contextWindow: 400_000 }],
      },
    },
  },
  pdf,
})
