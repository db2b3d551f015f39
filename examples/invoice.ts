/** An invoice as a typed value. It needs a key, such as `ANTHROPIC_API_KEY`. */
import { NodeRuntime } from "@effect/platform-node"
import { Console, Effect, Schema } from "effect"
import { PdfTool } from "effect-pdf"

const Invoice = Schema.Struct({
  number: Schema.String,
  due: Schema.Date.annotate({ description: "The day that payment is due, as YYYY-MM-DD" }),
  items: Schema.Array(Schema.Struct({ name: Schema.String, amount: Schema.Finite })),
  total: Schema.Finite,
  currency: Schema.Literals(["EUR", "GBP", "USD"]),
})

const program = Effect.gen(function* () {
  const { value, details } = yield* PdfTool.extract(Invoice, { pdf: "fixtures/invoice.pdf", cite: true })
  yield* Console.log(`Invoice ${value.number}: ${value.total} ${value.currency}, due in ${value.due.getUTCFullYear()}`)
  for (const { page, quote, status } of details.citations ?? []) yield* Console.log(`${status}, page ${page}: ${quote}`)
})

NodeRuntime.runMain(Effect.provide(program, PdfTool.layer))
