import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { streaming, wire } from "../support/servers.ts"
import { image, outcomeOf } from "./support.ts"

const text = (piece, times) => [{ type: "text", text: piece.repeat(times) }]
const prose = (words) => text("word ", words)
const dropped = (contextWindow?) => ({ _tag: "InputDropped", contextWindow })

it.effect.each([
  { what: "only the question was read", documents: prose(9000), count: 30, reason: dropped() },
  { what: "cut to the context", documents: prose(4000), count: 4096, reason: dropped(4096) },
  { what: "cut to one token less", documents: prose(4000), count: 4095, reason: dropped(4096) },
  { what: "cut to half", documents: text("7,318,204.55 ", 400), count: 2050, reason: dropped(4096) },
  { what: "cut to half, after a start token", documents: prose(9000), count: 4099, reason: dropped(8192) },
  { what: "cut to half the configured size", documents: prose(40_000), count: 16_002, reason: dropped(32_000) },
  { what: "cut to a size of its own", documents: prose(9000), count: 6000, reason: dropped(6000) },
  { what: "Chinese, cut", documents: text("灯塔守护人", 2000), count: 3000, reason: dropped(3000) },
  { what: "pictures, cut", documents: Array(4).fill(image), count: 4096, reason: dropped(4096) },
  { what: "all read", documents: prose(9000), count: 9100 },
  { what: "Chinese, all read", documents: text("灯塔守护人", 2000), count: 6000 },
  { what: "rules and leaders, which pack tightly", documents: text(`Index ${".".repeat(80)}\n`, 900), count: 3700 },
  { what: "a round count for an input too short to overflow", documents: prose(1800), count: 2050 },
  { what: "most of it cached", documents: prose(9000), count: 30, cached: 9070 },
  { what: "no count", documents: prose(9000), count: 0 },
])("a local server's count tells: $what", ({ documents, count, cached, reason }) =>
  Effect.gen(function* () {
    const usage = { prompt_tokens: count, prompt_tokens_details: { cached_tokens: cached } }
    const options = { provider: "local", contextWindow: 32_000, request: { documents } }
    const outcome = yield* outcomeOf("chat", streaming([...wire.chat("Yes."), { usage }]), options)
    expect(outcome.reason ?? outcome.text).toEqual(reason ?? "Yes.")
  }),
)
