/** Writes raised and lowered numbers as such, so that a footnote mark or exponent does not fuse into another number. */
import { groupsOf } from "../collections.ts"
import type { Glyph } from "../content.ts"
import { type Run, SCRIPT_SIZE } from "./runs.ts"

/** The letters are those that mark a table's notes. */
const PLAIN = "0123456789+-−–(),.abcdefg"
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾,.ᵃᵇᶜᵈᵉᶠᵍ"
const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎,.abcdefg"

/** In ems of the line: how far the baseline must move. */
const RISE = 0.15
const DROP = 0.08
/** A longer stretch of small characters is the line itself. */
const LONGEST_SCRIPT = 16

export const raised = (text: string): string =>
  Array.from(text, (character) => RAISED[PLAIN.indexOf(character)] ?? character).join("")

const isText = ({ text }: Glyph): boolean => (text >= "a" && text <= "z") || /[\p{L}\p{N}]/u.test(text)

const baseline = (glyph: Glyph): number => glyph.bottom - 0.2 * glyph.style.size

const alphabetOf = (glyph: Glyph, base: Glyph): string => {
  const { size } = base.style
  if (glyph.style.size > SCRIPT_SIZE * size || glyph.text === " ") return PLAIN
  const rise = baseline(base) - baseline(glyph)
  return rise > RISE * size ? RAISED : rise < -DROP * size ? LOWERED : PLAIN
}

const rewritten = (glyphs: Run, alphabet: string, base: Glyph): Run => {
  const hasForms = glyphs.every(({ text }) => text.length === 1 && PLAIN.includes(text))
  // Unicode cannot raise every letter, so a caret parts the likes of 2^3n.
  const caret = /\d$/.test(base.text) && /^[\d+−-]/.test(glyphs[0]?.text ?? "") ? (alphabet === RAISED ? "^" : "_") : ""
  return glyphs.map(({ left, right, text }, index) => ({
    left,
    top: base.top,
    right,
    bottom: base.bottom,
    text: hasForms ? alphabet.charAt(PLAIN.indexOf(text)) : index === 0 ? caret + text : text,
    style: base.style,
  }))
}

export const withSuperscripts = (run: Run): Run => {
  const [first] = run
  if (first === undefined || first.style.ocr || run.every(({ style }) => style.size === first.style.size)) return run
  // Bullets and other symbols sit at all heights, so only letters and digits show where the line is.
  const start = run.findIndex(isText)
  const opening = run.slice(Math.max(start, 0), start + LONGEST_SCRIPT)
  let base =
    opening.find((glyph) => isText(glyph) && alphabetOf(opening[0] ?? first, glyph) === RAISED) ?? opening[0] ?? first
  let length = 0
  const placed = run.map((glyph) => {
    const alphabet = length < LONGEST_SCRIPT ? alphabetOf(glyph, base) : PLAIN
    if (alphabet !== PLAIN) length++
    else if (isText(glyph)) [base, length] = [glyph, 0]
    return { glyph, alphabet, base }
  })
  if (placed.every(({ alphabet }) => alphabet === PLAIN)) return run
  return groupsOf(placed, (each, previous) => each.alphabet !== previous.alphabet).flatMap((group) => {
    const glyphs = group.map(({ glyph }) => glyph)
    return group[0].alphabet === PLAIN ? glyphs : rewritten(glyphs, group[0].alphabet, group[0].base)
  })
}
