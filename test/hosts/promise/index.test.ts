import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import OpenAI from "openai"
import { z } from "zod"
import { createPdfTool } from "../../../src/hosts/promise/index.ts"
import { fixture, tempFolder } from "../../support/files.ts"
import { node } from "../../support/process.ts"
import { loopback, modelServer, streaming, wire, writeEvents } from "../../support/servers.ts"

const toolFor = (url, pdf = {}) =>
  Effect.acquireRelease(
    Effect.promise(() =>
      createPdfTool({
        agents: { defaults: { pdfModel: "anthropic/m" } },
        models: {
          providers: Object.fromEntries(
            ["anthropic", "google", "openai"].map((id) => [id, { baseUrl: url, apiKey: "key" }]),
          ),
        },
        pdf,
      }),
    ),
    (tool) => Effect.promise(tool.dispose),
  )
const settled = (promise) => Effect.promise(() => promise.catch((error) => error))

describe("the Promise API", () => {
  it.live("sends the very bytes to native providers, and text with pictures to others", () =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const tool = yield* toolFor(server.url)
      for (const [model, native] of [
        ["anthropic/m", true],
        ["google/m", true],
        ["openai/m", false],
      ] as const) {
        const { details } = yield* settled(tool.ask({ pdf: fixture("mixed.pdf"), prompt: "Why?", model }))
        expect(details).toMatchObject({ model, native, text: "Yes." })
      }
      const [anthropic, google, openai] = server.requests.map(({ body }) => body)
      const raw = readFileSync(fixture("mixed.pdf"), "base64")
      expect(anthropic.messages[0].content).toMatchObject([{ source: { data: raw } }, { text: "Why?" }])
      expect(google.contents[0].parts.slice(1)).toMatchObject([{ inlineData: { data: raw } }, { text: "Why?" }])
      expect(openai.messages[0].content.filter(({ type }) => type === "image_url")).toHaveLength(3)
      expect(openai.messages[0].content.at(-1)).toEqual({ type: "text", text: "Why?" })
    }),
  )

  it.live("reads a URL whose host is allowed, and no other on loopback", () =>
    Effect.gen(function* () {
      const files = yield* loopback((response) => response.end(readFileSync(fixture("prose.pdf"))))
      const pdf = `${files.url}/prose.pdf`
      const [strict, trusting] = [
        yield* toolFor(files.url),
        yield* toolFor(files.url, { allowedHostnames: ["127.0.0.1"] }),
      ]
      expect([(yield* settled(strict.read({ pdf })))._tag, files.requests]).toEqual(["AddressBlocked", []])
      expect((yield* settled(trusting.read({ pdf }))).pageCount).toBe(2)
    }),
  )

  it.live("returns two errors, and rejects with the tagged error for the rest", () =>
    Effect.gen(function* () {
      const tool = yield* toolFor((yield* modelServer("Yes.")).url)
      expect(yield* settled(tool.ask({ pdfs: Array.from({ length: 11 }, (_, index) => `${index}.pdf`) }))).toEqual({
        content: [{ type: "text", text: "Too many PDFs: 11 provided, maximum is 10. Please reduce the number." }],
        details: { error: "too_many_pdfs", count: 11, max: 10 },
      })
      expect((yield* settled(tool.ask({ pdf: "ftp://example.com/a.pdf" }))).details).toEqual({
        error: "unsupported_pdf_reference",
        pdf: "ftp://example.com/a.pdf",
      })
      const error = yield* settled(tool.ask({}))
      expect(error).toBeInstanceOf(Error)
      expect(error).toMatchObject({
        _tag: "PdfRequired",
        message: "pdf required: provide a path or URL to a PDF document",
      })
      expect((yield* settled(tool.ask({ pdf: fixture("prose.pdf"), pages: "1" })))._tag).toBe("NativePagesUnsupported")
    }),
  )

  it.live("extracts by a JSON Schema or a Standard Schema, whose own rules count too", () =>
    Effect.gen(function* () {
      const tool = yield* toolFor((yield* modelServer('{"total":97.5}')).url, { retries: 0 })
      const extract = (schema) => settled(tool.extract(schema, { pdf: fixture("invoice.pdf") }))
      expect((yield* extract({ properties: { total: { type: "number" } } })).value).toEqual({ total: 97.5 })
      expect((yield* extract(Schema.Struct({ total: Schema.Finite }))).value).toEqual({ total: 97.5 })
      expect((yield* extract(z.object({ total: z.number().transform(String) }))).value).toEqual({ total: "97.5" })
      expect(yield* extract(z.object({ total: z.number().refine(Number.isInteger, "is not whole") }))).toMatchObject({
        _tag: "InvalidReply",
        problem: "total: is not whole",
      })
      expect((yield* extract(z.object({ total: z.bigint() }))).message).toContain("cannot be shown to a model")
    }),
  )

  it.live("streams to the result, throws a failure after its events, and hangs up when the loop is left", () =>
    Effect.gen(function* () {
      const hungUp = Promise.withResolvers()
      const server = yield* loopback((response, _, count) => {
        if (count === 1) return streaming(wire.anthropic("Yes."))(response)
        writeEvents(response, wire.anthropic("Yes.").slice(0, 3))
        return count === 2 ? response.end() : hungUp.resolve(once(response, "close"))
      })
      const tool = yield* toolFor(server.url, { retries: 0 })
      const tagsUntil = async (last?) => {
        const tags = []
        try {
          for await (const { _tag } of tool.stream({ pdf: fixture("prose.pdf") })) {
            tags.push(_tag)
            if (_tag === last) break
          }
        } catch (error) {
          tags.push(`threw ${error._tag}`)
        }
        return tags.slice(2)
      }
      expect(yield* settled(tagsUntil())).toEqual(["Text", "Result"])
      expect(yield* settled(tagsUntil())).toEqual(["Text", "AttemptFailed", "Restarted", "threw ProviderError"])
      expect(yield* settled(tagsUntil("Text"))).toEqual(["Text"])
      yield* settled(hungUp.promise)
    }),
  )

  it.live("gives each agent tools with its own keys, clients and folder", () =>
    Effect.gen(function* () {
      const server = yield* modelServer("Yes.")
      const settings = { models: { providers: { openai: { baseUrl: server.url, apiKey: "common" } } } }
      const tool = yield* settled(createPdfTool(settings, { workspace: fixture("") }))
      yield* Effect.addFinalizer(() => Effect.promise(tool.dispose))
      const heard = []
      const askAs = async (agent, model) => {
        const [pdf] = await tool.tools(agent)
        return (await pdf.execute({ pdf: "prose.pdf", model }, { onProgress: ({ _tag }) => heard.push(_tag) })).content
      }
      const clients = { cloud: new OpenAI({ baseURL: server.url, apiKey: "blue" }) }
      expect(yield* settled(askAs({ keys: { openai: "red" } }, "openai/m"))).toEqual([{ type: "text", text: "Yes." }])
      yield* settled(askAs({ clients }, "cloud/m"))
      yield* settled(askAs({}, "openai/m"))
      expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
        "Bearer red",
        "Bearer blue",
        "Bearer common",
      ])
      expect(heard).toContain("Asking")
    }),
  )

  it.live("confines an agent's tools to the workspace unless told otherwise, and a program's calls never", () =>
    Effect.gen(function* () {
      const workspace = yield* tempFolder()
      const outcomes = async (pdf) => {
        const tool = await createPdfTool({ pdf }, { workspace })
        const read = (await tool.tools()).find(({ name }) => name === "pdf_read")
        const calls = [tool.read({ pdf: fixture("prose.pdf") }), read.execute({ pdf: fixture("prose.pdf") })]
        const all = await Promise.all(
          calls.map((call) =>
            call.then(
              () => "read",
              ({ message }) => message,
            ),
          ),
        )
        return tool.dispose().then(() => all)
      }
      expect(yield* settled(outcomes({}))).toEqual(["read", expect.stringMatching(/allow its folder.*pdf\.roots/)])
      expect(yield* settled(outcomes({ roots: [fixture("")] }))).toEqual(["read", "read"])
      expect(yield* settled(outcomes({ workspaceOnly: false }))).toEqual(["read", "read"])
    }),
  )

  it.live.each(["signal", "dispose"])("ends a stream at once by %s, even between two events", (how) =>
    Effect.gen(function* () {
      const [controller, hungUp] = [new AbortController(), Promise.withResolvers()]
      const server = yield* loopback((response) => {
        writeEvents(response, wire.anthropic("Yes.").slice(0, 3))
        hungUp.resolve(once(response, "close"))
      })
      const tool = yield* toolFor(server.url)
      const loop = async () => {
        for await (const { _tag } of tool.stream({ pdf: fixture("prose.pdf") }, controller)) {
          if (_tag === "Text")
            await Promise.all([how === "signal" ? controller.abort({ _tag: "Mine" }) : tool.dispose(), hungUp.promise])
        }
      }
      expect((yield* settled(loop()))._tag).toBe(how === "signal" ? "Mine" : "ToolDisposed")
    }),
  )

  it("rejects a call that is under way, or later, once it is disposed", async () => {
    const tool = await createPdfTool()
    const underWay = tool.read({ pdf: fixture("report.pdf") }).catch((error) => error)
    await tool.dispose()
    expect((await underWay)._tag).toBe("ToolDisposed")
    await expect(tool.read({ pdf: fixture("prose.pdf") })).rejects.toMatchObject({ _tag: "ToolDisposed" })
  })

  it("rejects broken settings at once", () =>
    expect(createPdfTool({ pdf: { workers: 0 } })).rejects.toMatchObject({ _tag: "InvalidSettings" }))

  it.live("stops at a signal, with its reason, and stays usable", () =>
    Effect.gen(function* () {
      const controller = new AbortController()
      const server = yield* loopback(() => controller.abort("stopped"))
      const tool = yield* toolFor(server.url)
      expect(yield* settled(tool.ask({ pdf: fixture("prose.pdf") }, controller))).toBe("stopped")
      expect(server.requests).toHaveLength(1)
      expect((yield* settled(tool.read({ pdf: fixture("prose.pdf") }))).pageCount).toBe(2)
    }),
  )

  it.live("starts no thread and loads no SDK to define the tool, and lets an idle process end", () =>
    Effect.gen(function* () {
      const script = `
        import { registerHooks } from "node:module"
        const started = []
        process.on("worker", () => started.push("worker"))
        registerHooks({ resolve: (name, context, next) => (/^(openai|sharp|@anthropic-ai|@google)/.test(name) && started.push(name), next(name, context)) })
        const { createPdfTool } = await import(${JSON.stringify(new URL("../../../src/hosts/promise/index.ts", import.meta.url))})
        const tool = await createPdfTool()
        console.log((await tool.definition()).name, started.length)
        console.log((await tool.read({ pdf: ${JSON.stringify(fixture("prose.pdf"))} })).pageCount, started.join())`
      const env = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }
      expect(yield* node(["--input-type=module", "-e", script], env)).toMatchObject({
        code: 0,
        stdout: "pdf 0\n2 worker\n",
      })
    }),
  )
})
