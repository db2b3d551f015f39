/** The flags and arguments that several commands take, and the files that they name. */
import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as FileSystem from "effect/FileSystem"
import * as Option from "effect/Option"
import { Stdio } from "effect/Stdio"
import * as Stream from "effect/Stream"
import { ASK, FILE, MODES, SCOPES, SECTION } from "../../domain/arguments.ts"
import { InvalidArgument } from "../../domain/inputErrors.ts"
import { BYTES_PER_MB } from "../../internal/bytes.ts"
import { resolveFrom } from "../../internal/paths.ts"
import { causeChain, fileProblem } from "../../internal/problems.ts"
import { Settings } from "../../settings/Settings.ts"
import { FileUnreadable, PdfTooLarge } from "../../sources/errors.ts"

export const optional = <A>(flag: Flag.Flag<A>, description: string): Flag.Flag<A | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const switchFlag = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

export const config = optional(Flag.String("config"), "A JSON5 settings file; an OpenClaw config works as it is")
export const json = switchFlag("json", "Print the whole result as JSON")

export const toolFlags = {
  config,
  noCache: switchFlag("no-cache", "Neither read nor write the disk cache of pages"),
  noOcr: switchFlag("no-ocr", "Leave scanned pages unread, in place of running OCR on them"),
}

export const onePdf = Argument.String("pdf").pipe(Argument.withDescription("A path or URL, or - for stdin"))

export const fileFlags = {
  pages: optional(Flag.String("pages"), FILE.pages.description),
  section: optional(Flag.String("section").pipe(Flag.withMetavar("TITLE")), SECTION.section.description),
  password: optional(
    Flag.Redacted("password").pipe(Flag.withFallbackConfig(Config.Redacted("EFFECT_PDF_PASSWORD"))),
    `${FILE.password.description}; or set EFFECT_PDF_PASSWORD`,
  ),
  maxBytesMb: optional(Flag.Finite("max-bytes-mb"), FILE.maxBytesMb.description),
}

export const askFlags = {
  prompt: optional(Flag.String("prompt").pipe(Flag.withAlias("p")), ASK.prompt.description),
  model: optional(Flag.String("model"), ASK.model.description),
  mode: optional(Flag.Literals("mode", MODES), ASK.mode.description),
  scope: optional(Flag.Literals("scope", SCOPES), ASK.scope.description),
  cite: switchFlag("cite", ASK.cite.description),
  schema: optional(Flag.String("schema").pipe(Flag.withMetavar("FILE")), "A JSON Schema that the answer must fit"),
}

/** The JSON in the file that `--schema` names. */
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

const STDIN = "stdin"

const readStdin = Effect.gen(function* () {
  const { stdin, stdinIsTerminal } = yield* Stdio
  if (yield* stdinIsTerminal)
    return yield* new InvalidArgument({ problem: "- stands for stdin, and nothing is piped to it" })
  const maxBytes = Math.floor((yield* Settings).maxBytesMbLimit * BYTES_PER_MB)
  const unreadable = (problem: string): FileUnreadable =>
    new FileUnreadable({ pdf: STDIN, problem, remedy: "Check the command that is piped to it, or give a path" })
  const tooLarge = new PdfTooLarge({ pdf: STDIN, maxBytes, ceiling: maxBytes })
  const chunks = yield* stdin.pipe(
    Stream.mapError((error) => unreadable(fileProblem(error))),
    Stream.limitBytes<FileUnreadable | PdfTooLarge, never>(maxBytes, () => Stream.fail(tooLarge)),
    Stream.runCollect,
  )
  return chunks.length > 0
    ? new File(chunks as Array<Uint8Array<ArrayBuffer>>, STDIN)
    : yield* unreadable("it is empty")
})

/** `-` in place of a PDF stands for stdin. */
export const withStdin = Effect.fnUntraced(function* (given: ReadonlyArray<string>) {
  const piped = given.includes("-") ? yield* readStdin : "-"
  return given.map((pdf) => (pdf === "-" ? piped : pdf))
})
