import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { node } from "../support/process.ts"
import { modelServer } from "../support/servers.ts"

describe("the examples, on the built package", () => {
  it.live.each([
    ["agent", /^pdf \{"pdf":"fixtures\/invoice.pdf".*\nPayment is due by 3 April 2025\.\n$/],
    ["scheme", /^# Invoice 2041\n/],
    ["extractor", /^(page \d: Recognised from \d+ bytes.\n){3}$/],
    ["vercel", /^Pictures shown: 1\n$/],
  ] as const)("%s", ([name, printed]) =>
    Effect.gen(function* () {
      expect(yield* node([`examples/${name}.ts`])).toEqual({
        code: 0,
        stdout: expect.stringMatching(printed),
        stderr: "",
      })
    }),
  )

  it.live("invoice", () =>
    Effect.gen(function* () {
      const answer = { number: "2041", due: "2025-04-03", items: [], total: 97.5, currency: "EUR" }
      const citations = [{ file: "invoice.pdf", page: 1, quote: "Payment is due by 3 April 2025" }]
      const { url } = yield* modelServer(JSON.stringify({ answer, citations }))
      expect(yield* node(["examples/invoice.ts"], { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: url })).toEqual({
        code: 0,
        stdout: "Invoice 2041: 97.5 EUR, due in 2025\nfound, page 1: Payment is due by 3 April 2025\n",
        stderr: "",
      })
    }),
  )
})
