/** The JSON in the file that `--schema` names. */
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { causeChain, fileProblem } from "../../internal/problems.ts"

export const readSchemaFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<unknown, InvalidArgument, FileSystem.FileSystem> {
  const file = resolveFrom(process.cwd(), path)
  const invalid = (why: string): InvalidArgument => new InvalidArgument({ problem: `the schema in ${file} ${why}` })
  const fs = yield* FileSystem.FileSystem
  const bytes = yield* Effect.mapError(fs.readFile(file), (error) => invalid(`cannot be read: ${fileProblem(error)}`))
  const { default: JSON5 } = yield* Effect.promise(() => import("json5"))
  return yield* Effect.try({
    try: (): unknown => JSON5.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)),
    catch: (error) => invalid(`is not JSON in UTF-8 (${causeChain(error)})`),
  })
})
