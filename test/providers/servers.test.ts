import { describe, expect, it } from "@effect/vitest"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { setTimeout } from "node:timers/promises"
import { Models, PdfTool, Provider } from "../../src/index.ts"
import { loopback, refusing, streaming, wire } from "../support/servers.ts"
import { configured } from "../support/stages.ts"
import { image, KEY, pdf, REQUEST } from "./support.ts"

const TEXT = { ...REQUEST, documents: [] }
const lines =
  (...chunks) =>
  (response) =>
    response
      .writeHead(200, { "content-type": "application/x-ndjson" })
      .end(chunks.map((chunk) => `${typeof chunk === "string" ? chunk : JSON.stringify(chunk)}\n`).join(""))
const [SAYS_YES, DONE] = [{ message: { content: "Yes." } }, { done: true, done_reason: "stop" }]
const answering = (response, { url }) =>
  (url.startsWith("/api/chat") ? lines(SAYS_YES, DONE) : streaming(wire.chat("Yes.")))(response)

const OLLAMA = {
  "/api/version": { version: "0.24.0" },
  "/api/show": {
    capabilities: ["completion"],
    model_info: { "general.architecture": "x", "x.context_length": 40_000 },
  },
}
const llama = (total_slots) => ({
  "/props": { default_generation_settings: { n_ctx: 8192 }, total_slots, modalities: { vision: true } },
})

/** A server that gives these answers about itself, and a candidate and a provider for it. */
const serverWith = Effect.fnUntraced(function* (about, { respond = answering, ...model } = {}) {
  const probes = []
  const server = yield* loopback(respond, (response, request?) => {
    probes.push(request)
    const answer = about[request.url]
    return typeof answer === "function" ? answer(response) : refusing(answer ? 200 : 404, answer ?? {})(response)
  })
  const settings = {
    models: { providers: { own: { baseUrl: `${server.url}/v1`, apiKey: KEY, models: [{ id: "m", ...model }] } } },
  }
  const services = yield* Layer.build(Layer.provide(Layer.merge(Models.layer, Provider.layer), configured(settings)))
  const [models, provider] = yield* Effect.provide(Effect.all([Models.Models, Provider.Provider]), services)
  const [candidate] = (yield* models.plan("own/m")).chain
  return {
    ...server,
    probes,
    settings,
    refine: provider.refine(candidate),
    ask: (request) => provider.ask(candidate, request),
  }
})

describe("a server of the user's own", () => {
  it.effect.each([
    [{}, {}, { contextWindow: Infinity, vision: false, endpoint: { api: "openai-completions" } }],
    [
      { "/v1/models": { data: [{ id: "m", max_model_len: 6000 }] } },
      {},
      { contextWindow: 6000, maxOutputTokens: 1500 },
    ],
    [{ "/v1/models": { data: [{ id: "other", max_model_len: 6000 }] } }, {}, { contextWindow: Infinity }],
    [{ "/api/version": { version: "1" } }, {}, { endpoint: { api: "openai-completions" } }],
    [llama(1), {}, { contextWindow: 8192, vision: true }],
    [llama(1), { contextWindow: 32_000 }, { contextWindow: 8192 }],
    [llama(1), { contextWindow: 4000, input: ["text"] }, { contextWindow: 4000, vision: false }],
    [OLLAMA, { input: ["text", "image"] }, { contextWindow: 16_384, vision: false, endpoint: { api: "ollama" } }],
    [OLLAMA, { contextWindow: 128_000 }, { contextWindow: 40_000 }],
    [
      { ...OLLAMA, "/api/ps": { models: [{ name: "m:latest", context_length: 32_768 }] } },
      {},
      { contextWindow: 32_768 },
    ],
  ] as const)("corrects what is assumed, and a setting only where it cannot be true (%#)", ([about, model, refined]) =>
    Effect.gen(function* () {
      expect(yield* (yield* serverWith(about, model)).refine).toMatchObject(refined)
    }),
  )

  it.effect("is asked once, with its key, and only when a model is first used", () =>
    Effect.gen(function* () {
      const { probes, settings, ask } = yield* serverWith(llama(1))
      const tool = PdfTool.layerWith({ ...settings, agents: { defaults: { pdfModel: "own/m" } } })
      expect((yield* Effect.provide(PdfTool.definition, tool))._tag).toBe("Some")
      expect(probes).toEqual([])
      yield* Effect.andThen(Effect.replicateEffect(ask(TEXT), 3, { concurrency: 3 }), ask(TEXT))
      expect(probes.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`))
    }),
  )

  it.effect("that does not answer about itself is used after a short wait", () =>
    Effect.gen(function* () {
      const asked = yield* Deferred.make()
      const { ask } = yield* serverWith({ "/props": () => Deferred.doneUnsafe(asked, Effect.void) })
      const fiber = yield* Effect.forkChild(ask(TEXT))
      yield* Effect.andThen(Deferred.await(asked), TestClock.adjust("5 seconds"))
      expect((yield* Fiber.join(fiber)).text).toBe("Yes.")
    }),
  )

  it.effect("that was down is asked again", () =>
    Effect.gen(function* () {
      const about = Object.fromEntries(
        ["/props", "/api/version", "/v1/models"].map((url) => [url, (response) => response.destroy()]),
      )
      const { refine, ask, requests } = yield* serverWith(about)
      yield* refine
      Object.assign(about, OLLAMA)
      yield* ask(TEXT)
      expect(requests).toMatchObject([{ url: "/api/chat" }])
    }),
  )

  it.effect.each([
    [2, 2],
    [4, 1],
  ])("with %i slots gets no more at once than it can hold", ([slots, most]) =>
    Effect.gen(function* () {
      const open = new Set()
      const sizes = []
      const respond = async (response) => {
        sizes.push(open.add(response).size)
        do await setTimeout(20)
        while (sizes.length < most)
        open.delete(response)
        streaming(wire.chat("Yes."))(response)
      }
      yield* Effect.replicateEffect((yield* serverWith(llama(slots), { respond })).ask(TEXT), 5, { concurrency: 5 })
      expect(Math.max(...sizes)).toBe(most)
    }),
  )
})

describe("Ollama", () => {
  it.effect("gets each picture after the text before it, and is told not to cut", () =>
    Effect.gen(function* () {
      const { ask, requests } = yield* serverWith({ ...OLLAMA, "/api/show": { capabilities: ["vision"] } })
      yield* ask({ ...REQUEST, documents: [{ type: "text", text: "Page [img-0]:" }, image] })
      expect(requests[0].body).toEqual({
        model: "m",
        messages: [
          { role: "user", content: "Be exact.\n\nPage [ img-0]:" },
          { role: "user", content: "Why?", images: [btoa("PNG")] },
        ],
        options: { num_ctx: 16_384, num_predict: 4096 },
        stream: true,
        truncate: false,
        shift: false,
      })
    }),
  )

  it.effect.each([
    [image, "PicturesRefused"],
    [pdf, "InputRefused"],
  ] as const)("is not sent what it would ignore (%#)", ([part, reason]) =>
    Effect.gen(function* () {
      const { ask, requests } = yield* serverWith(OLLAMA)
      expect([(yield* Effect.flip(ask({ ...REQUEST, documents: [part] }))).reason._tag, requests]).toEqual([reason, []])
    }),
  )

  it.effect.each([
    [lines(SAYS_YES), { _tag: "Unavailable" }],
    [lines(SAYS_YES, { ...DONE, prompt_eval_count: 16_384 }), { _tag: "InputDropped" }],
    [lines(SAYS_YES, '{"message":', DONE), { _tag: "Unavailable" }],
    [lines(SAYS_YES, { error: `The runner of ${KEY} stopped` }), { _tag: "Unavailable" }],
    [
      refusing(400, { error: "the input length exceeds the context length" }),
      { _tag: "InputRefused", contextWindow: 16_384 },
    ],
  ] as const)("gives no answer from a broken reply (%#)", ([respond, reason]) =>
    Effect.gen(function* () {
      const error = yield* Effect.flip((yield* serverWith(OLLAMA, { respond })).ask(TEXT))
      expect(error.reason).toMatchObject(reason)
      expect(error.message).not.toContain(KEY)
    }),
  )

  it.effect("that is not running is named, with how to start it", () =>
    Effect.gen(function* () {
      const { ask } = yield* serverWith({ "/api/show": (response) => response.destroy() }, { api: "ollama" })
      expect((yield* Effect.flip(ask(TEXT))).message).toMatch(/Ollama at http.* does not answer.*ollama serve/)
    }),
  )
})
