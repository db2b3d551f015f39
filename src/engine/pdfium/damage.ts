/** Finds content streams that are cut off or changed. PDFium draws as much of one as it can unpack, and reports nothing. */
import { deflateSync, inflateRawSync, inflateSync, type Zlib } from "node:zlib"
import { free } from "../../internal/bytes.ts"
import type { Block } from "./fileAccess.ts"

/** How far back from a stream's data its dictionary is looked for. */
const DICTIONARY_BYTES = 400
/** The dictionary of a page's content has these keys alone, unlike that of a font, an image or a colour profile. */
const CONTENT = /obj\s*<<(?:\s*\/Length\s[\s\dR]+|\s*\/Filter[\s[]*\/FlateDecode[\s\]]*){2}>>\s*stream\s+$/
const FORM = /^(?=.*\/Subtype\s*\/Form)(?=.*\/Filter[\s[]*\/FlateDecode).*stream\s+$/s
const OBJECT_NUMBER = /\b(\d+)\s+\d+\s*$/
const ZLIB_HEADER_BYTES = 2
const CHECKSUM_BYTES = 4
/** zlib's words for the faults that a poor ending alone can cause. Its codes do not tell a checksum from a header. */
const FAULTS_AT_END = new Set(["unexpected end of file", "incorrect data check"])
/** Some writers flush their last block, and never mark it as the last. */
const FLUSHED = /\0\0\xff\xff\s*$/
/** A longer stream is taken on trust. */
const maxOutputLength = 1 << 24
/** Content seldom packs more tightly, so one buffer is enough. */
const PACKING = 32

/** What zlib gives with `info`, which Node's types leave out. */
interface Inflated {
  readonly buffer: Buffer
  readonly engine: Zlib
}

/** zlib's words for what stops it from unpacking the data, if anything does. */
const faultIn = (packed: Buffer): string | undefined => {
  const chunkSize = Math.min(maxOutputLength, Buffer.poolSize + PACKING * packed.length)
  try {
    free(inflateSync(packed, { chunkSize, maxOutputLength }))
    return undefined
  } catch (error) {
    return error instanceof RangeError ? undefined : (error as Error).message
  }
}

/** Whether the checksum is zero, reversed or cut short, as some writers leave it. Throws if the data ends early. */
const hasSloppyChecksum = (packed: Buffer): boolean => {
  const { buffer, engine } = inflateRawSync(packed.subarray(ZLIB_HEADER_BYTES), { info: true }) as unknown as Inflated
  const given = packed
    .subarray(ZLIB_HEADER_BYTES + engine.bytesWritten)
    .toString("latin1")
    .replace(/\r?\n?$/, "")
  const due = deflateSync(buffer, { level: 0 }).subarray(-CHECKSUM_BYTES)
  const isCutShort = given.length < CHECKSUM_BYTES && due.toString("latin1").startsWith(given)
  return isCutShort || /^\0+$/.test(given) || due.reverse().toString("latin1").startsWith(given)
}

/** Changed bytes often unpack to nonsense with no fault, and then only the checksum tells. */
const isDamaged = (packed: Buffer): boolean => {
  const fault = faultIn(packed)
  if (fault === undefined) return false
  if (!FAULTS_AT_END.has(fault)) return true
  try {
    // zlib has reached the end within `maxOutputLength`, so unpacking again is bounded too.
    return !hasSloppyChecksum(packed)
  } catch {
    return !FLUSHED.test(packed.subarray(-8).toString("latin1"))
  }
}

/**
 * `block` is a part of the file that PDFium read in one go while it loaded a page. It reads a stream's data so.
 * `decrypted` gives the data of an encrypted stream, by its object's number.
 */
export const isBrokenContent = (
  file: Buffer,
  { start, end }: Block,
  decrypted?: (number: number) => Buffer | undefined,
): boolean => {
  if (!/^\s*endstream/.test(file.toString("latin1", end, end + 16))) return false
  const before = file.toString("latin1", Math.max(0, start - DICTIONARY_BYTES), start)
  const at = Math.max(0, before.lastIndexOf("obj"))
  if (![CONTENT, FORM].some((kind) => kind.test(before.slice(at)))) return false
  const packed = decrypted ? decrypted(Number(OBJECT_NUMBER.exec(before.slice(0, at))?.[1])) : file.subarray(start, end)
  return packed !== undefined && packed.length > ZLIB_HEADER_BYTES && isDamaged(packed)
}
