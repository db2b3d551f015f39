import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { fixture, tempFolder } from "../../support/files.ts"
import { node } from "../../support/process.ts"
import { loopback, modelServer, streaming, wire, writeEvents } from "../../support/servers.ts"

const bin = join(import.meta.dirname, "../../../src/bin.ts")
const cli = (args, env = {}) => node([bin, ...args], env)

describe("effect-pdf", () => {
  it.live("ask quotes passages with no key, from deep in a long report", () =>
    Effect.gen(function* () {
      const { code, stdout, stderr } = yield* cli([
        "ask",
        fixture("report.pdf"),
        fixture("prose.pdf"),
        "-p",
        "What is the emergency reserve?",
      ])
      expect(code).toBe(0)
      expect(stdout).toMatch(
        /^Passages that best fit.*\n\nreport\.pdf, page 150:\n[^]*4\.2 million euros[^]*\nNote: report\.pdf: .*not read.*\n$/,
      )
      expect(stderr).toContain("Opened report.pdf (160 pages)")
    }),
  )

  it.live.each([
    ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"],
    ["GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"],
    ["OPENAI_API_KEY", "OPENAI_BASE_URL"],
  ])("ask needs only %j, and prints the answer with no control codes", ([key, baseUrl]) =>
    Effect.gen(function* () {
      const server = yield* modelServer("On \u001b[2JTuesday.")
      expect(yield* cli(["ask", fixture("prose.pdf")], { [key]: "own-key", [baseUrl]: server.url })).toMatchObject({
        code: 0,
        stdout: "On [2JTuesday.\n",
      })
      expect(JSON.stringify(server.requests[0].headers)).toContain("own-key")
    }),
  )

  it.live("ask --json prints the result, and takes a password from the environment", () =>
    Effect.gen(function* () {
      const { stdout } = yield* cli(["ask", fixture("encrypted.pdf"), "-p", "vault", "--json"], {
        EFFECT_PDF_PASSWORD: "open sesame",
      })
      expect(JSON.parse(stdout).details).toMatchObject({
        model: "local/passages",
        text: expect.stringContaining("vault code"),
      })
    }),
  )

  it.live("ask keeps a broken answer out of a pipe, and marks it when told to stream", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response, _, count) => {
        if (count % 2 === 0) return streaming(wire.chat("Whole."))(response)
        writeEvents(response, wire.chat("Hal").slice(0, 1))
        response.end()
      })
      const ask = (...flags) =>
        cli(["ask", fixture("prose.pdf"), ...flags], { OPENAI_API_KEY: "key", OPENAI_BASE_URL: server.url })
      expect((yield* ask()).stdout).toBe("Whole.\n")
      expect((yield* ask("--stream")).stdout).toMatch(/^Hal\n\[.*starts afresh\.\]\nWhole\.\n$/)
      const events = (yield* ask("--stream", "--json")).stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
      expect(events.slice(-5).map((event) => event.text ?? event._tag)).toEqual([
        "Hal",
        "AttemptFailed",
        "Restarted",
        "Whole.",
        "Result",
      ])
    }),
  )

  it.live("ask --schema prints the value alone, from a schema as an editor saves it", () =>
    Effect.gen(function* () {
      const server = yield* modelServer('{"day":"Tuesday"}')
      const folder = yield* tempFolder({ "s.json": '\ufeff{"properties": {\r\n"day": {"type": "string"},}}' })
      const args = ["ask", fixture("report.pdf"), "--schema", join(folder, "s.json")]
      const { stdout, stderr } = yield* cli(args, { OPENAI_API_KEY: "key", OPENAI_BASE_URL: server.url })
      expect(JSON.parse(stdout)).toEqual({ day: "Tuesday" })
      expect(stderr).toMatch(/^Note: report\.pdf: .*not read/m)
      expect(server.requests[0].body.response_format.type).toBe("json_schema")
      expect(yield* cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("NoUsableModel") })
    }),
  )

  it.live("search lists the pages that match", () =>
    Effect.gen(function* () {
      const { code, stdout } = yield* cli(["search", fixture("report.pdf"), "emergency", "reserve", "--limit", "1"])
      expect([code, stdout]).toEqual([0, expect.stringMatching(/^page 150: .*emergency reserve.*\n$/)])
    }),
  )

  it.live("search tells files from words wherever they stand, and refuses a word that may be either", () =>
    Effect.gen(function* () {
      const [a, b] = [fixture("invoice.pdf"), fixture("prose.pdf")]
      const folder = yield* tempFolder({ "prose.pdf": readFileSync(b) })
      expect((yield* cli(["search", a, "./typo", "lens"])).stderr).toContain("PdfNotFound")
      for (const args of [
        [a, b, "lens"],
        ["lens", a, b],
        [a, "lens", folder],
        ["lens", `${folder}/`],
      ]) {
        expect((yield* cli(["search", ...args])).stdout).toMatch(/prose\.pdf, page 2: .*lens/i)
      }
      expect(yield* cli(["search", a, b])).toMatchObject({ code: 2, stderr: expect.stringContaining("query required") })
      expect(yield* cli(["search", a, "docs", "lens"])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("./docs"),
      })
    }),
  )

  it.live.each([
    [["read", fixture("report.pdf")]],
    [
      [
        "batch",
        fixture("prose.pdf"),
        fixture("invoice.pdf"),
        fixture("tables.pdf"),
        "--model",
        "local/passages",
        "--db",
        "store",
      ],
    ],
  ])("fails when its output file takes only a part: %j", ([args]) =>
    Effect.gen(function* () {
      // The file is 100 bytes short of the size limit, which acts like a full disk.
      const cwd = yield* tempFolder({ out: Buffer.alloc(4096 * 512 - 100) })
      const script = 'ulimit -f 4096; exec "$@" >>out'
      const { status, stderr } = spawnSync("/bin/sh", ["-c", script, "sh", process.execPath, bin, ...args], {
        cwd,
        env: {},
        encoding: "utf8",
      })
      expect([status, stderr]).toEqual([1, expect.stringContaining("could not be written in full")])
    }),
  )

  it.live("search lists the files of a folder that have a phrase, and names those that it could not open", () =>
    Effect.gen(function* () {
      const names = ["prose.pdf", "invoice.pdf", "encrypted.pdf"]
      const folder = yield* tempFolder(Object.fromEntries(names.map((name) => [name, readFileSync(fixture(name))])))
      expect(yield* cli(["search", folder, "--exact", "--files", "lens", "is", "cleaned"])).toEqual({
        code: 0,
        stdout: `${folder}/prose.pdf: pages 2\n`,
        stderr: expect.stringMatching(
          /^Found on 1 page in 1 of 2 files.\nNote: Not searched: .*encrypted.pdf .*--password/,
        ),
      })
    }),
  )

  it("reads a PDF from stdin, and says when that is empty", () => {
    const piped = (input, ...args) => spawnSync(process.execPath, [bin, ...args], { input, env: {}, encoding: "utf8" })
    expect(piped(readFileSync(fixture("prose.pdf")), "outline", "-").stdout).toContain("- The lens (page 2)")
    expect(piped("", "read", "-")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("stdin cannot be read: it is empty"),
    })
  })

  it.live("marks OCR text, keeps it in the user's cache unless told not to, and clears that", () =>
    Effect.gen(function* () {
      const env = { XDG_CACHE_HOME: yield* tempFolder() }
      const kept = () =>
        readdirSync(env.XDG_CACHE_HOME, { recursive: true, withFileTypes: true }).some((entry) => entry.isFile())
      const read = (...flags) => cli(["read", fixture("scan.pdf"), "--pages", "1", ...flags], env)
      expect([(yield* read("--no-cache", "--no-ocr")).stdout, kept()]).toEqual([
        expect.stringMatching(/^<!-- page 1; must be read.*-->\n$/),
        false,
      ])
      const { stdout } = yield* read()
      expect([stdout, kept()]).toEqual([expect.stringMatching(/^<!-- page 1; read by OCR/), true])
      const word = /\b[a-z]{5,}/.exec(stdout.split("-->")[1])[0]
      expect((yield* cli(["search", fixture("scan.pdf"), word, "--pages", "1"], env)).stdout).toMatch(
        /^page 1 \(OCR\): /,
      )
      expect([(yield* cli(["cache", "clear"], env)).code, kept()]).toEqual([0, false])
    }),
  )

  it.live("tables writes CSV", () =>
    Effect.gen(function* () {
      const out = join(yield* tempFolder(), "one.csv")
      const all = yield* cli(["tables", fixture("tables.pdf")])
      expect((yield* cli(["tables", fixture("tables.pdf"), "--table", "1", "--out", out])).stderr).toMatch(
        /^Table 1: page 1, /,
      )
      expect(all.stdout.split("\r\n\r\n")[0].trim()).toBe(readFileSync(out, "utf8").trim())
      expect(readFileSync(out, "utf8")).toMatch(/^(.*,.*\r\n){3,}$/)
    }),
  )

  it.live("refuses a schema file that is not UTF-8", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({ "s.json": Buffer.from('{"enum":["Zürich"]}', "latin1") })
      const args = ["ask", fixture("prose.pdf"), "--schema", join(folder, "s.json")]
      expect(yield* cli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("is not JSON in UTF-8") })
    }),
  )

  it.live("read prints Markdown, and --images writes the pictures", () =>
    Effect.gen(function* () {
      const folder = join(yield* tempFolder(), "new")
      const { stdout } = yield* cli(["read", fixture("mixed.pdf"), "--pages", "1-3", "--images", folder])
      expect(stdout.match(/<!--.*-->/g)).toEqual([
        "<!-- page 1 -->",
        "<!-- page 2; read by OCR, which can misread characters -->",
        "<!-- page 3; has more in its picture -->",
      ])
      expect(readdirSync(folder)).toEqual(["mixed-page-2.png", "mixed-page-3.png"])
      expect(readFileSync(join(folder, "mixed-page-2.png")).toString("latin1", 1, 4)).toBe("PNG")
    }),
  )

  it("ends quietly when its reader closes the pipe", async () => {
    const child = spawn(process.execPath, ["--no-warnings", bin, "read", fixture("report.pdf")], { env: {} })
    child.stdout.destroy()
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]])
  })

  it.live("exits with 130 when interrupted", () =>
    Effect.gen(function* () {
      const server = yield* loopback(() => child.kill("SIGINT"))
      const env = { OPENAI_API_KEY: "own-key", OPENAI_BASE_URL: server.url }
      const child = spawn(process.execPath, [bin, "ask", fixture("prose.pdf")], { env })
      expect(yield* Effect.promise(() => once(child, "exit"))).toEqual([130, null])
    }),
  )

  it.live("models shows the chain and the reasons, and no key; ask does not hide a missing key", () =>
    Effect.gen(function* () {
      const config = join(
        yield* tempFolder({
          "c.json5": '{ agents: { defaults: { pdfModel: { primary: "anthropic/a", fallbacks: ["openai/b"] } } } }',
        }),
        "c.json5",
      )
      const { stdout } = yield* cli(["models", "--config", config], { OPENAI_API_KEY: "own-key" })
      expect(stdout).toContain(
        "1. openai/b: text and pictures\nPassed over:\n  anthropic/a (from pdfModel): ANTHROPIC_API_KEY is not set",
      )
      expect(stdout).not.toContain("own-key")
      expect(yield* cli(["ask", fixture("prose.pdf"), "--config", config])).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining("NoUsableModel"),
      })
    }),
  )

  it.live.each([
    [["ask"], 2, "pdf required"],
    [["ask", "a.pdf", "--pages", "5-3"], 2, "runs backwards"],
    [["read", "a.pdf", "--nope"], 2, "--nope"],
    [["models", "--config", "gone.json5"], 2, "no such file"],
    [["read", fixture("encrypted.pdf"), "--password", "-guess"], 1, "is incorrect"],
    [["read", fixture("encrypted.pdf")], 1, "Give it in --password"],
    [["read", fixture("prose.pdf"), "--max-bytes-mb", "0.0001"], 1, "Raise --max-bytes-mb to 1"],
    [["read", "a.pdf", "--pixels", "0"], 2, "argument: --pixels"],
    [["read", "a.pdf", "--region", "0,0,2,1", "--json"], 2, "--region 0,0,2,1 is off the page"],
    [["read", fixture("prose.pdf"), "--section", "Item 9"], 2, "The nearest are"],
    [["tables", "a.pdf", "--out", "a.pdf"], 2, "must name a .csv"],
    [["read", "gone.pdf"], 1, "PDF not found"],
    [["ask", fixture("scan.pdf"), "--no-ocr"], 1, "no extractable text"],
  ] as const)("fails on stderr alone: %j", ([args, code, message]) =>
    Effect.gen(function* () {
      expect(yield* cli(args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) })
    }),
  )
})
