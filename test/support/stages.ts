import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { PdfEngine, Settings } from "../../src/index.ts"
import { KNOWN_PROVIDERS, pdfLimitsOf } from "../../src/providers/catalogue.ts"
import { fakePdf, layerFakeEngine } from "../../src/testing/index.ts"

/** Settings, and an environment that holds only what the test gives. */
export const configured = (settings = {}, env = {}) =>
  Layer.merge(Settings.layer(settings), ConfigProvider.layer(ConfigProvider.fromEnv({ env })))

export const candidate = (overrides = {}) => ({
  provider: "test",
  model: "vision",
  endpoint: () => Effect.die("This candidate is only for planning."),
  native: undefined,
  vision: true,
  contextWindow: Infinity,
  maxOutputTokens: 4096,
  ...overrides,
})

export const nativeCandidate = (provider = "anthropic") =>
  candidate({ provider, model: "m", native: pdfLimitsOf(KNOWN_PROVIDERS.get(provider), "m", undefined) })

export const askCall = (overrides = {}) => ({
  files: [{ reference: "a.pdf", pages: undefined, password: undefined, ...overrides }] as const,
  pages: undefined,
  password: undefined,
  maxBytesMb: 10,
  prompt: "Analyze this PDF document.",
  model: undefined,
  mode: "auto" as const,
  scope: "best" as const,
  maxPages: 20,
  cite: false,
  ...overrides,
})

export const textPages = (count) => Array.from({ length: count }, (_, index) => `Filler on sheet ${index + 1}.`)
export const SCAN = { picture: "required" } as const

/** What `Load` would give for a fake PDF. */
export const loaded = Effect.fnUntraced(function* (fake, overrides = {}) {
  const engine = yield* PdfEngine.PdfEngine
  const bytes = fakePdf(fake)
  const document = yield* engine.open({ pdf: "a.pdf", bytes, password: undefined })
  const wanted = fake.pages.map((_, index) => index + 1)
  return { origin: { pdf: "/a.pdf" }, name: "a.pdf", bytes, document, wanted, omissions: [], ...overrides }
}, Effect.provide(layerFakeEngine))

/** What `Select` would give if it kept every page. */
export const selected = Effect.fnUntraced(function* (fake, overrides = {}) {
  const pdf = yield* loaded(fake, overrides)
  return { pdf, pages: yield* pdf.document.read(pdf.wanted) }
})

/** Options for `it.prop` that make a run quick and repeatable. */
export const seeded = { arbitrary: { seed: 7, runs: 200 } }
