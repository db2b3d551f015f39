/** Writes raised and lowered numbers as such, so that a footnote mark or exponent does not fuse into another number. */
import { groupsOf } from "../../internal/collections.ts"
import { type Glyph, glyphOf } from "./store.ts"

/** The letters are those that mark a table's notes. */
const PLAIN = "0123456789+-−–(),.abcdefg"
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾,.ᵃᵇᶜᵈᵉᶠᵍ"
const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎,.abcdefg"

/** A superscript or subscript is at most this share of the size of its line. */
export const SCRIPT_SIZE = 0.9
/** In ems of the line: how far the baseline must move. */
const RISE = 0.15
const DROP = 0.08
/** A longer stretch of small characters is the line itself. */
const LONGEST_SCRIPT = 16

const writtenIn =
  (alphabet: string) =>
  (text: string): string =>
    Array.from(text, (character) => alphabet[PLAIN.indexOf(character)] ?? character).join("")

export const raised = writtenIn(RAISED)
export const lowered = writtenIn(LOWERED)

const isText = ({ text }: Glyph): boolean => (text >= "a" && text <= "z") || /[\p{L}\p{N}]/u.test(text)

const baseline = (glyph: Glyph): number => glyph.bottom - 0.2 * glyph.style.size

const alphabetOf = (glyph: Glyph, base: Glyph): string => {
  const { size } = base.style
  if (glyph.style.size > SCRIPT_SIZE * size || glyph.text === " ") return PLAIN
  const rise = baseline(base) - baseline(glyph)
  return rise > RISE * size ? RAISED : rise < -DROP * size ? LOWERED : PLAIN
}

const rewritten = (glyphs: ReadonlyArray<Glyph>, alphabet: string, base: Glyph): ReadonlyArray<Glyph> => {
  const hasForms = glyphs.every(({ text }) => text.length === 1 && PLAIN.includes(text))
  // Unicode cannot raise every letter, so a caret parts the likes of 2^3n.
  const caret = /\d$/.test(base.text) && /^[\d+−-]/.test(glyphs[0]?.text ?? "") ? (alphabet === RAISED ? "^" : "_") : ""
  return glyphs.map(({ left, right, text, style: { struck = false } }, index) => {
    const written = hasForms ? writtenIn(alphabet)(text) : index === 0 ? caret + text : text
    return glyphOf(
      { ...base, left, right },
      written,
      struck === !!base.style.struck ? base.style : { ...base.style, struck },
    )
  })
}

export const withSuperscripts = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  const [first] = piece
  if (first === undefined || first.style.ocr || piece.every(({ style }) => style.size === first.style.size))
    return piece
  // Bullets and other symbols sit at all heights, so only letters and digits show where the line is.
  const start = piece.findIndex(isText)
  const opening = piece.slice(Math.max(start, 0), start + LONGEST_SCRIPT)
  let base =
    opening.find((glyph) => isText(glyph) && alphabetOf(opening[0] ?? first, glyph) === RAISED) ?? opening[0] ?? first
  let length = 0
  const placed = piece.map((glyph) => {
    const alphabet = length < LONGEST_SCRIPT ? alphabetOf(glyph, base) : PLAIN
    if (alphabet !== PLAIN) length++
    else if (isText(glyph)) [base, length] = [glyph, 0]
    return { glyph, alphabet, base }
  })
  if (placed.every(({ alphabet }) => alphabet === PLAIN)) return piece
  return groupsOf(placed, (each, previous) => each.alphabet !== previous.alphabet).flatMap((group) => {
    const glyphs = group.map(({ glyph }) => glyph)
    return group[0].alphabet === PLAIN ? glyphs : rewritten(glyphs, group[0].alphabet, group[0].base)
  })
}
