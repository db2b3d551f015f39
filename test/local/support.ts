/** Starts real Ollama and llama.cpp servers on loopback, and asks them through the whole tool. */
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { createServer, type AddressInfo } from "node:net"
import { setTimeout } from "node:timers/promises"
import { promisify } from "node:util"
import { PdfTool } from "../../src/index.ts"
import { fixture, tempFolder } from "../support/files.ts"
import { loopback } from "../support/servers.ts"
import { languageModel, projector } from "./gguf.ts"

const freePort = Effect.promise(async () => {
  const server = createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  const { port } = server.address() as AddressInfo
  await once(server.close(), "close")
  return port
})

/** Runs a server until the scope closes, and waits until `url` gives `status`. */
const serve = Effect.fnUntraced(function* (program, args, options, url, status = 200) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] })
  const closed = once(child, "close")
  let log = ""
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)))
  // llama-server does not act on a signal while it is loading.
  yield* Effect.addFinalizer(() =>
    Effect.promise(() => (child.kill(program === "ollama" ? "SIGTERM" : "SIGKILL"), closed)),
  )
  yield* Effect.promise(async (signal) => {
    do {
      await setTimeout(100, undefined, { signal })
      if (child.exitCode !== null) throw new Error(`${program} stopped:\n${log}`)
    } while ((await fetch(url).catch(() => undefined))?.status !== status)
  })
})

export const toolWith = (settings = {}, env = {}, platform = Layer.empty) =>
  Effect.provide(
    PdfTool.layerWith({ ...settings, pdf: { ocr: false, ...settings["pdf"] } }, { platform }).pipe(
      Layer.provide(ConfigProvider.layer(ConfigProvider.fromEnv({ env }))),
    ),
  )

/** The models know the report's words, so that its text takes about as many tokens as with a real model. */
const modelFiles = Effect.gen(function* () {
  const { pages } = yield* toolWith({ agents: { defaults: { pdfMaxPages: 160 } } })(
    PdfTool.read({ pdf: fixture("report.pdf") }),
  )
  const corpus = pages.map(({ markdown }) => markdown).join(" ")
  return {
    "ok.gguf": languageModel({ corpus }),
    "endless.gguf": languageModel({ corpus, endless: true }),
    "eyes.gguf": projector(),
  }
})

const CHAT_TEMPLATE = `TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"""`

/** `models` has the lines of a Modelfile for each name. Gives the server's URL. */
export const ollama = Effect.fnUntraced(function* (models: Record<string, Array<string>>) {
  const modelfiles = Object.entries(models).map(([name, lines]) => [
    name,
    [...lines, "PARAMETER num_thread 1", CHAT_TEMPLATE].join("\n"),
  ])
  const cwd = yield* tempFolder({ ...(yield* modelFiles), ...Object.fromEntries(modelfiles) })
  const host = `127.0.0.1:${yield* freePort}`
  const env = {
    PATH: process.env["PATH"],
    HOME: cwd,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: `${cwd}/models`,
    OLLAMA_NO_CLOUD: "1",
  }
  yield* serve("ollama", ["serve"], { cwd, env }, `http://${host}/api/version`)
  for (const name of Object.keys(models)) {
    yield* Effect.promise(() => promisify(execFile)("ollama", ["create", name, "-f", name], { cwd, env }))
  }
  return `http://${host}`
})

/** Gives a function that starts a llama-server, with a context of 4,096 tokens, and gives its URL. */
export const llamaServers = Effect.gen(function* () {
  const cwd = yield* tempFolder(yield* modelFiles)
  const start = Effect.fnUntraced(function* (args, status = 200) {
    const port = yield* freePort
    const common = ["--host", "127.0.0.1", "--port", String(port), "-c", "4096", "-t", "1", "--offline", "--no-webui"]
    const url = `http://127.0.0.1:${port}`
    yield* serve(
      "llama-server",
      [...common, ...args],
      { cwd, env: { PATH: process.env["PATH"], HOME: cwd } },
      `${url}/health`,
      status,
    )
    return url
  })
  return { folder: cwd, start }
})

/** A proxy for a server, which keeps the requests to its model and what each got back. */
export const watched = Effect.fnUntraced(function* (target) {
  const exchanges = []
  const forward = async (response, { url, body }) => {
    // llama-server may close an idle connection just as it is used again.
    const headers = { connection: "close" }
    const answer = await fetch(target + url, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) })
    const text = await answer.text()
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") }).end(text)
    return { url, body, status: answer.status, text }
  }
  const { url } = yield* loopback(
    async (response, request) => exchanges.push(await forward(response, request)),
    forward,
  )
  return { url, exchanges }
})

/** Settings whose only model is `id`, on a server that is not said to be Ollama or llama.cpp. */
export const served = (url, id, { api = "openai-completions", pdf = {}, ...model } = {}) => ({
  agents: { defaults: { pdfModel: `own/${id}` } },
  models: { providers: { own: { baseUrl: `${url}/v1`, api, models: [{ id, ...model }] } } },
  pdf,
})
