import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { AzureOpenAI } from "openai"
import { Models } from "../../src/index.ts"
import { loopback, refusing, streaming, wire } from "../support/servers.ts"
import { configured } from "../support/stages.ts"
import { askAt, counted, error, KEY, NAMES, newLedger, outcomeOf, pdf, sentBy } from "./support.ts"

const CUT = { anthropic: "max_tokens", google: "MAX_TOKENS", chat: "length", responses: "max_output_tokens" }

describe.each(NAMES)("through %s", (name) => {
  const cutThen = Effect.fnUntraced(function* (text, second, options = {}) {
    const first = streaming(counted(name, text, CUT[name]))
    const server = yield* loopback((response, _, count) => (count === 1 ? first : second)(response))
    const ledger = newLedger()
    const outcome = yield* Effect.catch(
      askAt(server, name, { raisedOutputTokens: 32_000, ledger, ...options }),
      Effect.succeed,
    )
    const caps = server.requests.map(({ body }) => Number(/"max\w*tokens":(\d+)/i.exec(JSON.stringify(body))[1]))
    return { outcome, caps, usage: ledger.usage() }
  })
  const answering = streaming(counted(name, "Yes."))

  it.effect.each([
    ["", {}, [4096, 32_000], "Yes."],
    ["Half", {}, [4096], "Half"],
    ["", { raisedOutputTokens: undefined }, [4096], undefined],
  ] as const)("a cut reply of no use is asked for again with more room: %j", ([text, options, caps, answer]) =>
    Effect.map(cutThen(text, answering, options), (got) => {
      expect([got.caps, got.outcome.text]).toEqual([caps, answer])
      expect(got.usage).toMatchObject({ requests: caps.length, inputTokens: 1000 * caps.length })
    }),
  )

  it.effect.each([streaming(wire[name]("", CUT[name])), refusing(400, error({}))])(
    "the cap is raised once, and stays the cause: %#",
    (second) =>
      Effect.map(cutThen("", second), ({ outcome, caps }) => {
        expect(caps).toHaveLength(2)
        expect(outcome.message).toContain("pdf.maxOutputTokens")
      }),
  )

  it.effect("an answer that stops at the cap is cut short, though it is called complete", () =>
    Effect.map(outcomeOf(name, answering, { maxOutputTokens: 50 }), (reply) => expect(reply.truncated).toBe(true)),
  )

  it.effect("half an emoji is not sent", () =>
    Effect.gen(function* () {
      const half = "😀".slice(0, 1)
      const documents = [
        { ...pdf, name: `a${half}.pdf` },
        { type: "text", text: half },
      ]
      const body = JSON.stringify((yield* sentBy(name, { request: { documents, prompt: `Why ${half}` } })).body)
      expect(body).toContain("Why \uFFFD")
      expect(body).not.toContain("\\ud83d")
    }),
  )
})

it.effect.each([
  [{}, 32_000],
  [{ pdf: { maxOutputTokens: 500 } }, undefined],
  [{ models: { providers: { openai: { models: [{ id: "m", maxTokens: 8000 }] } } } }, 8000],
  [{ models: { providers: { openai: { models: [{ id: "m", contextWindow: 40_000 }] } } } }, 10_000],
] as const)("a cap in the settings is never passed: %j", ([settings, raised]) =>
  Models.Models.use((models) => models.plan("openai/m")).pipe(
    Effect.map(({ chain }) => expect(chain[0].raisedOutputTokens).toBe(raised)),
    Effect.provide(Layer.provide(Models.layer, configured(settings, { OPENAI_API_KEY: KEY }))),
  ),
)

it.effect("Azure gets no store field, and its count of tokens is never taken for a cut", () =>
  Effect.gen(function* () {
    const usage = { prompt_tokens: 4096, completion_tokens: 1 }
    const server = yield* loopback(streaming([...wire.chat("Yes."), { choices: [], usage }]))
    const client = Redacted.make(new AzureOpenAI({ apiKey: KEY, apiVersion: "2024-10-21", endpoint: server.url }))
    const endpoint = { client, baseUrl: "https://example.openai.azure.com" }
    const reply = yield* askAt(server, "chat", {
      provider: "azure",
      endpoint,
      request: { prompt: "word ".repeat(4000) },
    })
    expect(reply.text).toBe("Yes.")
    expect(server.requests[0].body).not.toHaveProperty("store")
  }),
)
