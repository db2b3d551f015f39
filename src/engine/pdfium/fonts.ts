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
let isChoosingFallbacks = false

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
      (_self, _weight, _italic, charset) => (isChoosingFallbacks || CJK_CHARSETS.has(charset) ? THE_FONT : NONE),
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

/**
 * When a font first lacks a glyph, PDFium asks for Helvetica to fall back on, just as it does for text in Helvetica.
 * Asking for an outline brings that request about at a time when it can be told apart. The font keeps what it gets
 * until its file is closed, so this must come before any drawing of the character.
 */
export const chooseFallback = (api: Api, font: Handle, code: number): void => {
  if (code <= LAST_LATIN_1 || font === NONE || api.FPDFFont_GetIsEmbedded(font)) return
  isChoosingFallbacks = true
  try {
    api.FPDFFont_GetGlyphPath(font, code, 1)
  } finally {
    isChoosingFallbacks = false
  }
}

export const chooseFallbacks = ({ api, handle }: { readonly api: Api; readonly handle: Handle }): void => {
  const text = api.FPDFText_LoadPage(handle)
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index)
    if (code > LAST_LATIN_1) chooseFallback(api, api.FPDFTextObj_GetFont(api.FPDFText_GetTextObject(text, index)), code)
  }
  api.FPDFText_ClosePage(text)
}
