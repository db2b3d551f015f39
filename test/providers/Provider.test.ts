import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Tracer from "effect/Tracer"
import { refusing, streaming, wire } from "../support/servers.ts"
import { COUNTED, counted, error, outcomeOf, WAYS } from "./support.ts"

const ENDINGS = {
  anthropic: {
    complete: ["end_turn", "stop_sequence"],
    cut: ["max_tokens", "model_context_window_exceeded"],
    Refused: ["refusal"],
    BadReply: ["schema_enforcement_failed", "pause_turn", "tool_use"],
  },
  google: {
    complete: ["STOP"],
    cut: ["MAX_TOKENS", "CONTINUATION"],
    Refused: [
      "SAFETY",
      "RECITATION",
      "BLOCKLIST",
      "PROHIBITED_CONTENT",
      "SPII",
      "LANGUAGE",
      "ESCALATION",
      "MODEL_ARMOR",
      "PUP_LIMITED_DISABLED",
    ],
    BadReply: ["OTHER", "MALFORMED_RESPONSE", "FINISH_REASON_UNSPECIFIED"],
  },
  chat: { complete: ["stop", "eos"], cut: ["length"], Refused: ["content_filter"], BadReply: ["error", "tool_calls"] },
  responses: {
    complete: ["completed"],
    cut: ["max_output_tokens", "reasoning_deadline_exceeded"],
    Refused: ["content_filter"],
    BadReply: ["max_messages", "steered"],
  },
}

describe.each(WAYS)("through $name, hosted: $hosted", ({ name, hosted }) => {
  const verdictOn = (events) =>
    Effect.map(
      outcomeOf(name, streaming(events), { hosted }),
      ({ reason, text, truncated }) => reason?._tag ?? (text === "Yes." && (truncated ? "cut" : "complete")),
    )
  const endings = Object.entries(ENDINGS[name]).flatMap(([verdict, words]) => words.map((word) => ({ word, verdict })))
  const unknown = ["a_new_reason", "constructor"].map((word) => ({ word, verdict: "BadReply" }))

  it.effect.each([...endings, ...unknown])("an answer that ends with $word is $verdict", ({ word, verdict }) =>
    Effect.map(verdictOn(wire[name]("Yes.", word)), (found) => expect(found).toBe(verdict)),
  )

  it.effect("a blank answer fails, however it ends", () =>
    Effect.gen(function* () {
      expect(yield* verdictOn(wire[name](" \n"))).toBe("BadReply")
      expect(yield* verdictOn(wire[name]("<think>Hmm.", ENDINGS[name].cut[0]))).toBe("BadReply")
    }),
  )

  it.effect("tokens are counted, for a billed failure too", () =>
    Effect.gen(function* () {
      expect((yield* outcomeOf(name, streaming(counted(name, "Yes.")), { hosted })).usage).toEqual(COUNTED)
      const refused = yield* outcomeOf(name, streaming(counted(name, "No", ENDINGS[name].Refused[0])), { hosted })
      expect([refused.reason._tag, refused.usage]).toEqual(["Refused", COUNTED])
    }),
  )
})

it.effect.each([
  ["google", [{ promptFeedback: { blockReason: "SAFETY" } }], "Refused"],
  ["chat", [{ choices: [{ delta: { refusal: "I cannot." }, finish_reason: "stop" }] }], "Refused"],
  ["responses", [{ type: "response.refusal.done", refusal: "I cannot." }, ...wire.responses("")], "Refused"],
  ["responses", [{ type: "response.completed", response: { status: "cancelled" } }], "BadReply"],
  ["responses", wire.responses({ not: "text" }), "BadReply"],
  ["anthropic", [{ type: "message_start" }], "Unavailable"],
  ["anthropic", wire.anthropic("Yes.", null), "Unavailable"],
] as const)("no answer is read from %j", ([name, events, reason]) =>
  Effect.map(outcomeOf(name, streaming(events)), (outcome) => expect(outcome.reason._tag).toBe(reason)),
)

it.effect("thinking that comes as a part of its own is left out", () =>
  Effect.gen(function* () {
    const parts = ["thinking", "text"].map((type) => ({ type, text: `${type}.` }))
    expect((yield* outcomeOf("chat", streaming(wire.chat(parts)))).text).toBe("text.")
  }),
)

it.effect.each([
  [undefined, undefined],
  [{ prompt_tokens: "many", completion_tokens: -1 }, undefined],
  [{ prompt_tokens: 400, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 600 } }, COUNTED],
] as const)("a gateway's count of %j is read with care", ([usage, tokens]) =>
  Effect.map(outcomeOf("chat", streaming([...wire.chat("Yes."), { usage }])), (reply) =>
    expect(reply).toEqual({ text: "Yes.", truncated: false, usage: tokens }),
  ),
)

it.effect("an empty count does not replace a real one", () =>
  Effect.map(outcomeOf("google", streaming([...counted("google", "Yes."), { usageMetadata: {} }])), ({ usage }) =>
    expect(usage).toEqual(COUNTED),
  ),
)

describe("the span", () => {
  const attributesOf = Effect.fnUntraced(function* (name, respond, options) {
    const spans = []
    const tracer = Tracer.make({ span: (options) => spans[spans.push(new Tracer.NativeSpan(options)) - 1] })
    yield* Effect.withTracer(outcomeOf(name, respond, options), tracer)
    return Object.fromEntries(spans.find(({ name }) => name === "Provider.ask").attributes)
  })

  it.effect("has OpenTelemetry's GenAI attributes, and no content", () =>
    Effect.gen(function* () {
      expect(yield* attributesOf("google", streaming(counted("google", "Yes.", "STOP", "m-001")), {})).toEqual({
        "gen_ai.operation.name": "generate_content",
        "gen_ai.provider.name": "gcp.gemini",
        "gen_ai.output.type": "text",
        "gen_ai.request.model": "m",
        "gen_ai.request.max_tokens": 4096,
        "gen_ai.response.model": "m-001",
        "gen_ai.response.finish_reasons": ["STOP"],
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.output_tokens": 50,
        "gen_ai.usage.cache_read.input_tokens": 600,
        "gen_ai.usage.cache_creation.input_tokens": 0,
      })
    }),
  )

  it.effect("names the kind of a failure", () =>
    Effect.map(attributesOf("chat", refusing(429, error({})), {}), (attributes) =>
      expect(attributes).toMatchObject({ "gen_ai.provider.name": "openai", "error.type": "RateLimited" }),
    ),
  )
})
