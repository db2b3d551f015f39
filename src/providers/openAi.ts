/** OpenAI's two APIs: Chat Completions, which compatible servers also speak, and Responses. */
import type { JsonSchema } from "effect/JsonSchema"
import OpenAI from "openai"
import {
  type Ending,
  messageParts,
  type Part,
  type ReplyEvent,
  type Request,
  serverOf,
  type Tokens,
} from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"
import {
  type Adapter,
  cacheBoundary,
  type Connection,
  count,
  endingEvent,
  hostClient,
  joinTextParts,
  PLACEHOLDER_KEY,
  SINGLE_TRY,
} from "./adapter.ts"
import { isOpenAiUrl } from "./catalogue.ts"
import { relayingFetch } from "./clients.ts"
import { closedSchema, grammarSchema } from "./schemas.ts"

const endings: Record<string, Ending> = {
  stop: "complete",
  completed: "complete",
  eos: "complete",
  eos_token: "complete",
  length: "truncated",
  model_length: "truncated",
  max_output_tokens: "truncated",
  reasoning_deadline_exceeded: "truncated",
  content_filter: "refused",
  refusal: "refused",
}

const clientFor = ({ endpoint, transport: { fetch } }: Connection): OpenAI =>
  hostClient<OpenAI>(endpoint) ??
  new OpenAI({ apiKey: PLACEHOLDER_KEY, baseURL: endpoint.baseUrl, fetch, logLevel: "off" })

const optionsFor = ({ endpoint, transport, signal }: Connection): OpenAI.RequestOptions => {
  const client = hostClient<OpenAI>(endpoint)
  const fetchOptions = { ...SINGLE_TRY.fetchOptions, ...(client && relayingFetch(client, transport)) }
  return { ...SINGLE_TRY, fetchOptions, signal }
}

const isLlamaCpp = ({ candidate }: Connection): boolean => serverOf(candidate)?.kind === "llama.cpp"

const isAzure = ({ endpoint }: Connection): boolean =>
  "deploymentName" in (hostClient<object>(endpoint) ?? {}) || endpoint.baseUrl.includes(".openai.azure.com")

/** OpenAI's own service, or Azure's. Other servers ignore or refuse its newer fields. */
const isOpenAi = (connection: Connection): boolean =>
  (connection.candidate.provider === "openai" && !isLlamaCpp(connection)) ||
  isAzure(connection) ||
  isOpenAiUrl(connection.endpoint.baseUrl)

const imageUrl = ({ mimeType, bytes }: Extract<Part, { type: "image" }>): string =>
  `data:${mimeType};base64,${base64(bytes)}`

/** A file's type is told by its name. */
const inlineFile = ({ name, bytes }: Extract<Part, { type: "pdf" }>): { filename: string; file_data: string } => ({
  filename: name.replace(/(\.pdf)?$/i, ".pdf"),
  file_data: `data:application/pdf;base64,${base64(bytes)}`,
})

/** A schema that cannot be closed still guides OpenAI's answer. Other servers enforce it as it is. */
const formatOf = (
  connection: Connection,
  schema: JsonSchema,
): { name: string; schema: JsonSchema; strict: boolean } => {
  const closed = isOpenAi(connection) ? closedSchema(schema) : undefined
  const open = isLlamaCpp(connection) ? grammarSchema(schema) : schema
  return { name: "answer", schema: closed ?? open, strict: closed !== undefined }
}

/** GPT-5.6 and later. Earlier models cache at no charge, and refuse the fields. */
const PAYS_FOR_WRITES = /^gpt-(5\.([6-9]|\d\d)|[6-9]|[12]\d)(?!\d)/

/**
 * Left to itself, OpenAI writes each whole request to its cache, question and all, and charges for that. So the
 * documents alone are written, and only when a follow-up is expected.
 */
const withCacheFields = <Content extends object>(
  connection: Connection,
  request: Request,
  content: ReadonlyArray<Content>,
): { content: Array<Content>; options: { prompt_cache_options?: { mode: "explicit" } } } => {
  const { model, refused } = connection.candidate
  if (refused?.includes("cache") || !isOpenAi(connection) || !PAYS_FOR_WRITES.test(model)) {
    return { content: [...content], options: {} }
  }
  const explicit = { mode: "explicit" } as const
  return {
    content: content.map((part, index) =>
      index === cacheBoundary(request) ? { ...part, prompt_cache_breakpoint: explicit } : part,
    ),
    options: { prompt_cache_options: explicit },
  }
}

const usageOf = (
  input: number,
  output: number,
  details: { cached_tokens?: number; cache_write_tokens?: number } | undefined,
): Tokens => {
  const [cacheReadTokens, cacheWriteTokens] = [count(details?.cached_tokens), count(details?.cache_write_tokens)]
  const inCache = cacheReadTokens + cacheWriteTokens
  // Some gateways leave the cached tokens out of their total.
  const inputTokens = count(input) < inCache ? count(input, inCache) : count(input)
  return { inputTokens, outputTokens: count(output), cacheReadTokens, cacheWriteTokens }
}

const toChatPart = (part: Part): OpenAI.ChatCompletionContentPart => {
  switch (part.type) {
    case "text":
      return part
    case "image":
      return { type: "image_url", image_url: { url: imageUrl(part) } }
    case "pdf":
      return { type: "file", file: inlineFile(part) }
  }
}

/** Some servers send a list of parts, their thinking among them, where OpenAI sends a string. */
const deltaText = (content: string | ReadonlyArray<{ type: string; text?: string }> | null | undefined): string =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part) => (part.type === "text" && part.text) || "").join("")

/** OpenRouter says what it charged. */
const chatUsage = ({ candidate }: Connection, usage: OpenAI.CompletionUsage & { cost?: number }): Tokens => ({
  ...usageOf(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details),
  ...(candidate.provider === "openrouter" && Number.isFinite(usage.cost) && { costUsd: usage.cost }),
})

export const chat: Adapter = async function* (connection, request) {
  const { model, maxOutputTokens } = connection.candidate
  // The instructions go in the user turn, because some local chat templates have no system role.
  const instructions = { type: "text", text: request.instructions } as const
  const parts = messageParts(request)
  const { content, options } = withCacheFields(connection, request, parts.map(toChatPart))
  const turn = isOpenAi(connection)
    ? [instructions, ...content]
    : joinTextParts([instructions, ...parts]).map(toChatPart)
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
      text: deltaText(choice?.delta?.content),
      refusal: choice?.delta?.refusal,
      ...endingEvent(endings, choice?.finish_reason),
      usage: chunk.usage ? chatUsage(connection, chunk.usage) : undefined,
      model: chunk.model,
    }
  }
}

const toResponsesPart = (part: Part): OpenAI.Responses.ResponseInputContent => {
  switch (part.type) {
    case "text":
      return { type: "input_text", text: part.text }
    case "image":
      return { type: "input_image", image_url: imageUrl(part), detail: "high" }
    case "pdf":
      return { type: "input_file", ...inlineFile(part) }
  }
}

const responseEvent = ({ model, usage }: OpenAI.Responses.Response): ReplyEvent => ({
  model,
  usage: usage ? usageOf(usage.input_tokens, usage.output_tokens, usage.input_tokens_details) : undefined,
})

export const responses: Adapter = async function* (connection, request) {
  const parts = messageParts(request).map(toResponsesPart)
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
        return yield { ...responseEvent(event.response), ...endingEvent(endings, incomplete_details?.reason ?? status) }
      }
      case "response.failed":
        yield responseEvent(event.response)
        throw new OpenAI.APIError(undefined, event.response.error ?? {}, "the response failed", undefined)
      case "error":
        throw new OpenAI.APIError(undefined, event, event.message, undefined)
      default:
    }
  }
}
