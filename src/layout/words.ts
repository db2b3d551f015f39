/** Glyphs to words. */
import type { Glyph } from "./content.ts"
import { boundsOf } from "./geometry.ts"
import { shareRow } from "./rows.ts"
import type { Word } from "./word.ts"

const WORD_GAP = 0.13

/** The words of upright glyphs. */
export const wordsOf = (glyphs: ReadonlyArray<Glyph>): Array<Word> => {
  const groups: Array<[Glyph, ...Array<Glyph>]> = []
  let last: Glyph | undefined
  for (const glyph of glyphs) {
    if (glyph.text === " ") {
      last = undefined
      continue
    }
    if (
      last &&
      shareRow(last, glyph) &&
      glyph.left >= last.left &&
      glyph.left - last.right < WORD_GAP * glyph.style.size
    )
      groups.at(-1)?.push(glyph)
    else groups.push([glyph])
    last = glyph
  }
  return groups.map((group) => ({
    ...boundsOf(group),
    text: group.map((glyph) => glyph.text).join(""),
    style: group[0].style,
  }))
}
