import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as ByteSize from "effect/ByteSize"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { appendFileSync, renameSync, rmSync, symlinkSync, truncateSync } from "node:fs"
import { createServer } from "node:net"
import { join } from "node:path"
import { AddressGuard, Policy, Reference, Settings, Source } from "../../src/index.ts"
import { tempFolder } from "../support/files.ts"

const CAP = 100
const nothing = () => {}

/** Takes a reference from the folder `desk` to its text or its error, running a hook between the steps. */
const read = (root, reference, { pdf = {}, afterPolicy = nothing, beforeOpen = nothing, linux = true } = {}) => {
  const hooked = FileSystem.FileSystem.useSync((fs) => ({
    ...fs,
    realPath: (path) => fs.realPath(linux ? path : path.replace(/^\/proc/, join(root, "absent"))),
    readFile: (path) => Effect.andThen(Effect.sync(beforeOpen), fs.readFile(path)),
  }))
  return Effect.gen(function* () {
    const location = yield* (yield* Policy.Policy).admit(yield* (yield* Reference.Reference).resolve(reference))
    afterPolicy()
    return Buffer.from(yield* (yield* Source.Source).read(location, CAP)).toString()
  }).pipe(
    Effect.catch((error) => Effect.succeed(`${error._tag}: ${error.message.replaceAll(root, "")}`)),
    Effect.provide(
      Layer.mergeAll(Reference.layer, Policy.layer, Source.layer).pipe(
        Layer.provide([AddressGuard.layer, Layer.effect(FileSystem.FileSystem, hooked)]),
        Layer.provide([
          NodeFileSystem.layer,
          Settings.layer({
            agents: { defaults: { workspace: join(root, "desk") } },
            pdf: { inboundDir: join(root, "desk"), ...pdf },
          }),
        ]),
      ),
    ),
  )
}

describe("a file", () => {
  it.effect.each([
    ["full.pdf", /^x{100}$/],
    ["over.pdf", /^PdfTooLarge: \/desk\/over.pdf/],
    ["gone.pdf", /^PdfNotFound: .*\/desk\/gone.pdf/],
    [".", /^NotAFile: \/desk is a folder/],
    ["pipe.pdf", /^NotAFile/],
    ["socket.pdf", /^NotAFile/],
    ["/dev/null", /^NotAFile/],
    ["full.pdf/a\n\u001b[2J.pdf", /^FileUnreadable: \P{Cc}+$/u],
    ["a".repeat(5000), /^InvalidPdfReference: .{0,400}$/],
  ] as const)("is read up to the cap, or refused by name: %#", ([name, outcome]) =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ "desk/full.pdf": "x".repeat(CAP), "desk/over.pdf": "x".repeat(CAP + 1) })
      execFileSync("mkfifo", [join(root, "desk/pipe.pdf")])
      const server = createServer().listen(join(root, "desk/socket.pdf"))
      yield* Effect.acquireRelease(
        Effect.promise(() => once(server, "listening")),
        () => Effect.sync(() => server.close()),
      )
      expect(yield* read(root, name)).toMatch(outcome)
    }),
  )

  it.effect.each([
    { change: "grows", make: (path) => appendFileSync(path, "x".repeat(2 * CAP)) },
    { change: "shrinks", make: (path) => truncateSync(path, 2) },
  ])("is refused if it $change while it is read", ({ make }) =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ "desk/a.pdf": "mine" })
      const beforeOpen = () => make(join(root, "desk/a.pdf"))
      expect(yield* read(root, "a.pdf", { beforeOpen })).toContain("changed while it was read")
    }),
  )

  it.effect.each([
    ["My Scan (1).PDF", "My Scan (1).PDF"],
    ["My Scan (1).PDF", "'My Scan (1).PDF'"],
    ["My Scan (1).PDF", String.raw`My\ Scan\ \(1\).PDF`],
    ["My Scan (1).PDF", "My%20Scan%20(1).PDF"],
    ["My Scan (1).PDF", "[scan](My%20Scan%20(1).PDF#page=2)"],
    ["Ann's.pdf", String.raw`'Ann'\''s.pdf'`],
    ["a%20b #2.pdf", "a%20b #2.pdf"],
    ["caf\u00e9/re\u0301sume\u0301.pdf", "caf\u00e9/r\u00e9sum\u00e9.pdf"],
    ["caf\u00e9/r\u00e9sum\u00e9.pdf", "cafe\u0301/re\u0301sume\u0301.pdf"],
    ["e\u0301.pdf", "media://inbound/%C3%A9.pdf"],
  ])("is found as people write its name: %j", ([name, reference]) =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ [`desk/${name}`]: "mine", "desk/a b #2.pdf": "another" })
      for (const pdf of [{}, { workspaceOnly: true }]) expect(yield* read(root, reference, { pdf })).toBe("mine")
    }),
  )
})

describe.each(["workspaceOnly", "sandboxRoot"])("a file under %s", (setting) => {
  const policy = (root) => ({ [setting]: setting === "workspaceOnly" || join(root, "desk") })

  it.effect.each([
    "../secret/a b.pdf",
    "../secret/a%20b.pdf",
    "../SECRET/A B.pdf",
    "../secret/a b.pdf/x",
    "..%2Fsecret%2Fa b.pdf",
    "file.pdf",
    "/file.pdf",
    "file.pdf/x",
    "folder/a b.pdf",
    "/folder/a b.pdf",
    "folder/a%20b.pdf",
    "loop.pdf",
    "media://inbound/file.pdf",
  ])("gives one answer to %j, whether or not the forbidden file exists", (reference) =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ "desk/a.pdf": "", "secret/a b.pdf": "forbidden" })
      symlinkSync("../secret/a b.pdf", join(root, "desk/file.pdf"))
      symlinkSync("../secret", join(root, "desk/folder"))
      symlinkSync("../secret/loop.pdf", join(root, "desk/loop.pdf"))
      symlinkSync("../desk/loop.pdf", join(root, "secret/loop.pdf"))
      const present = yield* read(root, reference, { pdf: policy(root) })
      rmSync(join(root, "secret"), { recursive: true })
      expect(present).toMatch(/^(PathNotAllowed|PdfNotFound)/)
      expect(yield* read(root, reference, { pdf: policy(root) })).toBe(present)
    }),
  )

  const swaps = ["docs", "docs/a.pdf"].flatMap((swapped) =>
    ["afterPolicy", "beforeOpen"].flatMap((when) => [true, false].map((linux) => ({ swapped, when, linux }))),
  )
  it.effect.each(swaps)("never follows $swapped made a link $when (descriptors: $linux)", ({ swapped, when, linux }) =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ "desk/docs/a.pdf": "mine", "secret/docs/a.pdf": "hers" })
      const swap = () => {
        renameSync(join(root, "desk", swapped), join(root, "desk/moved"))
        symlinkSync(join(root, "secret", swapped), join(root, "desk", swapped))
      }
      const outcome = yield* read(root, "docs/a.pdf", { pdf: policy(root), [when]: swap, linux })
      expect(outcome).toMatch(/^(mine$|PdfNotFound)/)
    }),
  )

  it.effect.runIf(process.platform === "linux")("does not wait on a pipe that takes the file's place", () =>
    Effect.gen(function* () {
      const root = yield* tempFolder({ "desk/a.pdf": "mine" })
      const beforeOpen = () => {
        rmSync(join(root, "desk/a.pdf"))
        execFileSync("mkfifo", [join(root, "desk/a.pdf")])
      }
      expect(yield* read(root, "a.pdf", { pdf: policy(root), beforeOpen })).toBe("mine")
    }),
  )
})

describe.each([false, true])("a mocked file system (confined: %s)", (confined) => {
  it.effect.each([{}, { exists: () => Effect.succeed(true), realPath: Effect.succeed }])(
    "needs only stat and readFile, and no settings: %#",
    (others) =>
      Effect.gen(function* () {
        const files = FileSystem.layerNoop({
          stat: () => Effect.succeed({ type: "File", size: ByteSize.bytes(4) }),
          readFile: (path) => Effect.succeed(Buffer.from(path)),
          ...others,
        })
        const location = { _tag: "File", pdf: "/a/b", path: "/a/b", confined }
        const bytes = yield* Source.Source.use((source) => source.read(location, CAP)).pipe(
          Effect.provide(Layer.provide(Source.layer, [files, Layer.mock(AddressGuard.AddressGuard, {})])),
        )
        expect(String(bytes)).toBe("/a/b")
      }),
  )
})
