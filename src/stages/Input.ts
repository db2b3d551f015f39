/** Turns arguments, as models and people send them, into one checked shape. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import { isArrayBuffer } from "node:util/types"
import * as Arguments from "../domain/arguments.ts"
import type {
  AskCall,
  AskOptions,
  FileCall,
  FileOptions,
  GivenFile,
  LocalCall,
  ReadCall,
  SearchCall,
} from "../domain/call.ts"
import {
  type InputError,
  InvalidArgument,
  InvalidPages,
  PdfRequired,
  QueryRequired,
  TooManyPdfs,
} from "../domain/inputErrors.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { oneLine } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"

export type { AskCall, FileCall, InputError, ReadCall, SearchCall }

export class Input extends Context.Service<
  Input,
  {
    readonly ask: (input: Arguments.AskArguments) => Effect.Effect<AskCall, InputError>
    /** Checks the arguments of `ask` other than its files. A batch needs this. */
    readonly askOptions: (input: Arguments.AskArguments) => Effect.Effect<AskOptions, InputError>
    readonly read: (input: Arguments.ReadArguments) => Effect.Effect<ReadCall, InputError>
    readonly search: (input: Arguments.SearchArguments) => Effect.Effect<SearchCall, InputError>
  }
>()("effect-pdf/stages/Input") {}

type FileFields = Arguments.Taken<typeof Arguments.FILE & typeof Arguments.SECTION & typeof Arguments.SLIPS>

const decodeAsk = Arguments.decoderOf({ ...Arguments.ASK, ...Arguments.SLIPS })
const decodeSearch = Arguments.decoderOf({ ...Arguments.SEARCH, ...Arguments.SLIPS })
const decodeRead = Arguments.decoderOf({ ...Arguments.READ, ...Arguments.SLIPS })

const parsePages = (given: FileFields["pages"] = ""): Result.Result<FileCall["pages"], InvalidPages> => {
  const text = [given].flat().join(",").trim()
  if (/^(all)?$/i.test(text)) return Result.succeed(undefined)
  return Result.mapBoth(PageRanges.parse(text), {
    onSuccess: (ranges) => ({ text: oneLine(text, 80), ranges }),
    onFailure: (problem) => new InvalidPages({ pages: oneLine(text, 80), problem: oneLine(problem, 160) }),
  })
}

const parsePassword = (given: FileFields["password"] | null): FileCall["password"] => {
  const secret = given ? String(Redacted.value<string | number>(given)) : ""
  return secret === "" ? undefined : Redacted.make(secret)
}

/** A narrower region would hold one character at most. */
const SMALLEST_REGION = 0.001

const parseRegion = (
  given: string | ReadonlyArray<number> = [],
): Effect.Effect<ReadCall["region"], InvalidArgument> => {
  const numbers = typeof given === "string" ? (given.match(/[^\s,;[\]()]+/g) ?? []).map(Number) : given
  if (numbers.length === 0) return Effect.undefined
  const [left = NaN, top = NaN, right = NaN, bottom = NaN] = numbers
  const refuse = (why: string): Effect.Effect<never, InvalidArgument> =>
    Effect.fail(
      new InvalidArgument({
        problem: `region ${oneLine(String(given), 80)} ${why}; give left, top, right and bottom as shares of the page from 0 to 1, such as 0.5,0,1,0.5 for the top right quarter`,
      }),
    )
  if (numbers.length !== 4 || numbers.some(Number.isNaN)) return refuse("is not four numbers")
  if (numbers.some((share) => share < 0 || share > 1)) return refuse("is off the page")
  if (Math.min(right - left, bottom - top) < SMALLEST_REGION) return refuse("is empty")
  return Effect.succeed([left, top, right, bottom])
}

/** Bytes with no name are numbered where there are several PDFs, so that results can tell them apart. */
const referenceOf = (pdf: Arguments.PdfInput, number: number | undefined): GivenFile["reference"] => {
  if (typeof pdf === "string" || pdf instanceof URL) return String(pdf).trim()
  const name = (pdf instanceof File && pdf.name) || (number === undefined ? "document.pdf" : `document-${number}.pdf`)
  return { _tag: "InMemory", pdf: name, data: isArrayBuffer(pdf) ? new Uint8Array(pdf) : pdf }
}

const filesOf = Effect.fnUntraced(function* (
  { pdf, pdfs }: FileFields,
  common: FileOptions,
  max: number,
): Effect.fn.Return<FileCall["files"], InputError> {
  const entries = [pdf, pdfs].flat().filter(Predicate.isNotNullish)
  const files: Array<GivenFile> = []
  for (const [index, given] of entries.entries()) {
    const entry = Predicate.hasProperty(given, "pdf") ? given : { pdf: given }
    const reference = referenceOf(entry.pdf, entries.length > 1 ? index + 1 : undefined)
    const pages = (entry.pages ?? "") === "" ? common.pages : yield* Effect.fromResult(parsePages(entry.pages ?? ""))
    if (reference !== "") files.push({ reference, pages, password: parsePassword(entry.password) ?? common.password })
  }
  if (!Array.isArrayNonEmpty(files)) return yield* new PdfRequired()
  const count = new Set(files.map(({ reference }) => (typeof reference === "string" ? reference : reference.data))).size
  return count > max ? yield* new TooManyPdfs({ count, max }) : files
})

export const make: Effect.Effect<Input["Service"], never, Settings> = Effect.gen(function* () {
  const settings = yield* Settings

  const optionsOf = Effect.fnUntraced(function* (
    fields: FileFields,
  ): Effect.fn.Return<Omit<FileCall, "files">, InputError> {
    const { page, pages = page, password, maxBytesMb = settings.maxBytesMb, section, ocr = true } = fields
    if (maxBytesMb <= 0) return yield* new InvalidArgument({ problem: "maxBytesMb must be greater than 0" })
    return {
      pages: yield* Effect.fromResult(parsePages(pages)),
      password: parsePassword(password),
      maxBytesMb: Math.min(maxBytesMb, settings.maxBytesMbLimit),
      section: section || undefined,
      ocr: ocr && settings.ocr !== false,
    }
  })

  /** Unless a cap was set or passed, a local file may be as large as the limit: the default cap is for models and downloads. */
  const localCall = Effect.fnUntraced(function* (
    fields: FileFields,
    max: number,
  ): Effect.fn.Return<LocalCall, InputError> {
    const options = yield* optionsOf(fields)
    const isCapped = fields.maxBytesMb !== undefined || settings.maxBytesMbIsSet
    const maxLocalMb = isCapped ? options.maxBytesMb : settings.maxBytesMbLimit
    return { ...options, files: yield* filesOf(fields, options, max), maxLocalMb }
  })

  const askOptions = Effect.fnUntraced(function* (
    fields: Arguments.Taken<typeof Arguments.ASK>,
  ): Effect.fn.Return<AskOptions, InputError> {
    const scope = fields.scope ?? (fields.section ? "all" : "best")
    return {
      ...(yield* optionsOf(fields)),
      prompt: fields.prompt || Arguments.DEFAULT_PROMPT,
      model: fields.model || undefined,
      // In `auto` mode, a native provider would be sent the whole file instead of the section.
      mode: fields.section && fields.mode !== "native" ? "extract" : (fields.mode ?? "auto"),
      scope,
      maxPages: scope === "all" ? settings.maxPagesAll : settings.maxPages,
      cite: fields.cite ?? false,
      fields: [],
    }
  })

  return Input.of({
    ask: Effect.fn("Input.ask")(function* (input) {
      const fields = yield* decodeAsk(input)
      const options = yield* askOptions(fields)
      const files = yield* filesOf(fields, options, Arguments.MAX_PDFS)
      const hasOwnOptions = files.some(
        ({ pages, password }) => pages !== options.pages || password !== options.password,
      )
      return {
        ...options,
        files,
        mode: hasOwnOptions && options.mode === "auto" ? "extract" : options.mode,
        // Native mode must know whether any file has to be unlocked.
        password: files.find(({ password }) => password !== undefined)?.password,
      }
    }),
    askOptions: (input) => Effect.flatMap(decodeAsk(input), askOptions),
    search: Effect.fn("Input.search")(function* (input) {
      const fields = yield* decodeSearch(input)
      const call = yield* localCall(fields, Infinity)
      const query = String(fields.query ?? "").trim()
      if (query === "") return yield* new QueryRequired()
      return { ...call, query, limit: fields.limit ?? Arguments.DEFAULT_HITS }
    }),
    read: Effect.fn("Input.read")(function* (input) {
      const fields = yield* decodeRead(input)
      const region = yield* parseRegion(fields.region)
      return {
        ...(yield* localCall(fields, 1)),
        images: region ? "all" : (fields.images ?? false),
        region,
        pixels: fields.pixels,
      }
    }),
  })
})

export const layer: Layer.Layer<Input, never, Settings> = Layer.effect(Input, make)
