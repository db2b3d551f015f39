/** The messages between the pool and a worker. A worker runs one job at a time, and replies once to each. */
import type { GreyImage, Recognition } from "../domain/ocr.ts"
import type { Bitmap, OpenFailure, Page, Summary } from "../domain/page.ts"
import type { Box } from "../layout/geometry.ts"
import type { Languages } from "./ocr/languages.ts"
import type { PageQueue } from "./pageQueue.ts"
import type { Size, View } from "./picture/scale.ts"

/** The image of a page that shows nothing else. */
export interface SoleImage {
  readonly jpeg: Uint8Array
  readonly columns: number
  readonly rows: number
  /** In points, along its columns and rows. */
  readonly size: Size
  /** The quarter turns clockwise by which the page shows it. */
  readonly turn: number
}

/** What OCR found in an image of so many pixels, which showed this box of a page. */
export interface Recognised {
  readonly recognition: Recognition
  readonly box: Box
  readonly pixels: number
}

export type Job =
  | { readonly kind: "open" }
  /** Reads pages from the queue for one time slice, so that other calls do not wait long. */
  | { readonly kind: "read"; readonly queue: PageQueue }
  /** `drawn`: PDFium draws the page even if it is one image. */
  | { readonly kind: "render"; readonly page: number; readonly view: View; readonly drawn: boolean }
  | { readonly kind: "cut"; readonly pages: ReadonlyArray<number>; readonly hiddenOn: ReadonlyArray<number> }
  | { readonly kind: "drawForOcr"; readonly page: number; readonly box: Box }
  /** The file's bytes are the pixels of a grey image. */
  | {
      readonly kind: "recognise"
      readonly width: number
      readonly height: number
      readonly languages: Languages["files"]
    }
  | { readonly kind: "readRecognised"; readonly page: number; readonly recognised: Recognised }

export interface Results {
  readonly open: Summary | OpenFailure
  readonly read: ReadonlyArray<Page>
  readonly render: Bitmap | SoleImage
  readonly cut: Uint8Array
  readonly drawForOcr: GreyImage | undefined
  readonly recognise: Recognition
  readonly readRecognised: Page
}

export interface WorkerFile {
  readonly bytes: Uint8Array<ArrayBuffer>
  readonly password: string | undefined
}

export interface Startup {
  /** PDFium, if another worker has compiled it. */
  readonly compiled?: WebAssembly.Module | undefined
  /** The first job will not come at once. */
  readonly hasSpareTime?: boolean
}

export interface Request {
  readonly id: number
  /** Comes with a worker's first job on the file. */
  readonly file?: WorkerFile | undefined
  /** Without one, the file is closed and there is no reply. */
  readonly job?: Job
}

/** A worker's first reply says that it is ready, and holds the compiled PDFium for later workers to share. */
export interface Reply<Result> {
  readonly result: Result
  readonly heapBytes: number
}
