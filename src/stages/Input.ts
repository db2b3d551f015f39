/** Turns arguments, as models and people send them, into one checked shape. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Result from "effect/Result"
import * as Arguments from "../domain/arguments.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { Settings } from "../settings/Settings.ts"
import { oneLine } from "../internal/text.ts"
import type { AskCall, FileCall, ReadCall, SearchCall } from "../domain/call.ts"
import {
  type InputError,
  InvalidArgument,
  InvalidPages,
  PdfRequired,
  QueryRequired,
  TooManyPdfs,
} from "../domain/inputErrors.ts"

export type { AskCall, FileCall, InputError, ReadCall, SearchCall }

export class Input extends Context.Service<
  Input,
  {
    readonly ask: (input: Arguments.AskArguments) => Effect.Effect<AskCall, InputError>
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

export const make: Effect.Effect<Input["Service"], never, Settings> = Effect.gen(function* () {
  const settings = yield* Settings

  const fileCall = Effect.fnUntraced(function* (
    { pdf, pdfs, page, pages = page, password, maxBytesMb = settings.maxBytesMb, section, ocr = true }: FileFields,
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
      section: section || undefined,
      ocr: ocr && settings.ocr !== false,
    }
  })

  return Input.of({
    ask: Effect.fn("Input.ask")(function* (input) {
      const fields = yield* decodeAsk(input)
      const scope = fields.scope ?? (fields.section ? "all" : "best")
      return {
        ...(yield* fileCall(fields, Arguments.MAX_PDFS)),
        prompt: fields.prompt || Arguments.DEFAULT_PROMPT,
        model: fields.model || undefined,
        // A native provider would be sent the whole file.
        mode: fields.section && fields.mode !== "native" ? "extract" : (fields.mode ?? "auto"),
        scope,
        maxPages: scope === "all" ? settings.maxPagesAll : settings.maxPages,
        cite: fields.cite ?? false,
        fields: [],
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
