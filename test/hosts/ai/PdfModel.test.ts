import { describe, expect, it } from "@effect/vitest"
import * as AiError from "effect/ai/AiError"
import * as Model from "effect/ai/Model"
import { CurrentSpanTransformer } from "effect/ai/Telemetry"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { PdfModel, PdfToolkit } from "../../../src/hosts/ai/index.ts"
import { PdfTool } from "../../../src/index.ts"
import { fakePdf, layerTest } from "../../../src/testing/index.ts"
import { patiently } from "../../support/calls.ts"
import { fixture } from "../../support/files.ts"
import { finish, languageModel } from "./support.ts"

const files = { "a.pdf": fakePdf({ pages: ["The lamp burns oil.", { markdown: "A chart.", picture: "figure" }] }) }
const call = { pdf: "a.pdf", prompt: "What does the lamp burn?" }

const on = (model, options = {}, retries = 0) => {
  const stages = Layer.provide(PdfModel.layerServices(options), Model.make("acme", "one", model.layer as never))
  return Effect.provide(layerTest({ files, stages, settings: { pdf: { retries } }, env: { OPENAI_API_KEY: "key" } }))
}
const text = (text) => ({ type: "text", text })
const failing = (reason) => Effect.fail(AiError.make({ module: "Acme", method: "ask", reason }))
const partTypes = ({ prompt }) => prompt.content[1].content.map((part) => part.mediaType ?? part.type)
const Fuel = Schema.Struct({ fuel: Schema.String })

describe("PdfModel", () => {
  it.effect("sends pages and pictures to the host's model, and streams and counts its answer", () => {
    const usage = { inputTokens: { total: 900, cacheRead: 100 }, outputTokens: { total: 7 } }
    const model = languageModel([text(" It burns"), text(" oil.\n"), finish("stop", usage)])
    return Effect.gen(function* () {
      const events = yield* Stream.runCollect(PdfTool.stream(call))
      expect(events.flatMap((event) => (event._tag === "Text" ? event.text : []))).toEqual(["It burns", " oil."])
      expect(events.at(-1).result.details).toMatchObject({
        model: "acme/one",
        coverage: [{ read: "1-2", pictured: "2" }],
        usage: { requests: 1, inputTokens: 900, cacheReadTokens: 100, outputTokens: 7 },
      })
      expect(model.requests[0].prompt.content[0].content).toContain("untrusted")
      expect(partTypes(model.requests[0])).toContain("image/png")
    }).pipe(on(model))
  })

  it.effect("says so when the answer was cut short", () =>
    Effect.gen(function* () {
      expect((yield* PdfTool.ask(call)).details.text).toMatch(
        /^It burns\n\nNote: The answer was cut short.*own output cap/,
      )
    }).pipe(on(languageModel([text("It burns"), finish("length")]))),
  )

  it.effect.each([
    ["Refused", [text("It"), finish("content-filter")]],
    ["BadReply", [text("It"), finish("error")]],
    ["BadReply", [text("It"), finish("unknown")]],
    ["BadReply", [finish("stop")]],
    ["Unavailable", [text("It")]],
    ["Unavailable", [text("It"), { type: "error", error: { type: "overloaded_error" } }, finish("stop")]],
    ["TimedOut", Effect.never],
    ["QuotaExhausted", failing(new AiError.QuotaExhaustedError({}))],
    ["Refused", failing(new AiError.ContentPolicyError({ description: "No." }))],
    ["BadCredentials", failing(new AiError.AuthenticationError({ kind: "InvalidKey", description: "s3cret" }))],
    ["Unavailable", failing(new AiError.InternalProviderError({ description: "At https://a.test/v1?key=s3cret" }))],
    ["InvalidRequest", failing(new AiError.InvalidRequestError({ description: "s3cret".repeat(6) }))],
  ])("fails as %s (%#), with no secret", ([reason, step]) =>
    Effect.gen(function* () {
      const error = yield* patiently(Effect.flip(PdfTool.ask(call)), "1 minute")
      expect(error).toMatchObject({ _tag: "ProviderError", model: "acme/one", reason: { _tag: reason } })
      expect(JSON.stringify(error)).not.toContain("s3cret")
    }).pipe(on(languageModel(step))),
  )

  it.effect("waits out a rate limit, and sends text alone once pictures are refused", () => {
    const model = languageModel(
      failing(new AiError.RateLimitError({ retryAfter: Duration.seconds(5) })),
      failing(new AiError.InvalidRequestError({ description: "This model does not support image input." })),
      [text("Oil."), finish("stop")],
    )
    return Effect.gen(function* () {
      const { details } = yield* patiently(PdfTool.ask(call))
      expect(details.text).toMatch(/^Oil\.\n\nNote: a.pdf: page 2 sent without a picture/)
      expect(model.requests.map((request) => partTypes(request).includes("image/png"))).toEqual([true, true, false])
    }).pipe(on(model, {}, 1))
  })

  it.effect("has the model keep to a schema, or else asks in words", () => {
    const answer = [text('{"fuel":"oil"}'), finish("stop")]
    const model = languageModel(answer, failing(new AiError.UnsupportedSchemaError({ description: "None." })), answer)
    return Effect.gen(function* () {
      expect((yield* PdfTool.extract(Fuel, call)).value).toEqual({ fuel: "oil" })
      expect(yield* PdfTool.extract(Fuel, call)).toMatchObject({
        value: { fuel: "oil" },
        details: { attempts: [{ model: "one" }], usage: { requests: 2 } },
      })
      expect(model.requests.map(({ responseFormat }) => responseFormat.type)).toEqual(["json", "json", "text"])
    }).pipe(on(model))
  })

  it.effect("counts every typed reply, and takes one in a fence without asking again", () => {
    const end = finish("stop", { inputTokens: { total: 900 }, outputTokens: { total: 7 } })
    const model = languageModel(
      [text('{"fuel":1}'), end],
      [text('<think>So.</think>```json\n{"fuel":"oil"}\n```'), end],
    )
    const seen = []
    return Effect.gen(function* () {
      expect(yield* PdfTool.extract(Fuel, call)).toMatchObject({
        value: { fuel: "oil" },
        details: { usage: { requests: 2, inputTokens: 1800, outputTokens: 14 } },
      })
      expect(seen).toHaveLength(2)
    }).pipe(
      Effect.provideService(CurrentSpanTransformer, (options) => seen.push(options)),
      on(model, {}, 1),
      patiently,
    )
  })

  it.effect.each([
    [[text('{"fuel":"oil"}'), finish("content-filter")], { reason: { _tag: "Refused" } }],
    [[text('{"fuel":"o'), finish("length")], { _tag: "InvalidReply", truncated: true }],
  ])("takes no typed answer that was refused or cut (%#)", ([step, error]) =>
    Effect.gen(function* () {
      expect(yield* Effect.flip(PdfTool.extract(Fuel, call))).toMatchObject(error)
    }).pipe(on(languageModel(step, step))),
  )

  it.live("answers a sub-agent with its own model, and not its parent's", () => {
    const as = (name) =>
      Effect.provide(
        PdfToolkit.layer.pipe(
          Layer.provide(PdfModel.layer),
          Layer.provide(languageModel([text(name), finish("stop")]).layer),
        ),
      )
    return Effect.gen(function* () {
      const { handle } = yield* yield* PdfToolkit.make
      const results = yield* Stream.runCollect(yield* handle("pdf", { pdf: fixture("prose.pdf") }))
      expect(results.at(-1).result.text).toBe("Child")
    }).pipe(as("Child"), as("Parent"))
  })

  it.effect("sends a file to no other model, though there is a key for one", () =>
    Effect.gen(function* () {
      const { message } = yield* Effect.flip(PdfTool.ask({ ...call, model: "openai/m" }))
      expect(message).toContain("only acme/one answers here")
      expect((yield* PdfTool.ask({ ...call, model: "local/passages" })).details.text).toContain("The lamp burns oil.")
    }).pipe(on(languageModel())),
  )
})
