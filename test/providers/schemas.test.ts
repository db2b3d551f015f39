import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema"
import { expect, it } from "@effect/vitest"
import * as Schema from "effect/Schema"
import { toStrictJsonSchema } from "openai/lib/transform"
import { closedSchema } from "../../src/providers/schemas.ts"

const holding = (value) => ({ type: "object", properties: { value }, required: ["value"] })

it("closes an Effect schema into one that both SDKs accept, and OpenAI's leaves as it is", () => {
  const Line = Schema.Struct({ type: Schema.Literal("line"), pattern: Schema.optionalKey(Schema.NonEmptyString) })
  const { schema, definitions } = Schema.toJsonSchemaDocument(
    Schema.Struct({
      lines: Schema.NonEmptyArray(Line.annotate({ identifier: "Line" })),
      total: Schema.NullOr(Schema.Int.check(Schema.isGreaterThan(0))),
      paid: Schema.optional(Schema.Union([Schema.Boolean, Schema.Struct({ on: Schema.String })], { mode: "oneOf" })),
    }),
  )
  const given = { ...schema, $defs: definitions }
  const strict = closedSchema(given)
  expect(toStrictJsonSchema(strict)).toEqual(strict)
  expect(strict.$defs.Line.properties.pattern).toEqual({ anyOf: [{ type: "string" }, { type: "null" }] })
  expect(transformJSONSchema(strict).required).toEqual(["lines", "total", "paid"])
})

it("keeps only the formats that both take", () => {
  const closed = (format) => closedSchema(holding({ type: "string", format })).properties.value
  expect([closed("date"), closed("iban")]).toEqual([{ type: "string", format: "date" }, { type: "string" }])
})

it.each([
  { type: "object", additionalProperties: { type: "number" } },
  { type: "object" },
  { type: "object", patternProperties: { "^a": { type: "string" } }, additionalProperties: false },
  { type: "object", properties: { a: { type: "string" } }, required: ["b"] },
  { ...holding({ type: "string" }), anyOf: [holding({ type: "number" })] },
  { allOf: [holding({ type: "string" })] },
  { type: "array" },
  { type: "array", prefixItems: [{ type: "string" }], items: { type: "number" } },
  { $ref: "#/definitions/Line" },
  {},
  true,
])("does not narrow %j, which allows more than a closed schema can", (value) => {
  expect(closedSchema(holding(value))).toBeUndefined()
})
