/** Shrinks each row of dots or underscores to one short word of the same width. */
import { BLANK, LEADER } from "../word.ts"
import { Kind, KINDS } from "./characters.ts"
import { codeOf, type Glyph } from "./store.ts"

/** Four dots are still an ellipsis at the end of a sentence. */
const SHORTEST_ROW = 5

/** The text of a glyph that ends a word even where there is no gap. */
export const PARTING = "\n"

const fillerOf = (text: string): string | undefined =>
  KINDS[codeOf(text)] !== Kind.filler ? undefined : text === "_" ? BLANK : LEADER

/** The point of a number such as .05, standing apart from a closely set row of dots. */
const isDecimalPoint = (piece: ReadonlyArray<Glyph>, index: number): boolean =>
  /^\d/.test(piece[index + 1]?.text ?? "") && piece[index - 1]?.text === " " && piece[index - 3]?.text !== " "

/** The index of the last glyph in the row of filler that starts at `start`, and how many it has. */
const rowFrom = (piece: ReadonlyArray<Glyph>, start: number, filler: string): { last: number; length: number } => {
  let last = start
  let length = 0
  for (let index = start; index < piece.length; index++) {
    const text = piece[index]?.text ?? ""
    if (text === " " && filler === LEADER) continue
    if (fillerOf(text) !== filler || (length > 1 && isDecimalPoint(piece, index))) break
    last = index
    length += text === "…" ? 2 : 1
  }
  return { last, length }
}

export const withShortLeaders = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  const glyphs: Array<Glyph> = []
  let copied = 0
  for (let index = 0; index < piece.length; index++) {
    const first = piece[index]
    const filler = first && fillerOf(first.text)
    if (first === undefined || filler === undefined) continue
    const { last, length } = rowFrom(piece, index, filler)
    if (length >= SHORTEST_ROW) {
      for (const glyph of piece.slice(copied, index)) glyphs.push(glyph)
      const { left, top, bottom, style } = first
      const right = piece[last]?.right ?? first.right
      const parting = { left, top, right, bottom, text: PARTING, style }
      glyphs.push(parting, { left, top, right, bottom, text: filler, style }, parting)
      copied = last + 1
    }
    index = last
  }
  return copied === 0 ? piece : glyphs.concat(piece.slice(copied))
}
