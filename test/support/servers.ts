import * as Effect from "effect/Effect"
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"

/** Whether a request only asks a server about itself. */
export const isProbe = ({ url }) => /\/(props|models|api\/(version|show|ps|tags))(\?|$)/.test(url)

/** A server on loopback that keeps every request but probes, and closes when the test ends. */
export const loopback = (respond, onProbe = refusing(404, {})) =>
  Effect.acquireRelease(
    Effect.promise(async () => {
      const requests = []
      const server = createServer(async (incoming, response) => {
        const body = await text(incoming)
        const request = {
          url: incoming.url,
          headers: incoming.headers,
          body: body === "" ? undefined : JSON.parse(body),
        }
        if (isProbe(request)) return await onProbe(response, request)
        requests.push(request)
        await respond(response, request, requests.length)
      })
      await once(server.listen(0, "127.0.0.1"), "listening")
      const { port } = server.address() as AddressInfo
      return { url: `http://127.0.0.1:${port}`, port, requests, server }
    }),
    ({ server }) => Effect.sync(() => server.close().closeAllConnections()),
  )

export const writeEvents = (response, events) => {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" })
  for (const event of events)
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
}

export const streaming = (events) => (response) => {
  writeEvents(response, events)
  response.end()
}

export const refusing =
  (status, body, headers = {}) =>
  (response, _request?) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body))

/** Each API's stream for an answer. The last event is the terminal one. */
export const wire = {
  anthropic: (text, stop = "end_turn") => [
    { type: "message_start", message: { id: "m", type: "message", role: "assistant", content: [], usage: {} } },
    { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hmm." } },
    { type: "content_block_delta", index: 1, delta: { type: "text_delta", text } },
    { type: "message_delta", delta: { stop_reason: stop }, usage: { output_tokens: 3 } },
    { type: "message_stop" },
  ],
  google: (text, stop = "STOP") => [
    { candidates: [{ content: { role: "model", parts: [{ text: "Hmm.", thought: true }, { text }] } }] },
    { candidates: [{ finishReason: stop }] },
  ],
  chat: (text, stop = "stop") => [
    { choices: [{ index: 0, delta: { role: "assistant", content: text }, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason: stop }] },
  ],
  responses: (text, stop = "completed") => [
    { type: "response.output_text.delta", delta: text },
    stop === "completed"
      ? { type: "response.completed", response: { status: "completed" } }
      : { type: "response.incomplete", response: { status: "incomplete", incomplete_details: { reason: stop } } },
  ],
}

/** Answers in whichever API it is asked in. */
export const modelServer = (answer) =>
  loopback((response, { url }) => {
    const api = url.includes("/messages")
      ? "anthropic"
      : url.includes(":stream")
        ? "google"
        : url.includes("/responses")
          ? "responses"
          : "chat"
    streaming(wire[api](answer))(response)
  })
