/** OpenAI's Chat Completions, which compatible servers also speak. */
import type OpenAI from "openai"
import { type Part, messageParts, type Tokens } from "../domain/model.ts"
import { type Adapter, type Connection, endOf, joinTexts } from "./adapter.ts"
import {
  clientFor,
  endings,
  fileOf,
  formatOf,
  imageUrl,
  isAzure,
  isOpenAi,
  optionsFor,
  tokensOf,
  withCacheFields,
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
  // The instructions go in the user turn, because some local chat templates have no system role.
  const instructions = { type: "text", text: request.instructions } as const
  const parts = messageParts(request)
  const { content, options } = withCacheFields(connection, request, parts.map(toContent))
  const turn = isOpenAi(connection) ? [instructions, ...content] : joinTexts([instructions, ...parts]).map(toContent)
  const chunks = await clientFor(connection).chat.completions.create(
    {
      model,
      messages: [{ role: "user", content: turn }],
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
    optionsFor(connection),
  )
  for await (const chunk of chunks) {
    const choice = chunk.choices?.[0]
    yield {
      text: textOf(choice?.delta?.content),
      refusal: choice?.delta?.refusal,
      ...endOf(endings, choice?.finish_reason),
      usage: chunk.usage ? usageOf(connection, chunk.usage) : undefined,
      model: chunk.model,
    }
  }
}
