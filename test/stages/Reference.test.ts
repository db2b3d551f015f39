import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { homedir } from "node:os"
import { Reference, Settings } from "../../src/index.ts"
import { seeded } from "../support/stages.ts"

const resolve = (reference, pdf = {}, existing = []) =>
  Reference.Reference.use((stage) => stage.resolve(reference)).pipe(
    Effect.provide(
      Layer.provide(Reference.layer, [
        Settings.layer({ agents: { defaults: { workspace: "/desk" } }, pdf: { inboundDir: "/inbox", ...pdf } }),
        FileSystem.layerNoop({ exists: (path) => Effect.succeed(existing.includes(path)) }),
      ]),
    ),
  )

describe("Reference", () => {
  it.effect.each([
    ["docs/a.pdf", "/desk/docs/a.pdf"],
    ["/else/a.pdf", "/else/a.pdf"],
    ["~/a.pdf", `${homedir()}/a.pdf`],
    ["~draft.pdf", "/desk/~draft.pdf"],
    ["file:///else/a%20b.pdf", "/else/a b.pdf"],
    ["FILE://localhost/else/a.pdf", "/else/a.pdf"],
    ["MEDIA: /else/a.pdf", "/else/a.pdf"],
    ['"/else/a b.pdf"', "/else/a b.pdf"],
    ["[the report](/else/a.pdf)", "/else/a.pdf"],
    ["\u202a/else/a.pdf", "/else/a.pdf"],
    ["file:///else/a.pdf#page=2", "/else/a.pdf"],
    ["file:///else/100% #1.pdf", "/else/100% #1.pdf"],
    ["./notes:v2.pdf", "/desk/notes:v2.pdf"],
    ["100% #1?.pdf", "/desk/100% #1?.pdf"],
  ])("finds the file for %j", ([reference, path]) =>
    Effect.gen(function* () {
      expect(yield* resolve(reference)).toEqual({ _tag: "File", pdf: path, path })
    }),
  )

  it.effect("keeps a URL as given, less its password", () =>
    Effect.gen(function* () {
      expect(yield* resolve("http://example.com/a.pdf?v=2")).toMatchObject({
        _tag: "Remote",
        pdf: "http://example.com/a.pdf?v=2",
      })
      for (const start of ["https://", "https:/", "https:\\\\"])
        expect((yield* resolve(`${start}me:se@cret@example.com/a.pdf`)).pdf).toBe("https://example.com/a.pdf")
    }),
  )

  it.effect("finds inbound media", () =>
    Effect.gen(function* () {
      const pdf = "media://inbound/a%20b.pdf"
      expect(yield* resolve(pdf)).toEqual({ _tag: "Inbound", pdf, path: "/inbox/a b.pdf" })
    }),
  )

  it.effect.each(["ftp://example.com/a.pdf", "data:application/pdf;base64,AAAA", "s3://bucket/a.pdf", "notes:v2.pdf"])(
    "does not support %j",
    (reference) =>
      Effect.gen(function* () {
        expect(yield* Effect.flip(resolve(reference))).toMatchObject({
          _tag: "UnsupportedPdfReference",
          pdf: reference,
        })
      }),
  )

  it.effect.each([
    "media://inbound/",
    "media://inbound/..",
    "media://inbound/..%2Fa.pdf",
    "media://inbound/%2e%2E",
    "media://inbound/a%5Cb",
    "media://inbound/a%00",
    "media://inbound/a%",
    "media://inbound/a?b",
    "media://outbound/a.pdf",
    "file://server/share/a.pdf",
    "\\\\server\\share\\a.pdf",
    "https://",
  ])("refuses the malformed %j", (reference) =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(resolve(reference)))._tag).toBe("InvalidPdfReference")
    }),
  )

  it.effect.each([
    "ftp://me:secret@example.com/a.pdf?key=secret",
    "https://me:secret/secret@example.com/a.pdf",
    "https://me:secret#secret@example.com/a.pdf",
    "https://exa mple.com/a.pdf?key=a@secret",
    "me:secret@example.com/a.pdf",
    "file://me:secret@server/a.pdf",
    "media://inbound/a.pdf?key=secret",
  ])("keeps the secret of %j out of its error", (reference) =>
    Effect.gen(function* () {
      expect((yield* Effect.flip(resolve(reference))).message).not.toContain("secret")
    }),
  )

  const pieces = String.raw`/ / \ .. . ~ % %2F %2e %00 %5C # ? @ : " ' [ ]( ) a.pdf é C: media://inbound/ file:// https://`
  const Pieces = Schema.Array(Schema.Literals([...pieces.split(" "), " ", "\n", "\0", "\u001b[2J", "\ud800"]))
  const Start = Schema.Literals(["", "/", "media://inbound/", "file:///", "https://"])

  it.effect.prop(
    "gives any text a sound location, or an error of one printable line",
    [Start, Pieces, Schema.Boolean],
    ([start, rest, sandboxed]) =>
      Effect.match(resolve(start + rest.join(""), sandboxed ? { sandboxRoot: "/box" } : {}), {
        onFailure: (error) => expect(`${error._tag} ${error.message}`).toMatch(/^\w+PdfReference \P{Cc}+$/u),
        onSuccess: (location) =>
          location._tag === "Remote"
            ? expect(location.url.protocol).toBe("https:")
            : expect(location.path).toMatch(location._tag === "Inbound" ? /^\/inbox\/[^/\\]+$/ : /^\//),
      }),
    seeded,
  )

  describe("in a sandbox", () => {
    const existing = ["/box/a.pdf", "/box/docs/b.pdf", "/box/media/inbound/c.pdf"]
    const sandboxed = (reference) => resolve(reference, { sandboxRoot: "/box" }, existing)

    it.effect.each([
      ["/desk/a.pdf", "/box/a.pdf"],
      ["/docs/b.pdf", "/box/docs/b.pdf"],
      ["file:///docs/b.pdf", "/box/docs/b.pdf"],
      ["media://inbound/c.pdf", "/box/media/inbound/c.pdf"],
      ["/inbox/c.pdf", "/box/media/inbound/c.pdf"],
      ["../c.pdf", "/box/media/inbound/c.pdf"],
    ])("maps %j into the root, and says so", ([reference, path]) =>
      Effect.gen(function* () {
        expect(yield* sandboxed(reference)).toEqual({ _tag: "File", pdf: path, path, rewrittenFrom: reference })
      }),
    )

    it.effect("does not take an inbound namesake for a missing file in one of the root's folders", () =>
      Effect.gen(function* () {
        expect((yield* sandboxed("2024/c.pdf")).pdf).toBe("/box/2024/c.pdf")
      }),
    )

    it.effect.each(["a.pdf", "/box/a.pdf"])("does not rewrite %j, which is in the root", (reference) =>
      Effect.gen(function* () {
        expect(yield* sandboxed(reference)).toEqual({ _tag: "File", pdf: "/box/a.pdf", path: "/box/a.pdf" })
      }),
    )
  })
})
