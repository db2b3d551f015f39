/** Writes raised and lowered numbers as such, so that a footnote mark or exponent does not fuse into another number. */
import { groupsOf } from "../collections.ts"
import type { Glyph } from "../content.ts"
import type { Run } from "./runs.ts"

const PLAIN = "0123456789+-−–(),."
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾,."
const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎,."

/** A superscript or subscript is at most this share of the size of its line. */
const SMALLER = 0.9
/** In ems of the line: how far the baseline must move. */
const RISE = 0.15
const DROP = 0.08
/** How far into a line to look for full-size text, past a footnote's mark. */
const LONGEST_MARK = 6

const baseline = (glyph: Glyph): number => glyph.bottom - 0.2 * glyph.style.size

const alphabetOf = (glyph: Glyph, base: Glyph): string => {
  const { size } = base.style
  if (glyph.style.size > SMALLER * size || glyph.text === " ") return PLAIN
  const rise = baseline(base) - baseline(glyph)
  return rise > RISE * size ? RAISED : rise < -DROP * size ? LOWERED : PLAIN
}

const rewritten = (glyphs: Run, alphabet: string, base: Glyph): Run => {
  const isNumber = glyphs.every(({ text }) => text.length === 1 && PLAIN.includes(text))
  // Unicode cannot raise every letter, so a caret parts the likes of 2^3n.
  const caret = /\d$/.test(base.text) && /^[\d+−-]/.test(glyphs[0]?.text ?? "") ? (alphabet === RAISED ? "^" : "_") : ""
  return glyphs.map(({ left, right, text }, index) => ({
    left,
    top: base.top,
    right,
    bottom: base.bottom,
    text: isNumber ? alphabet.charAt(PLAIN.indexOf(text)) : index === 0 ? caret + text : text,
    style: base.style,
  }))
}

export const withSuperscripts = (run: Run): Run => {
  const [first] = run
  if (first === undefined || first.style.ocr || run.every(({ style }) => style.size === first.style.size)) return run
  let base =
    run.slice(1, LONGEST_MARK).find((glyph) => glyph.text !== " " && alphabetOf(first, glyph) === RAISED) ?? first
  const placed = run.map((glyph) => {
    const alphabet = alphabetOf(glyph, base)
    if (alphabet === PLAIN && glyph.text !== " ") base = glyph
    return { glyph, alphabet, base }
  })
  if (placed.every(({ alphabet }) => alphabet === PLAIN)) return run
  return groupsOf(placed, (each, previous) => each.alphabet !== previous.alphabet).flatMap((group) => {
    const glyphs = group.map(({ glyph }) => glyph)
    return group[0].alphabet === PLAIN ? glyphs : rewritten(glyphs, group[0].alphabet, group[0].base)
  })
}
