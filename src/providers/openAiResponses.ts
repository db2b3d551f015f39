/** OpenAI's Responses API. */
import OpenAI from "openai"
import { messageParts, type Part, type ReplyEvent } from "../domain/model.ts"
import { type Adapter, endOf } from "./adapter.ts"
import { clientFor, endings, fileOf, formatOf, imageUrl, optionsFor, tokensOf, withCacheFields } from "./openAi.ts"

const toContent = (part: Part): OpenAI.Responses.ResponseInputContent => {
  switch (part.type) {
    case "text":
      return { type: "input_text", text: part.text }
    case "image":
      return { type: "input_image", image_url: imageUrl(part), detail: "high" }
    case "pdf":
      return { type: "input_file", ...fileOf(part) }
  }
}

const usageOf = ({ model, usage }: OpenAI.Responses.Response): ReplyEvent => ({
  model,
  usage: usage ? tokensOf(usage.input_tokens, usage.output_tokens, usage.input_tokens_details) : undefined,
})

export const adapter: Adapter = async function* (connection, request) {
  const parts = messageParts(request).map(toContent)
  const { content, options } = withCacheFields(connection, request, parts)
  const events = await clientFor(connection).responses.create(
    {
      model: connection.candidate.model,
      instructions: request.instructions,
      input: [{ role: "user", content }],
      max_output_tokens: connection.candidate.maxOutputTokens,
      store: false,
      stream: true,
      ...(request.schema && { text: { format: { type: "json_schema", ...formatOf(connection, request.schema) } } }),
      ...options,
    },
    optionsFor(connection),
  )
  for await (const event of events) {
    switch (event.type) {
      case "response.output_text.delta":
        yield { text: event.delta }
        break
      case "response.refusal.done":
        yield { refusal: event.refusal }
        break
      case "response.completed":
      case "response.incomplete": {
        const { incomplete_details, status } = event.response
        return yield { ...usageOf(event.response), ...endOf(endings, incomplete_details?.reason ?? status) }
      }
      case "response.failed":
        yield usageOf(event.response)
        throw new OpenAI.APIError(undefined, event.response.error ?? {}, "the response failed", undefined)
      case "error":
        throw new OpenAI.APIError(undefined, event, event.message, undefined)
      default:
    }
  }
}
