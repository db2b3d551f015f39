import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { PdfTool } from "../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../src/testing/index.ts"
import { node } from "../support/process.ts"

describe("effect-pdf/testing", () => {
  it.effect("answers every request of a long read by a function, and streams the last", () => {
    const provider = scriptedProvider(({ pages }) =>
      pages.length > 0 ? `Saw page ${pages[0].page}.` : "All are scans.",
    )
    const files = { "a.pdf": fakePdf({ pages: Array.from({ length: 12 }, () => ({ picture: "required" })) }) }
    return Effect.gen(function* () {
      const events = yield* Stream.runCollect(PdfTool.stream({ pdf: "a.pdf", scope: "all" }))
      expect(events.flatMap((event) => (event._tag === "Text" ? event.text : []))).toEqual(["All", " are", " scans."])
      expect(provider.calls).toHaveLength(4)
    }).pipe(Effect.provide(layerTest({ files, provider })))
  })

  it.live("needs no thread, WebAssembly, SDK, socket or file", () =>
    Effect.gen(function* () {
      const from = (path) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url))
      const script = `
        import { createHook } from "node:async_hooks"
        import { registerHooks } from "node:module"
        const used = new Set()
        const heavy = /^(openai|sharp|@anthropic-ai|@google|@hyzyla|@cantoo)/
        registerHooks({ resolve: (name, context, next) => (heavy.test(name) && used.add(name), next(name, context)) })
        // Node strips types with WebAssembly of its own, so that is loaded first.
        await import(${from("internal/bytes.ts")})
        for (const way of ["compile", "instantiate", "Module"]) WebAssembly[way] = () => used.add("WebAssembly")
        let outside = /TCP|ADDRINFO|WORKER/
        createHook({ init: (_, type) => outside.test(type) && used.add(type) }).enable()

        const Effect = await import("effect/Effect")
        const { PdfTool } = await import(${from("index.ts")})
        const { fakePdf, layerTest, scriptedProvider } = await import(${from("testing/index.ts")})
        outside = /TCP|ADDRINFO|WORKER|^FS|FILEHANDLE/
        const pdf = fakePdf({ pages: ["Text.", { picture: "required" }] })
        const files = { "a.pdf": pdf, "https://example.com/b.pdf": pdf }
        const layer = layerTest({ files, provider: scriptedProvider("Yes.") })
        const { details } = await Effect.runPromise(Effect.provide(PdfTool.ask({ pdfs: Object.keys(files) }), layer))
        console.log(details.text, [...used])`
      expect(yield* node(["--input-type=module", "-e", script])).toEqual({ code: 0, stdout: "Yes. []\n", stderr: "" })
    }),
  )
})
