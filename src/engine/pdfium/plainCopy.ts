/** Saves an open file, decrypted and repaired. Its objects keep their numbers, and its streams stay packed. */
import type { Api, Handle, Pointer } from "./api.ts"
import { type Library, STRUCT_VERSION } from "./library.ts"

const WHOLE_WITHOUT_SECURITY = 2 | 4

const blocks: Array<Uint8Array> = []
/** PDFium never frees a callback, so each instance gets only one. */
const writers = new WeakMap<Api, Pointer>()

export const plainCopyOf = ({ api, memory, addFunction }: Library, document: Handle): Buffer | undefined => {
  const write = (_self = 0, block = 0, size = 0): number => blocks.push(memory.view(block, size).slice())
  const writer = writers.get(api) ?? memory.struct([STRUCT_VERSION, addFunction(write, "iiii")])
  writers.set(api, writer)
  const isSaved = api.FPDF_SaveAsCopy(document, writer, WHOLE_WITHOUT_SECURITY)
  const bytes = Buffer.concat(blocks.splice(0))
  return isSaved ? bytes : undefined
}
