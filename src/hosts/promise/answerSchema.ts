/** The schemas that a program without Effect has, as one that `extract` takes. */
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as SchemaGetter from "effect/SchemaGetter"
import * as SchemaIssue from "effect/SchemaIssue"
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "effect/StandardSchema"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { causeChain } from "../../internal/problems.ts"
import { schemaFromJson } from "../../request/jsonSchema.ts"

type Standard<A> = StandardSchemaV1<unknown, A> & StandardJSONSchemaV1<unknown, A>

/** A JSON Schema, a Standard Schema that can give one (Zod's, ArkType's), or an Effect Schema. */
export type AnswerSchema<A> = Standard<A> | Schema.Codec<A, unknown> | (JsonSchema & { readonly "~standard"?: never })

/** Its own rules run last, so that a reply which breaks one is a failed attempt like any other. */
const fromStandard = Effect.fnUntraced(function* <A>({ "~standard": standard }: Standard<A>) {
  const json = yield* Effect.try({
    try: () => standard.jsonSchema.input({ target: "draft-2020-12" }),
    catch: (error) => {
      const why = "jsonSchema" in standard ? causeChain(error) : "its library has no Standard JSON Schema"
      return new InvalidArgument({ problem: `the schema cannot be shown to a model (${why})` })
    },
  })
  const validate = Effect.fnUntraced(function* (value: unknown) {
    const result = yield* Effect.promise(async () => standard.validate(value))
    if (!result.issues) return result.value
    const problems = result.issues.map(({ path = [], message }) =>
      [...path.map((step) => String(Predicate.isObject(step) ? step.key : step)), message].join(": "),
    )
    return yield* Effect.fail(new SchemaIssue.InvalidValue({ message: problems.join("; ") }))
  })
  return (yield* schemaFromJson(json)).pipe(
    Schema.decodeTo(Schema.Unknown, {
      decode: SchemaGetter.transformEffect(validate),
      encode: SchemaGetter.passthrough(),
    }),
  )
})

export const codecOf = <A>(schema: AnswerSchema<A>): Effect.Effect<Schema.Codec<A, unknown>, InvalidArgument> => {
  const codec: Effect.Effect<unknown, InvalidArgument> = Schema.isSchema(schema)
    ? Effect.succeed(schema)
    : Predicate.hasProperty(schema, "~standard")
      ? fromStandard(schema as Standard<A>)
      : schemaFromJson(schema)
  return codec as Effect.Effect<Schema.Codec<A, unknown>, InvalidArgument>
}
