/** Plays the model in `agent.ts`: it calls `pdf`, answers that with a line of the page, and repeats the result. */
import { Effect, Layer, Stream } from "effect"
import { LanguageModel, type Prompt, type Response } from "effect/ai"

const finish = (reason: Response.FinishReason): Response.FinishPartEncoded => ({
  type: "finish",
  reason,
  usage: { inputTokens: {}, outputTokens: {} },
})

const dueDateIn = (prompt: Prompt.Prompt): string | undefined =>
  /Payment is due[^.]*\./.exec(JSON.stringify(prompt))?.[0]

export const standInModel: Layer.Layer<LanguageModel.LanguageModel> = Layer.effect(
  LanguageModel.LanguageModel,
  LanguageModel.make({
    generateText: ({ prompt }) => {
      const text = dueDateIn(prompt)
      const params = { pdf: "fixtures/invoice.pdf", prompt: "When is payment due?" }
      return Effect.succeed(
        text === undefined
          ? [{ type: "tool-call", id: "1", name: "pdf", params }, finish("tool-calls")]
          : [{ type: "text", text }, finish("stop")],
      )
    },
    streamText: ({ prompt }) =>
      Stream.make({ type: "text-delta", id: "1", delta: dueDateIn(prompt) ?? "" } as const, finish("stop")),
  }),
)
