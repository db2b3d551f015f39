/** The shape of settings as they are written: OpenClaw's config, plus a `pdf` section. */
import * as Schema from "effect/Schema"

export const DOWNLOAD_SECONDS = 900

export class InvalidSettings extends Schema.TaggedError<InvalidSettings>()("InvalidSettings", {
  file: Schema.optional(Schema.String),
  problem: Schema.String,
}) {
  override get message(): string {
    const where = this.file === undefined ? "" : ` in ${this.file}`
    return `Invalid settings${where}: ${this.problem}. Correct this; docs/settings.md lists every setting.`
  }
}

const { optional } = Schema
const Positive = Schema.Finite.check(Schema.isGreaterThan(0))
const Count = Schema.Int.check(Schema.isGreaterThan(0))
const Rate = optional(Schema.Finite)
/** JSON5 reads `"C:\Users\new"` without complaint, as a drive letter, letters and a line break. */
const keepsBackslashes = Schema.makeFilter((path: string) =>
  /^[a-z]:(?![\\/])|\p{Cc}/iu.test(path) ? "a backslash in a path must be doubled, or written as /" : undefined,
)
const Folder = Schema.NonEmptyString.check(keepsBackslashes)
const Strings = Schema.Array(Schema.String)

const ModelChoice = Schema.Union([
  Schema.String,
  Schema.Struct({ primary: optional(Schema.String), fallbacks: optional(Strings) }),
])
export type ModelChoice = typeof ModelChoice.Type

/** The value itself, `${VAR}`, or OpenClaw's pointer into a secret store. */
const Secret = Schema.Union([
  Schema.RedactedFromValue(Schema.String),
  Schema.Redacted(Schema.String),
  Schema.Struct({ source: Schema.String, id: Schema.String }),
])
export type Secret = typeof Secret.Type

const endpointFields = {
  api: optional(Schema.String),
  baseUrl: optional(Schema.String),
  headers: optional(Schema.Record(Schema.String, Secret)),
}

const Model = Schema.Struct({
  ...endpointFields,
  id: Schema.NonEmptyString,
  input: optional(Strings),
  contextWindow: optional(Positive),
  maxTokens: optional(Positive),
  /** In US dollars for a million tokens. */
  cost: optional(Schema.Struct({ input: Rate, output: Rate, cacheRead: Rate, cacheWrite: Rate })),
})
export type Model = typeof Model.Type

const Provider = Schema.Struct({ ...endpointFields, apiKey: optional(Secret), models: optional(Schema.Array(Model)) })
export type Provider = typeof Provider.Type

const hostnameFields = { allowedHostnames: optional(Strings), blockedHostnames: optional(Strings) }

const section = <const Fields extends Schema.Struct.Fields>(fields: Fields): Schema.optional<Schema.Struct<Fields>> =>
  optional(Schema.Struct(fields))

export const defaultsFields = {
  pdfModel: optional(ModelChoice),
  imageModel: optional(ModelChoice),
  model: optional(ModelChoice),
  models: optional(Schema.Record(Schema.String, Schema.Struct({ alias: optional(Schema.String) }))),
  pdfMaxBytesMb: optional(Positive),
  pdfMaxMb: optional(Positive),
  pdfMaxPages: optional(Count),
  workspace: optional(Schema.String.check(keepsBackslashes)),
}

const Ocr = Schema.Struct({
  languages: optional(Schema.Array(Schema.NonEmptyString).check(Schema.isMinLength(1))),
  dataDir: optional(Folder),
  maxSeconds: optional(Positive),
})

export const pdfFields = {
  ...hostnameFields,
  sandboxRoot: optional(Folder),
  workspaceOnly: optional(Schema.Boolean),
  roots: optional(Schema.Array(Folder)),
  inboundDir: optional(Folder),
  maxBytesMbLimit: optional(Positive),
  maxOpenMb: optional(Positive),
  maxPagesAll: optional(Count),
  maxOutputTokens: optional(Count),
  concurrentWindows: optional(Count),
  promptCache: optional(Schema.Boolean),
  retries: optional(Schema.Natural),
  downloadTimeoutSeconds: optional(Positive),
  idleTimeoutSeconds: optional(Positive),
  attemptTimeoutSeconds: optional(Positive),
  callTimeoutSeconds: optional(Positive),
  workers: optional(Count),
  cacheMb: optional(Schema.Natural),
  cacheDir: optional(Folder),
  maxExtraPages: optional(Schema.Natural),
  ocr: optional(Schema.Union([Schema.Boolean, Ocr])),
}

export const SettingsSchema = Schema.Struct({
  agents: section({
    defaults: section(defaultsFields),
  }),
  models: section({ providers: optional(Schema.Record(Schema.String, Provider)) }),
  tools: section({
    fs: section({ workspaceOnly: optional(Schema.Boolean) }),
    web: section({ fetch: section({ ssrfPolicy: section(hostnameFields) }) }),
  }),
  pdf: section(pdfFields),
})
