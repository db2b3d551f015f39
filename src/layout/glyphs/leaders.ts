/** Shrinks each row of dots or underscores to one short word of the same width. */
import { BLANK, LEADER } from "../word.ts"
import { DOTS } from "./characters.ts"
import { type Glyph, glyphOf } from "./store.ts"

/** Four dots are still an ellipsis at the end of a sentence. */
const SHORTEST_ROW = 5
/** The point of a number such as .05, standing apart from a closely set row of dots. */
const DECIMAL_POINT = `(?<= )(?<! ..)[${DOTS}]\\d`
const ROW = new RegExp(`[${DOTS}](?: *(?!${DECIMAL_POINT})[${DOTS}])*|_+`, "g")

/** The text of a glyph that ends a word even where there is no gap. */
export const PARTING = "\n"

export const withShortLeaders = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  const glyphs = [...piece]
  const characters = piece.map(({ text }) => (text.length === 1 ? text : "x")).join("")
  for (const { 0: row, index } of [...characters.matchAll(ROW)].reverse()) {
    if (row.replaceAll(" ", "").replaceAll("…", "..").length < SHORTEST_ROW) continue
    const whole = { ...piece[index]!, right: piece[index + row.length - 1]!.right }
    const texts = [PARTING, row.startsWith("_") ? BLANK : LEADER, PARTING]
    glyphs.splice(index, row.length, ...texts.map((text) => glyphOf(whole, text, whole.style)))
  }
  return glyphs
}
