/** Claude does not promise the case of an `enum` or `const` string, even under structured output. */
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"

const child = (parent: unknown, key: string | number): unknown =>
  Predicate.hasProperty(parent, key) ? parent[key] : undefined

/** Respells each string that the schema refuses, where it allows exactly one that differs only in case. */
export const withEnumCase = (json: unknown, root: JsonSchema): unknown => {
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
