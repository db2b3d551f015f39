/** A test of a program that uses the tool, with no file, thread, key or network. */
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Schema } from "effect"
import { PdfTool } from "effect-pdf"
import { fakePdf, layerTest, scriptedProvider } from "effect-pdf/testing"
import { TestClock } from "effect/testing"

/** The program under test. A locked invoice has no known total. */
const totalOf = (pdf: string) =>
  PdfTool.extract(Schema.Struct({ total: Schema.Finite }), { pdf }).pipe(
    Effect.map(({ value }) => value.total),
    Effect.catchTag("PasswordRequired", () => Effect.undefined),
  )

const files = {
  "open.pdf": fakePdf({ pages: ["Total: 97.50"] }),
  "locked.pdf": fakePdf({ pages: ["Total: 12.00"], password: "secret" }),
}

it.effect("gets the total, even after a rate limit", () =>
  Effect.gen(function* () {
    const provider = scriptedProvider({ _tag: "RateLimited" }, '{ "total": 97.5 }')
    const call = yield* Effect.forkChild(Effect.provide(totalOf("open.pdf"), layerTest({ files, provider })))
    yield* TestClock.adjust("1 minute")

    expect(yield* Fiber.join(call)).toBe(97.5)
    expect(provider.calls.map(({ pages }) => pages[0]?.markdown)).toEqual(["Total: 97.50", "Total: 97.50"])
  }),
)

it.effect("asks no model about a locked invoice", () =>
  Effect.gen(function* () {
    const provider = scriptedProvider()
    expect(yield* Effect.provide(totalOf("locked.pdf"), layerTest({ files, provider }))).toBeUndefined()
    expect(provider.calls).toEqual([])
  }),
)
