/** What the engine tells about a PDF. Plain data, so that it crosses threads. */
import type { Omission } from "./omission.ts"

/**
 * Whether the page needs a picture. `"required"`: its text is missing or unusable. `"figure"`: the text is good, but
 * there is also a chart or photo, or very little text. `"none"`: plain text, or blank.
 */
export type PictureNeed = "required" | "figure" | "none"

export interface OutlineEntry {
  readonly title: string
  /** From 1, for the top level. */
  readonly level: number
  /** Absent when the entry leads nowhere in this file. */
  readonly page?: number
}

export interface Summary {
  readonly pageCount: number
  /** Empty when the file gives none. */
  readonly title: string
  readonly outline: ReadonlyArray<OutlineEntry>
  /** A portfolio or dynamic XFA form: its own pages only stand in for the content, so its raw bytes mislead a model. */
  readonly placeholder: boolean
  /** What this summary lacks. */
  readonly omissions?: ReadonlyArray<Omission>
}

export interface Page {
  /** The position in the file, from 1. */
  readonly page: number
  /** The printed page label, such as `iv`; the position when the file has none. */
  readonly label: string
  readonly markdown: string
  readonly picture: PictureNeed
  /** How many characters that no one can see were left out of `markdown`. */
  readonly hiddenCharacters: number
  /** Whatever else `markdown` lacks. */
  readonly omissions: ReadonlyArray<Omission>
  /** The text came from OCR, ours or the file's, so it may hold misread characters. */
  readonly ocr?: true
  /** Where the page may have text that only OCR can read, in points. Absent once OCR has read it. */
  readonly ocrArea?: { readonly left: number; readonly top: number; readonly right: number; readonly bottom: number }
  /** The quarter turns clockwise by which a scan is off upright. Its picture is turned back. */
  readonly turn?: 1 | 2 | 3
  /** Part of the page is an image in a format that is made for photographs. */
  readonly photo?: true
  /** The layout doubts that it put each figure in its row and column. Such a page is marked for a picture too. */
  readonly unsure?: true
  /** In points, as shown. */
  readonly width: number
  readonly height: number
}

export interface PictureOptions {
  /** Left, top, right and bottom, as shares of the page once it is upright. This part alone gets all the pixels. */
  readonly region?: readonly [number, number, number, number] | undefined
  /** The most pixels that a side may have. */
  readonly maxSide?: number | undefined
  /** The quarter turns clockwise by which the page's content is off upright. The picture is turned back. */
  readonly turn?: 0 | 1 | 2 | 3 | undefined
}

/** A page, or a part of one that is too long for a request. */
export interface PagePart extends Page {
  /** Such as `2 of 3`. Absent for a whole page. */
  readonly part?: string
}

/** Rows of pixels with no padding: one byte each for grey, three for RGB. */
export interface Bitmap {
  readonly data: Uint8Array<ArrayBuffer>
  readonly width: number
  readonly height: number
  readonly channels: 1 | 3
}

export type OpenFailure = "password" | "damaged" | "no_pages" | "too_many_pages" | "unsupported_encryption"

export const MAX_PAGES = 100_000

/** For all the pictures of one request. */
export const PIXEL_BUDGET = 4_000_000
/** A Letter page at 96 dpi. OCR recovers no more words from a larger picture. */
export const LEGIBLE_PIXELS = 860_000
