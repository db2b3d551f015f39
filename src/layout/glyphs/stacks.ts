/** Finds vertical writing that is set in a horizontal font, one character under another. */
import { count, groupsOf } from "../collections.ts"
import type { Glyph } from "../content.ts"
import { overlapX } from "../geometry.ts"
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
    previous.style.turn === 0 &&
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

const unspacedIn = (glyphs: ReadonlyArray<Glyph>): number => count(glyphs, ({ text }) => hasUnspaced(text))

const isTall = (stack: ReadonlyArray<Glyph>): boolean => unspacedIn(stack) >= SHORTEST_STACK

const isBeside = (other: Glyph | undefined, glyph: Glyph): boolean =>
  other?.top === glyph.top && overlapX(other, glyph) > -SHORTEST_STEP * glyph.style.size

export const withStacksTurned = (glyphs: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  if (!hasStack(glyphs)) return glyphs
  const stacks = groupsOf(glyphs, (glyph, previous) => !isUnder(glyph, previous))
  const isVertical = unspacedIn(stacks.filter(isTall).flat()) * 2 > unspacedIn(glyphs)
  return stacks.flatMap((stack, at) => {
    // Among vertical lines, a character or two with nothing beside them are a short line, or a piece of one.
    const isAlone = !isBeside(stacks[at - 1]?.at(-1), stack[0]) && !isBeside(stacks[at + 1]?.[0], stack[0])
    const isShortLine = isVertical && isAlone && stack[0].style.turn === 0 && unspacedIn(stack) > 0
    if (!isTall(stack) && !isShortLine) return stack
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
