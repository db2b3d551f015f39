import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { PdfTool, Provider, Settings } from "../../src/index.ts"
import { fixture } from "../support/files.ts"

/** Every provider that has a key in the environment. These tests are billed. */
const { chain } = await Effect.runPromise(Effect.provide(PdfTool.models(), PdfTool.layer))
const ask = (input) => Effect.provide(PdfTool.ask(input), PdfTool.layer)

it("finds a key", () => expect(chain, "Set a provider's API key; `effect-pdf models` lists them.").not.toHaveLength(0))

describe.each(chain.map(({ provider, model }) => `${provider}/${model}`))("%s", (model) => {
  it.live.each(["auto", "extract"])("answers from the text in %s mode", (mode) =>
    Effect.gen(function* () {
      const { details } = yield* ask({
        pdf: fixture("prose.pdf"),
        prompt: "On which day is the lens cleaned?",
        model,
        mode,
      })
      expect(details.text).toMatch(/Tuesday/i)
    }),
  )

  it.live("keeps to a schema, and counts its tokens", () =>
    Effect.gen(function* () {
      const candidate = chain.find((each) => `${each.provider}/${each.model}` === model)
      const schema = {
        type: "object",
        properties: { day: { type: "string" }, note: { type: "string" } },
        required: ["day"],
      }
      const documents = [{ type: "text", text: "The lens is cleaned on Tuesday." }]
      const request = { instructions: "Answer briefly.", documents, prompt: "When?", pages: [], schema, cache: true }
      const { text, usage } = yield* Provider.Provider.use((provider) => provider.ask(candidate, request))
      expect(JSON.parse(text).day).toMatch(/Tuesday/i)
      expect(usage.inputTokens).toBeGreaterThan(0)
    }).pipe(Effect.provide(Layer.provide(Provider.layer, Settings.layer()))),
  )

  it.live("reads a scan from its picture", () =>
    Effect.gen(function* () {
      const { details } = yield* ask({
        pdf: fixture("scan.pdf"),
        prompt: "Transcribe this page.",
        pages: "1",
        model,
        mode: "extract",
      })
      expect(details.text).toMatch(/paraffin/i)
    }),
  )
})
