/** Google's `generateContent` API. Its Interactions API would store the request. */
import { GoogleGenAI, type Part as GooglePart } from "@google/genai"
import { base64 } from "../bytes.ts"
import { type Adapter, type Ending, endOf, PLACEHOLDER_KEY } from "./adapter.ts"
import { type Part, partsOf } from "./model.ts"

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
      return [{ inlineData: { mimeType: "image/png", data: base64(part.png) } }]
    case "pdf":
      // Inline data has no name that the model sees.
      return [
        { text: `The PDF named ${JSON.stringify(part.name)}:` },
        { inlineData: { mimeType: "application/pdf", data: base64(part.bytes) } },
      ]
  }
}

export const adapter: Adapter = async function* ({ candidate, endpoint, fetch, signal }, request) {
  // Proxies often know only v1beta, and a version in the base URL must not be doubled.
  const [, baseUrl = endpoint.baseUrl, apiVersion = "v1beta"] =
    /^(.*)\/(v1(?:alpha|beta)?)$/.exec(endpoint.baseUrl) ?? []
  const client = new GoogleGenAI({
    apiKey: PLACEHOLDER_KEY,
    enterprise: false,
    httpOptions: { baseUrl, apiVersion, fetch },
  })
  const chunks = await client.models.generateContentStream({
    model: candidate.model,
    contents: [{ role: "user", parts: partsOf(request).flatMap(toParts) }],
    config: {
      systemInstruction: request.instructions,
      ...(Number.isFinite(candidate.maxOutputTokens) && { maxOutputTokens: candidate.maxOutputTokens }),
      store: false,
      // It would send the whole request again, billed each time.
      automaticContinuation: false,
      abortSignal: signal,
    },
  })
  for await (const { candidates: [first] = [], promptFeedback } of chunks) {
    const why = promptFeedback?.blockReason
    yield {
      text: first?.content?.parts?.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
      end: why === undefined ? endOf(endings, first?.finishReason) : { ending: "refused", why },
    }
  }
}
