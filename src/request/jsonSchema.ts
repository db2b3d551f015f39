/** A JSON Schema from a user, as an Effect Schema that `extract` takes. */
import * as Effect from "effect/Effect"
import * as JsonPointer from "effect/JsonPointer"
import * as JsonSchema from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import type * as Schema from "effect/Schema"
import * as SchemaRepresentation from "effect/SchemaRepresentation"
import { InvalidArgument } from "../domain/inputErrors.ts"
import { causeChain } from "../internal/problems.ts"
import { oneLine } from "../internal/text.ts"
import { faultIn } from "./schemaFaults.ts"

type Node = JsonSchema.JsonSchema

const SHAPING_KEYWORDS = ["type", "properties", "items", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"]

const withoutDefinitions = ({ $defs: _new, definitions: _old, $id: _id, $schema: _dialect, ...node }: Node): Node =>
  node

/** Generators point anywhere in the document, the root too, and Effect follows only pointers to definitions. */
const withTargetsDefined = (document: Node, section: "$defs" | "definitions"): Node => {
  const names = new Map<string, string>()
  const targets: Record<string, Node> = {}
  const rewritten = (node: Node): Node =>
    JSON.parse(JSON.stringify(withoutDefinitions(node)), (key, value: unknown) =>
      key === "$ref" && Predicate.isString(value) && value.startsWith("#") ? `#/${section}/${define(value)}` : value,
    ) as Node
  const define = (pointer: string): string => {
    const known = names.get(pointer)
    if (known !== undefined) return known
    const name = `part${names.size + 1}`
    names.set(pointer, name)
    const keys = decodeURIComponent(pointer).split("/").slice(1).map(JsonPointer.unescapeToken)
    const target = keys.reduce((node: unknown, key) => Predicate.hasProperty(node, key) && node[key], document)
    if (!Predicate.isObject(target)) throw new Error(`${pointer} leads nowhere`)
    targets[name] = rewritten(target)
    return name
  }
  return { ...rewritten(document), [section]: targets }
}

/** Effect compiles a pattern as Unicode, where a needless backslash, as in `\-`, is an error. */
const strictPattern = (pattern: string): string =>
  pattern.replace(/\\(.)/g, (escape, sign: string) =>
    /[-!"#%&',:;<=>@_`~ ]/.test(sign) ? `\\x${sign.charCodeAt(0).toString(16)}` : escape,
  )

/** People leave out the `type` that `properties` implies, mean only the keys that they list, and write OpenAPI. */
const asMeant =
  (closed: boolean) =>
  ({ nullable, ...given }: Node): Node => {
    const node = {
      ...("properties" in given && { type: "object", ...(closed && { additionalProperties: false }) }),
      ...given,
      ...(Predicate.isString(given.pattern) && { pattern: strictPattern(given.pattern) }),
    }
    return nullable === true ? { anyOf: [node, { type: "null" }] } : node
  }

export const schemaFromJson = (json: unknown): Effect.Effect<Schema.Codec<unknown>, InvalidArgument> => {
  const invalid = (problem: string): InvalidArgument => new InvalidArgument({ problem: `the schema ${problem}` })
  // An example of the answer is a valid schema too, and would let any reply through.
  if (!Predicate.isObject(json) || !SHAPING_KEYWORDS.some((keyword) => keyword in json)) {
    return Effect.fail(
      invalid('is not a JSON Schema, such as {"type":"object","properties":{"total":{"type":"number"}}}'),
    )
  }
  const fault = faultIn(json)
  if (fault !== undefined) return Effect.fail(invalid(`cannot be used (${oneLine(fault, 300)})`))
  return Effect.try({
    try: () => {
      const document = /draft-0/.test(String(json.$schema))
        ? JsonSchema.fromSchemaDraft07(withTargetsDefined(json, "definitions"))
        : JsonSchema.fromSchemaDraft2020_12(withTargetsDefined(json, "$defs"))
      // The parts of an `allOf` each list only some of the keys.
      const onEnter = asMeant(!JSON.stringify(json).includes('"allOf"'))
      return SchemaRepresentation.fromJsonSchemaDocument(document, {
        patterns: "apply",
        onEnter,
      }) as Schema.Codec<unknown>
    },
    catch: (error) => invalid(`cannot be used (${oneLine(causeChain(error), 300)})`),
  })
}
