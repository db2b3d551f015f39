/** Opens PDFs, and reads and draws their pages, with PDFium in worker threads. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import * as PageRanges from "../pageRanges.ts"
import { causeChain } from "../problems.ts"
import { Settings } from "../Settings.ts"
import { EngineFailed, InvalidPdf, type OpenError, PasswordRequired } from "./errors.ts"
import type { Page, Summary } from "./model.ts"
import { loadEncoder } from "./png.ts"
import type { Job, Replies, SharedFile } from "./protocol.ts"
import { readInJobs } from "./readInJobs.ts"
import * as WorkerPool from "./workerPool.ts"

export interface PdfFile {
  /** The name for errors. */
  readonly pdf: string
  readonly bytes: Uint8Array
  readonly password: Redacted.Redacted | undefined
}

export interface Picture {
  readonly png: Uint8Array
  readonly width: number
  readonly height: number
}

export interface PdfDocument extends Summary {
  readonly read: (pages: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<Page>, EngineFailed>
  /** A picture of at most `pixels` pixels. */
  readonly render: (page: number, pixels: number) => Effect.Effect<Picture, EngineFailed>
  /** A new PDF of these ascending pages alone, with no password. Without it, `mode: "native"` takes only whole, open files. */
  readonly cut?: (pages: ReadonlyArray<number>) => Effect.Effect<Uint8Array, EngineFailed>
}

export class PdfEngine extends Context.Service<
  PdfEngine,
  { readonly open: (file: PdfFile) => Effect.Effect<PdfDocument, OpenError, Scope.Scope> }
>()("effect-pdf/engine/PdfEngine") {}

const share = (bytes: Uint8Array): Uint8Array<SharedArrayBuffer> => {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length))
  shared.set(bytes)
  return shared
}

export const make: Effect.Effect<PdfEngine["Service"], never, Settings | Scope.Scope> = Effect.gen(function* () {
  const { workers } = yield* Settings
  const pool = yield* WorkerPool.make(workers)
  let lastId = 0

  const open = Effect.fn("PdfEngine.open")(function* ({ pdf, bytes, password }: PdfFile) {
    const file: SharedFile = { id: ++lastId, bytes: share(bytes), password: password && Redacted.value(password) }
    const run = <J extends Job>(job: J, doing: string): Effect.Effect<Replies[J["kind"]], EngineFailed> =>
      Effect.mapError(pool.run(job), ({ problem }) => new EngineFailed({ pdf, doing, problem }))

    yield* Effect.addFinalizer(() => pool.broadcast({ kind: "close", id: file.id }))
    const summary = yield* run({ kind: "open", file }, "opening")
    if (summary === "password") return yield* new PasswordRequired({ pdf, wrong: password !== undefined })
    if (typeof summary === "string") return yield* new InvalidPdf({ pdf, kind: summary })

    const read: PdfDocument["read"] = Effect.fn("PdfEngine.read")((wanted) =>
      readInJobs(wanted, workers, (pages) =>
        run({ kind: "read", file, pages }, `reading ${PageRanges.phrase(pages)} of`),
      ),
    )

    const render: PdfDocument["render"] = Effect.fn("PdfEngine.render")(function* (page, pixels) {
      const doing = `drawing page ${page} of`
      const attempt = <A>(task: () => Promise<A>): Effect.Effect<A, EngineFailed> =>
        Effect.tryPromise({ try: task, catch: (error) => new EngineFailed({ pdf, doing, problem: causeChain(error) }) })
      const [bitmap, encode] = yield* Effect.all(
        [run({ kind: "render", file, page, pixels }, doing), attempt(loadEncoder)],
        { concurrency: 2 },
      )
      return { png: yield* attempt(() => encode(bitmap)), width: bitmap.width, height: bitmap.height }
    })

    const cut = Effect.fn("PdfEngine.cut")((pages: ReadonlyArray<number>) =>
      run({ kind: "cut", file, pages }, `cutting ${PageRanges.phrase(pages)} from`),
    )

    return { ...summary, read, render, cut }
  })

  return PdfEngine.of({ open })
})

export const layer: Layer.Layer<PdfEngine, never, Settings> = Layer.effect(PdfEngine, make)
