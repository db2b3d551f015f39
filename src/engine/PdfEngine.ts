/** Opens PDFs, and reads and draws their pages, with PDFium in worker threads. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import type { FileCache } from "../domain/cache.ts"
import type { Omission } from "../domain/omission.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { PdfDocument, Picture } from "../domain/pdf.ts"
import { EngineFailed, InvalidPdf, type OpenError, PasswordRequired } from "../domain/pdfErrors.ts"
import { free } from "../internal/bytes.ts"
import { Settings } from "../settings/Settings.ts"
import { cachedDocument, type OpenedDocument } from "./cache/document.ts"
import { uncached } from "./cache/kinds.ts"
import { loadEncoder } from "./picture/png.ts"
import type { Results } from "./protocol.ts"
import { readPages } from "./readPages.ts"
import * as WorkerPool from "./workerPool.ts"

export interface PdfFile {
  /** The name for errors. */
  readonly pdf: string
  /** They must not change while the document is open. */
  readonly bytes: Uint8Array
  readonly password: Redacted.Redacted | undefined
  /** Where an engine may keep what it finds, under names of its own. */
  readonly cache?: FileCache
}

export type { PdfDocument, Picture }

export class PdfEngine extends Context.Service<
  PdfEngine,
  { readonly open: (file: PdfFile) => Effect.Effect<PdfDocument, OpenError, Scope.Scope> }
>()("effect-pdf/engine/PdfEngine") {}

/** Each worker parses the fonts anew, so a short file gets a second one only if that has nothing else to do. */
const PAGES_PER_BUSY_WORKER = 12
/** A new worker is slow at first, so a program that reads a single file gains from one only if the file is long. */
const PAGES_PER_NEW_WORKER = 60

export const make: Effect.Effect<PdfEngine["Service"], never, Settings | Scope.Scope> = Effect.gen(function* () {
  const { workers } = yield* Settings
  const pool = yield* WorkerPool.make(workers, yield* WorkerPool.entrySetting)
  let reads = 0

  const workersFor = (pageCount: number): number => {
    const wanted =
      ++reads === 1 ? pageCount / PAGES_PER_NEW_WORKER : Math.max(pool.freeWorkers(), pageCount / PAGES_PER_BUSY_WORKER)
    return Math.min(workers, pageCount, Math.ceil(wanted))
  }

  const open = Effect.fn("PdfEngine.open")(function* ({ pdf, bytes, password }: PdfFile) {
    const run = yield* pool.open(bytes, password)
    const failing = <A>(work: Effect.Effect<A, WorkerPool.WorkerFailed>, doing: () => string, usual?: string) =>
      Effect.mapError(work, ({ problem, remedy = usual }) => new EngineFailed({ pdf, doing: doing(), problem, remedy }))

    const summary = yield* failing(run({ kind: "open" }), () => "opening", "Get another copy of the file")
    if (summary === "password") return yield* new PasswordRequired({ pdf, wrong: password !== undefined })
    if (typeof summary === "string") return yield* new InvalidPdf({ pdf, kind: summary })

    const read: PdfDocument["read"] = Effect.fn("PdfEngine.read")(function* (pages) {
      const reading = readPages(pages, workersFor(pages.length), run)
      return yield* failing(reading, () => `reading ${PageRanges.phrase(pages)} of`)
    })

    const render: PdfDocument["render"] = Effect.fn("PdfEngine.render")(
      function* (page, pixels, options = {}) {
        const job = { kind: "render", page, view: { ...options, pixels }, drawn: options.region !== undefined } as const
        const loading = WorkerPool.attempt(loadEncoder, "Install the package sharp for this platform")
        const [result, encoder] = yield* Effect.all([run(job), loading], { concurrency: 2 })
        const encode = (result: Results["render"]) =>
          WorkerPool.attempt(() =>
            "jpeg" in result
              ? encoder.image(result, job.view)
              : encoder.bitmap(result, job.view).finally(() => free(result.data)),
          )
        if (!("jpeg" in result)) return yield* encode(result)
        // PDFium draws what it can of a damaged JPEG, which sharp refuses.
        return yield* Effect.catch(encode(result), () => Effect.flatMap(run({ ...job, drawn: true }), encode))
      },
      (work, page) => failing(work, () => `drawing page ${page} of`),
    )

    const cut = Effect.fn("PdfEngine.cut")((pages: ReadonlyArray<number>) =>
      failing(
        run({ kind: "cut", pages, hiddenOn: [] }),
        () => `cutting ${PageRanges.phrase(pages)} from`,
        'Try other pages, or mode "extract"',
      ),
    )

    const sanitize = Effect.fn("PdfEngine.sanitize")((pages: ReadonlyArray<number>, hiddenOn: ReadonlyArray<number>) =>
      failing(run({ kind: "cut", pages, hiddenOn }), () => "erasing hidden text from", 'Use mode "extract"'),
    )

    const recognise: OpenedDocument["recognise"] = Effect.fnUntraced(function* ({ ocrArea: box, ...plain }, ocr) {
      const { page } = plain
      const failed = ({ problem }: WorkerPool.WorkerFailed): Omission => ({ _tag: "OcrFailed", problem })
      const image = box && (yield* Effect.mapError(run({ kind: "drawForOcr", page, box }), failed))
      if (box === undefined || image === undefined) return plain
      const recognised = { recognition: yield* ocr(image), box, pixels: image.width * image.height }
      return yield* Effect.mapError(run({ kind: "readRecognised", page, recognised }), failed)
    })

    return { ...summary, read, render, cut, sanitize, recognise }
  })

  return PdfEngine.of({ open: (file) => cachedDocument(file.pdf, open(file), file.cache ?? uncached) })
})

export const layer: Layer.Layer<PdfEngine, never, Settings> = Layer.effect(PdfEngine, make)
