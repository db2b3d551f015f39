/** A PDF as the rest of the engine sees it. */
import type { PageContent } from "../../layout/content.ts"
import type { SavedPages } from "../assemble.ts"
import type { Bitmap, OpenFailure, OutlineEntry, Page, Summary } from "../model.ts"
import { saveOnly } from "./cut.ts"
import { type LoadedPage, openFile, type PdfFile } from "./file.ts"
import type { Library } from "./library.ts"
import { asTitle, outlineOf } from "./outline.ts"
import { readPage } from "./page.ts"
import { lastPageOf, type Part, partsOf } from "./embedded/portfolio.ts"
import { render } from "./render.ts"
import { scanPage } from "./scan.ts"
import { isPlaceholder } from "./embedded/supplement.ts"

/** Pages count from 1. `contentOf` and `renderPage` throw for a page that cannot be loaded; `readPage` says so. */
export interface OpenDocument {
  summary(): Summary
  contentOf(page: number): PageContent
  readPage(page: number): Page
  renderPage(page: number, pixels: number): Bitmap
  /** One entry for each file that has any of the pages. Afterwards the document is good only for closing. */
  saveOnly(pages: ReadonlyArray<number>): Array<SavedPages>
  close(): void
}

const titleOf = ({ api, memory, document }: PdfFile): string =>
  asTitle(memory.utf16((...out) => api.FPDF_GetMetaText(document, memory.constant("Title"), ...out)))

/** A portfolio's member has an entry, with its own outline beneath. */
const entriesOf = ({ file, name, depth, firstPage }: Part): Array<OutlineEntry> => [
  ...(depth === 0 ? [] : [{ title: name, level: depth, page: firstPage }]),
  ...outlineOf(file, depth + 1, firstPage),
]

export const openDocument = (library: Library, bytes: Uint8Array, password?: string): OpenDocument | OpenFailure => {
  const file = openFile(library, bytes, password)
  if (typeof file === "string") return file
  const { root, parts } = partsOf(file, password)
  const pageCount = lastPageOf(root)

  const partWith = (page: number): Part => {
    const part = page <= pageCount ? parts.findLast(({ firstPage }) => firstPage <= page) : undefined
    if (part === undefined) throw new RangeError(`There is no page ${page} in a document of ${pageCount}.`)
    return part
  }

  const withPage = <A>(page: number, use: (loaded: LoadedPage) => A): A => {
    const part = partWith(page)
    const result = part.file.withPage(page - part.firstPage, use)
    if (result === undefined) throw new Error(`Page ${page} is damaged and cannot be loaded.`)
    return result
  }

  return {
    summary: () => ({
      pageCount,
      title: titleOf(file),
      outline: parts.flatMap(entriesOf),
      placeholder: root.members.length > 0 || isPlaceholder(root),
    }),
    contentOf: (page) => withPage(page, scanPage).content,
    readPage: (page) => readPage(partWith(page), page),
    renderPage: (page, pixels) => withPage(page, (loaded) => render(loaded, pixels)),
    saveOnly: (pages) =>
      Array.from(Map.groupBy(pages, partWith), ([{ file, firstPage }, own]) => {
        const kept = new Set(own.map((page) => page - firstPage))
        return { bytes: saveOnly(file, kept), pageCount: kept.size }
      }),
    close: () => parts.forEach((part) => part.file.close()),
  }
}
