/** Answers as JSON of the caller's shape. */
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { schemaProblem } from "../internal/problems.ts"
import { oneLine } from "../internal/text.ts"
import { withoutFence } from "./fence.ts"
import { describeFields, pointerIn, unquotedFields } from "./fields.ts"
import { type Form, InvalidReply, paragraphs } from "./question.ts"
import { QUOTING_RULE } from "./quotes.ts"

const child = (parent: unknown, key: string | number): unknown =>
  Predicate.hasProperty(parent, key) ? parent[key] : undefined

/**
 * Claude does not promise the case of an `enum` or `const` string. This respells each string that the schema refuses,
 * where it allows exactly one that differs only in case.
 */
const withEnumCase = (json: unknown, root: JsonSchema): unknown => {
  /** A schema with its references and alternatives written out. */
  const branchesOf = (schema: unknown, seen: Set<unknown>): Array<JsonSchema> => {
    if (!Predicate.isObject(schema) || seen.has(schema)) return []
    seen.add(schema)
    const { $ref, anyOf, oneOf } = schema
    const inner = Predicate.isString($ref)
      ? [child(root["$defs"], decodeURI($ref).replace("#/$defs/", ""))]
      : (anyOf ?? oneOf)
    return Array.isArray(inner) ? inner.flatMap((branch) => branchesOf(branch, seen)) : [schema]
  }

  const respell = (value: unknown, schemas: ReadonlyArray<unknown>): unknown => {
    const branches = branchesOf({ anyOf: schemas }, new Set())
    if (Array.isArray(value)) {
      return value.map((item, index) =>
        respell(
          item,
          branches.map(({ prefixItems, items }) => child(prefixItems, index) ?? items),
        ),
      )
    }
    if (Predicate.isObject(value)) {
      return Record.map(value, (item, key) =>
        respell(
          item,
          branches.map(({ properties, additionalProperties }) => child(properties, key) ?? additionalProperties),
        ),
      )
    }
    const takesAny = branches.some((branch) => branch["type"] === "string" && !("enum" in branch || "const" in branch))
    if (!Predicate.isString(value) || takesAny) return value
    const allowed = branches.flatMap((branch) => branch["enum"] ?? branch["const"]).filter(Predicate.isString)
    const alike = new Set(allowed.filter((word) => word.toLowerCase() === value.toLowerCase()))
    return alike.size === 1 ? [...alike][0] : value
  }

  return respell(json, [root])
}

const MAX_PROBLEM = 300

const quoteFields = { file: Schema.String, page: Schema.Int, quote: Schema.String }
const AskedQuotes = Schema.Array(Schema.Struct({ path: Schema.String, ...quoteFields }))
/** A quote with no path can still be checked. */
const Quotes = Schema.Array(Schema.Struct({ path: Schema.optional(Schema.NullOr(Schema.String)), ...quoteFields }))

/** One JSON Schema, with the root written out even where it has a name, since providers want it so. */
const jsonSchemaOf = (codec: Schema.Top): JsonSchema => {
  const { schema, definitions } = Schema.toJsonSchemaDocument(codec, { onExcessProperty: "error" })
  const root =
    Object.entries(definitions).find(([name]) => decodeURI(String(schema.$ref)) === `#/$defs/${name}`)?.[1] ?? schema
  const others = Object.values(definitions).filter((definition) => definition !== root)
  return JSON.stringify([root, others]).includes('"$ref"') ? { ...root, $defs: definitions } : root
}

/** A provider's strict mode makes a model write `null` for a key that it would leave out. */
const withoutRefusedNulls = (json: unknown, { issue }: Schema.SchemaError): unknown => {
  const copy = structuredClone(json)
  for (const { path = [] } of SchemaIssue.makeFormatterStandardSchemaV1()(issue).issues) {
    const keys = path.map(String)
    const last = keys.pop() ?? ""
    const parent = keys.reduce((value, key) => (Predicate.hasProperty(value, key) ? value[key] : undefined), copy)
    if (Predicate.isObject(parent) && parent[last] === null) delete parent[last]
  }
  return copy
}

const parseJson = Schema.decodeEffect(Schema.fromJsonString(Schema.Unknown))

/** Gives the value, and the JSON that it was decoded from. */
const lenientDecoder = <A, R>(
  codec: Schema.Codec<A, unknown, R, unknown>,
): ((json: unknown) => Effect.Effect<readonly [A, unknown], Schema.SchemaError, R>) => {
  const strict = Schema.decodeUnknownEffect(Schema.toCodecJson(codec), { errors: "all", onExcessProperty: "error" })
  const decode = (json: unknown) => Effect.map(strict(json), (value) => [value, json] as const)
  return (json) =>
    Effect.catch(decode(json), (error) => Effect.mapError(decode(withoutRefusedNulls(json, error)), () => error))
}

/** Providers take only an object as the root, so any other answer, or one with citations, goes inside one. */
export const typed = <A, R>(
  shape: Schema.Codec<A, unknown, R, unknown>,
  services: Context.Context<R>,
  cite: boolean,
): Form<A> => {
  const bare = jsonSchemaOf(shape)
  const wrapped = cite || bare.type !== "object"
  const schema = wrapped
    ? jsonSchemaOf(Schema.Struct({ answer: shape, ...(cite && { citations: AskedQuotes }) }))
    : bare
  const Reply = Schema.Struct({ answer: Schema.Unknown, citations: cite ? Quotes : Schema.optionalKey(Quotes) })
  const decode = lenientDecoder(shape)

  const read = Effect.fnUntraced(function* (text: string) {
    const json = withEnumCase(yield* parseJson(withoutFence(text)), schema)
    const { answer, citations = [] } = wrapped ? yield* Schema.decodeUnknownEffect(Reply)(json) : { answer: json }
    const [value, accepted] = yield* decode(answer)
    const quotes = citations.map(({ file, page, quote, path }) => ({
      name: file,
      page,
      quote,
      path: Predicate.isString(path) ? pointerIn(answer, path) : undefined,
    }))
    const paths = quotes.flatMap(({ path }) => path ?? [])
    const unquoted = cite ? unquotedFields(answer, paths) : []
    return { value, text: JSON.stringify(accepted), quotes, unquoted }
  })

  return {
    schema,
    directions: paragraphs(
      `Reply with one JSON object and nothing else. Never make up a value. It must fit this JSON Schema:\n${JSON.stringify(schema)}`,
      cite
        ? `In citations, give a quote that supports each value, with the JSON Pointer of that value within answer as its path, such as "/total" or "/items/0". ${QUOTING_RULE}`
        : "",
    ),
    fields: describeFields(bare),
    needs: `The answer will fill this JSON Schema:\n${JSON.stringify(bare)}`,
    read: ({ text, truncated, usage }, model) =>
      read(text).pipe(
        Effect.provideContext(services),
        Effect.mapError(
          (error) => new InvalidReply({ model, problem: oneLine(schemaProblem(error), MAX_PROBLEM), truncated, usage }),
        ),
      ),
  }
}
