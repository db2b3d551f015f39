/** Reads glyphs as plain text, in the order they are drawn: enough to measure it without laying it out. */
import type { Glyph } from "../content.ts"
import { overlapX, overlapY } from "../geometry.ts"

/** In ems. */
const WORD_GAP = 0.15

/** The replacement character, or one for private use. */
export const isLost = (code: number): boolean => code === 0xfffd || (code >= 0xe000 && code <= 0xf8ff)

/** In ems, whichever way the text runs. */
export const gapBetween = (a: Glyph, b: Glyph): number => -Math.min(overlapX(a, b), overlapY(a, b)) / b.style.size

/** One space lies between words, whether the file draws none or many. */
export const textOf = (glyphs: ReadonlyArray<Glyph>): string => {
  let text = ""
  let last: Glyph | undefined
  for (const glyph of glyphs) {
    text += last && gapBetween(last, glyph) > WORD_GAP ? ` ${glyph.text}` : glyph.text
    last = glyph
  }
  return text.replace(/\s+/g, " ").trim()
}
