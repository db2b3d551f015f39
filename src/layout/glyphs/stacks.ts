/** Finds vertical writing that is set in a horizontal font, one character under another. */
import { groupsOf } from "../collections.ts"
import type { Glyph } from "../content.ts"
import { hasUnspaced } from "../scripts.ts"

const SHORTEST_STACK = 3
/** In ems: how far punctuation and small kana stray from the axis, and the range of steps down it. */
const SWAY = 0.7
const SHORTEST_STEP = 0.3
const LONGEST_STEP = 1.7

const isUnder = (glyph: Glyph, previous: Glyph): boolean => {
  const step = glyph.top - previous.top
  if (step === 0) return false
  const { size, turn } = glyph.style
  return (
    turn === 0 &&
    step > SHORTEST_STEP * size &&
    step < LONGEST_STEP * size &&
    Math.abs(glyph.left - previous.left) < SWAY * size
  )
}

const hasStack = (glyphs: ReadonlyArray<Glyph>): boolean => {
  let previous: Glyph | undefined
  for (const glyph of glyphs) {
    if (previous !== undefined && isUnder(glyph, previous) && hasUnspaced(glyph.text)) return true
    previous = glyph
  }
  return false
}

export const withStacksTurned = (glyphs: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  if (!hasStack(glyphs)) return glyphs
  return groupsOf(glyphs, (glyph, previous) => !isUnder(glyph, previous)).flatMap((stack) => {
    if (stack.filter((glyph) => hasUnspaced(glyph.text)).length < SHORTEST_STACK) return stack
    const [{ left, style }] = stack
    return stack.map((glyph, index) => ({
      left,
      top: glyph.top,
      right: left + style.size,
      bottom: stack[index + 1]?.top ?? glyph.bottom,
      text: glyph.text,
      style: { ...glyph.style, turn: 1 as const },
    }))
  })
}
