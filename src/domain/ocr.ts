/** What goes into OCR and what comes out. */
import type * as Effect from "effect/Effect"
import type { Omission } from "./omission.ts"

/** Rows of pixels with no padding, one byte each, from 0 for black to 255 for white. */
export interface GreyImage {
  readonly data: Uint8Array<ArrayBuffer>
  readonly width: number
  readonly height: number
}

/** In pixels from the top left corner of the image, once that is turned upright. */
export interface PixelBox {
  readonly left: number
  readonly top: number
  readonly right: number
  readonly bottom: number
}

/** Give each word the top and bottom of its line, not of its own letters: the height is taken as its font size. */
export interface OcrWord extends PixelBox {
  readonly text: string
}

export interface Recognition {
  readonly words: ReadonlyArray<OcrWord>
  /** Horizontal and vertical lines, which help to find a table's cells. */
  readonly rules?: ReadonlyArray<PixelBox>
  /** The quarter turns clockwise by which the text is off upright. */
  readonly turn?: 0 | 1 | 2 | 3
  /** There is writing that could not be read, and that `words` leaves out. */
  readonly illegible?: boolean
}

/** The OCR that a document is to use, with one call's time budget. A failure is the omission that the page gets. */
export interface PageOcr {
  /** Tells this OCR's pages from any other's in the cache. */
  readonly name: string
  readonly recognise: (image: GreyImage) => Effect.Effect<Recognition, Omission>
  /** Runs all the work on a page, unless the call's time for OCR is spent. */
  readonly withinBudget: <A>(work: Effect.Effect<A, Omission>) => Effect.Effect<A, Omission>
}
