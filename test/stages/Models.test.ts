import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Models, SessionModel } from "../../src/index.ts"
import { configured } from "../support/stages.ts"

const local = {
  baseUrl: "http://127.0.0.1:11434/v1/",
  models: [{ id: "small" }, { id: "org/eyes", input: ["text", "image"], contextWindow: 8000 }],
}
const blind = { baseUrl: "http://127.0.0.1:8080/v1", models: [{ id: "small", input: ["text"] }] }
const ALL_KEYS = { ANTHROPIC_API_KEY: "a", GEMINI_API_KEY: "g", OPENAI_API_KEY: "o" }

const plan = ({ defaults = {}, providers = {}, env = {}, model, session }) =>
  Models.Models.use((stage) => stage.plan(model)).pipe(
    Effect.provideService(SessionModel, session),
    Effect.provide(Layer.provide(Models.layer, configured({ agents: { defaults }, models: { providers } }, env))),
  )
const first = (situation) => Effect.map(plan(situation), ({ chain }) => chain[0])

describe("Models", () => {
  it.effect.each([
    {
      rule: "pdfModel gives the whole chain",
      defaults: { pdfModel: { primary: "openai/a", fallbacks: ["google/b"] }, imageModel: "anthropic/c" },
      env: ALL_KEYS,
      chain: ["openai/a", "google/b"],
    },
    {
      rule: "a candidate without credentials does not count",
      defaults: { pdfModel: { primary: "anthropic/a", fallbacks: ["openai/b"] } },
      env: { OPENAI_API_KEY: "o", ANTHROPIC_API_KEY: "" },
      chain: ["openai/b"],
    },
    {
      rule: "imageModel follows a pdfModel with no credentials, and a server needs no key",
      defaults: { pdfModel: "anthropic/a", imageModel: "local/org/eyes", model: "google/b" },
      providers: { local },
      env: { GEMINI_API_KEY: "g" },
      chain: ["local/org/eyes"],
    },
    { rule: "the default model, if native", defaults: { model: "google/b" }, env: ALL_KEYS, chain: ["google/b"] },
    {
      rule: "the session model before the default",
      defaults: { model: "google/b" },
      session: "anthropic/s",
      env: ALL_KEYS,
      chain: ["anthropic/s"],
    },
    {
      rule: "the vision model of the default model's provider",
      defaults: { model: "local/small" },
      providers: { local },
      env: ALL_KEYS,
      chain: ["local/org/eyes"],
    },
    {
      rule: "providers that see, native ones first, where no model is named on a server of the user's own",
      defaults: { model: "mistral/small" },
      providers: { local, blind },
      env: ALL_KEYS,
      chain: ["anthropic/claude-opus-5", "google/gemini-3.8-flash", "openai/gpt-6-astra", "local/org/eyes"],
    },
    {
      rule: "the agent's own model stands for its provider",
      session: "openai/mini",
      env: { OPENAI_API_KEY: "o" },
      chain: ["openai/mini"],
    },
    {
      rule: "a bare id that an own server lists means that server, and no provider found by its key",
      session: "small",
      providers: { blind },
      env: ALL_KEYS,
      chain: ["blind/small"],
    },
    {
      rule: "a mistyped pdfModel sends nothing to a vendor that no setting names",
      defaults: { pdfModel: "locl/small" },
      providers: { local },
      env: ALL_KEYS,
      chain: [],
    },
    ...[{ apiKey: "${KEY}" }, { baseUrl: "${URL}" }, { headers: { token: "${TOKEN}" } }].flatMap((unset) =>
      ["pdfModel", "imageModel", "model"].map((setting) => ({
        rule: `an own ${setting} that lacks ${Object.keys(unset)[0]} sends nothing to a provider found by its key`,
        defaults: { [setting]: "mine/small" },
        providers: { mine: { ...blind, ...unset }, local },
        env: ALL_KEYS,
        chain: [],
      })),
    ),
    ...["blind/small", "ollama/small"].map((session) => ({
      rule: `a text-only session model ${session} comes before providers found by their keys`,
      session,
      providers: { blind },
      env: ALL_KEYS,
      chain: [session],
    })),
    ...["gpubox/small", "vllm/small", "llama3", "gpt-oss:20b"].map((session) => ({
      rule: `the unknown session model ${session} may be the user's own, so no provider is found by its key`,
      session,
      env: ALL_KEYS,
      chain: [],
    })),
    ...["groq/small", "opencode-go/kimi-k2.6", "claude-opus-5"].map((session) => ({
      rule: `the session model ${session} is a public service's, so providers are found by their keys`,
      session,
      env: { GEMINI_API_KEY: "g" },
      chain: ["google/gemini-3.8-flash"],
    })),
    {
      rule: "a vendor's id that leads to the user's own server counts as one",
      session: "openai/small",
      env: { ...ALL_KEYS, OPENAI_BASE_URL: blind.baseUrl },
      chain: ["openai/small"],
    },
    {
      rule: "an own pdfModel that cannot be called still leaves the session's model",
      defaults: { pdfModel: "mine/small" },
      session: "openai/mini",
      providers: { mine: { baseUrl: "${URL}" } },
      env: ALL_KEYS,
      chain: ["openai/mini"],
    },
    { rule: "Ollama is used only when named", env: { OLLAMA_HOST: "127.0.0.1:1" }, chain: [] },
    { rule: "a key that no header can hold is not usable", env: { OPENAI_API_KEY: "“sk-pasted”" }, chain: [] },
    { rule: "one key is enough", env: { OPENROUTER_API_KEY: "r" }, chain: ["openrouter/openrouter/auto"] },
    {
      rule: "last, a text-only default",
      defaults: { model: "blind/small" },
      providers: { blind },
      chain: ["blind/small"],
    },
    { rule: "nothing configured gives no chain, not even local/passages", providers: { blind }, chain: [] },
    {
      rule: "the model argument is the only candidate",
      defaults: { pdfModel: { primary: "openai/a", fallbacks: ["google/b"] } },
      providers: { local },
      env: ALL_KEYS,
      model: "local/org/eyes",
      chain: ["local/org/eyes"],
    },
    { rule: "an unusable model argument falls back to nothing", env: ALL_KEYS, model: "nowhere/m", chain: [] },
    { rule: "local/passages when named", providers: { local }, model: "local/passages", chain: ["local/passages"] },
    {
      rule: "an alias",
      defaults: { models: { "openai/a": { alias: "Mini" } } },
      env: ALL_KEYS,
      model: "mini",
      chain: ["openai/a"],
    },
    {
      rule: "a bare id, under the primary's provider",
      defaults: { pdfModel: "openai/a" },
      env: ALL_KEYS,
      model: "b",
      chain: ["openai/b"],
    },
    { rule: "an id cannot steer the request's path", env: ALL_KEYS, model: "google/../files?x", chain: [] },
  ])("$rule", ({ chain, ...situation }) =>
    Effect.gen(function* () {
      expect((yield* plan(situation)).chain.map(({ provider, model }) => `${provider}/${model}`)).toEqual(chain)
    }),
  )

  it.effect("says why each other candidate was passed over", () =>
    Effect.gen(function* () {
      const { passedOver } = yield* plan({
        defaults: { pdfModel: { primary: "keyed/m", fallbacks: ["aws/m", "bare/m", "typo/m", "local/small"] } },
        providers: {
          local,
          keyed: { ...blind, apiKey: "${UNSET_KEY}" },
          aws: { api: "bedrock-converse-stream" },
          bare: {},
        },
        env: { OPENAI_API_KEY: "o" },
      })
      expect(Object.fromEntries(passedOver.map(({ model, why }) => [model, why]))).toMatchObject({
        "keyed/m": "UNSET_KEY is not set",
        "aws/m": expect.stringContaining('"bedrock-converse-stream" is not one of'),
        "bare/m": expect.stringContaining("baseUrl"),
        "typo/m": 'models.providers has no "typo"',
        "anthropic/claude-opus-5": "ANTHROPIC_API_KEY is not set",
        "openai/gpt-6-astra": "the chain from pdfModel comes first",
      })
    }),
  )

  it.effect("takes an imageModel to see, also when it is named by an alias", () =>
    Effect.gen(function* () {
      const defaults = { imageModel: "eyes", models: { "local/unlisted": { alias: "eyes" } } }
      expect(yield* first({ defaults, providers: { local } })).toMatchObject({ model: "unlisted", vision: true })
    }),
  )

  it.effect("keeps a vendor's environment headers from a base URL in the settings", () =>
    Effect.gen(function* () {
      const env = { OPENAI_API_KEY: "o" }
      expect((yield* first({ env })).endpoint.vendorHeaders).toBe(true)
      expect(
        (yield* first({ env, providers: { openai: { baseUrl: "http://127.0.0.1:1" } } })).endpoint.vendorHeaders,
      ).toBe(false)
    }),
  )

  it.effect("reads ${VAR} in keys, headers and base URLs", () =>
    Effect.gen(function* () {
      const { endpoint } = yield* first({
        model: "x/m",
        providers: {
          x: { baseUrl: "http://${HOST}/v1", apiKey: "${MY_KEY}", headers: { team: { source: "env", id: "TEAM" } } },
        },
        env: { HOST: "127.0.0.1:1", MY_KEY: "k$&1\n", TEAM: "blue" },
      })
      expect([endpoint.baseUrl, Redacted.value(endpoint.apiKey), Redacted.value(endpoint.headers.team)]).toEqual([
        "http://127.0.0.1:1/v1",
        "k$&1",
        "blue",
      ])
    }),
  )

  it.effect.each([
    [undefined, "http://127.0.0.1:11434"],
    ["0.0.0.0", "http://127.0.0.1:11434"],
    [":8000", "http://127.0.0.1:8000"],
    ['"gpu.test:8000"', "http://gpu.test:8000"],
    ["[::]", "http://[::1]:11434"],
    ["https://gpu.test/ollama/", "https://gpu.test/ollama"],
  ])("plans for Ollama with no settings, where OLLAMA_HOST is %s", ([OLLAMA_HOST, baseUrl]) =>
    Effect.map(first({ model: "ollama/org/m:8b", env: OLLAMA_HOST && { OLLAMA_HOST } }), (found) =>
      expect(found).toMatchObject({ model: "org/m:8b", endpoint: { api: "ollama", baseUrl, apiKey: undefined } }),
    ),
  )

  it.effect("prefers a configured key and base URL to the environment's", () =>
    Effect.gen(function* () {
      const env = { ANTHROPIC_API_KEY: "env", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }
      expect((yield* first({ env })).endpoint.baseUrl).toBe("http://127.0.0.1:1")
      const { endpoint } = yield* first({
        env,
        providers: { anthropic: { baseUrl: "http://127.0.0.1:2", apiKey: "set" } },
      })
      expect([endpoint.baseUrl, Redacted.value(endpoint.apiKey)]).toEqual(["http://127.0.0.1:2", "set"])
    }),
  )

  it.effect("gives a server of the user's own neither a vendor's key nor native mode", () =>
    Effect.gen(function* () {
      const proxy = { ...local, api: "anthropic-messages" }
      expect(yield* first({ model: "proxy/org/eyes", providers: { proxy }, env: ALL_KEYS })).toMatchObject({
        endpoint: { api: "anthropic-messages", apiKey: undefined, baseUrl: "http://127.0.0.1:11434/v1" },
        native: undefined,
        vision: true,
        contextWindow: 8000,
        maxOutputTokens: 2000,
      })
    }),
  )

  it.effect.each([
    { model: "anthropic/claude-opus-4-6", native: 600 },
    { model: "anthropic/claude-haiku-5-5", native: 600 },
    { model: "anthropic/claude-haiku-4-5-20251001", native: 100 },
    { model: "anthropic/claude-sonnet-4-20250514", native: 100 },
    { model: "anthropic/m", providers: { anthropic: { models: [{ id: "m", contextWindow: 200_000 }] } }, native: 100 },
    { model: "openai/m", onRequest: Infinity },
    { model: "proxy/org/eyes", providers: { proxy: { ...local, api: "anthropic-messages" } }, onRequest: 100 },
    { model: "local/org/eyes", providers: { local: { ...local, api: "ollama" } } },
    { model: "blind/small", providers: { blind } },
  ])("knows how many pages $model takes as a PDF", ({ native, onRequest, ...situation }) =>
    Effect.map(first({ ...situation, env: ALL_KEYS }), (found) =>
      expect([found.native?.pagesPerRequest, found.nativeOnRequest?.pagesPerRequest]).toEqual([native, onRequest]),
    ),
  )

  it.effect("keeps a base URL's query as a secret, and fills in a price", () =>
    Effect.gen(function* () {
      const x = { baseUrl: "http://127.0.0.1:1/v1/?code=abc", models: [{ id: "m", cost: { input: 2, output: 8 } }] }
      const { endpoint, price } = yield* first({ model: "x/m", providers: { x } })
      expect([endpoint.baseUrl, Redacted.value(endpoint.query)]).toEqual(["http://127.0.0.1:1/v1", "code=abc"])
      expect(price).toEqual({ input: 2, output: 8, cacheRead: 2, cacheWrite: 2 })
    }),
  )
})
