/** Finds what would make a user's JSON Schema check less than it seems to. Validators pass over all of it. */
import * as Predicate from "effect/Predicate"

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
const SPELLINGS = new Map([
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

/** The first fault, as a phrase that starts with its place. */
export const faultIn = (node: unknown, place = ""): string | undefined => {
  const at = (step: string): string => (place === "" ? step : `${place}.${step}`)
  if (Predicate.isBoolean(node)) return undefined
  if (!Predicate.isObject(node)) return `${place} must be a schema, such as {"type":"number"}`
  for (const [key, value] of Object.entries(node)) {
    const [expected, test] = KEYWORDS.get(key) ?? []
    if (value === undefined) continue
    if (test === undefined && !isShaped(node) && !key.startsWith("x-")) {
      return `${at(key)} is no keyword; the keys of an answer go in "properties"`
    }
    const meant = test === undefined ? SPELLINGS.get(stemOf(key)) : undefined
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
