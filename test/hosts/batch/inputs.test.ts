import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fingerprint } from "../../../src/hosts/batch/fingerprint.ts"
import { sha256 } from "../../../src/hosts/batch/question.ts"
import { PdfTool } from "../../../src/index.ts"
import { tempFolder } from "../../support/files.ts"
import { pdf, setUp, tempSqlite } from "./support.ts"

const named = (...names) => Object.fromEntries(names.map((name) => [name, pdf(name)]))

describe("a batch's inputs", () => {
  it.live.each([
    ["in", "in/B.PDF in/a.pdf in/deep/.c.pdf in/x.pdf/d.pdf"],
    ["in/", "in/B.PDF in/a.pdf in/deep/.c.pdf in/x.pdf/d.pdf"],
    ["in/*.pdf", "in/B.PDF in/a.pdf"],
    ["./in/*", "in/B.PDF in/a.pdf"],
    ["*/{deep,none}/*.pdf", "in/deep/.c.pdf"],
    ["**/[de].pdf", "[2024]/e.pdf in/x.pdf/d.pdf"],
    ["[2024]", "[2024]/copy (2).pdf [2024]/e.pdf"],
    ["[2024]/*.pdf", "[2024]/copy (2).pdf [2024]/e.pdf"],
    ["*/copy (*).pdf", "[2024]/copy (2).pdf"],
    ["in/scan", "in/scan"],
  ])("%j", ([input, expected]) =>
    Effect.gen(function* () {
      const files = named(
        "in/a.pdf",
        "in/B.PDF",
        "in/._a.pdf",
        "in/scan",
        "in/deep/.c.pdf",
        "in/x.pdf/d.pdf",
        "[2024]/e.pdf",
        "[2024]/copy (2).pdf",
      )
      const batch = yield* setUp(tempSqlite, files)
      expect(Object.keys((yield* batch.run({ inputs: [input] })).says).join(" ")).toBe(expected)
    }),
  )

  it.live("may have any name", () =>
    Effect.gen(function* () {
      const names = [" a .pdf", 'it\'s "b".pdf', "c\nd.pdf", "50%25 #1?x=2.pdf", "e:f.pdf", "請求書 😀.pdf", "g\\h.pdf"]
      const batch = yield* setUp(tempSqlite, Object.fromEntries(names.map((name, n) => [name, pdf(`${n}`)])))
      expect((yield* batch.run()).says).toEqual(Object.fromEntries(names.map((name, n) => [name, `${n}`])))
    }),
  )

  it.live.runIf(process.platform === "linux")("each get a line that says so if their names are not UTF-8", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, {})
      for (const name of ["é.pdf", "è.pdf", "é.txt"]) writeFileSync(Buffer.from(batch.path(name), "latin1"), pdf(name))
      const { says, lines } = yield* batch.run()
      expect(says).toEqual({ "\\xe8.pdf": "FileUnreadable", "\\xe9.pdf": "FileUnreadable" })
      expect(lines[0].error.message).toContain("not UTF-8. Rename it")
    }),
  )

  it.live("follow links, but not round a loop", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, named("in/a.pdf", "other/b.pdf", "c.pdf"))
      const links = { self: ".", up: "..", aside: "../other", "broken.pdf": "gone", "knot.pdf": "knot.pdf" }
      for (const [name, target] of Object.entries(links)) symlinkSync(target, batch.path(`in/${name}`))
      symlinkSync("../in", batch.path("other/back"))
      expect((yield* batch.run({ inputs: ["in"] })).says).toEqual({
        "in/a.pdf": "in/a.pdf",
        "in/aside/b.pdf": "other/b.pdf",
        "in/broken.pdf": "PdfNotFound",
        "in/knot.pdf": "FileUnreadable",
      })
    }),
  )

  it.live("keep to the file policy, even where the content has a stored answer", () =>
    Effect.gen(function* () {
      const outside = yield* tempFolder(named("secret.pdf"))
      const batch = yield* setUp(tempSqlite, named("a.pdf"))
      symlinkSync(outside, batch.path("folder"))
      symlinkSync(join(outside, "secret.pdf"), batch.path("link.pdf"))
      expect(yield* batch.run()).toMatchObject({ done: 3 })

      const confined = (...inputs) => batch.run({ inputs }, { workspaceOnly: true })
      expect((yield* confined(".")).says).toEqual({
        "a.pdf": "a.pdf",
        folder: "PathNotAllowed",
        "link.pdf": "PathNotAllowed",
      })
      expect((yield* confined("link.pdf")).says).toEqual({ "link.pdf": "PathNotAllowed" })
      for (const input of [outside, `${outside}/*.pdf`]) {
        expect(yield* Effect.flip(confined(input))).toMatchObject({ _tag: "PathNotAllowed" })
      }
    }),
  )

  it.live.each(["empty", "misspelt", "empty/*.pdf", "misspelt/**"])("%j matches nothing", (input) =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, named("empty/notes.txt"))
      expect(yield* Effect.flip(batch.run({ inputs: [input] }))).toMatchObject({ _tag: "NoPdfsFound", input })
    }),
  )

  it.live("are not URLs", () =>
    Effect.gen(function* () {
      const batch = yield* setUp(tempSqlite, {})
      const { message } = yield* Effect.flip(batch.run({ inputs: ["http://127.0.0.1/a.pdf?token=secret"] }))
      expect(message).toContain("a batch reads local files, and http://127.0.0.1/a.pdf is a URL")
    }),
  )
})

it.effect("a file is read again only if it may have changed", () =>
  Effect.gen(function* () {
    const path = join(yield* tempFolder({ "a.pdf": "one" }), "a.pdf")
    utimesSync(path, 1, 1)
    const { ctimeMs } = statSync(path)
    yield* TestClock.setTime(ctimeMs + 100)
    expect(yield* fingerprint(path, 1, undefined)).toEqual({ digest: sha256("one"), stamp: null })

    yield* TestClock.adjust("1 hour")
    const known = { ...(yield* fingerprint(path, 1, undefined)), digest: "remembered" }
    expect(yield* fingerprint(path, 1, known)).toEqual(known)
    expect(yield* Effect.flip(fingerprint(path, 1e-6, known))).toMatchObject({ _tag: "PdfTooLarge" })

    // The same size and the same time of modification.
    while (statSync(path).ctimeMs === ctimeMs) {
      writeFileSync(path, "two")
      utimesSync(path, 1, 1)
    }
    expect(yield* fingerprint(path, 1, known)).toMatchObject({ digest: sha256("two") })
  }).pipe(Effect.provide([PdfTool.layer, NodeFileSystem.layer])),
)
