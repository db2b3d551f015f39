import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { streaming, wire } from "../support/servers.ts"
import { outcomeOf, pdf } from "./support.ts"

const text = (piece, times) => [{ type: "text", text: piece.repeat(times) }]
const prose = (words) => text("word ", words)
const dropped = (contextWindow?) => ({ _tag: "InputDropped", contextWindow })

it.effect.each([
  { what: "only the question was read", documents: prose(9000), count: 30, reason: dropped() },
  { what: "cut to the context", documents: prose(4000), count: 4096, reason: dropped(4096) },
  { what: "cut to a size of its own", documents: prose(9000), count: 6000, reason: dropped(6000) },
  { what: "Chinese, cut", documents: text("灯塔守护人", 2000), count: 3000, reason: dropped(3000) },
  { what: "a PDF, dropped", documents: [pdf, ...prose(60)], count: 73, reason: dropped() },
  { what: "a PDF, read", documents: [pdf, ...prose(60)], count: 340 },
  { what: "all read", documents: prose(9000), count: 9100 },
  { what: "Chinese, all read", documents: text("灯塔守护人", 2000), count: 6000 },
  { what: "rules and leaders, which pack tightly", documents: text(`Index ${".".repeat(80)}\n`, 900), count: 3700 },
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
