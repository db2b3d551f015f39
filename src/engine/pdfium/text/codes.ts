/**
 * Finds a text object's character codes and their positions in PDFium's memory. Its API can set both but not get them,
 * and the other way to them, its list of a page's characters, takes as long to build as the page takes to parse.
 *
 * This is the only code that knows the layout of one of PDFium's own objects, and is why its version is pinned.
 * In another build the offsets may differ, and every test that reads text then fails.
 */
import type { Handle } from "../api.ts"
import type { Heap } from "../memory.ts"

/** Where a `CPDF_TextObject` keeps the ends of its vectors, in bytes. */
const OFFSET = { codes: 104, endOfCodes: 108, positions: 128 }

const indexAt = ({ words }: Heap, address: number): number => (words[address >>> 2] ?? 0) >>> 2

/** The index in `heap.words` of the first code. */
export const firstCode = (heap: Heap, object: Handle): number => indexAt(heap, object + OFFSET.codes)

export const codeCount = (heap: Heap, object: Handle): number =>
  indexAt(heap, object + OFFSET.endOfCodes) - firstCode(heap, object)

/** The index in `heap.floats` of the first glyph's distance along the line, in the object's own units. */
export const firstPosition = (heap: Heap, object: Handle): number => indexAt(heap, object + OFFSET.positions)
