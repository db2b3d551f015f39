/** Finds content streams that break off. PDFium draws as much of one as it can unpack, and reports nothing. */
import { inflateRawSync } from "node:zlib"
import { free } from "../../internal/bytes.ts"
import type { Block } from "./fileAccess.ts"

/** How far back from a stream's data its dictionary is looked for. */
const DICTIONARY_BYTES = 400
/** The dictionary of a page's content has these keys alone, unlike that of a font, an image or a colour profile. */
const CONTENT = /obj\s*<<(?:\s*\/Length\s[\s\dR]+|\s*\/Filter[\s[]*\/FlateDecode[\s\]]*){2}>>\s*stream\s+$/
const FORM = /^(?=.*\/Subtype\s*\/Form)(?=.*\/Filter[\s[]*\/FlateDecode).*stream\s+$/s
const OPENING = ">>stream\r\n"
const ZLIB_HEADER_BYTES = 2
/** Some writers flush their last block, and never mark it as the last. */
const FLUSHED = /\0\0\xff\xff\s*$/
/** A longer stream is taken on trust. */
const maxOutputLength = 1 << 24
/** Content seldom packs more tightly, so one buffer is enough. */
const PACKING = 32

/** The object number of a content stream, if that is what the block holds. */
const contentAt = (file: Buffer, { start, end }: Block): string | undefined => {
  if (!/^\s*endstream/.test(file.toString("latin1", end, end + 16))) return undefined
  const before = file.toString("latin1", Math.max(0, start - DICTIONARY_BYTES), start)
  const at = Math.max(0, before.lastIndexOf("obj"))
  const isContent = end - start > ZLIB_HEADER_BYTES && [CONTENT, FORM].some((kind) => kind.test(before.slice(at)))
  return isContent ? (/(\d+)\s+\d+\s*$/.exec(before.slice(Math.max(0, at - 24), at))?.[1] ?? "") : undefined
}

/** The content streams of a file that PDFium wrote, by object number. The rest of it is not kept. */
const contentsIn = (copy: Buffer): Map<string, Buffer> => {
  const contents = new Map<string, Buffer>()
  for (let end = 0, at; (at = copy.indexOf(OPENING, end)) >= 0 && (end = copy.indexOf("\r\nendstream", at)) >= 0;) {
    const number = contentAt(copy, { start: at + OPENING.length, end })
    if (number) contents.set(number, Buffer.from(copy.subarray(at + OPENING.length, end)))
  }
  return contents
}

/**
 * Gives a test for the blocks that PDFium reads while it loads a page, among which is each stream's data in one go.
 * PDFium gives the decrypted data of an encrypted file only in a copy of the whole, which `decrypt` makes.
 */
export const damageTest = (file: Buffer, decrypt?: () => Buffer | undefined): ((block: Block) => boolean) => {
  let decrypted: Map<string, Buffer> | undefined
  return (block) => {
    const number = contentAt(file, block)
    if (number === undefined) return false
    if (!decrypt) return breaksOff(file.subarray(block.start, block.end))
    const packed = (decrypted ??= contentsIn(decrypt() ?? Buffer.of())).get(number)
    return packed !== undefined && breaksOff(packed)
  }
}

const breaksOff = (packed: Buffer): boolean => {
  const chunkSize = Math.min(maxOutputLength, Buffer.poolSize + PACKING * packed.length)
  try {
    // Raw, since a wrong or missing checksum loses nothing.
    free(inflateRawSync(packed.subarray(ZLIB_HEADER_BYTES), { chunkSize, maxOutputLength }))
    return false
  } catch (error) {
    return !(error instanceof RangeError) && !FLUSHED.test(packed.subarray(-8).toString("latin1"))
  }
}
