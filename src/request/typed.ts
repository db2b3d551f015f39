/** Answers as JSON of the caller's shape. */
import * as Effect from "effect/Effect"
import type * as JsonSchema from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { schemaProblem } from "../internal/problems.ts"
import { ProviderError } from "../domain/ProviderError.ts"
import { oneLine } from "../internal/text.ts"
import { type Form, paragraphs } from "./question.ts"
import { QUOTING_RULE } from "./quotes.ts"

export class InvalidReply extends Schema.TaggedError<InvalidReply>()("InvalidReply", {
  model: Schema.String,
  problem: Schema.String,
  truncated: Schema.Boolean,
  usage: ProviderError.fields.usage,
}) {
  /** Asking again would meet the same limit. */
  get isRetryable(): boolean {
    return !this.truncated
  }

  override get message(): string {
    const remedy = this.truncated
      ? "It was cut short: ask for less, or give the model a higher output cap and context"
      : "Make optional what the PDF may lack, or use another model"
    return `The reply of ${this.model} does not fit the schema (${this.problem}). ${remedy}.`
  }
}

const MAX_PROBLEM = 300

const Quotes = Schema.Array(Schema.Struct({ file: Schema.String, page: Schema.Int, quote: Schema.String }))

/** One JSON Schema, with the root written out even where it has a name, since providers want it so. */
const jsonSchemaOf = (codec: Schema.Top): JsonSchema.JsonSchema => {
  const { schema, definitions } = Schema.toJsonSchemaDocument(codec, { onExcessProperty: "error" })
  const root =
    Object.entries(definitions).find(([name]) => decodeURI(String(schema.$ref)) === `#/$defs/${name}`)?.[1] ?? schema
  const others = Object.values(definitions).filter((definition) => definition !== root)
  return JSON.stringify([root, others]).includes('"$ref"') ? { ...root, $defs: definitions } : root
}

/** A model with no structured output may put a fence or a sentence around its JSON. */
const objectIn = (text: string): string => text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)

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

const lenientDecoder = <A, R>(
  codec: Schema.Codec<A, unknown, R, unknown>,
): ((json: unknown) => Effect.Effect<A, Schema.SchemaError, R>) => {
  const decode = Schema.decodeUnknownEffect(Schema.toCodecJson(codec), { errors: "all", onExcessProperty: "error" })
  return (json) =>
    Effect.catch(decode(json), (error) => Effect.mapError(decode(withoutRefusedNulls(json, error)), () => error))
}

/** Providers take only an object as the root, so any other answer, or one with citations, goes inside one. */
export const typed = Effect.fnUntraced(function* <A, R>(
  shape: Schema.Codec<A, unknown, R, unknown>,
  cite: boolean,
): Effect.fn.Return<Form<A>, never, R> {
  const services = yield* Effect.context<R>()
  const bare = jsonSchemaOf(shape)
  const wrapped = cite || bare.type !== "object"
  const schema = wrapped ? jsonSchemaOf(Schema.Struct({ answer: shape, ...(cite && { citations: Quotes }) })) : bare
  const Reply = Schema.Struct({ answer: Schema.Unknown, citations: cite ? Quotes : Schema.optionalKey(Quotes) })
  const decode = lenientDecoder(shape)

  const read = Effect.fnUntraced(function* (text: string) {
    const json = yield* parseJson(objectIn(text))
    const { answer, citations = [] } = wrapped ? yield* Schema.decodeUnknownEffect(Reply)(json) : { answer: json }
    const value = yield* decode(answer)
    const quotes = citations.map(({ file, page, quote }) => ({ name: file, page, quote }))
    return { value, text: JSON.stringify(answer), quotes }
  })

  return {
    schema,
    directions: paragraphs(
      `Reply with one JSON object and nothing else. Never make up a value. It must fit this JSON Schema:\n${JSON.stringify(schema)}`,
      cite ? `In citations, give a quote that supports each value. ${QUOTING_RULE}` : "",
    ),
    needs: `The answer will fill this JSON Schema:\n${JSON.stringify(bare)}`,
    read: ({ text, truncated, usage }, model) =>
      read(text).pipe(
        Effect.provideContext(services),
        Effect.mapError(
          (error) => new InvalidReply({ model, problem: oneLine(schemaProblem(error), MAX_PROBLEM), truncated, usage }),
        ),
      ),
  }
})
