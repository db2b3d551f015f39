/** Saves some pages of a file, decrypted and repaired. */
import type { PdfFile } from "./file.ts"
import { STRUCT_VERSION } from "./library.ts"

const WHOLE_WITHOUT_SECURITY = 2 | 4

/**
 * Pages count from 0. This spoils the open file, and what it saves still holds traces of the other pages.
 * PDFium's own page import would lose form values and show hidden layers.
 */
export const saveOnly = (file: PdfFile, kept: ReadonlySet<number>): Uint8Array => {
  const { api, memory, document } = file
  // Loading a page draws the fields that have a value and no appearance.
  for (const index of kept) file.withPage(index, () => {})
  for (let index = file.pageCount - 1; index >= 0; index--) if (!kept.has(index)) api.FPDFPage_Delete(document, index)

  const blocks: Array<Uint8Array> = []
  const write = file.addFunction((_self, block, size) => blocks.push(memory.view(block, size).slice()), "iiii")
  const writer = memory.struct([STRUCT_VERSION, write])
  const saved = api.FPDF_SaveAsCopy(document, writer, WHOLE_WITHOUT_SECURITY)
  api.free(writer)
  if (!saved) throw new Error("its pages cannot be saved")
  // PDFium keeps the callback for good, so the blocks are taken from it.
  return Buffer.concat(blocks.splice(0))
}
