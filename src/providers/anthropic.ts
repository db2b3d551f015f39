/** Anthropic's Messages API. */
import Anthropic from "@anthropic-ai/sdk"
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema"
import { type Ending, messageParts, type Part, type Quote, type Request, type Tokens } from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"
import {
  type Adapter,
  cacheBoundary,
  type Connection,
  count,
  endingEvent,
  hostClient,
  PLACEHOLDER_KEY,
  SINGLE_TRY,
} from "./adapter.ts"
import { closedSchema } from "./schemas.ts"

const endings: Record<string, Ending> = {
  end_turn: "complete",
  stop_sequence: "complete",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  refusal: "refused",
  schema_enforcement_failed: "unenforced",
}

const clientFor = ({ endpoint, transport }: Connection): Anthropic =>
  hostClient<Anthropic>(endpoint) ??
  new Anthropic({
    apiKey: PLACEHOLDER_KEY,
    baseURL: endpoint.baseUrl.replace(/\/v1$/, ""),
    fetch: transport.fetch,
    openTelemetry: false,
    logLevel: "off",
  })

const paramsFor = ({ candidate }: Connection, request: Request): Anthropic.MessageCreateParamsStreaming => {
  const toBlock = (part: Part): Anthropic.TextBlockParam | Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam => {
    switch (part.type) {
      case "text":
        return part
      case "image":
        return { type: "image", source: { type: "base64", media_type: part.mimeType, data: base64(part.bytes) } }
      case "pdf":
        return {
          type: "document",
          title: part.name,
          source: { type: "base64", media_type: "application/pdf", data: base64(part.bytes) },
          ...(request.cite && !request.schema && { citations: { enabled: true } }),
        }
    }
  }
  const content = messageParts(request).map((part, index) => ({
    ...toBlock(part),
    ...(index === cacheBoundary(request) && { cache_control: { type: "ephemeral" } as const }),
  }))
  const schema = request.schema && closedSchema(request.schema)
  return {
    model: candidate.model,
    max_tokens: candidate.maxOutputTokens,
    system: request.instructions,
    messages: [{ role: "user", content }],
    ...(schema && { output_config: { format: { type: "json_schema", schema: transformJSONSchema(schema) } } }),
    stream: true,
  }
}

type StreamUsage = Partial<Anthropic.MessageDeltaUsage> | undefined

/** The last counts of a stream may repeat the first ones or leave them out. */
const usageOf = (first: StreamUsage, last?: StreamUsage): Tokens => {
  const latest = (key: keyof Anthropic.MessageDeltaUsage): number => count(last?.[key]) || count(first?.[key])
  const [cacheReadTokens, cacheWriteTokens] = [latest("cache_read_input_tokens"), latest("cache_creation_input_tokens")]
  const inputTokens = latest("input_tokens") + cacheReadTokens + cacheWriteTokens
  return { inputTokens, outputTokens: latest("output_tokens"), cacheReadTokens, cacheWriteTokens }
}

const citedQuotes = ({ documents }: Request, citation: Anthropic.CitationsDelta["citation"]): Array<Quote> => {
  if (citation.type !== "page_location") return []
  const pdf = documents.filter((part) => part.type === "pdf")[citation.document_index]
  return pdf ? [{ name: pdf.name, page: count(citation.start_page_number), quote: citation.cited_text.trim() }] : []
}

export const adapter: Adapter = async function* (connection, request) {
  const { endpoint, transport, signal } = connection
  const events = await clientFor(connection).messages.create(paramsFor(connection, request), {
    ...SINGLE_TRY,
    signal,
    streamIdleTimeout: null,
    // Middleware sees Anthropic's own stream, whichever cloud the client calls.
    ...(endpoint.client && { middleware: [(sent, next) => transport.relay(sent.url, sent.headers, () => next(sent))] }),
  })
  let stopReason: string | null = null
  let opening: StreamUsage
  for await (const event of events) {
    switch (event.type) {
      case "message_start":
        opening = event.message.usage
        yield { model: event.message.model, usage: usageOf(opening) }
        break
      case "content_block_start":
        yield { text: event.content_block.type === "text" ? event.content_block.text : "" }
        break
      case "content_block_delta":
        yield {
          text: event.delta.type === "text_delta" ? event.delta.text : "",
          quotes: event.delta.type === "citations_delta" ? citedQuotes(request, event.delta.citation) : undefined,
        }
        break
      case "message_delta":
        stopReason = event.delta.stop_reason ?? stopReason
        yield { usage: usageOf(opening, event.usage) }
        break
      case "message_stop":
        return yield endingEvent(endings, stopReason)
      default:
    }
  }
}
