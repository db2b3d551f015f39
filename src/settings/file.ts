/** Reads a JSON5 settings file, with the files that it includes. */
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import { dirname } from "node:path"
import { resolveFrom } from "../internal/paths.ts"
import { fileProblem } from "../internal/problems.ts"
import { InvalidSettings } from "./schema.ts"

type Parsed = Effect.Effect<unknown, InvalidSettings, FileSystem.FileSystem>

const merge = (base: unknown, over: unknown): unknown => {
  if (Array.isArray(base) && Array.isArray(over)) return [...base, ...over]
  return Predicate.isObject(base) && Predicate.isObject(over) ? Record.union(base, over, merge) : over
}

/** OpenClaw's `$include` may hold a policy, so it cannot be one of the unknown keys that are ignored. */
const withIncludes = Effect.fnUntraced(function* (
  value: unknown,
  file: string,
  includers: ReadonlyArray<string>,
): Effect.fn.Return<unknown, InvalidSettings, FileSystem.FileSystem> {
  if (!Predicate.isObject(value)) return value
  const { $include = [], ...rest } = value
  const included = yield* Effect.forEach([$include].flat(), (path) =>
    readSettingsFile(resolveFrom(dirname(file), String(path)), [...includers, file]),
  )
  const own = yield* Effect.all(Record.map(rest, (item) => withIncludes(item, file, includers)))
  return (included.length > 0 && Record.isEmptyRecord(own) ? included : [...included, own]).reduce(merge)
})

/** Reads a JSON5 file, with the files that it includes. */
export const readSettingsFile = (file: string, includers: ReadonlyArray<string> = []): Parsed =>
  Effect.gen(function* () {
    const invalid = (problem: string): InvalidSettings => new InvalidSettings({ file, problem })
    if (includers.includes(file)) return yield* invalid("it includes itself")
    const fs = yield* FileSystem.FileSystem
    const { default: JSON5 } = yield* Effect.promise(() => import("json5"))
    const text = yield* Effect.mapError(fs.readFileString(file), (error) => invalid(fileProblem(error)))
    if (text.trim() === "") return yield* invalid("it is empty; write {} for the defaults")
    const value = yield* Effect.try({
      try: (): unknown => JSON5.parse(text),
      catch: (error) => invalid(`it is not JSON5 in UTF-8 (${(error as SyntaxError).message})`),
    })
    return yield* withIncludes(value, file, includers)
  })
