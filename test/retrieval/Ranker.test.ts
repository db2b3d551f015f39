import { describe, expect, it } from "@effect/vitest"
import * as EmbeddingModel from "effect/ai/EmbeddingModel"
import * as Cache from "effect/Cache"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import { PdfTool } from "../../src/index.ts"
import * as Provider from "../../src/providers/Provider.ts"
import * as Ranker from "../../src/retrieval/Ranker.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../src/testing/index.ts"
import { FILLER } from "./pages.ts"

/** The recipe in the manual. */
const withEmbeddings = Layer.effect(
  Ranker.Ranker,
  Effect.gen(function* () {
    const [byWords, model] = yield* Effect.all([Ranker.Ranker, EmbeddingModel.EmbeddingModel])
    const cache = yield* Cache.makeWith(model.embed, {
      capacity: 10_000,
      timeToLive: (exit) => (Exit.isSuccess(exit) ? "1 hour" : 0),
    })
    const embed = (text: string) => Effect.map(Cache.get(cache, text.slice(0, 8000) || "blank"), ({ vector }) => vector)
    const score: Ranker.Service["score"] = Effect.fn(function* (query, corpus) {
      const matches = yield* byWords.score(query, corpus)
      const texts = [query, ...corpus.pages.map((page) => page.markdown)]
      const [asked = [], ...pages] = yield* Effect.forEach(texts, embed, { concurrency: 64 }).pipe(
        Effect.tapError(Effect.logWarning),
        Effect.orElseSucceed(() => []),
      )
      return matches.map(({ score, found }, index) => {
        const similarity = pages[index]?.reduce((sum, x, at) => sum + x * (asked[at] ?? 0), 0) ?? 0
        return { score: score + similarity, found: found || similarity > 0.5 }
      })
    })
    return { score }
  }),
)

/** Knows one thing: that a boat is a ferry. */
const boats = Layer.effect(
  EmbeddingModel.EmbeddingModel,
  EmbeddingModel.make({
    embedMany: ({ inputs }) =>
      Effect.succeed({
        results: inputs.map((text) => (/boat|ferry/.test(text) ? [1, 0] : [0, 1])),
        usage: { inputTokens: undefined },
      }),
  }),
)
const files = { "/a.pdf": fakePdf({ pages: Array(100).fill(FILLER).with(62, "The ferry leaves at noon.") }) }
const embeddings = Layer.provide(withEmbeddings, boats)

describe.each([
  ["the built-in ranker", Layer.empty, false],
  ["a ranker with the host's embedding model", embeddings, true],
])("%s", (_name, stages: Layer.Layer<never>, knowsBoats) => {
  it.effect("serves search", () =>
    Effect.gen(function* () {
      const { hits } = yield* PdfTool.search({ pdf: "/a.pdf", query: "boat" })
      expect(hits.map(({ page }) => page)).toEqual(knowsBoats ? [63] : [])
    }).pipe(Effect.provide(layerTest({ files, stages }))),
  )

  it.effect("serves ask", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider("At noon.")
      yield* Effect.provide(
        PdfTool.ask({ pdf: "/a.pdf", prompt: "Which boat?" }),
        layerTest({ files, stages, provider }),
      )
      expect(JSON.stringify(provider.calls[0]).includes('number=\\"63\\"')).toBe(knowsBoats)
    }),
  )

  it.effect("serves local/passages", () =>
    Effect.gen(function* () {
      const { details } = yield* PdfTool.ask({
        pdf: "/a.pdf",
        prompt: "Which boat?",
        pages: "50-65",
        model: "local/passages",
      })
      expect(details.text.includes("ferry leaves")).toBe(knowsBoats)
    }).pipe(Effect.provide(layerTest({ files, stages: Layer.merge(stages, Provider.layer) as never }))),
  )
})
