import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { homedir } from "node:os"
import { join } from "node:path"
import { inspect } from "node:util"
import { Settings } from "../../src/index.ts"
import { tempFolder } from "../support/files.ts"

const from = (input) => Effect.provide(Settings.Settings, Settings.layer(input))
const fromFile = (path) =>
  Effect.provide(Settings.Settings, Layer.provide(Settings.layerFile(path), NodeFileSystem.layer))

describe("Settings", () => {
  it.effect("has the contract's defaults", () =>
    Effect.gen(function* () {
      expect(yield* from(undefined)).toMatchObject({
        maxBytesMb: 10,
        maxPages: 20,
        workspace: process.cwd(),
        pdfModel: [],
      })
    }),
  )

  it.effect("loads an OpenClaw config as it is", () =>
    Effect.gen(function* () {
      const config = `\uFEFF// saved on Windows\r
      {
        gateway: { port: 18789 }, channels: { telegram: { enabled: true } },
        agents: { list: [{ id: 'main' }], defaults: {
          workspace: "work", pdfMaxMb: 25, pdfMaxPages: 5, heartbeat: { every: "30m" },
          pdfModel: { primary: "a/b", fallbacks: ["c/d"], timeoutMs: 5000 }, imageModel: "e/f",
          models: { "a/b": { alias: "Best", params: {} } },
        } },
        models: { mode: "merge", providers: { aws: { api: "bedrock-converse-stream", auth: "aws-sdk",
          apiKey: { source: "exec", provider: "vault", id: "aws" },
          models: [{ id: "m", name: "M", input: ["text", "video"], cost: { input: 0 } }] } } },
        tools: { fs: { workspaceOnly: true }, web: { fetch: { ssrfPolicy: { allowedHostnames: ["docs.lan"] } } } },
        pdf: { roots: ["~/papers"], },
      }`
      const folder = yield* tempFolder({ "openclaw.json": config })
      expect(yield* fromFile(join(folder, "openclaw.json"))).toMatchObject({
        workspace: join(folder, "work"),
        maxBytesMb: 25,
        maxPages: 5,
        pdfModel: ["a/b", "c/d"],
        imageModel: ["e/f"],
        aliases: new Map([["best", "a/b"]]),
        workspaceOnly: true,
        allowedHostnames: ["docs.lan"],
        roots: [join(homedir(), "papers")],
      })
    }),
  )

  it.effect("reads either name of the size cap, and prefers pdfMaxMb", () =>
    Effect.gen(function* () {
      expect((yield* from({ agents: { defaults: { pdfMaxBytesMb: 3 } } })).maxBytesMb).toBe(3)
      expect((yield* from({ agents: { defaults: { pdfMaxBytesMb: 3, pdfMaxMb: 4 } } })).maxBytesMb).toBe(4)
    }),
  )

  it.effect("names every faulty setting, and quotes no value", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(
        from({ agents: { defaults: { pdfMaxPages: 0 } }, models: { providers: { x: { apiKey: ["sk-secret"] } } } }),
      )
      expect(error._tag).toBe("InvalidSettings")
      expect(error.message).toMatch(/agents\.defaults\.pdfMaxPages: .*greater than 0.*models\.providers\.x\.apiKey/)
      expect(inspect(error)).not.toContain("sk-secret")
    }),
  )

  it.effect("refuses a near miss that would leave a policy off", () =>
    Effect.gen(function* () {
      const { message } = yield* Effect.flip(from({ pdf: { workspace_only: true, root: ["/"], maxPages: 3 } }))
      expect(message).toContain(
        "pdf.workspace_only should be pdf.workspaceOnly; pdf.root should be pdf.roots; pdf.maxPages should be agents.defaults.pdfMaxPages.",
      )
    }),
  )

  it.effect.each([
    [{ agents: { defaults: { pdfmodel: "a/b" } } }, "agents.defaults.pdfmodel should be agents.defaults.pdfModel"],
    [{ agents: { default: { pdfModel: "a/b" } } }, "agents.default should be agents.defaults"],
    [{ agent: { defaults: { pdfModel: "a/b" } } }, "agent should be agents"],
    [{ agents: { pdfModel: "a/b" } }, "agents.pdfModel should be agents.defaults.pdfModel"],
    [{ agents: { list: [{ pdfModel: "a/b" }] } }, "agents.list.0.pdfModel should be agents.defaults.pdfModel"],
    [{ agents: { defaults: { pdfModel: { Primary: "a/b" } } } }, "should be agents.defaults.pdfModel.primary"],
    [{ agents: { defaults: { tools: { fs: { workspaceOnly: true } } } } }, "should be pdf.workspaceOnly"],
    [{ pdfModel: "a/b" }, "pdfModel should be agents.defaults.pdfModel"],
    [{ workspaceOnly: true }, "workspaceOnly should be pdf.workspaceOnly"],
    [{ sandboxRoot: "/box" }, "sandboxRoot should be pdf.sandboxRoot"],
    [{ pdfModels: "a/b" }, "pdfModels should be agents.defaults.pdfModel"],
    [{ "pdf.workspaceOnly": true }, "pdf.workspaceOnly should be written as nested objects"],
    [{ agents: { "defaults.pdfModel": "a/b" } }, "agents.defaults.pdfModel should be written as nested objects"],
    [{ models: { openai: { baseUrl: "http://127.0.0.1" } } }, "models.openai should be models.providers.openai"],
    [{ PDF: { workspaceOnly: true } }, "PDF should be pdf"],
    [{ tools: { pdf: { roots: ["/"] } } }, "tools.pdf should be pdf"],
    [{ tools: { fs: { workspaceonly: true } } }, "tools.fs.workspaceonly should be tools.fs.workspaceOnly"],
    [
      { models: { providers: { openai: { baseURL: "http://127.0.0.1" } } } },
      "should be models.providers.openai.baseUrl",
    ],
    [
      { models: { providers: { a: { models: [{ id: "m", inputs: ["text"] }] } } } },
      "should be models.providers.a.models.0.input",
    ],
    [{ pdf: { workspaceOnyl: true } }, "pdf.workspaceOnyl should be pdf.workspaceOnly"],
    [{ pdf: { confine: true } }, "pdf.confine should be left out"],
    [{ pdf: { ocr: { speed: 1 } } }, "pdf.ocr.speed should be left out"],
    [{ pfd: { blockedHostnames: ["a.test"] } }, "pfd should be pdf"],
    [{ tools: { fs: { worksapceOnly: true } } }, "should be tools.fs.workspaceOnly"],
    [{ agents: { defaults: { pdfModle: "a/b" } } }, "should be agents.defaults.pdfModel"],
    [{ models: { providers: { openai: { baseUlr: "http://127.0.0.1" } } } }, "models.providers.openai.baseUrl"],
    [{ pdf: { ocr: { language: ["deu"] } } }, "pdf.ocr.language should be pdf.ocr.languages"],
  ])("refuses %j, and names the right place", ([given, advice]) =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(from(given))).message).toContain(advice)
    }),
  )

  it.effect("lets OpenClaw use the same words in its own sections", () =>
    Effect.gen(function* () {
      const settings = yield* from({
        env: { SANDBOX_ROOT: "/box" },
        ...Object.fromEntries(
          "meta auth hooks mcp acp cron web ui talk nodeHost memory".split(" ").map((key) => [key, {}]),
        ),
        agents: {
          defaults: {
            pdfModel: "a/b",
            sandbox: { workspaceRoot: "/w" },
            subagents: { model: "c/d" },
            timeoutSeconds: 9,
          },
          list: [{ id: "main", default: true, model: "c/d", workspace: "/w", tools: { fs: { workspaceOnly: true } } }],
        },
        models: { mode: "merge", providers: { pdf: { auth: "api-key", headers: { "Workspace-Only": "1" } } } },
        tools: {
          exec: { applyPatch: { workspaceOnly: false } },
          media: { models: [] },
          web: { fetch: { provider: "x" } },
        },
        browser: { ssrfPolicy: { allowedHostnames: ["example.org"] } },
        skills: { entries: { pdf: { config: { pdfModel: "x" } } } },
        gateway: { http: { endpoints: { responses: { files: { pdf: { maxPages: 4 } } } } } },
      })
      expect(settings).toMatchObject({ pdfModel: ["a/b"], workspaceOnly: undefined, allowedHostnames: [] })
    }),
  )

  it.effect("refuses a Windows path whose backslashes the file's syntax swallowed", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({
        "a.json5": String.raw`{ pdf: { roots: ["C:\Docs", "D:\\Docs", "E:/Docs"] } }`,
      })
      expect((yield* Effect.flip(fromFile(join(folder, "a.json5")))).problem).toMatch(
        /^pdf\.roots\.0: a backslash[^;]*$/,
      )
    }),
  )

  it.effect("follows $include, and refuses a loop", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({
        "main.json5":
          '{ tools: { $include: "./parts/tools.json5" }, pdf: { $include: ["parts/a.json5"], retries: 5 } }',
        "parts/tools.json5": "{ fs: { workspaceOnly: true } }",
        "parts/a.json5": "{ retries: 1, workers: 3 }",
        "loop.json5": '{ $include: "loop.json5" }',
      })
      expect(yield* fromFile(join(folder, "main.json5"))).toMatchObject({ workspaceOnly: true, retries: 5, workers: 3 })
      expect((yield* Effect.flip(fromFile(join(folder, "loop.json5")))).message).toContain("includes itself")
    }),
  )

  it.effect("holds keys so that they do not print", () =>
    Effect.gen(function* () {
      const settings = yield* from({
        models: { providers: { x: { apiKey: "sk-secret", headers: { a: "h-secret" } } } },
      })
      expect(inspect(settings, { depth: 9 })).not.toContain("-secret")
    }),
  )

  it.effect("says where a file is broken, or that it is missing", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({ "broken.json5": "{\n  agents: {,\n}" })
      expect((yield* Effect.flip(fromFile(join(folder, "broken.json5")))).message).toMatch(/broken\.json5: .* at 2:12/)
      expect((yield* Effect.flip(fromFile(join(folder, "gone.json5")))).message).toMatch(
        /gone\.json5: there is no such file/,
      )
    }),
  )
})
