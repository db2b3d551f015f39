/** Serves files and plays every provider, in a process of its own so that its memory is not counted. */
import * as Result from "effect/Result"
import { once } from "node:events"
import { createServer, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { inflateSync } from "node:zlib"
import { isProbe, refusing, streaming, wire, writeEvents } from "../../test/support/servers.ts"
import { bytesOf } from "./documents.ts"
import { chance, marksIn, pick, type PlannedFile, sheetsIn } from "./plan.ts"

export interface ServerReport {
  readonly port: number
  readonly replies: number
  /** The requests that were made of notes on several windows. */
  readonly fromNotes: number
  /** For each faulty reply, the mark of the call that got it. */
  readonly faulted: ReadonlyArray<string>
}

const seed = process.argv[2]!
const FAULTY_SHARE = 0.2

type Api = (typeof wire)[keyof typeof wire]
const half = (api: Api) =>
  api("A broken reply")
    .slice(0, -1)
    .filter((event) => !/stop_reason/.test(JSON.stringify(event)))

const faults: ReadonlyArray<(response: ServerResponse, api: Api) => void> = [
  refusing(429, { error: { message: "Too many requests" } }, { "retry-after": "1" }),
  refusing(503, { error: { message: "Overloaded" } }),
  refusing(401, { error: { message: "Unknown key" } }),
  (response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>A broken reply</html>"),
  (response) => response.destroy(),
  (response, api) => streaming(api(""))(response),
  (response, api) => streaming(half(api))(response),
  (response, api) => writeEvents(response, half(api)),
  (response, api) => {
    writeEvents(response, half(api))
    setTimeout(() => response.destroy(), 20)
  },
]

const apiOf = (url: string): Api => {
  if (url.includes("/messages")) return wire.anthropic
  if (url.includes(":stream")) return wire.google
  return url.includes("/responses") ? wire.responses : wire.chat
}

/** A PDF's bytes as text, with its streams unpacked, since cutting a file compresses them. */
const contentsOf = (base64: string): string =>
  Buffer.from(base64, "base64")
    .toString("latin1")
    .replace(/(?<=stream\r?\n)x.*?(?=endstream)/gs, (packed) =>
      Result.getOrElse(
        Result.try(() => inflateSync(Buffer.from(packed, "latin1")).toString()),
        () => packed,
      ),
    )

/** The answer names every mark that the request held, in its text or in a PDF, and cites every page. */
const answerTo = (body: string): string => {
  const pdfs = (body.match(/JVBERi[\w+/-]+/g) ?? []).map(contentsOf)
  // The map gives the first words of pages that were not sent.
  const all = [body.replaceAll(/<pdf_map>.*?<\/pdf_map>/gs, ""), ...pdfs].join()
  const citations = sheetsIn(all).map((sheet) => `[ledger, page ${sheet.split(" ")[1]}: "${sheet}"]`)
  const seen = `Seen: ${[...marksIn(all), ...citations].join(" ")}.`
  return body.includes("seenMarks") ? JSON.stringify({ seenMarks: seen }) : seen
}

const requestCounts = new Map<string, number>()
const faulted: Array<string> = []
let replies = 0
let fromNotes = 0

const server = createServer(async (request, response) => {
  const [, id, damage] = /^\/files\/(\d+)(?:\?damage=(.+))?/.exec(decodeURI(request.url!)) ?? []
  if (id !== undefined) return void response.end(bytesOf({ id: Number(id), damage: damage as PlannedFile["damage"] }))
  if (isProbe({ url: request.url })) return void response.writeHead(404).end()
  // A cancelled call may hang up before its request is whole.
  const body = await text(request).catch(() => undefined)
  if (body === undefined) return
  const [call = ""] = marksIn(body)
  const nth = (requestCounts.get(call) ?? 0) + 1
  requestCounts.set(call, nth)
  replies++
  if (body.includes("<pdf_notes")) fromNotes++
  const api = apiOf(request.url!)
  if (chance(seed, call, nth) >= FAULTY_SHARE) return streaming(api(answerTo(body)))(response)
  faulted.push(call)
  pick(faults, seed, call, nth, "fault")(response, api)
})
await once(server.listen(0, "127.0.0.1"), "listening")

// Asked between rounds. Idle connections are closed first, so that any socket left open is a leak.
process.on("message", () => {
  server.closeIdleConnections()
  process.send!({ port: (server.address() as AddressInfo).port, replies, fromNotes, faulted } satisfies ServerReport)
})
process.on("disconnect", () => process.exit())
