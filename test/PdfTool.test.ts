import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Tracer from "effect/Tracer"
import { inspect } from "node:util"
import { AddressGuard, Extract, PdfEngine, PdfTool, Source } from "../src/index.ts"
import { fakePdf, layerFakeEngine, layerMemorySource, layerTest, scriptedProvider } from "../src/testing/index.ts"
import { lastLine, vendorModels as chain } from "./support/calls.ts"
import { configured, SCAN, textPages } from "./support/stages.ts"

const files = {
  "/a.pdf": fakePdf({ pages: ["Alpha."] }),
  "/long.pdf": fakePdf({ pages: textPages(160) }),
  "/mixed.pdf": fakePdf({ pages: ["Alpha.", SCAN] }),
  "/scan.pdf": fakePdf({ pages: Array(4).fill(SCAN) }),
  "/hidden.pdf": fakePdf({ pages: [{ markdown: "Seen.", hiddenCharacters: 12 }] }),
  "/locked.pdf": fakePdf({ pages: ["Locked."], password: "pass-secret" }),
  "/locked-too.pdf": fakePdf({ pages: ["Also locked."], password: "pass-secret" }),
  "/page.pdf": Buffer.from("<html></html>"),
}
const env = { ANTHROPIC_API_KEY: "key-secret", OPENAI_API_KEY: "key-secret" }

const ask = (input, provider, settings?) =>
  Effect.provide(
    PdfTool.ask(input),
    layerTest({ files, provider, env: settings && env, ...(settings && { settings }) }),
  )

/** The default stages over the stand-ins, with `platform` and `stages` taking precedence. */
const swapping = ({ provider, settings, platform = Layer.empty, stages = Layer.empty }) =>
  PdfTool.layerNoDeps.pipe(
    Layer.provide(stages),
    Layer.provide(PdfTool.layerStages),
    Layer.provide(platform),
    Layer.provide([
      provider.layer,
      layerFakeEngine,
      layerMemorySource(files),
      AddressGuard.layer,
      FileSystem.layerNoop({}),
    ]),
    Layer.provide(configured(settings, env)),
  )

describe("the result", () => {
  it.effect("has the contract's shape, and no closing line when nothing is left out", () =>
    Effect.gen(function* () {
      expect(yield* ask({ pdf: "/mixed.pdf" }, scriptedProvider("Yes."))).toStrictEqual({
        content: [{ type: "text", text: "Yes." }],
        details: {
          text: "Yes.",
          model: "test/vision",
          native: false,
          pdf: "/mixed.pdf",
          attempts: [],
          coverage: [{ pdf: "/mixed.pdf", pageCount: 2, read: "1-2", pictured: "2", unread: "" }],
          usage: { requests: 1, inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 },
        },
      })
    }),
  )

  it.effect("has pdfs for several files, with rewrittenFrom where it applies", () =>
    Effect.gen(function* () {
      const settings = { ...chain("anthropic/m"), pdf: { sandboxRoot: "/" } }
      const staged = { "/a.pdf": files["/a.pdf"], "/media/inbound/in.pdf": files["/a.pdf"] }
      const { details } = yield* PdfTool.ask({ pdf: "a.pdf", pdfs: ["./a.pdf", "media://inbound/in.pdf"] }).pipe(
        Effect.provide(layerTest({ files: staged, provider: scriptedProvider("Yes."), settings, env })),
      )
      expect(details).not.toHaveProperty("pdf")
      expect(details).toMatchObject({ native: true, model: "anthropic/m" })
      expect(details.pdfs).toStrictEqual([
        { pdf: "/a.pdf" },
        { pdf: "/media/inbound/in.pdf", rewrittenFrom: "media://inbound/in.pdf" },
      ])
    }),
  )

  it.effect('reads pages "150" although the limit is 20, and does not call the rest left out', () =>
    Effect.gen(function* () {
      const { details } = yield* ask({ pdf: "/long.pdf", pages: "150" }, scriptedProvider("Yes."))
      expect(details).toMatchObject({ text: "Yes.", coverage: [{ read: "150", unread: "1-149,151-160" }] })
    }),
  )

  it.effect.each([
    [{ pdf: "/long.pdf", pages: "11-" }, "Yes.", /^Note: long\.pdf: pages 31-160 .*not read.*ask with pages "31-50"/],
    [{ pdf: "/a.pdf", pages: "1-3" }, "Yes.", /^Note: a\.pdf: it ends at page 1/],
    [{ pdf: "/long.pdf" }, "Yes.", /^Note: long\.pdf: .*not read.*, or with scope "all"\)\.$/],
    [{ pdf: "/hidden.pdf" }, "Yes.", /^Note: hidden\.pdf: .*page 1.*hidden text/],
    [{ pdf: "/a.pdf" }, { text: "Ye", truncated: true }, /^Note: The answer was cut short/],
  ] as const)("ends with what was left out of %j", ([input, reply, line]) =>
    Effect.gen(function* () {
      expect(lastLine(yield* ask(input, scriptedProvider(reply)))).toMatch(line)
    }),
  )

  it.effect("gives advice that, followed to its end, reads every page", () =>
    Effect.gen(function* () {
      const read = []
      for (let pages = "1-"; pages !== undefined;) {
        const provider = scriptedProvider("Yes.")
        const result = yield* ask({ pdf: "/long.pdf", pages }, provider)
        read.push(...provider.calls[0].pages.map(({ page }) => page))
        pages = /ask with pages "(\d+)-/.exec(lastLine(result))?.[1].concat("-")
      }
      expect(read).toEqual(Array.from({ length: 160 }, (_, index) => index + 1))
    }),
  )

  it.effect("advises asking about one file alone, since pages applies to all", () =>
    Effect.gen(function* () {
      expect(lastLine(yield* ask({ pdfs: ["/long.pdf", "/a.pdf"] }, scriptedProvider("Yes.")))).toContain(
        "about this file alone",
      )
    }),
  )

  it.effect("says that the server refused the pictures, with or without text to fall back on", () =>
    Effect.gen(function* () {
      const refusing = () => scriptedProvider({ _tag: "PicturesRefused" }, "Yes.")
      expect(lastLine(yield* ask({ pdf: "/mixed.pdf" }, refusing()))).toContain("the server refused the pictures")
      expect((yield* Effect.flip(ask({ pdf: "/scan.pdf" }, refusing()))).reason._tag).toBe("PicturesRefused")
    }),
  )

  it.effect("names the mode that its advice needs on a native model", () =>
    Effect.gen(function* () {
      const result = yield* ask({ pdf: "/long.pdf", mode: "extract" }, scriptedProvider("Yes."), chain("anthropic/m"))
      expect(lastLine(result)).toContain('and mode "extract"')
    }),
  )
})

describe("the pipeline", () => {
  it.effect.each([
    [{ pages: "1" }, "pages is not supported with native PDF providers"],
    [{ password: "pass-secret" }, "password is not supported with native PDF providers"],
  ] as const)("lets a non-native fallback answer %j", ([input, message]) =>
    Effect.gen(function* () {
      const { details } = yield* ask(
        { pdf: "/a.pdf", ...input },
        scriptedProvider("Yes."),
        chain("anthropic/m", "openai/n"),
      )
      expect(details).toMatchObject({
        model: "openai/n",
        native: false,
        attempts: [{ provider: "anthropic", model: "m", error: expect.stringContaining(message) }],
      })
    }),
  )

  it.effect("applies the password to every PDF", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider("Yes.")
      yield* ask({ pdfs: ["/locked.pdf", "/a.pdf", "/locked-too.pdf"], password: "pass-secret" }, provider)
      expect(provider.calls[0].pages.map(({ markdown }) => markdown)).toEqual(["Locked.", "Alpha.", "Also locked."])
    }),
  )

  it.effect("never sends a file meant for one model to another", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider({ _tag: "BadReply" }, "Leaked.")
      const error = yield* Effect.flip(
        ask({ pdf: "/a.pdf", model: "openai/own" }, provider, chain("openai/a", "anthropic/b")),
      )
      expect([error._tag, provider.calls.map(({ model }) => model)]).toEqual(["ProviderError", ["openai/own"]])
    }),
  )

  it.effect.each([
    ["openai/a", ["load", "extract", "draw"]],
    // A native attempt reads the pages too, to look for hidden text. The real engine keeps them for the second read.
    ["anthropic/a", ["load", "extract", "extract", "draw"]],
  ])("loads, extracts and draws once, however many models are tried after %s", ([first, work]) =>
    Effect.gen(function* () {
      const log = []
      const logged =
        (name, task) =>
        (...args) =>
          Effect.tap(task(...args), () => Effect.sync(() => log.push(name)))
      const platform = Layer.merge(
        Layer.effect(
          Source.Source,
          Source.Source.useSync(({ read }) => ({ read: logged("load", read) })),
        ),
        Layer.effect(
          PdfEngine.PdfEngine,
          PdfEngine.PdfEngine.useSync(({ open }) => ({
            open: (file) =>
              Effect.map(open(file), (document) => ({
                ...document,
                read: logged("extract", document.read),
                render: logged("draw", document.render),
              })),
          })),
        ),
      )
      const provider = scriptedProvider({ _tag: "Refused" }, { _tag: "BadReply" }, { _tag: "QuotaExhausted" }, "Yes.")
      const settings = chain(first, "openai/b", "openai/c", "openai/d")
      const { details } = yield* Effect.provide(
        PdfTool.ask({ pdf: "/mixed.pdf" }),
        swapping({ provider, settings, platform }),
      )
      expect([details.attempts.length, log]).toEqual([3, work])
    }),
  )

  it.effect("passes every reference through policy before it loads any", () =>
    Effect.gen(function* () {
      const layer = swapping({
        provider: scriptedProvider(),
        settings: chain("openai/a"),
        platform: Layer.mock(Source.Source, {}),
      })
      const error = yield* Effect.flip(
        Effect.provide(PdfTool.ask({ pdfs: ["/a.pdf", "http://localhost/b.pdf"] }), layer),
      )
      expect(error._tag).toBe("AddressBlocked")
    }),
  )

  it.effect.each([
    [{ pdfs: ["/a.pdf", "/page.pdf"] }, "InvalidPdf"],
    [{ pdfs: ["/a.pdf", "/gone.pdf"] }, "PdfNotFound"],
    [{ pdf: "/locked.pdf" }, "PasswordRequired"],
    [{ pdf: "/locked.pdf", password: "wrong" }, "PasswordRequired"],
    [{ pdf: "/a.pdf", pages: "9" }, "NoPagesMatched"],
    [{ pdf: "/a.pdf", model: "google/m" }, "NoUsableModel"],
  ] as const)("refuses %j before any model is called, a native one too", ([input, tag]) =>
    Effect.gen(function* () {
      const provider = scriptedProvider("Yes.")
      expect([(yield* Effect.flip(ask(input, provider, chain("anthropic/m"))))._tag, provider.calls]).toEqual([tag, []])
    }),
  )

  it.effect.each([
    "https://me:url-secret@files.test/a.pdf?token=url-secret",
    "files.test/a.pdf?token=url-secret",
    "@https://me:url-secret@files.test/a.pdf",
    "s3://bucket?user=a@b.c&sig=url-secret",
  ])("keeps the secret in %j out of its error", (pdf) =>
    Effect.gen(function* () {
      expect(inspect(yield* Effect.flip(ask({ pdf }, scriptedProvider())))).not.toContain("url-secret")
    }),
  )

  it.effect("takes one swapped stage and keeps the other defaults", () =>
    Effect.gen(function* () {
      const withOcr = Layer.succeed(Extract.Extract, {
        pages: (pdf, numbers) =>
          Effect.map(pdf.document.read(numbers), (pages) =>
            pages.map((page) => ({ ...page, markdown: page.markdown || "From OCR." })),
          ),
      })
      const layer = swapping({ provider: scriptedProvider(), settings: {}, stages: withOcr })
      const { pages } = yield* Effect.provide(PdfTool.read({ pdf: "/mixed.pdf" }), layer)
      expect(pages.map(({ markdown }) => markdown)).toEqual(["Alpha.", "From OCR."])
    }),
  )

  it.effect("has a span for each stage, and no secret in any", () =>
    Effect.gen(function* () {
      const spans = []
      const tracer = Tracer.make({ span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] })
      const provider = scriptedProvider("Yes.")
      yield* Effect.withTracer(
        ask({ pdf: "/locked.pdf", password: "pass-secret" }, provider, chain("anthropic/m", "openai/n")),
        tracer,
      )
      expect(spans.map(({ name }) => name.split(".")[0])).toEqual(
        expect.arrayContaining([
          "PdfTool",
          "Input",
          "Reference",
          "Policy",
          "Load",
          "Models",
          "NativeSend",
          "Extract",
          "Select",
          "Windows",
          "Fallback",
          "Render",
          "Compose",
        ]),
      )
      expect(
        inspect(
          spans.map(({ attributes, events, status }) => [attributes, events, status]),
          { depth: 12 },
        ),
      ).not.toContain("-secret")
    }),
  )
})

describe("search", () => {
  const search = (input) => Effect.provide(PdfTool.search(input), layerTest({ files }))

  it.effect("finds pages in several files with no model, and says what it could not search", () =>
    Effect.gen(function* () {
      expect(yield* search({ pdfs: ["/long.pdf", "/mixed.pdf"], query: "alpha" })).toStrictEqual({
        hits: [{ pdf: "/mixed.pdf", page: 1, snippet: "Alpha." }],
        total: 1,
        files: [{ pdf: "/mixed.pdf", pages: "1" }],
        searched: 2,
        omitted: [expect.stringMatching(/^mixed\.pdf: page 2 must be read by eye/)],
      })
    }),
  )

  it.effect("keeps to pages and limit, and needs a query", () =>
    Effect.gen(function* () {
      const { hits } = yield* search({ pdf: "/long.pdf", query: "filler", pages: "100-", limit: 3 })
      expect(hits.map(({ page }) => page >= 100)).toEqual([true, true, true])
      expect((yield* Effect.flip(search({ pdf: "/a.pdf", query: " " })))._tag).toBe("QueryRequired")
    }),
  )
})

describe("the definition", () => {
  it.effect("is exposed only when a model can be called", () =>
    Effect.gen(function* () {
      const definitionWith = (env) => Effect.provide(PdfTool.definition, layerTest({ settings: {}, env }))
      expect(yield* definitionWith({})).toEqual(Option.none())
      const { name, parameters } = Option.getOrThrow(yield* definitionWith(env))
      expect(name).toBe("pdf")
      expect(Object.keys(parameters.properties).sort().join(" ")).toBe(
        "cite maxBytesMb mode model ocr pages password pdf pdfs prompt scope section",
      )
    }),
  )
})
