/** What is known about providers without being told. */
import type { Api, Endpoint, NativeLimits } from "../domain/model.ts"

/** The known provider whose SDK speaks an API. */
export const vendorOf = (api: Api): "anthropic" | "google" | "openai" =>
  api === "anthropic-messages" ? "anthropic" : api === "google-generative-ai" ? "google" : "openai"

export const KEY_HEADERS: Record<Api, string> = {
  "anthropic-messages": "x-api-key",
  "google-generative-ai": "x-goog-api-key",
  "openai-completions": "authorization",
  "openai-responses": "authorization",
  ollama: "authorization",
}

export interface KnownProvider {
  readonly api: Api
  readonly baseUrl: string
  readonly baseUrlVariable?: string
  /** In order of precedence. */
  readonly keyVariables: ReadonlyArray<string>
  readonly defaultModel: string
  /** The smallest context among its current models. */
  readonly contextWindow: number
  readonly maxOutputTokens?: number
  /** It is sent PDFs as they are, unless a call says otherwise. */
  readonly native?: true
}

/** In the order that they are tried when found by their keys. */
export const KNOWN_PROVIDERS: ReadonlyMap<string, KnownProvider> = new Map(
  Object.entries<KnownProvider>({
    anthropic: {
      api: "anthropic-messages",
      baseUrl: "https://api.anthropic.com",
      baseUrlVariable: "ANTHROPIC_BASE_URL",
      keyVariables: ["ANTHROPIC_API_KEY"],
      defaultModel: "claude-opus-5",
      contextWindow: 200_000,
      native: true,
    },
    google: {
      api: "google-generative-ai",
      baseUrl: "https://generativelanguage.googleapis.com",
      baseUrlVariable: "GOOGLE_GEMINI_BASE_URL",
      keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
      defaultModel: "gemini-3.8-flash",
      contextWindow: 1_000_000,
      // Gemini thinks by default, and its thinking would use up a small cap.
      maxOutputTokens: Infinity,
      native: true,
    },
    openai: {
      api: "openai-completions",
      baseUrl: "https://api.openai.com/v1",
      baseUrlVariable: "OPENAI_BASE_URL",
      keyVariables: ["OPENAI_API_KEY"],
      defaultModel: "gpt-6-astra",
      contextWindow: 128_000,
    },
    openrouter: {
      api: "openai-completions",
      baseUrl: "https://openrouter.ai/api/v1",
      keyVariables: ["OPENROUTER_API_KEY"],
      defaultModel: "openrouter/auto",
      contextWindow: 128_000,
    },
  }),
)

/** The Claude models with a context of 200,000 tokens: those up to 4.5, as Anthropic and the clouds name them. */
const SMALL_CLAUDE = /claude-(3|[a-z]+-4([-.][0-5](?!\d)|-\d{8}|@|$))/

/** The bytes that fit in a request of this many megabytes, once in base64. */
const fitting = (megabytes: number): number => (megabytes * 1_000_000 * 3) / 4

/** What a server takes of PDFs as they are, if its API can carry one. */
export const pdfLimitsOf = (
  { api, baseUrl }: Endpoint,
  model: string,
  contextWindow: number | undefined,
): NativeLimits | undefined => {
  if (api === "ollama") return undefined
  if (api !== "anthropic-messages") {
    const [pagesPerPdf, bytesPerRequest] =
      api === "google-generative-ai" ? [1000, fitting(100)] : [Infinity, 50_000_000]
    return { pagesPerRequest: Infinity, pagesPerPdf, bytesPerRequest, bytesPerPdf: 50_000_000 }
  }
  const isSmall = contextWindow === undefined ? SMALL_CLAUDE.test(model) : contextWindow < 1_000_000
  const pages = isSmall ? 100 : 600
  // Bedrock and Vertex take smaller requests.
  const bytes = fitting(baseUrl.includes(".amazonaws.com") ? 20 : baseUrl.includes(".googleapis.com") ? 30 : 128)
  return { pagesPerRequest: pages, pagesPerPdf: pages, bytesPerRequest: bytes, bytesPerPdf: bytes }
}

export const DEFAULT_MAX_OUTPUT_TOKENS = 4096
/** The cap for a resend after a model spent the default one on thinking. Every model that thinks accepts it. */
export const RAISED_OUTPUT_TOKENS = 32_000

/** OpenAI's own service, or Azure's. */
export const isOpenAiUrl = (baseUrl: string): boolean => /^https:\/\/[^/]+\.openai(\.azure)?\.com(\/|$)/.test(baseUrl)

/** Ollama's address, from `OLLAMA_HOST` as Ollama reads it: the scheme, the host and the port may each be left out. */
export const ollamaUrl = (variable: string): string => {
  const given = variable.replace(/^["']|["']$/g, "")
  const [, host = "", port = ":11434", path = ""] = /^(\[.*\]|[^:/]*)(:[^/]+)?(.*)/.exec(given) ?? []
  const url = given.includes("://") ? given : `http://${host || "127.0.0.1"}${port}${path}`
  // The same variable tells the server where to listen, and not every system can connect to "all addresses".
  return url.replace("//0.0.0.0", "//127.0.0.1").replace("//[::]", "//[::1]")
}

/** The built-in model that needs no key. */
export const PASSAGES_MODEL = "local/passages"
