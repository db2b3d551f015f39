/** Finds content streams that break off. PDFium draws as much of one as it can unpack, and reports nothing. */
import { inflateRawSync } from "node:zlib"
import { free } from "../../internal/bytes.ts"
import type { Block } from "./fileAccess.ts"

/** How far back from a stream's data its dictionary is looked for. */
const DICTIONARY_BYTES = 400
/** The dictionary of a page's content has these keys alone, unlike that of a font, an image or a colour profile. */
const CONTENT = /obj\s*<<(?:\s*\/Length\s[\s\dR]+|\s*\/Filter[\s[]*\/FlateDecode[\s\]]*){2}>>\s*stream\s+$/
const FORM = /^(?=.*\/Subtype\s*\/Form)(?=.*\/Filter[\s[]*\/FlateDecode).*stream\s+$/s
const ZLIB_HEADER_BYTES = 2
/** Some writers flush their last block, and never mark it as the last. */
const FLUSHED = /\0\0\xff\xff\s*$/
/** A longer stream is taken on trust. */
const maxOutputLength = 1 << 24
/** Content seldom packs more tightly, so one buffer is enough. */
const PACKING = 32

/** `block` is a part of the file that PDFium read in one go while it loaded a page. It reads a stream's data so. */
export const isBrokenContent = (file: Buffer, { start, end }: Block): boolean => {
  if (!/^\s*endstream/.test(file.toString("latin1", end, end + 16))) return false
  const before = file.toString("latin1", Math.max(0, start - DICTIONARY_BYTES), start)
  const dictionary = before.slice(Math.max(0, before.lastIndexOf("obj")))
  if (end - start <= ZLIB_HEADER_BYTES || !(CONTENT.test(dictionary) || FORM.test(dictionary))) return false
  const chunkSize = Math.min(maxOutputLength, Buffer.poolSize + PACKING * (end - start))
  try {
    // Raw, since a wrong or missing checksum loses nothing.
    free(inflateRawSync(file.subarray(start + ZLIB_HEADER_BYTES, end), { chunkSize, maxOutputLength }))
    return false
  } catch (error) {
    return !(error instanceof RangeError) && !FLUSHED.test(file.toString("latin1", end - 8, end))
  }
}
