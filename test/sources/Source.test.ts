import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { join } from "node:path"
import { inspect } from "node:util"
import { gzipSync } from "node:zlib"
import { AddressGuard, Settings, Source } from "../../src/index.ts"
import { tempFolder } from "../support/files.ts"
import { loopback } from "../support/servers.ts"

const CAP = 1000

/** Only the injected resolver knows `files.test`, so a download that works was pinned to its answer. */
const layer = Source.layer.pipe(
  Layer.provide([AddressGuard.layer, NodeFileSystem.layer]),
  Layer.provide([
    Settings.layer({ pdf: { allowedHostnames: ["files.test"] } }),
    Layer.succeed(AddressGuard.Resolver, () => Effect.succeed(["127.0.0.1"])),
  ]),
)
const read = (location) =>
  Source.Source.use((source) => source.read(location, CAP)).pipe(
    Effect.map((bytes) => Buffer.from(bytes).toString()),
    Effect.provide(layer),
  )
const readFile = (path) => read({ _tag: "File", pdf: path, path })
const download = ({ port }, path = "/a.pdf") =>
  read({ _tag: "Remote", pdf: path, url: new URL(path, `http://files.test:${port}`) })

describe("a file", () => {
  it.effect("is read up to the cap, and each failure names it", () =>
    Effect.gen(function* () {
      const folder = yield* tempFolder({ "full.pdf": "x".repeat(CAP), "over.pdf": "x".repeat(CAP + 1) })
      expect(yield* readFile(join(folder, "full.pdf"))).toHaveLength(CAP)
      for (const [name, tag] of [
        ["over.pdf", "PdfTooLarge"],
        ["gone.pdf", "PdfNotFound"],
        [".", "NotAFile"],
        ["full.pdf/x", "FileUnreadable"],
      ]) {
        const path = join(folder, name)
        expect(yield* Effect.flip(readFile(path))).toMatchObject({ _tag: tag, message: expect.stringContaining(path) })
      }
    }),
  )
})

describe("a download", () => {
  it.effect("follows redirects, keeps a signed query whole, and sends no trace header", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { url }) =>
        url.startsWith("/a.pdf")
          ? response.writeHead(302, { location: "/b.pdf?sig=a%2Bb+c~" }).end()
          : response.end("body"),
      )
      expect(yield* download(server, "/a.pdf?x=%7E+1")).toBe("body")
      expect(server.requests.map(({ url }) => url)).toEqual(["/a.pdf?x=%7E+1", "/b.pdf?sig=a%2Bb+c~"])
      expect(Object.keys(server.requests[0].headers)).not.toContain("traceparent")
    }),
  )

  it.effect.each(["127.0.0.1", "localhost", "other.test"])("refuses a redirect to %s without connecting", (host) =>
    Effect.gen(function* () {
      const inner = yield* loopback((response) => response.end("private"))
      const server = yield* loopback((response) =>
        response.writeHead(307, { location: `http://${host}:${inner.port}/` }).end(),
      )
      expect((yield* Effect.flip(download(server)))._tag).toBe("AddressBlocked")
      expect(inner.requests).toEqual([])
    }),
  )

  it.effect("unpacks gzip", () =>
    Effect.gen(function* () {
      const server = yield* loopback((response) =>
        response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("body")),
      )
      expect(yield* download(server)).toBe("body")
    }),
  )

  it.effect.each([
    {
      what: "a declared length over the cap",
      respond: (r) => r.writeHead(200, { "content-length": 9999 }).write("x"),
      error: /exceeds/,
    },
    { what: "an endless body", respond: (r) => r.write("x".repeat(CAP + 1)), error: /exceeds/ },
    {
      what: "gzip that unpacks past the cap",
      respond: (r) => r.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("x".repeat(9999))),
      error: /exceeds/,
    },
    { what: "an error status", respond: (r) => r.writeHead(404).end(), error: /HTTP 404/ },
    {
      what: "a redirect loop",
      respond: (r) => r.writeHead(302, { location: "/again" }).end(),
      error: /more than 3 times/,
    },
    {
      what: "a redirect to a file",
      respond: (r) => r.writeHead(302, { location: "file:///a.pdf" }).end(),
      error: /away from HTTP/,
    },
    {
      what: "a body that breaks off",
      respond: (r) => r.writeHead(200, { "content-length": 50 }).write("x", () => r.destroy()),
      error: /broke off/,
    },
    { what: "a dropped connection", respond: (r) => r.destroy(), error: /socket hang up/ },
  ])("refuses $what, and keeps the query out of the error", ({ respond, error }) =>
    Effect.gen(function* () {
      const failure = yield* Effect.flip(download(yield* loopback(respond), "/a.pdf?token=secret"))
      expect(failure.message).toMatch(error)
      expect(inspect(failure)).not.toContain("secret")
    }),
  )

  it.effect("gives up on a silent server", () =>
    Effect.gen(function* () {
      const asked = yield* Deferred.make<void>()
      const fiber = yield* Effect.forkChild(download(yield* loopback(() => Deferred.doneUnsafe(asked, Effect.void))))
      yield* Deferred.await(asked)
      yield* TestClock.adjust("2 minutes")
      expect((yield* Effect.flip(Fiber.join(fiber))).message).toContain("sent nothing for 2 minutes")
    }),
  )
})
