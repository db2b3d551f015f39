/** The flags and arguments that several commands take. */
import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Config from "effect/Config"
import * as Option from "effect/Option"
import { ASK, FILE, MODES, SCOPES, SECTION } from "../../domain/arguments.ts"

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
