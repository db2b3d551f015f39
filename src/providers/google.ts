/** Google's `generateContent` API. Its Interactions API would store the request. */
import {
  type GenerateContentResponseUsageMetadata,
  GoogleGenAI,
  type HttpOptions,
  type Part as GooglePart,
} from "@google/genai"
import { type Ending, messageParts, type Part, type Tokens } from "../domain/model.ts"
import { base64 } from "../internal/bytes.ts"
import { type Adapter, type Connection, count, endingEvent, hostClient, PLACEHOLDER_KEY } from "./adapter.ts"
import { googleFetchOf } from "./clients.ts"
import { fetchWithoutTimeouts, type Transport } from "./transport.ts"

const endings: Record<string, Ending> = {
  STOP: "complete",
  MAX_TOKENS: "truncated",
  CONTINUATION: "truncated",
  SAFETY: "refused",
  RECITATION: "refused",
  BLOCKLIST: "refused",
  PROHIBITED_CONTENT: "refused",
  SPII: "refused",
  LANGUAGE: "refused",
  ESCALATION: "refused",
  MODEL_ARMOR: "refused",
  PUP_LIMITED_DISABLED: "refused",
}

const toParts = (part: Part): Array<GooglePart> => {
  switch (part.type) {
    case "text":
      return [{ text: part.text }]
    case "image":
      return [{ inlineData: { mimeType: part.mimeType, data: base64(part.bytes) } }]
    case "pdf":
      // Inline data has no name that the model sees.
      return [
        { text: `The PDF named ${JSON.stringify(part.name)}:` },
        { inlineData: { mimeType: "application/pdf", data: base64(part.bytes) } },
      ]
  }
}

/** One client serves every request, since its constructor warns whenever both of Google's key variables are set. */
let ownClient: GoogleGenAI | undefined

const ownOptions = ({ endpoint, transport: { fetch } }: Connection): HttpOptions => {
  // Proxies often know only v1beta, and a version in the base URL must not be doubled.
  const [, baseUrl = endpoint.baseUrl, apiVersion = "v1beta"] =
    /^(.*)\/(v1(?:alpha|beta)?)$/.exec(endpoint.baseUrl) ?? []
  return { baseUrl, apiVersion, fetch }
}

/** Puts one request of a host's client under our retries and deadlines. */
const hostOptions = (client: GoogleGenAI, transport: Transport): HttpOptions => ({
  retryOptions: { attempts: 1 },
  timeout: 0,
  fetch: (url, init) =>
    transport.relay(url, init?.headers, () =>
      (googleFetchOf(client) ?? fetchWithoutTimeouts)(url, { ...init, redirect: "manual" }),
    ),
})

const usageOf = (usage: GenerateContentResponseUsageMetadata): Tokens => ({
  inputTokens: count(usage.promptTokenCount),
  outputTokens: count(usage.candidatesTokenCount, usage.thoughtsTokenCount),
  cacheReadTokens: count(usage.cachedContentTokenCount),
  cacheWriteTokens: 0,
})

/** Google caches a repeated start by itself and charges nothing to write it, so `request.cache` needs no field. */
export const adapter: Adapter = async function* (connection, request) {
  const { candidate, endpoint, transport, signal } = connection
  const client =
    hostClient<GoogleGenAI>(endpoint) ?? (ownClient ??= new GoogleGenAI({ apiKey: PLACEHOLDER_KEY, enterprise: false }))
  const chunks = await client.models.generateContentStream({
    model: candidate.model,
    contents: [{ role: "user", parts: messageParts(request).flatMap(toParts) }],
    config: {
      systemInstruction: request.instructions,
      ...(Number.isFinite(candidate.maxOutputTokens) && { maxOutputTokens: candidate.maxOutputTokens }),
      ...(request.schema && { responseMimeType: "application/json", responseJsonSchema: request.schema }),
      ...(!client.vertexai && { store: false }),
      httpOptions: endpoint.client ? hostOptions(client, transport) : ownOptions(connection),
      // It would send the whole request again, billed each time.
      automaticContinuation: false,
      abortSignal: signal,
    },
  })
  for await (const { candidates, promptFeedback, usageMetadata, modelVersion } of chunks) {
    const [first, blocked] = [candidates?.[0], promptFeedback?.blockReason]
    yield {
      text: first?.content?.parts?.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
      ...(blocked ? { ending: "refused", finishReason: blocked } : endingEvent(endings, first?.finishReason)),
      usage: usageMetadata && usageOf(usageMetadata),
      model: modelVersion,
    }
  }
}
