import { describe, expect, it } from "@effect/vitest"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js"
import * as Effect from "effect/Effect"
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { pathToFileURL } from "node:url"
import { fixture, tempFolder } from "../../support/files.ts"
import { node } from "../../support/process.ts"
import { loopback, modelServer, streaming, wire } from "../../support/servers.ts"

const bin = join(import.meta.dirname, "../../../src/bin.ts")

/** The server as a child process. Any line on its stdout that is not a message fails the test. */
const connect = (args = [], { env = {}, cwd = fixture(""), roots = null } = {}) =>
  Effect.acquireRelease(
    Effect.promise(async () => {
      const client = new Client({ name: "test", version: "0" }, { capabilities: roots ? { roots: {} } : {} })
      if (roots)
        client.setRequestHandler(ListRootsRequestSchema, () => ({
          roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
        }))
      const faults = []
      client.onerror = (error) => faults.push(error.message)
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args: [bin, "mcp", "--no-cache", ...args], env, cwd }),
      )
      return {
        client,
        faults,
        names: Effect.promise(async () => (await client.listTools()).tools.map(({ name }) => name)),
        call: (name, input, options?) =>
          Effect.promise(() => client.callTool({ name, arguments: input }, undefined, options).catch((error) => error)),
      }
    }),
    ({ client, faults }) =>
      Effect.promise(async () => {
        await client.close()
        expect(faults).toEqual([])
      }),
  )

const keysFor = (url) => ({ ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: url })
const withModel = ({ url }) => connect([], { env: keysFor(url) })

const message = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`

/** For what the SDK's client cannot do. */
const rawServer = (env) =>
  Effect.acquireRelease(
    Effect.sync(() => {
      const child = spawn(process.execPath, [bin, "mcp"], { env })
      return { child, lines: createInterface({ input: child.stdout })[Symbol.asyncIterator]() }
    }),
    ({ child }) => Effect.sync(() => child.kill()),
  )

describe("effect-pdf mcp", () => {
  it.live("reads and searches with no key, in pages and pictures", () =>
    Effect.gen(function* () {
      const { names, call } = yield* connect()
      expect(yield* names).toEqual(["pdf_read", "pdf_search"])

      const scan = yield* call("pdf_read", { pdf: fixture("scan.pdf"), pages: 1, password: null, images: "" })
      expect(scan.content.map(({ type }) => type)).toEqual(["text", "image", "text"])
      expect(atob(scan.content[1].data).slice(1, 4)).toBe("PNG")
      expect(scan.structuredContent).toBeUndefined()

      const first = yield* call("pdf_read", { pdf: fixture("report.pdf") })
      const next = JSON.parse(/<pdf_next>.*?(\{.*\})/.exec(first.content.at(-1).text)[1])
      expect((yield* call("pdf_read", next)).content[0].text).toContain(`pages_given="${parseInt(next.pages)}-`)

      const found = yield* call("pdf_search", { pdfs: JSON.stringify([fixture("prose.pdf")]), query: "lens" })
      expect(found.content[0].text).toMatch(/^<pdf_hit .*lens/i)

      expect(yield* call("pdf_read", { pdf: fixture("encrypted.pdf") })).toMatchObject({
        isError: true,
        content: [{ text: expect.stringMatching(/encrypted\.pdf.*password/) }],
      })
    }),
  )

  it.live("answers with a model, and reports progress", () =>
    Effect.gen(function* () {
      const { names, call } = yield* withModel(yield* modelServer("At dawn."))
      expect(yield* names).toEqual(["pdf", "pdf_read", "pdf_search"])

      const heard = []
      const input = { pdf: fixture("prose.pdf"), prompt: "When?" }
      expect(yield* call("pdf", input, { onprogress: (event) => heard.push(event) })).toMatchObject({
        content: [{ type: "text", text: "At dawn." }],
        structuredContent: { text: "At dawn.", native: true, coverage: [{ read: "1-2" }] },
      })
      expect(heard).toMatchObject([
        { progress: 1, message: "Opened prose.pdf (2 pages)" },
        { progress: 2, message: expect.stringContaining("Asking anthropic/") },
      ])
      expect(yield* call("pdf", { pdf: "ftp://example.com/a.pdf" })).toMatchObject({
        isError: true,
        structuredContent: { error: "unsupported_pdf_reference" },
      })
    }),
  )

  it.live("hangs up on the model when a call is cancelled, and serves on", () =>
    Effect.gen(function* () {
      const cancel = new AbortController()
      const hungUp = Promise.withResolvers()
      const server = yield* loopback((response) => {
        hungUp.resolve(once(response, "close"))
        cancel.abort()
      })
      const { call } = yield* withModel(server)
      expect(yield* call("pdf", { pdf: fixture("prose.pdf") }, cancel)).toBeInstanceOf(Error)
      yield* Effect.promise(() => hungUp.promise)
      expect((yield* call("pdf_read", { pdf: fixture("prose.pdf") })).isError).toBe(false)
      expect(server.requests).toHaveLength(1)
    }),
  )

  it.live("reads only under its roots, whatever the settings allow", () =>
    Effect.gen(function* () {
      const bytes = readFileSync(fixture("prose.pdf"))
      const folder = yield* tempFolder({
        "one/a.pdf": bytes,
        "two/b.pdf": bytes,
        "other/c.pdf": bytes,
        "config.json5": '{ agents: { defaults: { workspace: "other" } }, pdf: { roots: ["other"] } }',
      })
      const at = (path) => join(folder, path)
      symlinkSync(at("other/c.pdf"), at("one/link.pdf"))
      const { call } = yield* connect(["--root", at("one"), "--root", at("two"), "--config", at("config.json5")])
      for (const pdf of ["a.pdf", at("two/b.pdf")]) expect((yield* call("pdf_read", { pdf })).isError).toBe(false)
      for (const pdf of [at("other/c.pdf"), "../other/c.pdf", "link.pdf"]) {
        expect((yield* call("pdf_read", { pdf })).content[0].text).toContain("not under an allowed directory")
      }
    }),
  )

  it.live("reads under the client's roots as they now are, or else the workspace, and says how to allow more", () =>
    Effect.gen(function* () {
      const bytes = readFileSync(fixture("prose.pdf"))
      const folder = yield* tempFolder({ "start/a.pdf": bytes, "my project/b.pdf": bytes, "other/c.pdf": bytes })
      const roots = [join(folder, "my project")]
      const { call } = yield* connect([], { cwd: join(folder, "start"), roots })
      const readable = Effect.filter(["start/a.pdf", "my project/b.pdf", "other/c.pdf"], (name) =>
        Effect.map(call("pdf_read", { pdf: join(folder, name) }), ({ isError }) => !isError),
      )
      expect(yield* readable).toEqual(["my project/b.pdf"])
      expect((yield* call("pdf_read", { pdf: "b.pdf" })).isError).toBe(false)
      roots.pop()
      expect(yield* readable).toEqual(["start/a.pdf"])
      expect((yield* call("pdf_search", { pdf: "../other/c.pdf", query: "lens" })).content[0].text).toContain("--root")
    }),
  )

  it.live("takes neither the top folder for a workspace, nor a client's roots over the operator's", () =>
    Effect.gen(function* () {
      const refuses = ({ call }) =>
        Effect.map(call("pdf_read", { pdf: fixture("prose.pdf") }), ({ isError }) => isError)
      expect(yield* refuses(yield* connect([], { cwd: "/" }))).toBe(true)
      expect(yield* refuses(yield* connect(["--root", yield* tempFolder()], { roots: [fixture("")] }))).toBe(true)
    }),
  )

  it.live("asks a client with no session for its roots", () =>
    Effect.gen(function* () {
      const { child, lines } = yield* rawServer({})
      const _meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": { roots: {} },
      }
      const call = (id, more) =>
        Effect.promise(async () => {
          child.stdin.write(
            message(id, "tools/call", { name: "pdf_read", arguments: { pdf: "prose.pdf" }, _meta, ...more }),
          )
          return JSON.parse((await lines.next()).value).result
        })
      expect((yield* call(1, {})).inputRequests).toMatchObject({ roots: { method: "roots/list" } })
      const inputResponses = { roots: { roots: [{ uri: pathToFileURL(fixture("")).href }] } }
      expect((yield* call(2, { inputResponses })).content[0].text).toContain("every Tuesday")
    }),
  )

  it.live.each([true, false])("with stdin closed, ends a call only if its client is gone: %s", (isGone) =>
    Effect.gen(function* () {
      const asked = Promise.withResolvers<never>()
      const { child, lines } = yield* rawServer(keysFor((yield* loopback(asked.resolve)).url))
      const clientInfo = { name: "test", version: "0" }
      child.stdin.write(message(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }))
      child.stdin.end(message(2, "tools/call", { name: "pdf", arguments: { pdf: fixture("prose.pdf") } }))
      const response = yield* Effect.promise(() => asked.promise)
      if (isGone) {
        child.stdout.destroy()
        return yield* Effect.promise(() => Promise.all([once(response, "close"), once(child, "exit")]))
      }
      yield* Effect.sleep(300)
      streaming(wire.anthropic("At dawn."))(response)
      const replies = yield* Effect.promise(() => Array.fromAsync(lines, (line: string) => JSON.parse(line)))
      expect(replies[1].result.content[0].text).toBe("At dawn.")
    }),
  )

  it.live.each([
    ["", "is empty"],
    [fixture("absent"), "there is no such file"],
    [fixture("prose.pdf"), "is not a folder"],
  ])("refuses the root %j", ([root, why]) =>
    Effect.gen(function* () {
      expect(yield* node([bin, "mcp", "--root", root])).toEqual({
        code: 2,
        stdout: "",
        stderr: expect.stringContaining(why),
      })
    }),
  )
})
