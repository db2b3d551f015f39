/** Makes a PDF of some pages of a file. PDFium's own page import would lose form values and show hidden layers. */
import type { SavedPages } from "../cut/assemble.ts"
import type { Api, Pointer } from "./api.ts"
import { type Part, openPortfolio, partWithPage } from "./embedded/portfolio.ts"
import { type LoadedPage, type PdfFile, reopenFile } from "./file.ts"
import { hiddenCodes } from "./hidden/codes.ts"
import { type Library, STRUCT_VERSION } from "./library.ts"
import { shownText, showsOnlyVisible } from "./shownText.ts"
import { unpack } from "./unpack.ts"

const WHOLE_WITHOUT_SECURITY = 2 | 4
/** A page is marked by its art box, so that it can be found in the saved file. No real box has such numbers. */
const FIRST_MARK = -1_000_000
/**
 * Deleting the other pages first keeps them out of memory. It is done only where that matters, since it trusts the
 * counts in the tree of pages, and takes a time that grows with the square of their number.
 */
const EARLY_DELETION = { minBytes: 20_000_000, maxPages: 5000 }

const blocks: Array<Uint8Array> = []
/** PDFium never frees a callback, so each instance gets only one. */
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

/** A file may list one page twice, and then it keeps its first mark. */
const markOf = ({ api, memory, handle }: LoadedPage, index: number): number => {
  const at = memory.scratch
  if (api.FPDFPage_GetArtBox(handle, at, at + 4, at + 8, at + 12) && memory.float(2) <= FIRST_MARK)
    return memory.float(2)
  const mark = FIRST_MARK - index
  api.FPDFPage_SetArtBox(handle, mark, mark, mark, mark)
  return mark
}

const deleteOthers = ({ api, memory, document, pageCount }: PdfFile, kept: ReadonlySet<number>): void => {
  const all = Array.from({ length: pageCount }, (_, index) => index)
  // PDFium does not check for a missing page as it deletes another.
  if (!all.every((index) => api.FPDF_GetPageSizeByIndexF(document, index, memory.scratch))) return
  for (const index of all.reverse()) if (!kept.has(index)) api.FPDFPage_Delete(document, index)
}

const savePages = (
  { file, firstPage }: Part,
  pages: ReadonlyArray<number>,
  hiddenOn: ReadonlySet<number>,
  size: number,
): SavedPages => {
  const loaded = pages.map((number) => {
    // Loading a page also draws the fields that have a value and no appearance.
    const found = file.withPage(number - firstPage, (page) => ({
      mark: markOf(page, number - firstPage),
      text: hiddenOn.has(number) ? shownText(page, hiddenCodes(page)) : undefined,
    }))
    if (found === undefined) throw new Error(`page ${number} is damaged and cannot be loaded`)
    return found
  })
  if (size >= EARLY_DELETION.minBytes && file.pageCount <= EARLY_DELETION.maxPages)
    deleteOthers(file, new Set(pages.map((page) => page - firstPage)))
  return { bytes: saved(file), marks: loaded.map(({ mark }) => mark), texts: loaded.map(({ text }) => text) }
}

/** The eraser follows PDFium's reading of a page with a parser of its own, so PDFium checks the result. */
const checkErasures = (library: Library, cut: Uint8Array, texts: SavedPages["texts"]): void => {
  const file = reopenFile(library, cut)
  const isRight = texts.every((text, index) => !text || file.withPage(index, (page) => showsOnlyVisible(page, text)))
  file.close()
  if (!isRight) throw new Error("erasing it would change the rest of the page")
}

/**
 * Pages count from 1, and those in `hiddenOn` lose their hidden text. This opens the file anew, since it changes what
 * it opens.
 */
export const cutPages = async (
  library: Library,
  bytes: Uint8Array,
  password: string | undefined,
  pages: ReadonlyArray<number>,
  hiddenOn: ReadonlyArray<number> = [],
): Promise<Uint8Array> => {
  const { parts } = openPortfolio(reopenFile(library, bytes, password), password)
  const byPart = Map.groupBy(pages, (page) => partWithPage(parts, page))
  const savedParts = Array.from(byPart, ([part, own]) => savePages(part, own, new Set(hiddenOn), bytes.length))
  for (const part of parts) part.file.close()
  const { assemble } = await import("../cut/assemble.ts")
  const cut = await assemble(savedParts, (packed, filters) => unpack(library, packed, filters))
  if (hiddenOn.length > 0)
    checkErasures(
      library,
      cut,
      savedParts.flatMap(({ texts }) => texts),
    )
  return cut
}
