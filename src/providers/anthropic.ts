/** Anthropic's Messages API. */
import Anthropic from "@anthropic-ai/sdk"
import { base64 } from "../bytes.ts"
import { type Adapter, type Ending, endOf, PLACEHOLDER_KEY } from "./adapter.ts"
import { type Part, partsOf } from "./model.ts"

const endings: Record<string, Ending> = {
  end_turn: "complete",
  stop_sequence: "complete",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  refusal: "refused",
}

const toBlock = (part: Part): Anthropic.ContentBlockParam => {
  switch (part.type) {
    case "text":
      return part
    case "image":
      return { type: "image", source: { type: "base64", media_type: "image/png", data: base64(part.png) } }
    case "pdf":
      return {
        type: "document",
        title: part.name,
        source: { type: "base64", media_type: "application/pdf", data: base64(part.bytes) },
      }
  }
}

export const adapter: Adapter = async function* ({ candidate, endpoint, fetch, signal }, request) {
  const client = new Anthropic({
    apiKey: PLACEHOLDER_KEY,
    baseURL: endpoint.baseUrl.replace(/\/v1$/, ""),
    fetch,
    maxRetries: 0,
    streamIdleTimeout: null,
    openTelemetry: false,
    logLevel: "off",
  })
  const events = await client.messages.create(
    {
      model: candidate.model,
      max_tokens: candidate.maxOutputTokens,
      system: request.instructions,
      messages: [{ role: "user", content: partsOf(request).map(toBlock) }],
      stream: true,
    },
    { signal },
  )
  let stopReason: string | null = null
  for await (const event of events) {
    if (event.type === "message_delta") stopReason = event.delta.stop_reason ?? stopReason
    if (event.type === "message_stop") yield { end: endOf(endings, stopReason) }
    else if (event.type === "content_block_delta" && event.delta.type === "text_delta") yield { text: event.delta.text }
    else yield {}
  }
}
