import { OpenAiClient, OpenAiLanguageModel } from "@effect/ai-openai-compat"
import { describe, expect, it } from "@effect/vitest"
import * as Chat from "effect/ai/Chat"
import * as Effect from "effect/Effect"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { PdfModel, PdfToolkit } from "../../../src/hosts/ai/index.ts"
import { fixture } from "../../support/files.ts"
import { loopback, writeEvents } from "../../support/servers.ts"

const calling = (name, input) => ({
  delta: {
    tool_calls: [{ index: 0, id: "1", type: "function", function: { name, arguments: JSON.stringify(input) } }],
  },
  finish_reason: "tool_calls",
})
const saying = (content, finish_reason = "stop") => ({ delta: { content }, finish_reason })

/** The server's requests, after an agent's two turns. */
const converse = Effect.fnUntraced(function* (...choices) {
  const { url, requests } = yield* loopback((response, _, count) => {
    writeEvents(response, [{ id: "1", model: "m", created: 0, choices: [{ index: 0, ...choices[count - 1] }] }])
    response.end("data: [DONE]\n\n")
  })
  const model = OpenAiLanguageModel.model("m").pipe(
    Layer.provide(OpenAiClient.layer({ apiUrl: url })),
    Layer.provide(FetchHttpClient.layer),
  )
  yield* Effect.gen(function* () {
    const [toolkit, chat] = [yield* PdfToolkit.make, yield* Chat.fromPrompt("Go.")]
    yield* Effect.replicateEffect(Stream.runDrain(chat.streamText({ prompt: [], toolkit })), 2)
  }).pipe(Effect.provide(PdfToolkit.layer.pipe(Layer.provide(PdfModel.layer), Layer.provideMerge(model))))
  return requests.map(({ body }) => body)
})

describe("an agent on one of Effect's providers", () => {
  const ask = calling("pdf", { pdf: fixture("scan.pdf"), pages: [1], password: null })

  it.live("calls pdf, which shows its own model the scan", () =>
    Effect.gen(function* () {
      const [first, inner, last] = yield* converse(ask, saying("A letter."), saying("Done."))
      expect(first.tools.map((tool) => tool.function.name)).toEqual(["pdf", "pdf_read", "pdf_search"])
      expect(JSON.stringify(inner.messages)).toContain("data:image/png;base64,")
      expect(last.messages.at(-1)).toMatchObject({ role: "tool", content: "A letter." })
    }),
  )

  it.live("is told of its own cap, and not ours, when the model only thinks", () =>
    Effect.gen(function* () {
      const [, , last] = yield* converse(ask, saying("<think>Well", "length"), saying("Done."))
      expect(last.messages.at(-1).content).toContain("raise the model's own output cap")
    }),
  )
})
