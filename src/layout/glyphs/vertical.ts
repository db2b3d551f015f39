/** Finds the vertical lines of Chinese and Japanese that a file sets as horizontal text, wholly or in part. */
import { count, groupsOf } from "../../internal/collections.ts"
import { overlapX } from "../geometry.ts"
import { hasUnspaced } from "../scripts.ts"
import { type Glyph, glyphOf, type Span, store } from "./store.ts"

const SHORTEST_STACK = 3
/** In ems: how far punctuation and small kana stray from the axis, and the range of steps down it. */
const SWAY = 0.7
const SHORTEST_STEP = 0.3
const LONGEST_STEP = 1.7

const isUnder = (glyph: Glyph, previous: Glyph): boolean => {
  const step = glyph.top - previous.top
  const { size, turn } = glyph.style
  const isOneStep = step > SHORTEST_STEP * size && step < LONGEST_STEP * size
  return turn === 0 && previous.style.turn === 0 && isOneStep && Math.abs(glyph.left - previous.left) < SWAY * size
}

const unspacedIn = (glyphs: ReadonlyArray<Glyph>): number => count(glyphs, ({ text }) => hasUnspaced(text))

const isTall = (stack: ReadonlyArray<Glyph>): boolean => unspacedIn(stack) >= SHORTEST_STACK

const isBeside = (other: Glyph | undefined, glyph: Glyph): boolean =>
  other?.top === glyph.top && overlapX(other, glyph) > -SHORTEST_STEP * glyph.style.size

/** A stack is set in a horizontal font, one character under another. */
const withStacksTurned = (glyphs: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  const stacks = groupsOf(glyphs, (glyph, previous) => !isUnder(glyph, previous))
  const isVertical = unspacedIn(stacks.filter(isTall).flat()) * 2 > unspacedIn(glyphs)
  return stacks.flatMap((stack, at) => {
    // Among vertical lines, a character or two with nothing beside them are a short line, or a piece of one.
    const isAlone = !isBeside(stacks[at - 1]?.at(-1), stack[0]) && !isBeside(stacks[at + 1]?.[0], stack[0])
    const isShortLine = isVertical && isAlone && stack[0].style.turn === 0 && unspacedIn(stack) > 0
    if (!isTall(stack) && !isShortLine) return stack
    const [{ left, style }] = stack
    return stack.map((glyph, index) => {
      const box = { left, top: glyph.top, right: left + style.size, bottom: stack[index + 1]?.top ?? glyph.bottom }
      return glyphOf(box, glyph.text, { ...glyph.style, turn: 1 })
    })
  })
}

/** In ems: a number or sign that stands upright within a vertical line is no wider than this. */
const UPRIGHT_IN_LINE = 1.6

/** Counts the short upright numbers within vertical lines as part of those lines. */
const withInsetsTurned = (glyphs: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  let line: Glyph | undefined
  return glyphs.map((glyph) => {
    if (glyph.style.turn === 1) line = hasUnspaced(glyph.text) ? glyph : line
    if (glyph.style.turn === 1 || !line) return glyph
    const { left, right, bottom, style } = line
    const reach = ((UPRIGHT_IN_LINE - 1) / 2) * style.size
    const isInset =
      glyph.left > left - reach && glyph.right < right + reach && Math.abs(glyph.top - bottom) < style.size / 2
    return isInset ? glyphOf({ left, top: bottom, right, bottom: bottom + style.size }, glyph.text, style) : glyph
  })
}

const FIRST_UNSPACED = 0x2e80

/** Whether any Chinese or Japanese character is turned, or lies under the one before it. */
const mayBeVertical = ({ start, end }: Span): boolean => {
  const { code, top } = store
  for (let index = start + 1; index < end; index++) {
    if (code[index]! < FIRST_UNSPACED || top[index] === top[index - 1]) continue
    const glyph = store.at(index)
    if (hasUnspaced(glyph.text) && (glyph.style.turn === 1 || isUnder(glyph, store.at(index - 1)))) return true
  }
  return false
}

export const withVerticalLines = (text: Span): Span =>
  mayBeVertical(text) ? store.add(withInsetsTurned(withStacksTurned(store.list(text)))) : text
