/** Gets a location's bytes, checks that they are a PDF, and opens it. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type FileCall, type FileOptions, mergeOptions } from "../domain/call.ts"
import { describe, identity, type InMemory, type Location, shortName } from "../domain/location.ts"
import type { Omission } from "../domain/omission.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import { InvalidPdf, type OpenError } from "../domain/pdfErrors.ts"
import { report } from "../domain/Progress.ts"
import { lacksOnlyHeader } from "../engine/header.ts"
import { PageCache } from "../engine/PageCache.ts"
import { PdfEngine } from "../engine/PdfEngine.ts"
import { asBuffer, BYTES_PER_MB } from "../internal/bytes.ts"
import { causeChain } from "../internal/problems.ts"
import { oneLine } from "../internal/text.ts"
import { Settings } from "../settings/Settings.ts"
import { FileUnreadable, PdfTooLarge, type SourceError } from "../sources/errors.ts"
import { Source } from "../sources/Source.ts"
import { makeAdmission } from "./internal/admission.ts"
import { positionOfPrinted } from "./internal/printedPage.ts"

export class NoPagesMatched extends Schema.TaggedError<NoPagesMatched>()("NoPagesMatched", {
  pdf: Schema.String,
  pages: Schema.String,
  pageCount: Schema.Int,
  /** Present where the first number asked for is printed on a page. */
  printed: Schema.optional(Schema.Struct({ number: Schema.Int, position: Schema.Int })),
}) {
  override get message(): string {
    const has = PageRanges.phrase(PageRanges.allPages(this.pageCount))
    const remedy =
      this.printed === undefined
        ? "Ask for pages that it has"
        : `Pages count from the file's first, and the one printed as ${this.printed.number} is page ${this.printed.position}`
    return `No PDF pages matched requested range "${this.pages}": ${this.pdf} has only ${has}. ${remedy}.`
  }
}

export type LoadError = SourceError | OpenError | NoPagesMatched

export type { LoadedPdf }

export class Load extends Context.Service<
  Load,
  {
    /** `locations` are those of the call's files, in order. Each distinct one is loaded once, and stays open until the scope closes. */
    readonly all: (
      locations: Array.NonEmptyReadonlyArray<Location | InMemory>,
      call: FileCall,
    ) => Effect.Effect<Array.NonEmptyReadonlyArray<LoadedPdf>, LoadError, Scope.Scope>
  }
>()("effect-pdf/stages/Load") {}

interface Read {
  readonly location: Location | InMemory
  readonly bytes: Buffer
}

const CONCURRENT_LOADS = 4

/** A call holds all its PDFs at once, and an open one takes several times its size in memory. */
const TOTAL_MB = 1000

const isHtml = (bytes: Buffer): boolean => /^\s*<.*?\b(html|head|body)\b/is.test(bytes.toString("utf8", 0, 1024))
const isCutOff = (bytes: Buffer): boolean => bytes.lastIndexOf("%%EOF") < Math.max(0, bytes.lastIndexOf("endobj"))

/** Junk before the header is tolerated, unless it shows the file to be something else that holds a PDF. */
const requirePdf = Effect.fnUntraced(function* (pdf: string, bytes: Buffer) {
  const header = bytes.indexOf("%PDF-")
  if (header === 0 || (header < 0 && lacksOnlyHeader(bytes))) return
  if (bytes.length === 0) return yield* new InvalidPdf({ pdf, kind: "empty" })
  if (header < 0 && isHtml(bytes)) return yield* new InvalidPdf({ pdf, kind: "html" })
  const { fileTypeFromBuffer } = yield* Effect.promise(() => import("file-type"))
  const type = yield* Effect.orElseSucceed(
    Effect.tryPromise(() => fileTypeFromBuffer(bytes)),
    () => undefined,
  )
  const mediaType = type?.mime === "application/pdf" ? undefined : type?.mime
  if (header < 0 || mediaType !== undefined) return yield* new InvalidPdf({ pdf, kind: "other", mediaType })
})

/** The engine knows only that a file does not open. The bytes often tell why. */
const explain = (error: InvalidPdf, bytes: Buffer): InvalidPdf => {
  if (isHtml(bytes)) return new InvalidPdf({ pdf: error.pdf, kind: "html" })
  return isCutOff(bytes) ? new InvalidPdf({ pdf: error.pdf, kind: "cut_off" }) : error
}

/** A copy, so that the caller may reuse its buffer while the document is open. */
const copyBytes = ({ pdf, data }: InMemory, maxBytes: number): Effect.Effect<Uint8Array, SourceError> => {
  const bytes = data instanceof Blob ? data.size : data.length
  if (bytes > maxBytes) return Effect.fail(new PdfTooLarge({ pdf: oneLine(pdf), bytes, maxBytes }))
  return Effect.tryPromise({
    try: async () => new Uint8Array(data instanceof Blob ? await data.arrayBuffer() : data),
    catch: (error) => new FileUnreadable({ pdf: oneLine(pdf), problem: causeChain(error) }),
  })
}

const inBytes = (mb: number): number => Math.floor(mb * BYTES_PER_MB)

type Needs = Source | PdfEngine | PageCache | Settings

export const make: Effect.Effect<Load["Service"], never, Needs> = Effect.gen(function* () {
  const settings = yield* Settings
  const ceiling = inBytes(settings.maxBytesMbLimit)
  const total = Math.max(inBytes(TOTAL_MB), ceiling)
  const admit = makeAdmission(inBytes(settings.maxOpenMb))
  const source = yield* Source
  const engine = yield* PdfEngine
  const pageCache = yield* PageCache

  /** `room` is what the call's total still allows. */
  const read = Effect.fnUntraced(function* (location: Location | InMemory, cap: number, room: number) {
    const pdf = describe(location)
    const most = Math.min(cap, room)
    const bytes = yield* (location._tag === "InMemory" ? copyBytes(location, most) : source.read(location, most)).pipe(
      Effect.map(asBuffer),
      Effect.catchTag("PdfTooLarge", ({ bytes, maxBytes }) =>
        Effect.fail(
          room < cap && (bytes ?? 0) <= cap
            ? new PdfTooLarge({ pdf, maxBytes: total, together: true })
            : new PdfTooLarge({ pdf, bytes, maxBytes: room < cap ? cap : maxBytes, ceiling }),
        ),
      ),
    )
    yield* requirePdf(pdf, bytes)
    return { location, bytes }
  })

  /** Files that together could exceed the total are read one at a time, so that memory never exceeds it. */
  const readAll = (
    locations: Array.NonEmptyReadonlyArray<Location | InMemory>,
    cap: number,
  ): Effect.Effect<Array.NonEmptyArray<Read>, LoadError> => {
    let room = total
    return Effect.forEach(
      locations,
      (location) => Effect.tap(read(location, cap, room), ({ bytes }) => Effect.sync(() => (room -= bytes.length))),
      { concurrency: cap * locations.length > total ? 1 : CONCURRENT_LOADS },
    )
  }

  const open = Effect.fnUntraced(function* (
    { location, bytes }: Read,
    name: string,
    { password, pages }: FileOptions,
    ocr: boolean,
  ) {
    const pdf = describe(location)
    const cache = yield* pageCache.forFile(bytes, password)
    const document = yield* engine
      .open({ pdf, bytes, password, cache })
      .pipe(Effect.catchTag("InvalidPdf", (error) => Effect.fail(explain(error, bytes))))

    const { pageCount } = document
    const wanted = pages === undefined ? PageRanges.allPages(pageCount) : PageRanges.expand(pages.ranges, pageCount)
    if (pages !== undefined && wanted.length === 0) {
      const number = pages.ranges[0]?.first ?? 0
      const position = yield* positionOfPrinted(document, number)
      const printed = position === undefined ? undefined : { number, position }
      return yield* new NoPagesMatched({ pdf, pages: pages.text, pageCount, printed })
    }

    yield* report({ _tag: "Opened", name, pageCount })
    const omissions: Array<Omission> = [...(document.omissions ?? [])]
    if (isCutOff(bytes)) omissions.push({ _tag: "CutOff" })
    if (pages !== undefined && PageRanges.overshoots(pages.ranges, pageCount)) {
      omissions.push({ _tag: "PastTheEnd", pageCount })
    }
    const { rewrittenFrom } = location
    const origin = { pdf: location.pdf, ...(rewrittenFrom !== undefined && { rewrittenFrom }) }
    return { origin, name, bytes, document, cache, ocr, wanted, omissions } satisfies LoadedPdf
  })

  return Load.of({
    all: Effect.fn("Load.all")(function* (locations, call) {
      const distinct = Array.dedupeWith(locations, (a, b) => identity(a) === identity(b))
      const nameOf = (location: Location | InMemory, index: number): string => {
        const name = shortName(location)
        return distinct.filter((other) => shortName(other) === name).length > 1 ? `${name} (PDF ${index + 1})` : name
      }
      const optionsOf = (location: Location | InMemory): FileOptions =>
        mergeOptions(
          locations.flatMap((other, at) => (identity(other) === identity(location) ? (call.files[at] ?? call) : [])),
        )
      const kind = distinct.some(({ _tag }) => _tag === "Remote") ? "remote" : "local"
      const files = yield* admit(
        kind,
        Effect.suspend(() => readAll(distinct, inBytes(call.maxBytesMb))),
      )
      return yield* Effect.forEach(
        files,
        (file, index) => open(file, nameOf(file.location, index), optionsOf(file.location), call.ocr),
        {
          concurrency: CONCURRENT_LOADS,
        },
      )
    }),
  })
})

export const layer: Layer.Layer<Load, never, Needs> = Layer.effect(Load, make)
