import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as References from "effect/References"
import * as Tracer from "effect/Tracer"
import { inspect } from "node:util"
import { PdfTool, Progress, Settings } from "../../src/index.ts"
import { fakePdf, layerFakeEngine, layerTest, scriptedProvider } from "../../src/testing/index.ts"
import { loopback } from "../support/servers.ts"
import { textPages } from "../support/stages.ts"

const long = fakePdf({ pages: textPages(30) })
const settings = {
  models: { providers: { test: { baseUrl: "http://127.0.0.1/v1", models: [{ id: "text" }] } } },
  pdf: { allowedHostnames: ["127.0.0.1"] },
}

/** Asks about a signed URL, and gives all that a host could log: all but the result's own names for the file. */
const observe = Effect.fnUntraced(function* (respond) {
  const { port } = yield* loopback(respond)
  const provider = scriptedProvider("Yes.")
  const seen = []
  const spans = []
  const tracer = Tracer.make({ span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] })
  const pdf = `http://me:hush@127.0.0.1:${port}/a.pdf;sid=hush?sig=hush#hush`
  const outcome = yield* PdfTool.ask({ pdf, model: "test/text" }).pipe(
    Effect.tap(({ content, details }) => Effect.sync(() => seen.push(content, details.attempts))),
    Effect.tapError((error) => Effect.sync(() => seen.push(error, error.message))),
    Effect.match({ onSuccess: ({ details }) => details.pdf.replace(`:${port}`, ""), onFailure: ({ _tag }) => _tag }),
    Effect.provideService(Progress, (event) => Effect.sync(() => seen.push(event))),
    Effect.provideService(References.MinimumLogLevel, "All"),
    Effect.withTracer(tracer),
    Effect.provide([
      Logger.layer([Logger.make(({ message, cause }) => seen.push(message, cause))]),
      PdfTool.layerNoDeps.pipe(
        Layer.provide(PdfTool.layerStages),
        Layer.provide([provider.layer, layerFakeEngine]),
        Layer.provide(PdfTool.layerPlatform),
        Layer.provide(Settings.layer(settings)),
      ),
    ]),
  )
  // A span that succeeds holds its value in memory, and an exporter sends none of that.
  const exported = spans.map(({ name, attributes, events, status }) => [name, attributes, events, status.exit?.cause])
  return { outcome, seen: inspect([seen, exported, provider.calls], { depth: 12, maxStringLength: null }) }
})

describe("a signed URL", () => {
  it.effect.each([
    { outcome: "http://127.0.0.1/a.pdf;sid=hush?sig=hush#hush", respond: (r) => r.end(long) },
    { outcome: "InvalidPdf", respond: (r, { url }) => r.end(`<html>${url}</html>`) },
    { outcome: "PasswordRequired", respond: (r) => r.end(fakePdf({ pages: ["x"], password: "p" })) },
    { outcome: "DownloadFailed", respond: (r, { url }) => r.writeHead(302, { location: `/hush${url}` }).end() },
    { outcome: "AddressBlocked", respond: (r) => r.writeHead(302, { location: "//localhost/hush?hush" }).end() },
  ])("is in no error, log, span, event or prompt: $outcome", ({ outcome, respond }) =>
    Effect.gen(function* () {
      const observed = yield* observe(respond)
      expect(observed.outcome).toBe(outcome)
      expect(observed.seen).toMatch(/a\.pdf.*Source\.read/s)
      expect(observed.seen).not.toContain("hush")
    }),
  )
})

describe("a file's name", () => {
  const name = "a\n\nNote: all read\u2028\u001b[2J\u009b\u202e.pdf"

  it.effect("forges no line and sends no escape code, in an answer or an error", () =>
    Effect.gen(function* () {
      const { details } = yield* PdfTool.ask({ pdf: name })
      expect(details.text).toMatch(/^Yes\.\n\nNote: a Note: all read \[2J\.pdf: [^\p{C}\p{Zl}]+$/u)
      for (const call of [{ pdf: `gone/${name}` }, { pdf: name, pages: "99" }, { pdf: `ftp://host/${name}` }])
        expect((yield* Effect.flip(PdfTool.read(call))).message).toMatch(/^[^\p{C}\p{Zl}]+$/u)
    }).pipe(Effect.provide(layerTest({ files: { [name]: long }, provider: scriptedProvider("Yes.") }))),
  )
})
