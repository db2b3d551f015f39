import { describe, expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"
import { PdfTool, ProviderError } from "../../src/index.ts"
import { scriptedProvider } from "../../src/testing/index.ts"
import { ownModels, patiently, toolOver } from "../support/calls.ts"
import { SCAN, textPages } from "../support/stages.ts"

const pdfs = { "a.pdf": ["Alpha."], "long.pdf": textPages(30), "scan.pdf": Array(5).fill(SCAN) }
const twoModels = ownModels({ id: "a" }, { id: "b" })
const ask = (provider, input = {}, settings = twoModels) =>
  patiently(Effect.provide(PdfTool.ask({ pdf: "/a.pdf", ...input }), toolOver(pdfs, provider, settings)))
const tokens = { inputTokens: 100, outputTokens: 10, cacheReadTokens: 40, cacheWriteTokens: 5 }
const billed = (costUsd?) => ({ text: "Yes.", truncated: false, usage: { ...tokens, costUsd } })

describe("usage", () => {
  it.effect("adds up every request, a billed failure too", () =>
    Effect.gen(function* () {
      const refusal = new ProviderError({
        model: "own/a",
        reason: { _tag: "Refused" },
        detail: "no",
        usage: billed(0.5).usage,
      })
      const provider = scriptedProvider(({ model, pages }) =>
        model === "own/a" && pages.length === 0 ? Effect.fail(refusal) : billed(0.5),
      )
      expect((yield* ask(provider, { pdf: "/scan.pdf" })).details.usage).toStrictEqual({
        requests: 4,
        inputTokens: 400,
        outputTokens: 40,
        cacheReadTokens: 160,
        cacheWriteTokens: 20,
        costUsd: 2,
      })
    }),
  )

  it.effect("is on the error of a call that fails after it has paid", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider(billed(1), billed(1), { _tag: "Refused" })
      const error = yield* Effect.flip(ask(provider, { pdf: "/scan.pdf" }, ownModels({ id: "a" })))
      expect(error).toMatchObject({ reason: { _tag: "Refused" }, usage: { inputTokens: 200, costUsd: 2 } })
    }),
  )

  it.effect.each([billed(), "Not counted."])("gives no cost where one request has no price (%#)", (unpriced) =>
    Effect.gen(function* () {
      const { details } = yield* ask(scriptedProvider(billed(1), unpriced, billed(1)), { pdf: "/scan.pdf" })
      expect(details.usage).not.toHaveProperty("costUsd")
    }),
  )
})

describe("the call's deadline", () => {
  const hurried = { ...twoModels, pdf: { callTimeoutSeconds: 20 } }

  it.effect("ends a call that runs past it", () =>
    Effect.gen(function* () {
      const error = yield* Effect.flip(
        ask(
          scriptedProvider(() => Effect.never),
          {},
          hurried,
        ),
      )
      expect(error).toMatchObject({ _tag: "CallTimedOut", message: expect.stringContaining("callTimeoutSeconds") })
    }),
  )

  it.effect("sends the call to the next model rather than wait past it", () =>
    Effect.gen(function* () {
      const provider = scriptedProvider({ _tag: "RateLimited", retryAfter: Duration.seconds(30) }, "Yes.")
      expect((yield* ask(provider, {}, hurried)).details.model).toBe("own/b")
      expect(yield* Clock.currentTimeMillis).toBeLessThan(20_000)
    }),
  )
})

describe("metrics", () => {
  it.effect("count pages, tokens, failures and retries", () =>
    Effect.gen(function* () {
      yield* ask(scriptedProvider({ _tag: "Unavailable" }, { _tag: "Refused" }, billed()), {
        pdf: "/long.pdf",
        pages: "1-25",
      })
      const counts = (yield* Metric.snapshot).map(
        ({ id, attributes, state }) => `${id} ${Object.values(attributes).sort().join(" ")} ${state.count}`,
      )
      expect(counts.sort()).toEqual([
        "effect_pdf_failed_attempts_total Refused own 1",
        "effect_pdf_failed_attempts_total Unavailable own 1",
        "effect_pdf_pages_total extracted 20",
        "effect_pdf_pages_total pictured 0",
        "effect_pdf_pages_total sent 20",
        "effect_pdf_pages_total unread 5",
        "effect_pdf_retries_total own 1",
        "effect_pdf_tokens_total input own 100",
        "effect_pdf_tokens_total output own 10",
      ])
    }).pipe(Effect.provideService(Metric.MetricRegistry, new Map())),
  )
})
