/** Turns arguments, as models and people send them, into one checked shape. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as PageRanges from "../pageRanges.ts"
import { schemaProblem } from "../problems.ts"
import { Settings } from "../Settings.ts"
import { oneLine } from "../text.ts"

export const MAX_PDFS = 10
export const DEFAULT_PROMPT = "Analyze this PDF document."
const DEFAULT_HITS = 10
const MAX_PIXELS = 40_000_000

export class PdfRequired extends Schema.TaggedError<PdfRequired>()("PdfRequired", {}) {
  override get message(): string {
    return "pdf required: provide a path or URL to a PDF document"
  }
}

export class QueryRequired extends Schema.TaggedError<QueryRequired>()("QueryRequired", {}) {
  override get message(): string {
    return "query required: provide the words to search for"
  }
}

export class TooManyPdfs extends Schema.TaggedError<TooManyPdfs>()("TooManyPdfs", {
  count: Schema.Int,
  max: Schema.Int,
}) {
  override get message(): string {
    return `Too many PDFs: ${this.count} provided, maximum is ${this.max}. Please reduce the number.`
  }
}

export class InvalidPages extends Schema.TaggedError<InvalidPages>()("InvalidPages", {
  pages: Schema.String,
  problem: Schema.String,
}) {
  override get message(): string {
    return `Invalid pages "${this.pages}": ${this.problem}. Write whole page numbers from 1, such as "1-5", "1,3,7-9" or "5-".`
  }
}

export class InvalidArgument extends Schema.TaggedError<InvalidArgument>()("InvalidArgument", {
  problem: Schema.String,
}) {
  override get message(): string {
    return `Invalid argument: ${this.problem}. Correct it, or leave it out.`
  }
}

export type InputError = PdfRequired | QueryRequired | TooManyPdfs | InvalidPages | InvalidArgument

export const MODES = ["auto", "extract", "native"] as const
export type Mode = (typeof MODES)[number]
export const SCOPES = ["best", "all"] as const
export type Scope = (typeof SCOPES)[number]

/** `null` and `""` count as left out. */
type Loose<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | null | undefined }

interface FileArguments {
  /** A path, a `file://` or `http(s)://` URL, or `media://inbound/<id>`. */
  pdf: string
  /** Such as `1-5` or `1,3,7-9`. */
  pages: string
  password: string | Redacted.Redacted
  maxBytesMb: number
}

export type AskArguments = Loose<
  FileArguments & {
    pdfs: ReadonlyArray<string> | string
    prompt: string
    /** `provider/model`. It is then the only model tried. */
    model: string
    /** `"extract"` sends text and pictures to any model; `"native"` the PDF, to any provider that takes one. */
    mode: Mode
    /** `"all"` reads every page, in as many requests as that takes. */
    scope: Scope
    /** Asks for quotes, and looks each one up in its file. */
    cite: boolean
  }
>

export type SearchArguments = Loose<
  FileArguments & { pdfs: ReadonlyArray<string> | string; query: string; limit: number }
>

export type ReadArguments = Loose<FileArguments & { images: boolean; pixels: number }>

/** What every call says about its files. */
export interface FileCall {
  readonly references: Array.NonEmptyReadonlyArray<string>
  readonly pages: { readonly text: string; readonly ranges: ReadonlyArray<PageRanges.PageRange> } | undefined
  readonly password: Redacted.Redacted | undefined
  readonly maxBytesMb: number
}

export interface AskCall extends FileCall {
  readonly prompt: string
  readonly model: string | undefined
  readonly mode: Mode
  readonly scope: Scope
  /** The most pages of each PDF that extraction sends, at this scope. */
  readonly maxPages: number
  readonly cite: boolean
}

export interface SearchCall extends FileCall {
  readonly query: string
  readonly limit: number
}

export interface ReadCall extends FileCall {
  readonly images: boolean
  readonly pixels: number | undefined
}

export class Input extends Context.Service<
  Input,
  {
    readonly ask: (input: AskArguments) => Effect.Effect<AskCall, InputError>
    readonly read: (input: ReadArguments) => Effect.Effect<ReadCall, InputError>
    readonly search: (input: SearchArguments) => Effect.Effect<SearchCall, InputError>
  }
>()("effect-pdf/stages/Input") {}

const { optional } = Schema
const ReferenceList = Schema.Array(Schema.NullishOr(Schema.String))
const References = Schema.Union([ReferenceList, Schema.fromJsonString(ReferenceList), Schema.String])
const StringOrNumber = Schema.Union([Schema.String, Schema.Finite])
const PageList = Schema.Array(StringOrNumber)
const Pages = Schema.Union([PageList, Schema.fromJsonString(PageList), StringOrNumber])
const Numeric = Schema.Union([Schema.Finite, Schema.FiniteFromString])

const Switch = Schema.Union([Schema.Boolean, Schema.fromJsonString(Schema.Boolean)])

const FileFields = Schema.Struct({
  pdf: optional(References),
  pdfs: optional(References),
  pages: optional(Pages),
  /** A slip that models make. Ignoring it would answer from other pages. */
  page: optional(Pages),
  password: optional(Schema.Union([Schema.RedactedFromValue(StringOrNumber), Schema.Redacted(Schema.String)])),
  maxBytesMb: optional(Numeric),
})

const AskFields = Schema.Struct({
  ...FileFields.fields,
  prompt: optional(Schema.String),
  model: optional(Schema.Trim),
  mode: optional(Schema.Literals(MODES)),
  scope: optional(Schema.Literals(SCOPES)),
  cite: optional(Switch),
})

const SearchFields = Schema.Struct({
  ...FileFields.fields,
  query: optional(StringOrNumber),
  limit: optional(Numeric.pipe(Schema.decodeTo(Schema.Int.check(Schema.isGreaterThan(0))))),
})

const ReadFields = Schema.Struct({
  ...FileFields.fields,
  images: optional(Switch),
  pixels: optional(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: MAX_PIXELS }))),
})

const decode = <A>(fields: Schema.Codec<A, unknown>, input: unknown): Effect.Effect<A, InvalidArgument> => {
  const given = Predicate.isObject(input) ? Record.filter(input, (value) => value !== null && value !== "") : input
  return Effect.mapError(
    Schema.decodeUnknownEffect(fields)(given ?? {}),
    (error) => new InvalidArgument({ problem: schemaProblem(error) }),
  )
}

const parsePages = (given: typeof FileFields.Type.pages = ""): Result.Result<FileCall["pages"], InvalidPages> => {
  const text = [given].flat().join(",").trim()
  if (/^(all)?$/i.test(text)) return Result.succeed(undefined)
  return Result.mapBoth(PageRanges.parse(text), {
    onSuccess: (ranges) => ({ text: oneLine(text, 80), ranges }),
    onFailure: (problem) => new InvalidPages({ pages: oneLine(text, 80), problem: oneLine(problem, 160) }),
  })
}

export const make: Effect.Effect<Input["Service"], never, Settings> = Effect.gen(function* () {
  const settings = yield* Settings

  const fileCall = Effect.fnUntraced(function* (
    { pdf, pdfs, page, pages = page, password, maxBytesMb = settings.maxBytesMb }: typeof FileFields.Type,
    max: number,
  ): Effect.fn.Return<FileCall, InputError> {
    const references = [...new Set([pdf, pdfs].flat().flatMap((reference) => reference?.trim() || []))]
    if (!Array.isArrayNonEmpty(references)) return yield* new PdfRequired()
    if (references.length > max) return yield* new TooManyPdfs({ count: references.length, max })
    if (maxBytesMb <= 0) return yield* new InvalidArgument({ problem: "maxBytesMb must be greater than 0" })
    const secret = password === undefined ? "" : String(Redacted.value<string | number>(password))
    return {
      references,
      pages: yield* Effect.fromResult(parsePages(pages)),
      password: secret === "" ? undefined : Redacted.make(secret),
      maxBytesMb: Math.min(maxBytesMb, settings.maxBytesMbLimit),
    }
  })

  return Input.of({
    ask: Effect.fn("Input.ask")(function* (input) {
      const fields = yield* decode(AskFields, input)
      return {
        ...(yield* fileCall(fields, MAX_PDFS)),
        prompt: fields.prompt?.trim() || DEFAULT_PROMPT,
        model: fields.model || undefined,
        mode: fields.mode ?? "auto",
        scope: fields.scope ?? "best",
        maxPages: fields.scope === "all" ? settings.maxPagesAll : settings.maxPages,
        cite: fields.cite ?? false,
      }
    }),
    search: Effect.fn("Input.search")(function* (input) {
      const fields = yield* decode(SearchFields, input)
      const files = yield* fileCall(fields, MAX_PDFS)
      const query = String(fields.query ?? "").trim()
      if (query === "") return yield* new QueryRequired()
      return { ...files, query, limit: fields.limit ?? DEFAULT_HITS }
    }),
    read: Effect.fn("Input.read")(function* (input) {
      const fields = yield* decode(ReadFields, input)
      return { ...(yield* fileCall(fields, 1)), images: fields.images ?? false, pixels: fields.pixels }
    }),
  })
})

export const layer: Layer.Layer<Input, never, Settings> = Layer.effect(Input, make)
