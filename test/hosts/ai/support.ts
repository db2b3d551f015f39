import * as LanguageModel from "effect/ai/LanguageModel"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"

export const finish = (reason, usage = { inputTokens: {}, outputTokens: {} }) => ({ type: "finish", reason, usage })

/** Each request takes the next step: a response's parts, or an effect of them. Text is streamed as one piece a part. */
export const languageModel = (...steps) => {
  const requests = []
  const respond = (options) => {
    const step = steps[requests.push(options) - 1]
    return Effect.isEffect(step) ? (step as never) : Effect.succeed(step)
  }
  const asDelta = (part) => (part.type === "text" ? { type: "text-delta", id: "1", delta: part.text } : part)
  const model = LanguageModel.make({
    generateText: respond,
    streamText: (options) => Stream.map(Stream.fromIterableEffect(respond(options)), asDelta),
  })
  return { requests, layer: Layer.effect(LanguageModel.LanguageModel, model) }
}
