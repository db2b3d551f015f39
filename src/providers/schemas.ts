/** Narrows a JSON Schema to what a server can enforce. The whole of it is in the prompt, and is checked on the reply. */
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"

const ENFORCED = new Set([
  "type",
  "enum",
  "const",
  "title",
  "description",
  "pattern",
  "minItems",
  "maxItems",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
])
const FORMATS = new Set(["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"])

/** Each of these can admit keys or items that a closed object or a plain array would shut out. */
const WIDENING = ["allOf", "if", "patternProperties", "dependentSchemas", "dependencies", "unevaluatedProperties"]

const hasType = ({ type }: JsonSchema, name: string): boolean => [type].flat().includes(name)

/** Effect writes a non-empty array as a first item followed by more of the same. */
const isTuple = ({ prefixItems = [], items }: JsonSchema): boolean =>
  [prefixItems].flat().some((item) => JSON.stringify(item) !== JSON.stringify(items))

/**
 * For Anthropic and OpenAI; `undefined` when closing it would shut out values that it allows. Their SDKs' helpers are not
 * enough: one turns a record into an object that must be empty, and the other refuses an optional key.
 */
export const closedSchema = (root: JsonSchema): JsonSchema | undefined => {
  let faithful = true
  const giveUp = (): JsonSchema => {
    faithful = false
    return {}
  }

  const closeObject = ({ properties, required, additionalProperties }: JsonSchema): JsonSchema => {
    const declared = Predicate.isObject(properties) ? properties : {}
    const needed: ReadonlyArray<unknown> = Array.isArray(required) ? required : []
    const keys = Object.keys(declared)
    const isRecord = Predicate.isObject(additionalProperties) || (keys.length === 0 && additionalProperties !== false)
    if (isRecord || needed.some((key) => !keys.includes(key as string))) return giveUp()
    // OpenAI refuses an optional key, and Claude may skip one that the document has a value for.
    return {
      properties: Record.map(declared, (value, key) =>
        needed.includes(key) ? close(value) : { anyOf: [close(value), { type: "null" }] },
      ),
      required: keys,
      additionalProperties: false,
    }
  }

  const close = (schema: unknown): JsonSchema => {
    if (!Predicate.isObject(schema) || WIDENING.some((keyword) => keyword in schema) || isTuple(schema)) return giveUp()
    const { $ref, $defs, format } = schema
    const branches = schema["anyOf"] ?? schema["oneOf"]
    const definitions = Predicate.isObject($defs) && { $defs: Record.map($defs, close) }
    if ($ref !== undefined) {
      const isPlain = typeof $ref === "string" && /^#(\/\$defs\/[^/]+)?$/.test($ref) && !("properties" in schema)
      return isPlain ? { $ref, ...definitions } : giveUp()
    }
    if (!(branches ?? schema["type"] ?? schema["enum"]) && !("const" in schema)) return giveUp()
    if (branches !== undefined && (!Array.isArray(branches) || hasType(schema, "object"))) return giveUp()
    return {
      ...Record.filter(schema, (_, keyword) => ENFORCED.has(keyword)),
      ...(typeof format === "string" && FORMATS.has(format) && { format }),
      ...(branches && { anyOf: branches.map(close) }),
      ...(hasType(schema, "object") && closeObject(schema)),
      ...(hasType(schema, "array") && { items: close(schema["items"]) }),
      ...definitions,
    }
  }

  const closed = close(root)
  return faithful ? closed : undefined
}

const COUNTS = new Set(["minLength", "maxLength", "minItems", "maxItems"])

/**
 * For llama.cpp and Ollama, whose grammar compiler fails on much of a pattern's syntax, and unrolls a count into that many
 * rules. A property that has a rule's name holds an object, so it stays.
 */
export const grammarSchema = (schema: JsonSchema): JsonSchema =>
  JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    (key === "pattern" && typeof value === "string") || (COUNTS.has(key) && typeof value === "number" && value > 1)
      ? undefined
      : value,
  ) as JsonSchema
