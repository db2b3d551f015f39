import { describe, expect, it } from "@effect/vitest"
import { toCodecAnthropic } from "effect/ai/AnthropicStructuredOutput"
import * as Chat from "effect/ai/Chat"
import { toCodecOpenAI } from "effect/ai/OpenAiStructuredOutput"
import * as Tool from "effect/ai/Tool"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { PdfToolkit } from "../../../src/hosts/ai/index.ts"
import { PathNotAllowed, Policy, SessionKeys, Workspace } from "../../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../../src/testing/index.ts"
import { finish, languageModel } from "./support.ts"

const files = { "/red/a.pdf": fakePdf({ pages: ["The lamp burns oil.", { picture: "required" }] }) }
const tools = (options = {}) =>
  Effect.provide([Layer.provide(PdfToolkit.layer, layerTest({ files, ...options })), Layer.succeed(Workspace, "/red")])

/** What the model is shown after it calls a tool. */
const shownAfter = Effect.fnUntraced(function* (name, params) {
  const model = languageModel([{ type: "tool-call", id: "1", name, params }, finish("tool-calls")], [finish("stop")])
  const [toolkit, chat] = [yield* PdfToolkit.make, yield* Chat.fromPrompt("Go.")]
  yield* Effect.provide(Effect.replicateEffect(chat.generateText({ prompt: [], toolkit }), 2), model.layer)
  yield* Chat.fromJson(yield* chat.exportJson)
  return model.requests[1].prompt.content.at(-1).content[0]
})

describe("PdfToolkit", () => {
  it.effect("has pdf only for an agent that can call a model, and runs it with that agent's key and folder", () =>
    Effect.gen(function* () {
      expect(Object.keys((yield* PdfToolkit.make).tools)).toEqual(["pdf_read", "pdf_search"])
      const shown = yield* shownAfter("pdf", { pdfs: '["a.pdf"]', pages: null, maxBytesMb: "5" }).pipe(
        Effect.provideService(SessionKeys, { openai: "key" }),
      )
      expect(shown).toMatchObject({
        isFailure: false,
        modelOutput: [{ type: "text", text: "Oil." }],
        result: { text: "Oil.", details: { pdf: "/red/a.pdf", model: expect.stringMatching(/^openai/) } },
      })
    }).pipe(tools({ settings: {}, provider: scriptedProvider("Oil.") })),
  )

  it.effect("shows a picture once, inside its page", () =>
    Effect.gen(function* () {
      const { modelOutput, result } = yield* shownAfter("pdf_read", { pdf: "/red/a.pdf", page: 2 })
      expect(modelOutput).toMatchObject([
        { text: expect.stringMatching(/number="2">\n$/) },
        { type: "file", mediaType: "image/png", data: Buffer.from("page 2 in 860000 pixels") },
        { text: "</pdf_page>\n</pdf_document>" },
      ])
      expect(JSON.stringify(result)).not.toContain(btoa("page 2"))
      expect(result.details.read).toBe("2")
    }).pipe(tools()),
  )

  it.effect("obeys a policy that is merged with its tool", () =>
    Effect.gen(function* () {
      const admit = ({ pdf }) => Effect.fail(new PathNotAllowed({ pdf, roots: [] }))
      const layer = Layer.provide(PdfToolkit.layer, [layerTest({ files }), Layer.succeed(Policy.Policy, { admit })])
      const shown = Effect.provideService(shownAfter("pdf_read", { pdf: "/red/a.pdf" }), Workspace, "/red")
      expect((yield* Effect.provide(shown, layer)).result._tag).toBe("PathNotAllowed")
    }),
  )

  it.effect("gives the model a failure to act on", () =>
    Effect.gen(function* () {
      expect(yield* shownAfter("pdf_search", { pdf: "/red/a.pdf", query: "oil", pages: "9" })).toMatchObject({
        isFailure: true,
        result: { _tag: "NoPagesMatched", message: expect.stringContaining("has only pages 1-2") },
      })
      const { result } = yield* shownAfter("pdf", { pdfs: Array.from({ length: 11 }, (_, index) => `${index}.pdf`) })
      expect(result.details).toEqual({ error: "too_many_pdfs", count: 11, max: 10 })
    }).pipe(tools()),
  )

  it.effect.each([toCodecOpenAI, toCodecAnthropic])(
    "passes through a provider's own schema rules (%#)",
    (transformer) =>
      Effect.gen(function* () {
        const { pdf } = (yield* PdfToolkit.make).tools
        expect(Tool.getJsonSchema(pdf, { transformer }).properties["pages"].type).toBe("string")
        const given = { pdf: "a.pdf", pages: [1, 2] }
        expect(yield* Schema.decodeUnknownEffect(transformer(pdf.parametersSchema).codec)(given)).toEqual(given)
      }).pipe(tools()),
  )
})
