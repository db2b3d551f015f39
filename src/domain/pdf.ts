/** An open PDF, and what the stages make of it. */
import type * as Effect from "effect/Effect"
import type { FileCache } from "./cache.ts"
import type { Origin } from "./location.ts"
import type { PageOcr } from "./ocr.ts"
import type { Omission } from "./omission.ts"
import type { OutlineEntry, Page, PagePart, PictureOptions, Summary } from "./page.ts"
import type { EngineFailed } from "./pdfErrors.ts"

export interface Picture {
  readonly png: Uint8Array
  readonly width: number
  readonly height: number
}

export interface PdfDocument extends Summary {
  /** With `ocr`, the text in each page's `ocrArea` is read too. */
  readonly read: (pages: ReadonlyArray<number>, ocr?: PageOcr) => Effect.Effect<ReadonlyArray<Page>, EngineFailed>
  /** A picture of at most `pixels` pixels. */
  readonly render: (page: number, pixels: number, options?: PictureOptions) => Effect.Effect<Picture, EngineFailed>
  /** A new PDF of these ascending pages alone, with no password. Without it, `mode: "native"` takes only whole, open files. */
  readonly cut?: (pages: ReadonlyArray<number>) => Effect.Effect<Uint8Array, EngineFailed>
  /** As `cut`, with the hidden text of the pages `hiddenOn` erased. Without it, no file that holds some is sent natively. */
  readonly sanitize?: (
    pages: ReadonlyArray<number>,
    hiddenOn: ReadonlyArray<number>,
  ) => Effect.Effect<Uint8Array, EngineFailed>
}

export interface LoadedPdf {
  readonly origin: Origin
  /** What the model and the closing line call it. No two PDFs of a call share a name. */
  readonly name: string
  readonly bytes: Uint8Array
  readonly document: PdfDocument
  readonly cache: FileCache
  /** Whether extraction may wait for OCR. */
  readonly ocr: boolean
  /** The pages that the call asks for and the document has, ascending. */
  readonly wanted: ReadonlyArray<number>
  /** What the call asks for and the file cannot give. */
  readonly omissions: ReadonlyArray<Omission>
}

/** For reading only the text that a file has itself, which is quick. */
export const withoutOcr = (pdf: LoadedPdf): LoadedPdf => ({ ...pdf, ocr: false })

/** The PDFs that a model may mean by `name`. Models put words around a name, shorten it or change its case. */
export const pdfsNamed = (name: string, pdfs: ReadonlyArray<LoadedPdf>): ReadonlyArray<LoadedPdf> => {
  const said = name.toLowerCase()
  const exact = pdfs.filter((pdf) => pdf.name === name)
  const [longest] = pdfs
    .filter((pdf) => said.includes(pdf.name.toLowerCase()))
    .sort((a, b) => b.name.length - a.name.length)
  if (exact.length > 0) return exact
  return longest
    ? [longest]
    : pdfs.filter((pdf) => pdfs.length === 1 || (said !== "" && pdf.name.toLowerCase().includes(said)))
}

export interface Selection {
  readonly pdf: LoadedPdf
  /** Best fit first: where a budget runs out, the last are the first to go. */
  readonly pages: ReadonlyArray<Page>
  /** The pages that were read and not chosen, best fit first. */
  readonly unsent?: ReadonlyArray<Page> | undefined
  /** The sections that the prompt is about, where only some of their pages were chosen. */
  readonly partial?: ReadonlyArray<PartialSection> | undefined
  /** The pages that the model asked for and a limit kept from it. Absent until it has asked. */
  readonly refused?: ReadonlyArray<number> | undefined
  /** The file's own outline, or else one made from its headings. */
  readonly outline?: ReadonlyArray<OutlineEntry> | undefined
}

export interface PartialSection {
  readonly title: string
  readonly sent: ReadonlyArray<number>
  readonly missing: ReadonlyArray<number>
}

/** Interleaves the pages of several PDFs, best first, so that each PDF gets some of a shared budget. */
export const inTurns = (selections: ReadonlyArray<Selection>): ReadonlyArray<{ pdf: LoadedPdf; page: Page }> =>
  selections
    .flatMap(({ pdf, pages }) => pages.map((page, turn) => ({ pdf, page, turn })))
    .sort((a, b) => a.turn - b.turn)

export type Drawn =
  /** `reduced`: it got too few pixels for small print. */
  | { readonly _tag: "Drawn"; readonly picture: Picture; readonly reduced: boolean }
  | { readonly _tag: "Failed"; readonly problem: string }

/** By `pictureKey`. A page that needs a picture and has no entry got no share of the budget. */
export type Pictures = ReadonlyMap<string, Drawn>

/** A key by value, so that a copy of a page still finds its picture. */
export const pictureKey = ({ name }: LoadedPdf, { page, part = "" }: PagePart): string => `${name}\n${page}\n${part}`

export const drawnFor = (pictures: Pictures | undefined, pdf: LoadedPdf, page: Page): Drawn | undefined =>
  pictures?.get(pictureKey(pdf, page))

export const pictureOf = (pictures: Pictures | undefined, pdf: LoadedPdf, page: Page): Picture | undefined => {
  const drawn = drawnFor(pictures, pdf, page)
  return drawn?._tag === "Drawn" ? drawn.picture : undefined
}

export interface CheckedQuote {
  readonly pdf: LoadedPdf
  /** Where the quote stands; or, if it was not found, where the model said. */
  readonly page: number
  readonly quote: string
  /** `"unverifiable"`: the page's text is incomplete or from OCR, so it may lack what the page shows. */
  readonly status: "found" | "not_found" | "unverifiable"
  /** The model gave another page or file. */
  readonly misplaced: boolean
  /** In a typed answer, the JSON Pointer of the field that it supports. */
  readonly path?: string | undefined
}
