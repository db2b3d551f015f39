/** The flags that several commands take. */
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Option from "effect/Option"
import { resolveFrom } from "../../paths.ts"
import { causeChain, fileProblem } from "../../problems.ts"
import { InvalidArgument, MODES, SCOPES } from "../../stages/Input.ts"

export const optional = <A>(flag: Flag.Flag<A>, description: string): Flag.Flag<A | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

export const commonFlags = {
  config: optional(Flag.String("config"), "A JSON5 settings file; an OpenClaw config works as it is"),
  json: toggle("json", "Print the whole result as JSON"),
}

export const fileFlags = {
  pages: optional(Flag.String("pages"), "Pages from 1, such as 1-5 or 1,3,7-9"),
  password: optional(
    Flag.Redacted("password").pipe(Flag.withFallbackConfig(Config.Redacted("EFFECT_PDF_PASSWORD"))),
    "Opens an encrypted PDF; or set EFFECT_PDF_PASSWORD",
  ),
  maxBytesMb: optional(Flag.Finite("max-bytes-mb"), "Size cap for each PDF (default 10)"),
}

export const askFlags = {
  prompt: optional(Flag.String("prompt").pipe(Flag.withAlias("p")), "What to find or do"),
  model: optional(Flag.String("model"), "provider/model, to use that model and no other"),
  mode: optional(Flag.Literals("mode", MODES), "extract: send text and pictures; native: send the PDF itself"),
  scope: optional(Flag.Literals("scope", SCOPES), "all: read every page, not only those that best fit the prompt"),
  cite: toggle("cite", "Ask for quotes, and look each one up in the file"),
  schema: optional(Flag.String("schema").pipe(Flag.withMetavar("FILE")), "A JSON Schema that the answer must fit"),
}

/** The JSON in the file that `--schema` names. */
export const readSchemaFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<unknown, InvalidArgument, FileSystem.FileSystem> {
  const file = resolveFrom(process.cwd(), path)
  const invalid = (why: string): InvalidArgument => new InvalidArgument({ problem: `the schema in ${file} ${why}` })
  const fs = yield* FileSystem.FileSystem
  const text = yield* Effect.mapError(fs.readFileString(file), (error) =>
    invalid(`cannot be read: ${fileProblem(error)}`),
  )
  const { default: JSON5 } = yield* Effect.promise(() => import("json5"))
  return yield* Effect.try({
    try: (): unknown => JSON5.parse(text),
    catch: (error) => invalid(`is not JSON in UTF-8 (${causeChain(error)})`),
  })
})
