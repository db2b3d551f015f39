import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { PdfTool } from "../../src/index.ts"
import { fakePdf, layerTest, scriptedProvider } from "../../src/testing/index.ts"

const extract = (schema, reply) =>
  PdfTool.extract(schema, { pdf: "a.pdf" }).pipe(
    Effect.map(({ value }) => value),
    Effect.catch(({ _tag }) => Effect.succeed(_tag)),
    Effect.provide(
      layerTest({
        files: { "a.pdf": fakePdf({ pages: ["Paid."] }) },
        provider: scriptedProvider(JSON.stringify(reply)),
        settings: { agents: { defaults: { pdfModel: "openai/m" } }, pdf: { retries: 0 } },
        env: { OPENAI_API_KEY: "key" },
      }),
    ),
  )

const Status = Schema.Literals(["Not paid", "Paid"]).annotate({ identifier: "Status" })
const Line = Schema.Union([
  Schema.Struct({ kind: Schema.Literal("Late fee"), note: Schema.optionalKey(Schema.String) }),
  Schema.Struct({ kind: Schema.Literal("Item") }),
])

it.effect.each([
  [Status, "Not Paid", "Not paid"],
  [Schema.Array(Schema.NullOr(Status)), ["PAID", null], ["Paid", null]],
  [Line, { kind: "Late Fee", note: "item" }, { kind: "Late fee", note: "item" }],
  [Line, { kind: "Late Fee", note: null }, { kind: "Late fee" }],
  [Schema.Union([Status, Schema.String]), "paid", "paid"],
  [Schema.Literals(["mW", "MW"]), "mW", "mW"],
  [Schema.Literals(["mW", "MW"]), "mw", "InvalidReply"],
  [Status, "Due", "InvalidReply"],
] as const)("an enum value is matched without regard to case, where one alone fits (%#)", ([schema, given, value]) =>
  Effect.map(extract(Schema.Struct({ it: schema }), { it: given }), (found) =>
    expect(found).toEqual(value === "InvalidReply" ? value : { it: value }),
  ),
)
