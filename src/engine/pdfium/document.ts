/** A PDF as the rest of the engine sees it. */
import type { GreyImage } from "../../domain/ocr.ts"
import type { Bitmap, OpenFailure, Page, PictureOptions, Summary } from "../../domain/page.ts"
import type { PageContent } from "../../layout/content.ts"
import type { Box } from "../../layout/geometry.ts"
import type { View } from "../picture/scale.ts"
import type { Recognised, SoleImage } from "../protocol.ts"
import { lastPageOf, openPortfolio, type Part, partWithPage } from "./embedded/portfolio.ts"
import { isPlaceholder } from "./embedded/supplement.ts"
import { type LoadedPage, openFile, type PdfFile, reopenFile } from "./file.ts"
import { chooseFallbacks, withLentFont } from "./fonts.ts"
import type { Library } from "./library.ts"
import { outlineOf } from "./outline.ts"
import { readPage } from "./page.ts"
import { paintsUnembeddedFont, render } from "./render.ts"
import { scanPage } from "./scan.ts"
import { imageForOcr } from "./scanned.ts"
import { soleImageOf } from "./soleImage.ts"
import { asTitle } from "./strings.ts"

/** Pages count from 1. `contentOf` and `renderPage` throw for a page that cannot be loaded; `readPage` says so. */
export interface OpenDocument {
  summary(): Summary
  contentOf(page: number): PageContent
  readPage(page: number, recognised?: Recognised): Page
  imageForOcr(page: number, box: Box): GreyImage | undefined
  renderPage(page: number, pixels: number, options?: PictureOptions): Bitmap
  /** The image of a page that shows nothing else, or the page as drawn, which may be larger than the view. */
  pictureOf(page: number, view: View): SoleImage | Bitmap
  close(): void
}

/** The lent font is coarser than PDFium's own, so a stray letter does not bring it in. */
const MAX_BLANK_SHARE = 0.01

const titleOf = ({ api, memory, document }: PdfFile): string =>
  asTitle(memory.utf16((...out) => api.FPDF_GetMetaText(document, memory.constant("Title"), ...out)))

const usePage = <A>(parts: ReadonlyArray<Part>, page: number, use: (loaded: LoadedPage) => A): A => {
  const part = partWithPage(parts, page)
  const result = part.file.withPage(page - part.firstPage, use)
  if (result === undefined) throw new Error(`Page ${page} is damaged and cannot be loaded.`)
  return result
}

export const openDocument = (library: Library, bytes: Uint8Array, password?: string): OpenDocument | OpenFailure => {
  const file = openFile(library, bytes, password)
  if (typeof file === "string") return file
  const { root, parts } = openPortfolio(file, password)
  const pageCount = lastPageOf(root)

  const withPage = <A>(page: number, use: (loaded: LoadedPage) => A): A => usePage(parts, page, use)

  /**
   * PDFium has no fallback for a letter that a Type 1 font lacks, and chooses a font's stand-in once for a file. So a
   * page with such letters is drawn from a second opening of the file, in the lent font.
   */
  const withFonts = <A extends object>(page: number, draw: (loaded: LoadedPage) => A): A =>
    withPage(
      page,
      (loaded) => (!paintsUnembeddedFont(loaded) || chooseFallbacks(loaded) <= MAX_BLANK_SHARE) && draw(loaded),
    ) ||
    withLentFont(() => {
      const again = openPortfolio(reopenFile(library, bytes, password), password).parts
      const drawn = usePage(again, page, draw)
      for (const part of again) part.file.close()
      return drawn
    })

  return {
    summary: () => ({
      pageCount,
      title: titleOf(file),
      ...outlineOf(parts),
      placeholder: root.members.length > 0 || isPlaceholder(root),
    }),
    contentOf: (page) => withPage(page, scanPage).content,
    readPage: (page, recognised) => readPage(partWithPage(parts, page), page, recognised),
    imageForOcr: (page, box) => withPage(page, (loaded) => ({ image: imageForOcr(loaded, box) })).image,
    renderPage: (page, pixels, options) => withFonts(page, (loaded) => render(loaded, { ...options, pixels })),
    pictureOf: (page, view) => withFonts(page, (loaded) => soleImageOf(loaded) ?? render(loaded, view, true)),
    close: () => parts.forEach((part) => part.file.close()),
  }
}
