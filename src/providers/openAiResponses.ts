/** OpenAI's Responses API. */
import OpenAI from "openai"
import { type Adapter, endOf, type Event, SINGLE_TRY } from "./adapter.ts"
import { type Part, messageParts } from "../domain/model.ts"
import { cached, clientFor, endings, eventsOf, fileOf, formatOf, imageUrl, tokensOf } from "./openAi.ts"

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

const billOf = ({ model, usage }: OpenAI.Responses.Response): Event => ({
  model,
  usage: usage ? tokensOf(usage.input_tokens, usage.output_tokens, usage.input_tokens_details) : undefined,
})

export const adapter: Adapter = async function* (connection, request) {
  const parts = messageParts(request).map(toContent)
  const { content, options } = cached(connection, request, parts)
  const client = clientFor(connection)
  const call = client.responses.create(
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
    { ...SINGLE_TRY, signal: connection.signal },
  )
  for await (const event of await eventsOf(connection, client, call)) {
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
        return yield { ...billOf(event.response), end: endOf(endings, incomplete_details?.reason ?? status) }
      }
      case "response.failed":
        yield billOf(event.response)
        throw new OpenAI.APIError(undefined, event.response.error ?? {}, "the response failed", undefined)
      case "error":
        throw new OpenAI.APIError(undefined, event, event.message, undefined)
      default:
        yield {}
    }
  }
}
