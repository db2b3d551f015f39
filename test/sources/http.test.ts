import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { once } from "node:events"
import type { ServerResponse } from "node:http"
import { inspect } from "node:util"
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib"
import { AddressGuard, Settings, Source } from "../../src/index.ts"
import { loopback } from "../support/servers.ts"

const CAP = 1000

/** Only the injected resolver knows `files.test`, so a download that works was pinned to its answer. */
const layer = Source.layer.pipe(
  Layer.provide([AddressGuard.layer, NodeFileSystem.layer]),
  Layer.provide([
    Settings.layer({ pdf: { allowedHostnames: ["files.test", "empty.test"], downloadTimeoutSeconds: 300 } }),
    Layer.succeed(AddressGuard.Resolver, (host) => Effect.succeed(host === "empty.test" ? [] : ["127.0.0.1"])),
  ]),
)
const read = (location) =>
  Source.Source.use((source) => source.read(location, CAP)).pipe(
    Effect.map((bytes) => Buffer.from(bytes).toString()),
    Effect.provide(layer),
  )
const download = ({ port }, path = "/a.pdf") =>
  read({ _tag: "Remote", pdf: path, url: new URL(path, `http://files.test:${port}`) })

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

  it.effect.each([
    ["gzip", gzipSync],
    ["X-GZIP", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ] as const)("unpacks %j, but not past the cap", ([encoding, pack]) =>
    Effect.gen(function* () {
      const server = yield* loopback((response, { url }) =>
        response.writeHead(200, { "content-encoding": encoding }).end(pack("x".repeat(Number(url.slice(1))))),
      )
      expect(yield* download(server, `/${CAP}`)).toHaveLength(CAP)
      expect((yield* Effect.flip(download(server, `/${CAP + 1}`)))._tag).toBe("PdfTooLarge")
    }),
  )

  it.effect("sends a password as it was typed, and to no other host", () =>
    Effect.gen(function* () {
      const other = yield* loopback((response) => response.end("body"))
      const server = yield* loopback((response) =>
        response.writeHead(302, { location: `http://files.test:${other.port}/` }).end(),
      )
      expect(yield* download(server, `//me:100%!@files.test:${server.port}/`)).toBe("body")
      expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa("me:100%!")}`)
      expect(other.requests[0].headers).not.toHaveProperty("authorization")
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
      what: "broken compression",
      respond: (r) => r.writeHead(200, { "content-encoding": "gzip" }).end("secret"),
      error: /compression is broken/,
    },
    {
      what: "a body shorter than its length",
      respond: (r) => r.socket.end("HTTP/1.1 200 OK\r\ncontent-length: 50\r\nconnection: close\r\n\r\nx"),
      error: /broke off/,
    },
    {
      what: "an answer that is not HTTP",
      respond: (r, { url }) => r.socket.end(`${url}\r\n\r\n`),
      error: /Parse Error/,
    },
    { what: "a part of the file", respond: (r) => r.writeHead(206).end("x"), error: /HTTP 206/ },
    {
      what: "a refusal that echoes the URL",
      respond: (r, { url }) => r.writeHead(403, url).end(url),
      error: /HTTP 403/,
    },
    {
      what: "a redirect that echoes the URL",
      respond: (r, { url }) => r.writeHead(302, { location: `//other.test/${encodeURIComponent(url)}` }).end(),
      error: /Blocked http:..files.test.*other.test is a private/,
    },
    {
      what: "a redirect to a host with no address",
      respond: (r) => r.writeHead(302, { location: "//empty.test/secret" }).end(),
      error: /no address/,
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

  /** Starts a download, and waits until the server has the request. */
  const started = Effect.fnUntraced(function* () {
    const asked = yield* Deferred.make<ServerResponse>()
    const server = yield* loopback((response) => Deferred.doneUnsafe(asked, Effect.succeed(response)))
    const fiber = yield* Effect.forkChild(download(server))
    const response = yield* Deferred.await(asked)
    const closing = once(response, "close")
    const send = TestClock.withLive(
      Effect.andThen(
        Effect.sync(() => response.write("x")),
        Effect.sleep(20),
      ),
    )
    const failure = Effect.map(Effect.flip(Fiber.join(fiber)), ({ message }) => message)
    return { fiber, send, failure, closed: Effect.promise(() => closing) }
  })

  it.effect.each(["before", "in"])("gives up on a server that falls silent %s the body", (when) =>
    Effect.gen(function* () {
      const { send, failure, closed } = yield* started()
      if (when === "in") yield* send
      yield* TestClock.adjust("2 minutes")
      yield* TestClock.adjust("2 minutes")
      expect(yield* failure).toContain("sent nothing for 2 minutes")
      yield* closed
    }),
  )

  it.effect("gives up on a trickle at the deadline", () =>
    Effect.gen(function* () {
      const { send, failure, closed } = yield* started()
      yield* Effect.replicateEffect(Effect.andThen(send, TestClock.adjust("30 seconds")), 10)
      expect(yield* failure).toContain("more than 5m (the setting pdf.downloadTimeoutSeconds)")
      yield* closed
    }),
  )

  it.effect.each(["before", "in"])("closes its socket when it is interrupted %s the body", (when) =>
    Effect.gen(function* () {
      const { fiber, send, closed } = yield* started()
      if (when === "in") yield* send
      yield* Fiber.interrupt(fiber)
      expect(yield* closed).toEqual([])
    }),
  )
})
