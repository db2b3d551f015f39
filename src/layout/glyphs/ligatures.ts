/** Recovers the ligatures that a font gives no text for, where both their width and English spelling tell which. */
import { overlapX, width } from "../geometry.ts"
import { LIGATURE_SPELLINGS } from "../wordLists.ts"
import { type Glyph, glyphOf } from "./store.ts"

/** macOS gives TeX's ff the code of a return arrow. */
const isUnknown = ({ text }: Glyph): boolean => text === "\ufffd" || text === "↵"

/** In ems: the range of widths of a ligature, for each of its letters. */
const LETTER_WIDTH = { min: 0.23, max: 0.36 }
/** In ems. */
const WORD_GAP = 0.15
/** How many characters on each side are looked at. */
const CONTEXT = 6

const ligatureAt = (piece: ReadonlyArray<Glyph>, index: number, glyph: Glyph): string | undefined => {
  let spelling = "_"
  for (const step of [-1, 1])
    for (let at = index + step, last = glyph; Math.abs(at - index) <= CONTEXT; at += step) {
      const next = piece[at]
      if (next === undefined || !/^[a-z]+$/i.test(next.text) || overlapX(last, next) < -WORD_GAP * glyph.style.size)
        break
      spelling = step < 0 ? next.text + spelling : spelling + next.text
      last = next
    }
  const ems = width(glyph) / glyph.style.size
  const isAsWide = ({ length }: string): boolean => ems >= length * LETTER_WIDTH.min && ems <= length * LETTER_WIDTH.max
  const fitting = LIGATURE_SPELLINGS.filter(([text, pattern]) => isAsWide(text) && pattern.test(spelling.toLowerCase()))
  return fitting.length === 1 ? fitting[0]?.[0] : undefined
}

export const withLigatures = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> =>
  piece.map((glyph, index) => {
    const text = isUnknown(glyph) ? ligatureAt(piece, index, glyph) : undefined
    return text === undefined ? glyph : glyphOf(glyph, text, glyph.style)
  })
