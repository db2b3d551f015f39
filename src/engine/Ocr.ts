/** Finds the words in an image of a page. The default is Tesseract, in worker threads that start on first use. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { GreyImage, OcrWord, Recognition } from "../domain/ocr.ts"
import { Settings } from "../settings/Settings.ts"
import { builtInNames } from "./ocr/cacheName.ts"
import { findLanguages } from "./ocr/languages.ts"
import { loadEncoder } from "./picture/png.ts"
import * as WorkerPool from "./workerPool.ts"

export type { GreyImage, OcrWord, Recognition }

/** It costs the page its OCR text, and is named among the page's omissions. */
export class OcrFailed extends Schema.TaggedError<OcrFailed>()("OcrFailed", { problem: Schema.String }) {
  override get message(): string {
    return `OCR failed: ${this.problem}.`
  }
}

export class Ocr extends Context.Service<
  Ocr,
  {
    readonly recognise: (image: GreyImage) => Effect.Effect<Recognition, OcrFailed>
    /** With a name, such as `textract 2`, its pages are cached between runs. Change it when the words would change. */
    readonly name?: string
  }
>()("effect-pdf/engine/Ocr") {}

const failed = ({ problem }: WorkerPool.WorkerFailed): OcrFailed => new OcrFailed({ problem })

export const make: Effect.Effect<Ocr["Service"], never, Settings | Scope.Scope> = Effect.gen(function* () {
  const { workers, ocr } = yield* Settings
  // A page takes seconds. With threads of its own, OCR never holds up a file that has text.
  const pool = yield* WorkerPool.make(workers, yield* WorkerPool.entrySetting)
  const cores = yield* Semaphore.make(workers)
  const found = findLanguages(ocr ? ocr.languages : [], ocr ? ocr.dataDir : undefined)

  const recognise = Effect.fn("Ocr.recognise")(
    function* ({ data, width, height }: GreyImage) {
      if (Result.isFailure(found)) return yield* new OcrFailed({ problem: found.failure })
      const run = yield* pool.open(data)
      return yield* Effect.mapError(run({ kind: "recognise", width, height, languages: found.success.files }), failed)
    },
    Effect.scoped,
    (work) => cores.withPermit(work),
  )
  builtInNames.set(recognise, `Tesseract ${Result.isSuccess(found) ? found.success.version : ""}`)
  return { recognise }
})

export const layer: Layer.Layer<Ocr, never, Settings> = Layer.effect(Ocr, make)

/** For an OCR that takes files. */
export const toPng = (image: GreyImage): Effect.Effect<Uint8Array, OcrFailed> =>
  Effect.mapError(
    WorkerPool.attempt(
      async () => (await (await loadEncoder()).bitmap({ ...image, channels: 1 }, { pixels: image.data.length })).png,
    ),
    failed,
  )
