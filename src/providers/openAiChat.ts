/** OpenAI's Chat Completions, which compatible servers also speak. */
import type OpenAI from "openai"
import { type Adapter, type Connection, endOf, SINGLE_TRY } from "./adapter.ts"
import { type Part, messageParts, type Tokens } from "../domain/model.ts"
import {
  cached,
  clientFor,
  endings,
  eventsOf,
  fileOf,
  formatOf,
  imageUrl,
  isAzure,
  isOpenAi,
  tokensOf,
} from "./openAi.ts"

type Content = OpenAI.ChatCompletionContentPart

const toContent = (part: Part): Content => {
  switch (part.type) {
    case "text":
      return part
    case "image":
      return { type: "image_url", image_url: { url: imageUrl(part) } }
    case "pdf":
      return { type: "file", file: fileOf(part) }
  }
}

/**
 * Ollama makes a message of each part, and drops the oldest that do not fit, so that the instructions could go without
 * a trace. One message is cut to a size that its count gives away.
 */
const joinTexts = (content: ReadonlyArray<Content>): Array<Content> =>
  content.reduce<Array<Content>>((joined, part) => {
    const last = joined.at(-1)
    return part.type === "text" && last?.type === "text"
      ? joined.with(-1, { type: "text", text: `${last.text}\n\n${part.text}` })
      : [...joined, part]
  }, [])

/** Some servers send a list of parts, their thinking among them, where OpenAI sends a string. */
const textOf = (content: string | ReadonlyArray<{ type: string; text?: string }> | null | undefined): string =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part) => (part.type === "text" && part.text) || "").join("")

/** OpenRouter says what it charged. */
const usageOf = ({ candidate }: Connection, usage: OpenAI.CompletionUsage & { cost?: number }): Tokens => ({
  ...tokensOf(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details),
  ...(candidate.provider === "openrouter" && Number.isFinite(usage.cost) && { costUsd: usage.cost }),
})

export const adapter: Adapter = async function* (connection, request) {
  const { model, maxOutputTokens } = connection.candidate
  const parts = messageParts(request).map(toContent)
  const { content: rest, options } = cached(connection, request, parts)
  // The instructions go in the user turn, because some local chat templates have no system role.
  const content = [{ type: "text", text: request.instructions } as const, ...rest]
  const client = clientFor(connection)
  const call = client.chat.completions.create(
    {
      model,
      messages: [{ role: "user", content: isOpenAi(connection) ? content : joinTexts(content) }],
      stream: true,
      stream_options: { include_usage: true },
      ...(isOpenAi(connection) ? { max_completion_tokens: maxOutputTokens } : { max_tokens: maxOutputTokens }),
      // Azure stores nothing unasked, and its older API versions refuse the field.
      ...(isOpenAi(connection) && !isAzure(connection) && { store: false }),
      ...(request.schema && {
        response_format: { type: "json_schema", json_schema: formatOf(connection, request.schema) },
      }),
      ...options,
    },
    { ...SINGLE_TRY, signal: connection.signal },
  )
  for await (const chunk of await eventsOf(connection, client, call)) {
    const choice = chunk.choices?.[0]
    yield {
      text: textOf(choice?.delta?.content),
      refusal: choice?.delta?.refusal,
      end: endOf(endings, choice?.finish_reason),
      usage: chunk.usage ? usageOf(connection, chunk.usage) : undefined,
      model: chunk.model,
    }
  }
}
