/** The fields of a typed answer: what each asks for, and which have a quote. */
import * as JsonPointer from "effect/JsonPointer"
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"

/** Each field is given its best pages, and a call has too few pages to serve more fields than this. */
const MOST_FIELDS = 60
/** A longer list of values, as of countries, would match pages all over a file. */
const MOST_VALUES = 12

const wordsOf = (key: string): string => key.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|[_-]+/gu, " ")

/** Ranking tells the kind of value that is wanted from a question's opening. These are function words, so they match no page. */
const OPENINGS = new Map<unknown, string>([
  ["integer", "how many "],
  ["number", "how much "],
  ["date", "when "],
  ["date-time", "when "],
])

const valuesIn = (list: unknown): Array<string> =>
  Array.isArray(list) && list.length <= MOST_VALUES
    ? list.filter(Predicate.isString).map((value) => value.replaceAll("_", " "))
    : []

/** For each field that holds a plain value, a question made of its type, the keys and descriptions that lead to it, and its likely values. */
export const describeFields = (root: JsonSchema): ReadonlyArray<string> => {
  const fields = new Map<string, string>()
  const visit = (node: unknown, words: ReadonlyArray<unknown>, ancestors: ReadonlyArray<unknown>): void => {
    if (!Predicate.isObject(node) || node.type === "null" || ancestors.includes(node) || fields.size >= MOST_FIELDS)
      return
    const own = node === root ? words : [...words, node.title, node.description, ...valuesIn(node.examples)]
    const name = JsonPointer.unescapeToken(decodeURI(String(node.$ref)).replace("#/$defs/", ""))
    const target = Predicate.hasProperty(root.$defs, name) ? root.$defs[name] : []
    const inner = [target, node.items, node.prefixItems, node.anyOf, node.oneOf].flat().filter(Predicate.isObject)
    const properties = Object.entries(Predicate.isObject(node.properties) ? node.properties : {})
    for (const child of inner) visit(child, own, [...ancestors, node])
    for (const [key, child] of properties) visit(child, [...own, wordsOf(key)], [...ancestors, node])
    const subject = [...new Set(own.filter(Predicate.isString))].join(". ")
    if (inner.length + properties.length > 0 || subject === "" || fields.has(subject)) return
    const opening = OPENINGS.get(node.format) ?? OPENINGS.get(node.type) ?? ""
    fields.set(subject, [opening + subject, ...valuesIn(node.enum)].join(". "))
  }
  visit(root, [], [])
  return [...fields.values()]
}

const toPointer = (keys: ReadonlyArray<string>): string =>
  keys.map((key) => `/${JsonPointer.escapeToken(key)}`).join("")

const leadsSomewhere = (value: unknown, [key, ...rest]: ReadonlyArray<string>): boolean =>
  key === undefined ||
  (Predicate.isObjectOrArray(value) && Object.hasOwn(value, key) && leadsSomewhere(Reflect.get(value, key), rest))

/** Models also write `items[0].price`, or start from the reply's `answer` key. A path that leads nowhere is dropped. */
export const pointerIn = (answer: unknown, path: string): string | undefined => {
  const keys = /^#?\//.test(path)
    ? path.split("/").slice(1).map(JsonPointer.unescapeToken)
    : path.split(/[$./[\]]+/).filter((key) => key !== "")
  const found = [keys, ...(keys[0] === "answer" ? [keys.slice(1)] : [])].find((way) => leadsSomewhere(answer, way))
  return found && toPointer(found)
}

/** A quote for a row or group supports the fields within it. One for the whole answer supports none in particular. */
export const unquotedFields = (answer: unknown, quoted: ReadonlyArray<string>): ReadonlyArray<string> => {
  const visit = (value: unknown, pointer: string): Array<string> => {
    if (value === null || value === "" || (pointer !== "" && quoted.includes(pointer))) return []
    if (!Predicate.isObjectOrArray(value)) return pointer === "" ? [] : [pointer]
    return Object.entries(value).flatMap(([key, inner]) => visit(inner, pointer + toPointer([key])))
  }
  return visit(answer, "")
}
