/** Reads how a font looks: bold, monospaced or vertical. */
import type { Handle } from "../api.ts"
import type { LoadedPage } from "../file.ts"
import type { Typeface } from "./font.ts"
import { writesDownwards } from "./specimens.ts"

const FIXED_PITCH = 1
const FORCE_BOLD = 1 << 18
/** PDFium works weight out from stem width, which many files get wrong, so the name has the first word. */
const BOLD_WEIGHT = 650
/** Windows' PDF printer gives fonts no names, and stems that come to several times this. */
const MAX_WEIGHT = 1000
const BOLD_NAME = /bold|black|heavy|demi|-medi(?!um)|-bd|[.+]B$|^(\w+\+)?(cm|ec|sf)(ss)?bx/i
const PLAIN_NAME = /regu|roman|book|light|medium/i
const MONOSPACE_NAME = /mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|^(\w+\+)?(cm|ec|sf|t1?xb?)tt/i
/** CJK fonts claim a fixed pitch too, but their space is half an em or a whole one. */
const MONOSPACE_PITCH = { min: 0.51, max: 0.7 }

const SFNT = { tableCount: 4, tables: 12, entryBytes: 16, entryOffset: 8, macStyle: 44 }

/** What a TrueType or OpenType font says of itself, in its `head` table. */
const callsItselfBold = ({ api, memory }: LoadedPage, font: Handle): boolean => {
  const data = Buffer.from(memory.bytes(memory.sized((...out) => api.FPDFFont_GetFontData(font, ...out))).buffer)
  const end = data.length < SFNT.tables ? 0 : SFNT.tables + SFNT.entryBytes * data.readUInt16BE(SFNT.tableCount)
  const entry = data.subarray(0, Math.min(end, data.length - SFNT.entryBytes)).indexOf("head")
  return entry >= 0 && ((data[data.readUInt32BE(entry + SFNT.entryOffset) + SFNT.macStyle + 1] ?? 0) & 1) === 1
}

export const readTypeface = (page: LoadedPage, handle: Handle): Typeface => {
  const { api, memory } = page
  const name = memory.utf8((...out) => api.FPDFFont_GetBaseFontName(handle, ...out))
  const flags = api.FPDFFont_GetFlags(handle)
  // In ems. PDFium may search all of a font's codes for the space, so it is asked only about a fixed pitch.
  const space =
    (flags & FIXED_PITCH) !== 0 && api.FPDFFont_GetGlyphWidth(handle, 0x20, 1, memory.scratch) ? memory.float(0) : 0
  const weight = api.FPDFFont_GetWeight(handle)
  const isHeavy =
    (flags & FORCE_BOLD) !== 0 || (weight > MAX_WEIGHT ? callsItselfBold(page, handle) : weight >= BOLD_WEIGHT)
  const isFixed = space >= MONOSPACE_PITCH.min && space <= MONOSPACE_PITCH.max
  const isType3 = api.FPDFFont_GetFontData(handle, 0, 0, memory.scratch) === 1 && memory.integer(0) === 0
  return {
    handle,
    name,
    bold: BOLD_NAME.test(name) || (isHeavy && !PLAIN_NAME.test(name)),
    monospace: isFixed || MONOSPACE_NAME.test(name),
    vertical: !isType3 && writesDownwards(page, handle),
    embedded: api.FPDFFont_GetIsEmbedded(handle) === 1,
    isType3,
    smallLetters: [],
    letters: [],
  }
}
