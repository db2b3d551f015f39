import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { execFileSync } from "node:child_process"
import { closeSync, copyFileSync, openSync, renameSync } from "node:fs"
import { join } from "node:path"
import { PdfTool } from "../../src/index.ts"
import { fakePdf, layerFakeEngine, layerMemorySource } from "../../src/testing/index.ts"
import { fixture } from "../support/files.ts"
import { node } from "../support/process.ts"
import { TOKENS_PER_PICTURE } from "./gguf.ts"
import { llamaServers, ollama, served, toolWith, watched } from "./support.ts"

const [REPORT, SCAN, MIXED, PROSE] = ["report", "scan", "mixed", "prose"].map((name) => fixture(`${name}.pdf`))
const SMALL = "PARAMETER num_ctx 4096"

const scope = Scope.makeUnsafe()
/** For each server, the URLs of a model that answers "OK", one that also sees, and one that never stops. */
const urls = {}
let llama

beforeAll(() =>
  Effect.gen(function* () {
    const url = yield* ollama({
      plain: ["FROM ./ok.gguf"],
      ok: ["FROM ./ok.gguf", SMALL],
      eyes: ["FROM ./ok.gguf", "FROM ./eyes.gguf", SMALL],
      endless: ["FROM ./endless.gguf", SMALL],
    })
    urls["Ollama"] = { plain: url, ok: url, eyes: url, endless: url }
    llama = yield* llamaServers
    urls["llama.cpp"] = yield* Effect.all({
      ok: llama.start(["-m", "ok.gguf"]),
      eyes: llama.start(["-m", "ok.gguf", "--mmproj", "eyes.gguf", "-np", "1"]),
      endless: llama.start(["-m", "endless.gguf", "-np", "1"]),
    })
  }).pipe(Scope.provide(scope), Effect.runPromise),
)
afterAll(() => Effect.runPromise(Scope.close(scope, Exit.void)))

const withText = (pages) => Layer.merge(layerFakeEngine, layerMemorySource({ "a.pdf": fakePdf({ pages }) }))
const accepted = (exchanges) => exchanges.filter(({ status }) => status === 200)
const tokensRead = ({ text }) => Number(/"(?:prompt_eval_count|prompt_tokens)":(\d+)/.exec(text)[1])
const sentIn = (exchanges) => JSON.stringify(exchanges.map(({ body }) => body.messages))
const picturesIn = (exchange) => sentIn([exchange]).match(/iVBOR|\/9j\/2/g)?.length ?? 0

describe.each(["Ollama", "llama.cpp"])("%s", (server) => {
  /** Gives a call's result or error, and its requests. */
  const run = Effect.fnUntraced(function* (id, call, options = {}, platform?) {
    const { url, exchanges } = yield* watched(urls[server][id])
    const outcome = yield* Effect.catch(toolWith(served(url, id, options), {}, platform)(call), Effect.succeed)
    return { outcome, details: outcome["details"], exchanges }
  })

  it.live.each([{}, { contextWindow: 32_000 }])("reads every page and picture, in a context of 4,096 (%j)", (model) =>
    Effect.gen(function* () {
      const { details, exchanges } = yield* run("eyes", PdfTool.ask({ pdfs: [SCAN, REPORT], pages: "1-16" }), model)
      const [scan, report] = details.coverage
      expect([scan.pictured, report.read, details.attempts]).toEqual([scan.read, "1-16", []])
      expect(new Set(sentIn(exchanges).match(/file=\\"report.pdf\\" number=\\"\d+/g)).size).toBe(16)
      expect(exchanges.some(picturesIn)).toBe(true)
      for (const exchange of exchanges) {
        const words = sentIn([exchange]).split(" ").length
        expect(tokensRead(exchange)).toBeGreaterThan(words + picturesIn(exchange) * TOKENS_PER_PICTURE)
      }
    }),
  )

  it.live("sends no picture to a model that cannot see, whatever the settings say, and says so", () =>
    Effect.gen(function* () {
      const { details, exchanges } = yield* run("ok", PdfTool.ask({ pdf: MIXED }), { input: ["text", "image"] })
      expect(exchanges.map(picturesIn)).toEqual([0])
      expect([details.coverage[0].pictured, details.text]).toEqual(["", expect.stringContaining("Note: mixed.pdf")])
    }),
  )

  it.live("keeps pictures from a model that can see, where the settings say so", () =>
    Effect.map(run("eyes", PdfTool.ask({ pdf: MIXED }), { input: ["text"] }), ({ exchanges }) =>
      expect(exchanges.map(picturesIn)).toEqual([0]),
    ),
  )

  it.live.each([4096, 10_000])("reads all of a text that takes far more tokens than estimated (%i)", (contextWindow) =>
    Effect.gen(function* () {
      // Each of this script's bytes is a token.
      const pages = Array.from({ length: 12 }, () => "Փարոսի լապտերը այրում է ձեթ։ ".repeat(20))
      const call = PdfTool.ask({ pdf: "a.pdf" })
      const { details, exchanges } = yield* run("ok", call, { contextWindow }, withText(pages))
      expect(details.coverage[0].read).toBe("1-12")
      expect(details.attempts[0].error).toMatch(/exceeds the .*context/)
      const read = accepted(exchanges).reduce((sum, exchange) => sum + tokensRead(exchange), 0)
      expect(read).toBeGreaterThan(Buffer.byteLength(pages.join("")))
    }),
  )

  it.live("takes a long read in more windows than it can hold at once", () =>
    Effect.gen(function* () {
      const { details } = yield* run("ok", PdfTool.ask({ pdf: REPORT, scope: "all" }))
      expect([details.coverage[0].read, details.attempts]).toEqual(["1-160", []])
      expect(details.usage.requests).toBeGreaterThan(4)
    }),
  )

  it.live("enforces a schema without the rules that break its grammar, and checks those on the reply", () =>
    Effect.gen(function* () {
      const extract = (rule) =>
        run("ok", PdfTool.extract(Schema.Struct({ pattern: Schema.String.check(rule) }), { pdf: PROSE }))
      for (const rule of [Schema.isMaxLength(5000), Schema.isPattern(/^\w{2}$/u)]) {
        expect((yield* extract(rule)).outcome).toMatchObject({ value: { pattern: "OK" }, details: { attempts: [] } })
      }
      expect((yield* extract(Schema.isPattern(/^\d{4}$/u))).outcome._tag).toBe("InvalidReply")
    }),
  )

  it.live("is sent no PDF, which it would drop", () =>
    Effect.gen(function* () {
      const { outcome, exchanges } = yield* run("eyes", PdfTool.ask({ pdf: PROSE, mode: "native" }), {
        api: "anthropic-messages",
      })
      expect([outcome._tag, exchanges]).toEqual(["NativePdfUnsuitable", []])
    }),
  )

  it.live("gets a PDF's pages when it stands at ANTHROPIC_BASE_URL", () =>
    Effect.gen(function* () {
      const tool = toolWith({}, { ANTHROPIC_API_KEY: "none", ANTHROPIC_BASE_URL: urls[server].ok })
      const { details } = yield* tool(PdfTool.ask({ pdf: PROSE, model: "anthropic/ok" }))
      expect([details.native, details.text, details.usage.costUsd]).toEqual([false, "OK", undefined])
    }),
  )

  it.live.each([
    [{ pdf: { maxOutputTokens: 20 } }, "raise pdf.maxOutputTokens"],
    [{ maxTokens: 20 }, "raise the model's maxTokens"],
    [{}, server === "Ollama" ? "raise the model's contextWindow" : "a larger --ctx-size"],
  ] as const)("says that an answer was cut short, and by which limit (%j)", ([options, advice]) =>
    Effect.gen(function* () {
      const { details } = yield* run("endless", PdfTool.ask({ pdf: PROSE, pages: "1" }), {
        api: "openai-responses",
        ...options,
      })
      expect(details.text).toMatch(/^OK\.OK.*The answer was cut short/s)
      expect(details.text).toContain(advice)
    }),
  )
})

describe("Ollama with no settings", () => {
  const cli = (...args) =>
    node([join(import.meta.dirname, "../../src/bin.ts"), "ask", ...args], { OLLAMA_HOST: urls["Ollama"].ok })

  it.live("answers on the command line", () =>
    Effect.map(cli(PROSE, "--model", "ollama/plain"), ({ code, stdout }) =>
      expect([code, stdout]).toEqual([0, "OK\n"]),
    ),
  )

  it.live("lists its models when it lacks the one that is named", () =>
    Effect.gen(function* () {
      const { code, stderr } = yield* cli(SCAN, "--model", "ollama/absent")
      expect(code).not.toBe(0)
      expect(stderr).toMatch(/no such model; it has .*eyes:latest/)
    }),
  )

  it.live("is given a context that holds 20 pages, and a document's words stay words", () =>
    Effect.gen(function* () {
      const { url, exchanges } = yield* watched(urls["Ollama"].ok)
      const tool = toolWith({}, { OLLAMA_HOST: url })
      yield* tool(PdfTool.ask({ pdf: REPORT, pages: "1-20", model: "ollama/plain" }))
      expect(exchanges).toMatchObject([{ url: "/api/chat", body: { truncate: false, options: { num_ctx: 16_384 } } }])
      const { details } = yield* tool(PdfTool.ask({ pdf: MIXED, prompt: "What is [img-7]?", model: "ollama/eyes" }))
      expect(details.attempts).toEqual([])
    }),
  )
})

it.live("llama.cpp is waited for while it loads its model", () =>
  Effect.gen(function* () {
    // Opening a named pipe blocks until it has a writer.
    const [path, pipe] = ["slow.gguf", "pipe"].map((name) => join(llama.folder, name))
    execFileSync("mkfifo", [path])
    const url = yield* llama.start(["-m", "slow.gguf"], 503)
    const ask = (pdf) => toolWith(served(url, "slow", { pdf }))(PdfTool.ask({ pdf: PROSE }))

    const patient = yield* Effect.forkChild(ask({}))
    expect((yield* Effect.flip(ask({ idleTimeoutSeconds: 5 }))).message).toContain("still loading its model")
    renameSync(path, pipe)
    copyFileSync(join(llama.folder, "ok.gguf"), path)
    closeSync(openSync(pipe, "r+"))
    expect((yield* Fiber.join(patient)).details).toMatchObject({ text: "OK", attempts: [] })
  }),
)
