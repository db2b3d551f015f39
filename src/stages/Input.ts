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
import * as Arguments from "../arguments.ts"
import * as PageRanges from "../pageRanges.ts"
import { schemaProblem } from "../problems.ts"
import { Settings } from "../Settings.ts"
import { oneLine } from "../text.ts"

export { DEFAULT_PROMPT, MAX_PDFS, MODES, SCOPES } from "../arguments.ts"
export type { AskArguments, BrowseArguments, Mode, ReadArguments, Scope, SearchArguments } from "../arguments.ts"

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
  readonly mode: Arguments.Mode
  readonly scope: Arguments.Scope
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
    readonly ask: (input: Arguments.AskArguments) => Effect.Effect<AskCall, InputError>
    readonly read: (input: Arguments.ReadArguments) => Effect.Effect<ReadCall, InputError>
    readonly search: (input: Arguments.SearchArguments) => Effect.Effect<SearchCall, InputError>
  }
>()("effect-pdf/stages/Input") {}

type FileFields = Arguments.Taken<typeof Arguments.FILE & typeof Arguments.SLIPS>

export const decoderOf = <Table extends Arguments.Arguments>(
  table: Table,
): ((input: unknown) => Effect.Effect<Arguments.Taken<Table>, InvalidArgument>) => {
  const decode = Schema.decodeUnknownEffect(Arguments.takenSchema(table))
  return (input) => {
    const given = Predicate.isObject(input) ? Record.filter(input, (value) => (value ?? "") !== "") : input
    return Effect.mapError(decode(given ?? {}), (error) => new InvalidArgument({ problem: schemaProblem(error) }))
  }
}

const decodeAsk = decoderOf({ ...Arguments.ASK, ...Arguments.SLIPS })
const decodeSearch = decoderOf({ ...Arguments.SEARCH, ...Arguments.SLIPS })
const decodeRead = decoderOf({ ...Arguments.READ, ...Arguments.SLIPS })

const parsePages = (given: FileFields["pages"] = ""): Result.Result<FileCall["pages"], InvalidPages> => {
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
    { pdf, pdfs, page, pages = page, password, maxBytesMb = settings.maxBytesMb }: FileFields,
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
      const fields = yield* decodeAsk(input)
      return {
        ...(yield* fileCall(fields, Arguments.MAX_PDFS)),
        prompt: fields.prompt || Arguments.DEFAULT_PROMPT,
        model: fields.model || undefined,
        mode: fields.mode ?? "auto",
        scope: fields.scope ?? "best",
        maxPages: fields.scope === "all" ? settings.maxPagesAll : settings.maxPages,
        cite: fields.cite ?? false,
      }
    }),
    search: Effect.fn("Input.search")(function* (input) {
      const fields = yield* decodeSearch(input)
      const files = yield* fileCall(fields, Arguments.MAX_PDFS)
      const query = String(fields.query ?? "").trim()
      if (query === "") return yield* new QueryRequired()
      return { ...files, query, limit: fields.limit ?? Arguments.DEFAULT_HITS }
    }),
    read: Effect.fn("Input.read")(function* (input) {
      const fields = yield* decodeRead(input)
      return { ...(yield* fileCall(fields, 1)), images: fields.images ?? false, pixels: fields.pixels }
    }),
  })
})

export const layer: Layer.Layer<Input, never, Settings> = Layer.effect(Input, make)
