/** Puts the vowel signs of South and South-East Asian scripts that are drawn left of their consonant after it. */
import { type Glyph, glyphOf } from "./store.ts"

const LEFT_VOWEL =
  /^[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48\u0dd9\u0ddb\u1031\u17c1-\u17c3]$/u
/** A virama joins a consonant to the next, and the vowel is spoken after both. */
const JOINS_ON = /[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d\u0dca\u1039\u17d2]\u200d?$/u

const isConsonant = (glyph: Glyph | undefined): glyph is Glyph =>
  glyph !== undefined && /^\p{Lo}/u.test(glyph.text) && glyph.text.charCodeAt(0) >= 0x900

export const withVowelsAsSpoken = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  // OCR writes words as they are spoken.
  const isVowel = ({ text, style }: Glyph): boolean => LEFT_VOWEL.test(text) && !style.ocr
  // A file that does no shaping draws each sign after its consonant, where one will soon end a word.
  if (!piece.some(isVowel) || piece.some((glyph, index) => isVowel(glyph) && !isConsonant(piece[index + 1])))
    return piece
  const glyphs: Array<Glyph> = []
  for (let index = 0; index < piece.length; index++) {
    const first = piece[index]!
    let cluster = ""
    if (isVowel(first))
      do cluster += piece[++index]!.text
      while (JOINS_ON.test(cluster) && isConsonant(piece[index + 1]))
    const right = Math.max(first.right, piece[index]!.right)
    glyphs.push(cluster === "" ? first : glyphOf({ ...first, right }, cluster + first.text, first.style))
  }
  return glyphs
}
