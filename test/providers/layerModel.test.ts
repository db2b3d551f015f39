import { describe, expect, it } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import OpenAI from "openai"
import { PdfTool, Provider } from "../../src/index.ts"
import { Ranker } from "../../src/retrieval/Ranker.ts"
import { fakePdf, layerFakeEngine, layerMemorySource } from "../../src/testing/index.ts"
import { modelServer } from "../support/servers.ts"

const files = { "a.pdf": fakePdf({ pages: ["The lamp burns oil.", { markdown: "A chart.", picture: "figure" }] }) }
const standIns = Layer.merge(layerFakeEngine, layerMemorySource(files))
const call = { pdf: "a.pdf", prompt: "What does the lamp burn?" }

const saying = (name, text) => Provider.layerModel({ name, ask: () => Effect.succeed(text) })
const over = (models, { slot = "platform", settings = {}, env = {} } = {}) =>
  Effect.provide(
    PdfTool.layerWith(
      { pdf: { retries: 0 }, ...settings },
      slot === "stages" ? { stages: models, platform: standIns } : { platform: Layer.merge(models, standIns) },
    ).pipe(Layer.provide(ConfigProvider.layer(ConfigProvider.fromEnv({ env })))) as Layer.Layer<PdfTool.PdfTool>,
  )

describe("Provider.layerModel", () => {
  it.effect.each(["stages", "platform"])("adds a model with no settings, given as %s", (slot) => {
    const quoting = Provider.layerModel({
      name: "acme/large",
      vision: true,
      ask: ({ documents, pages }) =>
        Effect.succeed(`${pages[0].markdown} ${documents.filter(({ type }) => type === "image").length} picture.`),
    })
    return Effect.gen(function* () {
      expect((yield* PdfTool.ask(call)).details).toMatchObject({
        model: "acme/large",
        text: "The lamp burns oil. 1 picture.",
      })
    }).pipe(over(quoting, { slot }))
  })

  it.effect("makes a chain of several, each of which can be named, and leaves out providers found by their keys", () =>
    Effect.gen(function* () {
      const vendor = yield* modelServer("From a vendor.")
      const down = Provider.layerModel({ name: "acme/down", ask: () => Effect.fail(new Error("It is down")) })
      const env = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: vendor.url }
      const tool = over(Layer.mergeAll(down, saying("acme/b", "B."), saying("other/c", "C.")), { env })
      const { details } = yield* tool(PdfTool.ask(call))
      expect(details).toMatchObject({ model: "acme/b", attempts: [{ error: expect.stringContaining("It is down") }] })
      expect((yield* tool(PdfTool.ask({ ...call, model: "other/c" }))).details.text).toMatch(/^C\./)
      expect((yield* tool(PdfTool.models())).chain.map(({ model }) => model)).toEqual(["down", "b", "c"])
      expect(vendor.requests).toEqual([])
    }),
  )

  it.effect("serves each tool that it is given to, and no other", () =>
    Effect.gen(function* () {
      const model = saying("acme/a", "A.")
      const names = Effect.map(PdfTool.models(), ({ chain }) => chain.map(({ model }) => model))
      expect(yield* names.pipe(over(model), over(model))).toEqual(["a"])
      expect(yield* names.pipe(over(Layer.empty), over(model))).toEqual([])
    }),
  )

  it.effect("is what local/passages is built on, which ranks with the tool's Ranker", () =>
    Effect.gen(function* () {
      const builtIn = yield* Ranker
      const charts = Layer.succeed(Ranker, { score: (_, corpus) => builtIn.score("chart", corpus) })
      const { details } = yield* over(charts, { slot: "stages" })(PdfTool.ask({ ...call, model: "local/passages" }))
      expect(details.text).toMatch(/\):\n\na.pdf, page 2:/)
    }),
  )

  it.effect("streams, counts tokens, and has the services of its layer", () => {
    const Word = Context.Service<string>("Word")
    const usage = { inputTokens: 90, outputTokens: 2, cacheReadTokens: 0, cacheWriteTokens: 0 }
    const ask = () => Stream.unwrap(Word.useSync((word) => Stream.make("It burns", ` ${word}.`, { usage })))
    const model = Layer.provide(Provider.layerModel({ name: "acme/a", vision: true, ask }), Layer.succeed(Word, "oil"))
    return Effect.gen(function* () {
      const events = yield* Stream.runCollect(PdfTool.stream(call))
      expect(events.flatMap((event) => (event._tag === "Text" ? event.text : []))).toEqual(["It burns", " oil."])
      expect(events.at(-1).result.details.usage).toMatchObject({ requests: 1, inputTokens: 90 })
    }).pipe(over(model))
  })

  it.effect.each([
    [Effect.succeed(" "), "BadReply"],
    [Effect.succeed({ text: "No.", ending: "refused" }), "Refused"],
    [Effect.fail({ reason: { _tag: "QuotaExhausted" }, detail: "No credit" }), "QuotaExhausted"],
    [Effect.tryPromise(() => Promise.reject(OpenAI.APIError.generate(401, {}, "No", new Headers()))), "BadCredentials"],
  ] as const)("is judged as any provider is (%#)", ([reply, reason]) =>
    Effect.map(Effect.flip(PdfTool.ask(call)), (error) =>
      expect(error).toMatchObject({ reason: { _tag: reason } }),
    ).pipe(over(Provider.layerModel({ name: "acme/a", ask: () => reply }))),
  )
})
