/** What is known about providers without being told. */

export const APIS = [
  "anthropic-messages",
  "google-generative-ai",
  "openai-completions",
  "openai-responses",
  "ollama",
] as const
export type Api = (typeof APIS)[number]

/** What one request may hold when PDFs go as they are. Bytes are counted before base64. */
export interface NativeLimits {
  readonly pagesPerRequest: number
  readonly pagesPerPdf: number
  readonly bytesPerRequest: number
  readonly bytesPerPdf: number
}

export interface KnownProvider {
  readonly api: Api
  readonly baseUrl: string
  readonly baseUrlVariable?: string
  /** In order of precedence. */
  readonly keyVariables: ReadonlyArray<string>
  readonly defaultModel: string
  /** The least among its current models. */
  readonly contextWindow: number
  readonly maxOutputTokens?: number
  readonly native?: NativeLimits
}

/** The bytes that fit in a request of this many megabytes, once in base64. */
const fitting = (megabytes: number): number => (megabytes * 1_000_000 * 3) / 4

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
      native: { pagesPerRequest: 600, pagesPerPdf: 600, bytesPerRequest: fitting(128), bytesPerPdf: fitting(128) },
    },
    google: {
      api: "google-generative-ai",
      baseUrl: "https://generativelanguage.googleapis.com",
      baseUrlVariable: "GOOGLE_GEMINI_BASE_URL",
      keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
      defaultModel: "gemini-3-flash-preview",
      contextWindow: 1_000_000,
      // Gemini thinks by default, and its thinking would use up a small cap.
      maxOutputTokens: Infinity,
      native: { pagesPerRequest: Infinity, pagesPerPdf: 1000, bytesPerRequest: fitting(100), bytesPerPdf: 50_000_000 },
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

export const DEFAULT_MAX_OUTPUT_TOKENS = 4096

/** The built-in model that needs no key. */
export const PASSAGES_MODEL = "local/passages"
