/** Makes a PDF of some pages of a file. PDFium's own page import would lose form values and show hidden layers. */
import type { SavedPages } from "../cut/assemble.ts"
import type { Api, Pointer } from "./api.ts"
import { type Part, partsOf, partWith } from "./embedded/portfolio.ts"
import { type LoadedPage, openFile, type PdfFile } from "./file.ts"
import { type Library, STRUCT_VERSION } from "./library.ts"
import { unpack } from "./unpack.ts"

const WHOLE_WITHOUT_SECURITY = 2 | 4
/** No real box lies this far out. */
const FIRST_MARK = -1_000_000
/**
 * Deleting the other pages first keeps them out of memory. It is done only where that matters, since it trusts the
 * counts in the tree of pages, and takes a time that grows with the square of their number.
 */
const THINNING = { minBytes: 20_000_000, maxPages: 5000 }

const blocks: Array<Uint8Array> = []
/** PDFium keeps a callback for good, so each instance gets only one. */
const writers = new WeakMap<Api, Pointer>()

/** Decrypted and repaired. */
const saved = ({ api, memory, addFunction, document }: PdfFile): Uint8Array => {
  const write = (_self = 0, block = 0, size = 0): number => blocks.push(memory.view(block, size).slice())
  const writer = writers.get(api) ?? memory.struct([STRUCT_VERSION, addFunction(write, "iiii")])
  writers.set(api, writer)
  const isSaved = api.FPDF_SaveAsCopy(document, writer, WHOLE_WITHOUT_SECURITY)
  const bytes = Buffer.concat(blocks.splice(0))
  if (!isSaved) throw new Error("its pages cannot be saved")
  return bytes
}

/** A file may list one page twice, and then its first mark stands. */
const markOf = ({ api, memory, handle }: LoadedPage, index: number): number => {
  const at = memory.scratch
  if (api.FPDFPage_GetArtBox(handle, at, at + 4, at + 8, at + 12) && memory.float(2) <= FIRST_MARK)
    return memory.float(2)
  const mark = FIRST_MARK - index
  api.FPDFPage_SetArtBox(handle, mark, mark, mark, mark)
  return mark
}

const thin = ({ api, memory, document, pageCount }: PdfFile, kept: ReadonlySet<number>): void => {
  const all = Array.from({ length: pageCount }, (_, index) => index)
  // PDFium does not check for a missing page as it deletes another.
  if (!all.every((index) => api.FPDF_GetPageSizeByIndexF(document, index, memory.scratch))) return
  for (const index of all.reverse()) if (!kept.has(index)) api.FPDFPage_Delete(document, index)
}

const savePages = ({ file, firstPage }: Part, pages: ReadonlyArray<number>, size: number): SavedPages => {
  const kept = pages.map((page) => page - firstPage)
  const marks = kept.map((index) => {
    // Loading a page also draws the fields that have a value and no appearance.
    const mark = file.withPage(index, (page) => markOf(page, index))
    if (mark === undefined) throw new Error(`page ${firstPage + index} is damaged and cannot be loaded`)
    return mark
  })
  if (size >= THINNING.minBytes && file.pageCount <= THINNING.maxPages) thin(file, new Set(kept))
  return { bytes: saved(file), marks }
}

/** Pages count from 1. This opens the file anew, since it spoils what it opens. */
export const cutPages = async (
  library: Library,
  bytes: Uint8Array,
  password: string | undefined,
  pages: ReadonlyArray<number>,
): Promise<Uint8Array> => {
  const file = openFile(library, bytes, password)
  if (typeof file === "string") throw new Error(`the file did not open a second time (${file})`)
  const { parts } = partsOf(file, password)
  const byPart = Map.groupBy(pages, (page) => partWith(parts, page))
  const savedParts = Array.from(byPart, ([part, own]) => savePages(part, own, bytes.length))
  for (const part of parts) part.file.close()
  const { assemble } = await import("../cut/assemble.ts")
  return assemble(savedParts, (packed, filters) => unpack(library, packed, filters))
}
