/** Shrinks each row of dots or underscores to one short word of the same width. */
import type { Glyph } from "../content.ts"
import { BLANK, LEADER } from "../word.ts"
import type { Run } from "./runs.ts"

/** Four dots are still an ellipsis at the end of a sentence. */
const SHORTEST_ROW = 5

/** The text of a glyph that ends a word even where there is no gap. */
export const PARTING = "\n"

export const isFiller = (text: string): boolean => {
  const code = text.charCodeAt(0)
  return code < 0x80 ? code === 0x2e || code === 0x5f : "…·․・".includes(text)
}

const fillerOf = (text: string): string | undefined => (!isFiller(text) ? undefined : text === "_" ? BLANK : LEADER)

/** The point of a number such as .05, standing apart from a closely set row of dots. */
const isDecimalPoint = (run: Run, index: number): boolean =>
  /^\d/.test(run[index + 1]?.text ?? "") && run[index - 1]?.text === " " && run[index - 3]?.text !== " "

/** The index of the last glyph in the row of filler that starts at `start`, and how many it has. */
const rowFrom = (run: Run, start: number, filler: string): { last: number; length: number } => {
  let last = start
  let length = 0
  for (let index = start; index < run.length; index++) {
    const text = run[index]?.text ?? ""
    if (text === " " && filler === LEADER) continue
    if (fillerOf(text) !== filler || (length > 1 && isDecimalPoint(run, index))) break
    last = index
    length += text === "…" ? 2 : 1
  }
  return { last, length }
}

export const withShortLeaders = (run: Run): Run => {
  const glyphs: Array<Glyph> = []
  let copied = 0
  for (let index = 0; index < run.length; index++) {
    const first = run[index]
    const filler = first && fillerOf(first.text)
    if (first === undefined || filler === undefined) continue
    const { last, length } = rowFrom(run, index, filler)
    if (length >= SHORTEST_ROW) {
      for (const glyph of run.slice(copied, index)) glyphs.push(glyph)
      const { left, top, bottom, style } = first
      const right = run[last]?.right ?? first.right
      const parting = { left, top, right, bottom, text: PARTING, style }
      glyphs.push(parting, { left, top, right, bottom, text: filler, style }, parting)
      copied = last + 1
    }
    index = last
  }
  return copied === 0 ? run : glyphs.concat(run.slice(copied))
}
