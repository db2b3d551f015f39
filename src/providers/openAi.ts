/** What OpenAI's two APIs share. */
import type { JsonSchema } from "effect/JsonSchema"
import OpenAI from "openai"
import { type Ending, type Part, type Request, serverOf, type Tokens } from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"
import { cacheBoundary, type Connection, count, hostClient, PLACEHOLDER_KEY, SINGLE_TRY } from "./adapter.ts"
import { isOpenAiUrl } from "./catalogue.ts"
import { relayingFetch } from "./clients.ts"
import { closedSchema } from "./closedSchema.ts"
import { grammarSchema } from "./grammarSchema.ts"

export const endings: Record<string, Ending> = {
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

export const clientFor = ({ endpoint, transport: { fetch } }: Connection): OpenAI =>
  hostClient<OpenAI>(endpoint) ??
  new OpenAI({ apiKey: PLACEHOLDER_KEY, baseURL: endpoint.baseUrl, fetch, logLevel: "off" })

export const optionsFor = ({ endpoint, transport, signal }: Connection): OpenAI.RequestOptions => {
  const client = hostClient<OpenAI>(endpoint)
  const fetchOptions = { ...SINGLE_TRY.fetchOptions, ...(client && relayingFetch(client, transport)) }
  return { ...SINGLE_TRY, fetchOptions, signal }
}

const isLlamaCpp = ({ candidate }: Connection): boolean => serverOf(candidate)?.kind === "llama.cpp"

export const isAzure = ({ endpoint }: Connection): boolean =>
  "deploymentName" in (hostClient<object>(endpoint) ?? {}) || endpoint.baseUrl.includes(".openai.azure.com")

/** OpenAI's own service, or Azure's. Other servers ignore or refuse its newer fields. */
export const isOpenAi = (connection: Connection): boolean =>
  (connection.candidate.provider === "openai" && !isLlamaCpp(connection)) ||
  isAzure(connection) ||
  isOpenAiUrl(connection.endpoint.baseUrl)

export const imageUrl = ({ mimeType, bytes }: Extract<Part, { type: "image" }>): string =>
  `data:${mimeType};base64,${base64(bytes)}`

/** A file's type is told by its name. */
export const fileOf = ({ name, bytes }: Extract<Part, { type: "pdf" }>): { filename: string; file_data: string } => ({
  filename: name.replace(/(\.pdf)?$/i, ".pdf"),
  file_data: `data:application/pdf;base64,${base64(bytes)}`,
})

/** A schema that cannot be closed still guides OpenAI's answer. Other servers enforce it as it is. */
export const formatOf = (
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
export const withCacheFields = <Content extends object>(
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

export const tokensOf = (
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
