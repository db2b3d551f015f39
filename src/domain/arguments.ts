/** Every argument, once: how it is described, the plain type that is advertised, and the looser forms that are taken. */
import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import * as Struct from "effect/Struct"
import type { Simplify } from "effect/Types"
import { isArrayBuffer, isUint8Array } from "node:util/types"
import { schemaProblem } from "../internal/problems.ts"
import { InvalidArgument } from "./inputErrors.ts"
import { LEGIBLE_PIXELS, PIXEL_BUDGET } from "./page.ts"

export const MAX_PDFS = 10
export const DEFAULT_PROMPT = "Analyze this PDF document."
export const DEFAULT_HITS = 10
const MAX_PIXELS = 40_000_000

export const MODES = ["auto", "extract", "native"] as const
export type Mode = (typeof MODES)[number]
export const SCOPES = ["best", "all"] as const
export type Scope = (typeof SCOPES)[number]

export interface Argument<Plain = unknown, Taken = unknown> {
  /** Without a full stop, as a flag's help has none. */
  readonly description: string
  readonly plain: Schema.Codec<Plain>
  readonly taken: Schema.Codec<Taken, unknown>
}

export type Arguments = Readonly<Record<string, Argument>>

const argument =
  <Plain, Taken>(plain: Schema.Codec<Plain>, taken: Schema.Codec<Taken, unknown>) =>
  (description: string): Argument<Plain, Taken> => ({ description, plain, taken })

/** Models send a list as JSON text too. */
const orAsText = <A>(schema: Schema.Codec<A, unknown>): Schema.Codec<A, unknown> =>
  Schema.Union([schema, Schema.fromJsonString(schema)])

const TextOrNumber = Schema.Union([Schema.String, Schema.Finite])
const Numeric = Schema.Union([Schema.Finite, Schema.FiniteFromString])
const Switch = Schema.Union([Schema.Boolean, Schema.Literals(["true", "false"]).transform([true, false])])
const Pages = Schema.Union([orAsText(Schema.Array(TextOrNumber)), TextOrNumber]).annotate({
  message: 'Expected text such as "1-5"',
})
const Password = Schema.Union([Schema.RedactedFromValue(TextOrNumber), Schema.Redacted(Schema.String)])

/** A PDF as a program may give it. A `File` keeps its name. */
export type PdfInput = string | URL | Uint8Array | ArrayBuffer | Blob

/** A PDF with pages or a password of its own, in place of the call's. */
export interface PdfEntry {
  readonly pdf: PdfInput
  readonly pages?: string | number | ReadonlyArray<number> | null | undefined
  readonly password?: string | Redacted.Redacted | null | undefined
}

const Pdf = Schema.declare(
  (input): input is PdfInput =>
    typeof input === "string" ||
    input instanceof URL ||
    input instanceof Blob ||
    isUint8Array(input) ||
    isArrayBuffer(input),
  { expected: "a path, URL, Uint8Array, ArrayBuffer or Blob" },
)
const PdfWithOptions = Schema.Struct({
  pdf: Pdf,
  pages: Schema.optional(Schema.NullOr(Pages)),
  password: Schema.optional(Schema.NullOr(Password)),
})
const References = Schema.Union([
  orAsText(Schema.Array(Schema.NullishOr(Schema.Union([Pdf, PdfWithOptions])))),
  Pdf,
  PdfWithOptions,
]).annotate({
  message: "Expected a path or URL, or a list of them",
})
const Images = Schema.Literals(["auto", "all", "none", true, false, "true", "false"]).transform([
  true,
  "all",
  false,
  true,
  false,
  true,
  false,
])
const Numbers = Schema.Union([orAsText(Schema.Array(Numeric)), Schema.String]).annotate({
  message: "Expected four numbers",
})

const text = argument(Schema.String, Schema.Trim)
const toggle = argument(Schema.Boolean, Switch)
const count = (maximum?: number): ((description: string) => Argument<number, number>) => {
  const range = maximum === undefined ? Schema.isGreaterThan(0) : Schema.isBetween({ minimum: 1, maximum })
  return argument(Schema.Int, Numeric.pipe(Schema.decodeTo(Schema.Int.check(range))))
}
const choice = <const Choices extends ReadonlyArray<string>>(
  choices: Choices,
): ((description: string) => Argument<Choices[number], Choices[number]>) =>
  argument(Schema.Literals(choices), Schema.Literals(choices))

export const FILE = {
  pdf: argument(Schema.String, References)("A path, or a file://, http(s):// or media://inbound/ URL"),
  pages: argument(Schema.String, Pages)('Pages counted from 1, such as "1-5", "1,3,7-9" or "20-"'),
  password: argument(Schema.String, Password)("Opens an encrypted PDF"),
  maxBytesMb: argument(Schema.Finite, Numeric)("The size cap for each PDF, in MB; raise it for a file that is refused"),
  ocr: toggle("Set it to false to skip OCR of scans"),
}

export const SECTION = { section: text('Only the pages under this title, such as "Item 1A"') }

const FILES = {
  ...FILE,
  pdfs: argument(Schema.Array(Schema.String), References)(`Several PDFs, up to ${MAX_PDFS}`),
}

export const ASK = {
  prompt: text(`What to find or do (default: "${DEFAULT_PROMPT}")`),
  ...FILES,
  ...SECTION,
  scope: choice(SCOPES)(
    '"best" (default) reads the pages that best fit the prompt; "all" reads every page, for a whole summary, a count or a full list, and takes longer',
  ),
  mode: choice(MODES)(
    '"auto" (default) lets the provider decide; with pages or password, give "extract" (text and page pictures) or "native" (the PDF itself, cut to the pages)',
  ),
  cite: toggle("Ask for quotes with their pages, and look each one up in the file"),
  model: text("provider/model, to use that model and no other; leave it out for the configured ones"),
}

export const SEARCH = {
  query: argument(Schema.String, TextOrNumber)('Words or a question; a "phrase in quotes" must be on the page exactly'),
  ...FILE,
  pdf: argument(Schema.String, References)('A PDF, a folder or a glob; "." is every PDF in the workspace'),
  pdfs: argument(Schema.Array(Schema.String), References)("Several of those"),
  ...SECTION,
  limit: count()(`The most pages to list (default: ${DEFAULT_HITS})`),
}

const images = argument(Schema.Literals(["auto", "all", "none"]), Images)
const region = argument(
  Schema.Array(Schema.Finite),
  Numbers,
)("Zoom in on a part of the page: left, top, right and bottom, from 0 to 1. The top right quarter is [0.5, 0, 1, 0.5]")

const PAGES = { ...FILE, ...SECTION }

export const READ = {
  ...PAGES,
  images: images('true for a picture of each page that needs one, or "all"'),
  region,
  pixels: count(MAX_PIXELS)(`Pixels for each picture (default: ${LEGIBLE_PIXELS})`),
}

export const BROWSE = {
  ...PAGES,
  outline: toggle("Give only the outline: the titles with their pages"),
  images: images('"auto" (default) pictures scans and figures; "all" pictures every page, as to check a table'),
  region,
  pixels: count(PIXEL_BUDGET)(`Pixels for each picture: ${LEGIBLE_PIXELS}, or up to ${PIXEL_BUDGET} for fine print`),
  part: count()("Where to go on within a first page that is too long for one reply; pdf_next gives it"),
}

/** Models write `page` for `pages`, and `pdfs` where one file is wanted. If those were ignored, other pages would be read. */
export const SLIPS = { page: FILE.pages, pdfs: FILES.pdfs }

/** What a program may give beside the plain types that a model is shown. */
interface ForPrograms {
  readonly pdf: PdfInput
  readonly pdfs: string | ReadonlyArray<PdfInput | PdfEntry>
  readonly pages: PdfEntry["pages"]
  readonly password: Redacted.Redacted
  readonly images: boolean
  readonly region: string
}

/** `null` and `""` count as left out. */
type Given<Table extends Arguments> = Simplify<{
  readonly [Name in keyof Table]?:
    | Table[Name]["plain"]["Type"]
    | (Name extends keyof ForPrograms ? ForPrograms[Name] : never)
    | null
    | undefined
}>

export type AskArguments = Given<typeof ASK>
export type SearchArguments = Given<typeof SEARCH>
export type ReadArguments = Given<typeof READ>
export type OutlineArguments = Given<typeof PAGES>
export type TablesArguments = Given<typeof PAGES>
export type BrowseArguments = Given<typeof BROWSE>

export type Taken<Table extends Arguments> = { readonly [Name in keyof Table]?: Table[Name]["taken"]["Type"] }

const takenSchema = <Table extends Arguments>(table: Table): Schema.Codec<Taken<Table>, unknown> =>
  Schema.Struct(Record.map(table as Arguments, ({ taken }) => Schema.optionalKey(taken))) as Schema.Codec<
    Taken<Table>,
    unknown
  >

export const decoderOf = <Table extends Arguments>(
  table: Table,
): ((input: unknown) => Effect.Effect<Taken<Table>, InvalidArgument>) => {
  const decode = Schema.decodeUnknownEffect(takenSchema(table))
  return (input) => {
    const given = Predicate.isObject(input) ? Record.filter(input, (value) => (value ?? "") !== "") : input
    return Effect.mapError(decode(given ?? {}), (error) => new InvalidArgument({ problem: schemaProblem(error) }))
  }
}

/** It has only the keywords that every provider accepts. */
export const advertisedSchema = <Table extends Arguments>(
  table: Table,
  required: ReadonlyArray<keyof Table> = [],
): JsonSchema => ({
  type: "object",
  properties: Record.map(table as Arguments, ({ plain, description }) => ({
    ...Struct.pick(Schema.toJsonSchemaDocument(plain).schema, ["type", "items", "enum"]),
    description,
  })),
  ...(required.length > 0 && { required }),
})
