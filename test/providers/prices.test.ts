import { expect, it } from "@effect/vitest"
import { calcPrice } from "@pydantic/genai-prices"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/testing/TestClock"
import { withCost } from "../../src/providers/prices.ts"
import { streaming, wire } from "../support/servers.ts"
import { COUNTED, counted, outcomeOf } from "./support.ts"

const NOW = new Date("2027-01-01")
const published = (providerId, model) =>
  calcPrice({ input_tokens: 1000, cache_read_tokens: 600, output_tokens: 50 }, model, { providerId, timestamp: NOW })
    .total_price

const LOCAL = "http://127.0.0.1:8080/v1"
const price = { input: 10, output: 100, cacheRead: 1, cacheWrite: 10 }
const zeros = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
const mini = published("openai", "gpt-5.4-mini")

// No request is made, so these addresses are only compared.
it.effect.each([
  { what: "a known provider", provider: "openai", cost: mini },
  { what: "the model that answered", provider: "openai", served: "gpt-5.4", cost: published("openai", "gpt-5.4") },
  { what: "a model that is not listed", provider: "openai", model: "gpt-unheard-of" },
  { what: "a model that only another service lists", provider: "google", model: "claude-3-sonnet" },
  { what: "a deployment named for another model", baseUrl: "https://api.openai.com/v1", served: "gpt-unheard-of" },
  { what: "a server that only shares the id" },
  { what: "a service known by its address", baseUrl: "https://api.openai.com/v1", cost: mini },
  { what: "an address that only starts like it", baseUrl: "https://api.openai.com.example.test/v1" },
  { what: "the settings' price", provider: "openai", price, cost: (400 * 10 + 600 + 50 * 100) / 1e6 },
  { what: "zeros, for a paid service", provider: "openai", price: zeros, cost: mini },
  { what: "zeros, for a server of one's own", price: zeros, cost: 0 },
])("the cost for $what", ({ provider = "own", model = "gpt-5.4-mini", baseUrl = LOCAL, served, price, cost }) =>
  Effect.gen(function* () {
    yield* TestClock.setTime(NOW.getTime())
    const endpoint = { api: "openai-completions", baseUrl }
    expect((yield* withCost({ provider, model, price }, endpoint, served, COUNTED)).costUsd).toBe(cost)
  }),
)

it.effect("a reply and a billed failure carry their cost", () =>
  Effect.gen(function* () {
    yield* TestClock.setTime(NOW.getTime())
    for (const text of ["Yes.", ""]) {
      const { usage } = yield* outcomeOf("anthropic", streaming(counted("anthropic", text)), { model: "claude-opus-5" })
      expect(usage.costUsd).toBe(published("anthropic", "claude-opus-5"))
    }
  }),
)

it.effect("OpenRouter's own figure is its cost", () =>
  Effect.gen(function* () {
    const events = [...wire.chat("Yes."), { usage: { prompt_tokens: 9, completion_tokens: 1, cost: 0.25 } }]
    expect((yield* outcomeOf("chat", streaming(events), { provider: "openrouter" })).usage.costUsd).toBe(0.25)
  }),
)
