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

type Test = (value: unknown) => boolean

const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test)

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"]
const isType: Test = (value) => TYPES.includes(value as string)

const each = (keywords: string, expected: string, test: Test): Array<[string, readonly [string, Test]]> =>
  keywords.split(" ").map((keyword) => [keyword, [expected, test]])

const SCHEMA = "not if then else additionalProperties additionalItems contains propertyNames unevaluatedProperties"
const SCHEMA_LISTS = "anyOf oneOf allOf prefixItems"
const SCHEMA_MAPS = "properties patternProperties $defs definitions"

const KEYWORDS = new Map([
  ...each("type", `one of ${TYPES.join(", ")}`, (value) => isType(value) || listOf(isType)(value)),
  ...each("minimum maximum multipleOf exclusiveMinimum exclusiveMaximum", "a number", Number.isFinite),
  ...each("minLength maxLength minItems maxItems minProperties maxProperties", "a whole number", Number.isInteger),
  ...each("pattern format title description $ref $schema $id $comment", "text", Predicate.isString),
  ...each("uniqueItems nullable readOnly writeOnly deprecated", "true or false", Predicate.isBoolean),
  ...each("required", "a list of the keys that must be there", listOf(Predicate.isString)),
  ...each(`enum ${SCHEMA_LISTS}`, "a list", Array.isArray),
  ...each(SCHEMA_MAPS, "an object of schemas", Predicate.isObject),
  ...each(`const default example examples items ${SCHEMA}`, "", () => true),
])

const stemOf = (key: string): string => key.toLowerCase().replace(/[_-]|s$/g, "")
/** Each keyword, by the form that its misspellings share. */
const KEYWORD_BY_STEM = new Map([
  ...Array.from(KEYWORDS.keys(), (keyword) => [stemOf(keyword), keyword] as const),
  ["min", "minimum"],
  ["max", "maximum"],
])

/** The types on which a keyword has an effect. */
const APPLIES_TO = new Map([
  ["properties", ["object"]],
  ["items", ["array"]],
  ["minimum", ["number", "integer"]],
  ["maximum", ["number", "integer"]],
])

/** With one of these a schema says what it takes, and its unknown keys are only a generator's extensions. */
const isShaped = (node: Record<string, unknown>): boolean =>
  ["properties", "additionalProperties", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"].some(
    (key) => key in node,
  ) ||
  (node.type !== undefined && node.type !== "object")

const subschemasOf = (key: string, value: unknown): Array<[step: string, schema: unknown]> => {
  const isOneOf = (keywords: string): boolean => keywords.split(" ").includes(key)
  if (isOneOf(`${SCHEMA_LISTS} ${SCHEMA_MAPS}`) || (key === "items" && Array.isArray(value))) {
    return Object.entries(value as object).map(([name, schema]) => [`${key}.${name}`, schema])
  }
  return isOneOf(`items ${SCHEMA}`) ? [[key, value]] : []
}

/** The first thing that would make a schema check less than it seems to, as a phrase that starts with its place. */
const faultIn = (node: unknown, place = ""): string | undefined => {
  const at = (step: string): string => (place === "" ? step : `${place}.${step}`)
  if (Predicate.isBoolean(node)) return undefined
  if (!Predicate.isObject(node)) return `${place} must be a schema, such as {"type":"number"}`
  for (const [key, value] of Object.entries(node)) {
    const [expected, test] = KEYWORDS.get(key) ?? []
    if (value === undefined) continue
    if (test === undefined && !isShaped(node) && !key.startsWith("x-")) {
      return `${at(key)} is no keyword; the keys of an answer go in "properties"`
    }
    const meant = test === undefined ? KEYWORD_BY_STEM.get(stemOf(key)) : undefined
    if (meant !== undefined) return `${at(key)} should be ${meant}`
    if (isType(node.type) && APPLIES_TO.get(key)?.includes(String(node.type)) === false) {
      return `${at(key)} has no effect on the type ${String(node.type)}`
    }
    if (test?.(value) === false) return `${at(key)} must be ${expected}`
    for (const [step, schema] of subschemasOf(key, value)) {
      const fault = faultIn(schema, at(step))
      if (fault !== undefined) return fault
    }
  }
  return undefined
}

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
