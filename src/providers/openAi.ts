/** OpenAI's two APIs: Chat Completions, which compatible servers also speak, and Responses. */
import OpenAI from "openai"
import { type Adapter, type Connection, dataUrl, type Ending, endOf, PLACEHOLDER_KEY } from "./adapter.ts"
import { type Part, partsOf } from "./model.ts"

const endings: Record<string, Ending> = {
  stop: "complete",
  completed: "complete",
  length: "truncated",
  max_output_tokens: "truncated",
  reasoning_deadline_exceeded: "truncated",
  content_filter: "refused",
  refusal: "refused",
}

const clientFor = ({ endpoint: { api, baseUrl }, fetch }: Connection): OpenAI =>
  new OpenAI({
    apiKey: PLACEHOLDER_KEY,
    baseURL: api === "ollama" ? baseUrl.replace(/(\/v1)?$/, "/v1") : baseUrl,
    fetch,
    maxRetries: 0,
    logLevel: "off",
  })

const toChatPart = (part: Part): OpenAI.ChatCompletionContentPart => {
  switch (part.type) {
    case "text":
      return part
    case "image":
      return { type: "image_url", image_url: { url: dataUrl("image/png", part.png) } }
    case "pdf":
      return { type: "file", file: { filename: part.name, file_data: dataUrl("application/pdf", part.bytes) } }
  }
}

/** Some servers send a list of parts, their thinking among them, where OpenAI sends a string. */
const textOf = (content: string | ReadonlyArray<{ type: string; text?: string }> | null | undefined): string =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part) => (part.type === "text" && part.text) || "").join("")

export const chat: Adapter = async function* (connection, request) {
  const { provider, model, maxOutputTokens } = connection.candidate
  const isOpenAi = provider === "openai"
  // The instructions go in the user turn, because some local chat templates have no system role.
  const content = [{ type: "text", text: request.instructions } as const, ...partsOf(request).map(toChatPart)]
  const chunks = await clientFor(connection).chat.completions.create(
    {
      model,
      messages: [{ role: "user", content }],
      stream: true,
      stream_options: { include_usage: true },
      // Other servers ignore or refuse OpenAI's newer fields.
      ...(isOpenAi ? { max_completion_tokens: maxOutputTokens, store: false } : { max_tokens: maxOutputTokens }),
    },
    { signal: connection.signal },
  )
  let refusal = ""
  for await (const { choices, usage } of chunks) {
    const choice = choices?.[0]
    refusal += choice?.delta?.refusal ?? ""
    yield {
      text: textOf(choice?.delta?.content),
      end: refusal === "" ? endOf(endings, choice?.finish_reason) : { ending: "refused", why: refusal },
      inputTokens: usage?.prompt_tokens,
    }
  }
}

const toInputPart = (part: Part): OpenAI.Responses.ResponseInputContent => {
  switch (part.type) {
    case "text":
      return { type: "input_text", text: part.text }
    case "image":
      return { type: "input_image", image_url: dataUrl("image/png", part.png), detail: "high" }
    case "pdf":
      return { type: "input_file", filename: part.name, file_data: dataUrl("application/pdf", part.bytes) }
  }
}

export const responses: Adapter = async function* (connection, request) {
  const events = await clientFor(connection).responses.create(
    {
      model: connection.candidate.model,
      instructions: request.instructions,
      input: [{ role: "user", content: partsOf(request).map(toInputPart) }],
      max_output_tokens: connection.candidate.maxOutputTokens,
      store: false,
      stream: true,
    },
    { signal: connection.signal },
  )
  for await (const event of events) {
    switch (event.type) {
      case "response.output_text.delta":
        yield { text: event.delta }
        break
      case "response.refusal.done":
        return yield { end: { ending: "refused", why: event.refusal } }
      case "response.completed":
      case "response.incomplete":
        return yield { end: endOf(endings, event.response.incomplete_details?.reason ?? event.response.status) }
      case "response.failed":
        throw new OpenAI.APIError(undefined, event.response.error ?? {}, "the response failed", undefined)
      default:
        yield {}
    }
  }
}
