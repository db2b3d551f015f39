/** The operator's settings, checked, with defaults filled in and paths made absolute. */
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { FileSystem } from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { availableParallelism } from "node:os"
import { dirname } from "node:path"
import { resolveFrom } from "../internal/paths.ts"
import { schemaProblem } from "../internal/problems.ts"
import { readSettingsFile } from "./file.ts"
import { misplacedKeys } from "./misplaced.ts"
import { DOWNLOAD_SECONDS, InvalidSettings, type ModelChoice, SettingsSchema } from "./schema.ts"

export { InvalidSettings }

/** Settings as they are written. */
export type SettingsInput = typeof SettingsSchema.Encoded

export interface OcrSettings {
  readonly languages: ReadonlyArray<string>
  readonly dataDir: string | undefined
  /** The time that one call may spend on OCR. */
  readonly budget: Duration.Duration
}

const chainOf = (choice: ModelChoice = {}): ReadonlyArray<string> =>
  (typeof choice === "string" ? [choice] : [choice.primary ?? "", ...(choice.fallbacks ?? [])])
    .map((model) => model.trim())
    .filter((model) => model !== "")

const withDefaults = ({ agents, models, tools, pdf = {} }: typeof SettingsSchema.Type, base: string) => {
  const defaults = agents?.defaults ?? {}
  const ssrfPolicy = tools?.web?.fetch?.ssrfPolicy ?? {}
  const maxBytesMb = defaults.pdfMaxMb ?? defaults.pdfMaxBytesMb ?? 10
  const maxPages = defaults.pdfMaxPages ?? 20
  const ocr = pdf.ocr === true ? {} : (pdf.ocr ?? {})
  const idleSeconds = pdf.idleTimeoutSeconds ?? 300
  const attemptSeconds = pdf.attemptTimeoutSeconds ?? Math.max(900, 3 * idleSeconds)
  const aliases = Object.entries(defaults.models ?? {}).flatMap(([model, { alias }]) =>
    alias === undefined ? [] : [[alias.toLowerCase(), model] as const],
  )
  return {
    /** Each of these three is a primary model followed by its fallbacks. */
    pdfModel: chainOf(defaults.pdfModel),
    imageModel: chainOf(defaults.imageModel),
    defaultModel: chainOf(defaults.model),
    /** Lower-case alias to `provider/model`. */
    aliases: new Map(aliases),
    /** By lower-case id. The secrets in them are read when a model is chosen. */
    providers: new Map(Object.entries(models?.providers ?? {}).map(([id, provider]) => [id.toLowerCase(), provider])),
    maxBytesMb,
    maxBytesMbLimit: pdf.maxBytesMbLimit ?? Math.max(600, maxBytesMb),
    maxOpenMb: pdf.maxOpenMb ?? 128,
    maxPages,
    maxPagesAll: pdf.maxPagesAll ?? Math.max(2000, maxPages),
    maxExtraPages: pdf.maxExtraPages ?? (defaults.pdfMaxPages === undefined ? 80 : 0),
    maxOutputTokens: pdf.maxOutputTokens,
    concurrentWindows: pdf.concurrentWindows ?? 4,
    promptCache: pdf.promptCache ?? true,
    workspace: defaults.workspace ? resolveFrom(base, defaults.workspace) : process.cwd(),
    /** Absent when it is not set: then only the tools that a model calls are confined. */
    workspaceOnly: pdf.workspaceOnly ?? tools?.fs?.workspaceOnly,
    /** The default cap is meant only for what goes to a model or is downloaded. */
    maxBytesMbIsSet: (defaults.pdfMaxMb ?? defaults.pdfMaxBytesMb) !== undefined,
    roots: (pdf.roots ?? []).map((root) => resolveFrom(base, root)) as ReadonlyArray<string>,
    sandboxRoot: pdf.sandboxRoot && resolveFrom(base, pdf.sandboxRoot),
    inboundDir: resolveFrom(base, pdf.inboundDir ?? "~/.openclaw/media/inbound"),
    allowedHostnames: [...(pdf.allowedHostnames ?? []), ...(ssrfPolicy.allowedHostnames ?? [])],
    blockedHostnames: [...(pdf.blockedHostnames ?? []), ...(ssrfPolicy.blockedHostnames ?? [])],
    retries: pdf.retries ?? 2,
    downloadTimeout: Duration.seconds(pdf.downloadTimeoutSeconds ?? DOWNLOAD_SECONDS),
    idleTimeout: Duration.seconds(idleSeconds),
    attemptTimeout: Duration.seconds(attemptSeconds),
    callTimeout: Duration.seconds(pdf.callTimeoutSeconds ?? 4 * attemptSeconds),
    workers: pdf.workers ?? Math.min(4, availableParallelism()),
    cacheMb: pdf.cacheMb ?? 64,
    cacheDir: pdf.cacheDir && resolveFrom(base, pdf.cacheDir),
    ocr:
      ocr !== false &&
      ({
        languages: ocr.languages ?? ["eng"],
        dataDir: ocr.dataDir && resolveFrom(base, ocr.dataDir),
        budget: Duration.seconds(ocr.maxSeconds ?? 120),
      } as OcrSettings),
  }
}

/** `docs/settings.md` says what each means. */
export class Settings extends Context.Service<Settings, Readonly<ReturnType<typeof withDefaults>>>()(
  "effect-pdf/Settings",
) {}

const decode = Effect.fnUntraced(function* (input: unknown, file?: string) {
  const invalid = (problem: string): InvalidSettings => new InvalidSettings({ file, problem })
  const settings = yield* Effect.mapError(
    Schema.decodeUnknownEffect(SettingsSchema)(input, { errors: "all" }),
    (error) => invalid(schemaProblem(error)),
  )
  const misplaced = misplacedKeys(input)
  if (misplaced.length > 0) return yield* invalid(misplaced.join("; "))
  return withDefaults(settings, file === undefined ? process.cwd() : dirname(file))
})

/** Settings from an object. Relative paths start from the current folder. */
export const layer = (input: SettingsInput = {}): Layer.Layer<Settings, InvalidSettings> =>
  Layer.effect(Settings, decode(input))

/** Settings from a JSON5 file. Relative paths start from the file's folder. */
export const layerFile = (path: string): Layer.Layer<Settings, InvalidSettings, FileSystem> => {
  const file = resolveFrom(process.cwd(), path)
  return Layer.effect(
    Settings,
    Effect.flatMap(readSettingsFile(file), (input) => decode(input, file)),
  )
}
