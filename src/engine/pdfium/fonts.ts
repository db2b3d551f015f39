/** Lends PDFium a font for text whose own font is not embedded, and whose letters its built-in fonts lack. */
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import type { AddFunction, Api, Handle, Pointer } from "./api.ts"
import type { Memory } from "./memory.ts"
import { unpackWoff } from "./woff.ts"

const FONT_FILE = "@fontsource/unifontex/files/unifontex-latin-400-normal.woff"
const FONT_NAME = Buffer.from("UnifontEX\0")
/** Windows' numbers for Shift JIS, Hangul, GB 2312 and Big5. */
const CJK_CHARSETS = new Set([128, 129, 134, 136])
const LAST_LATIN_1 = 0xff
const INTERFACE_VERSION = 1
const NONE = 0
const THE_FONT = 1
const WHOLE_FILE = 0

let unpacked: Uint8Array | undefined
let isLendingForAll = false

const fontBytes = (): Uint8Array =>
  (unpacked ??= unpackWoff(readFileSync(createRequire(import.meta.url).resolve(FONT_FILE))))

/**
 * Stands in for the system's fonts. PDFium lists a font folder only once, but it asks these callbacks about every
 * font that a file lacks. So nothing is read until a page needs it, and other text keeps PDFium's built-in fonts.
 */
export const installFonts = (api: Api, memory: Memory, addFunction: AddFunction): void => {
  const give = (bytes: Uint8Array, buffer: Pointer, size: number): number => {
    if (size >= bytes.length) memory.view(buffer, bytes.length).set(bytes)
    return bytes.length
  }
  const ignore = addFunction(() => {}, "vii")
  const notKnown = addFunction(() => NONE, "iii")

  // The fields of FPDF_SYSFONTINFO, in order.
  const fields = Object.values({
    version: INTERFACE_VERSION,
    release: NONE,
    enumFonts: ignore,
    mapFont: addFunction(
      (_self, _weight, _italic, charset) => (isLendingForAll || CJK_CHARSETS.has(charset) ? THE_FONT : NONE),
      "iiiiiiii",
    ),
    getFont: notKnown,
    getFontData: addFunction(
      (_self, _font, table, buffer, size) => (table === WHOLE_FILE ? give(fontBytes(), buffer, size) : NONE),
      "iiiiii",
    ),
    // Under one name, the fonts of a file share one copy of the data.
    getFaceName: addFunction((_self, _font, buffer, size) => give(FONT_NAME, buffer, size), "iiiii"),
    getFontCharset: notKnown,
    deleteFont: ignore,
  })
  api.FPDF_SetSystemFontInfo(memory.struct(fields))
}

/** Every font that PDFium asks for during the call is the lent one. */
export const withLentFont = <A>(use: () => A): A => {
  const before = isLendingForAll
  isLendingForAll = true
  try {
    return use()
  } finally {
    isLendingForAll = before
  }
}

/**
 * When a font first lacks a glyph, PDFium asks for Helvetica to fall back on, just as it does for text in Helvetica.
 * Asking for an outline brings that request about at a time when it can be told apart. The font keeps what it gets
 * until its file is closed, so this must come before any drawing of the character. Gives whether that has a shape.
 */
export const chooseFallback = (api: Api, font: Handle, code: number): boolean =>
  code <= LAST_LATIN_1 ||
  font === NONE ||
  api.FPDFFont_GetIsEmbedded(font) !== 0 ||
  withLentFont(() => api.FPDFFont_GetGlyphPath(font, code, 1)) !== NONE

/** Gives the share of the page's characters that are letters which would still be drawn blank. */
export const chooseFallbacks = ({ api, handle }: { readonly api: Api; readonly handle: Handle }): number => {
  const text = api.FPDFText_LoadPage(handle)
  const count = api.FPDFText_CountChars(text)
  let blanks = 0
  for (let index = 0; index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index)
    if (code <= LAST_LATIN_1) continue
    const hasShape = chooseFallback(api, api.FPDFTextObj_GetFont(api.FPDFText_GetTextObject(text, index)), code)
    if (!hasShape && /\p{L}/u.test(String.fromCharCode(code))) blanks++
  }
  api.FPDFText_ClosePage(text)
  return blanks / Math.max(1, count)
}
