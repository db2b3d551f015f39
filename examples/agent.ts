/** An Effect AI agent that calls the tools, and whose own model answers `pdf`. It needs no key. */
import { Effect, Layer } from "effect"
import { PdfModel, PdfToolkit } from "effect-pdf/ai"
import { Chat } from "effect/ai"
import { standInModel } from "./standInModel.ts"

const MOST_TURNS = 10

const agent = Effect.fn("agent")(function* (question: string) {
  const toolkit = yield* PdfToolkit.make
  const chat = yield* Chat.fromPrompt(question)
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    const { text, toolCalls } = yield* chat.generateText({ prompt: [], toolkit })
    if (toolCalls.length === 0) return text
    for (const { name, params } of toolCalls) console.log(name, JSON.stringify(params))
  }
  return "The agent ran out of turns."
})

// Any `LanguageModel` layer goes where `standInModel` is.
const layer = PdfToolkit.layer.pipe(Layer.provide(PdfModel.layer), Layer.provideMerge(standInModel))

console.log(await Effect.runPromise(Effect.provide(agent("When is fixtures/invoice.pdf due?"), layer)))
