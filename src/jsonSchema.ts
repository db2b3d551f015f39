/** A JSON Schema from a user, as an Effect Schema that `extract` takes. */
import * as Effect from "effect/Effect"
import * as JsonSchema from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import * as SchemaRepresentation from "effect/SchemaRepresentation"
import { causeChain } from "./problems.ts"
import { InvalidArgument } from "./stages/Input.ts"
import { oneLine } from "./text.ts"

const SHAPING_KEYWORDS = ["type", "properties", "items", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"]

const TYPES: ReadonlySet<unknown> = new Set(["object", "array", "string", "number", "integer", "boolean", "null"])

/** People leave out the `type` that `properties` implies, and mean only the keys that they list. */
const asMeant =
  (closed: boolean) =>
  (node: JsonSchema.JsonSchema): JsonSchema.JsonSchema => {
    const unknown = [node.type ?? []].flat().find((type) => !TYPES.has(type))
    if (unknown !== undefined) throw new Error(`${JSON.stringify(unknown)} is not one of ${[...TYPES].join(", ")}`)
    return "properties" in node ? { type: "object", ...(closed && { additionalProperties: false }), ...node } : node
  }

export const schemaFromJson = (json: unknown): Effect.Effect<Schema.Codec<unknown>, InvalidArgument> => {
  const invalid = (problem: string): InvalidArgument => new InvalidArgument({ problem: `the schema ${problem}` })
  // An example of the answer is a valid schema too, and would let any reply through.
  if (!Predicate.isObject(json) || !SHAPING_KEYWORDS.some((keyword) => keyword in json)) {
    return Effect.fail(
      invalid('is not a JSON Schema, such as {"type":"object","properties":{"total":{"type":"number"}}}'),
    )
  }
  const isOlder = "definitions" in json || /draft-0/.test(String(json.$schema))
  // The parts of an `allOf` each list only some of the keys.
  const onEnter = asMeant(!JSON.stringify(json).includes('"allOf"'))
  return Effect.try({
    try: () =>
      SchemaRepresentation.fromJsonSchemaDocument(
        isOlder ? JsonSchema.fromSchemaDraft07(json) : JsonSchema.fromSchemaDraft2020_12(json),
        { patterns: "apply", onEnter },
      ) as Schema.Codec<unknown>,
    catch: (error) => invalid(`cannot be used (${oneLine(causeChain(error), 300)})`),
  })
}
