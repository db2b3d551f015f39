/** Lets text that runs across the main direction take its place in the main text: in a table's cell, or in a line. */
import type { Glyph, PageContent, Turn } from "./content.ts"
import { allUpright, asShown, upright } from "./frame.ts"
import { phrasesOf } from "./order/phrases.ts"
import { hasUnspaced } from "./scripts.ts"
import type { Word } from "./word.ts"

/** A whole turned phrase as one word, where it lies in the main frame. */
export interface StandIn extends Word {
  /** The words that it stands for, in their own frame. */
  readonly words: ReadonlyArray<Word>
}

export const isStandIn = (word: Word): word is StandIn => "words" in word

export const standInsFor = (words: ReadonlyArray<Word>, main: Turn, content: PageContent): Array<StandIn> =>
  phrasesOf(words).flatMap((phrase) => {
    const style = phrase.words[0]?.style
    if (style === undefined) return []
    const { left, top, right, bottom } = upright(asShown(phrase, style.turn, content), main, content)
    return [
      { left, top, right, bottom, text: phrase.words.map((word) => word.text).join(" "), style, words: phrase.words },
    ]
  })

/** In ems: a number or sign that stands upright within a vertical line is no wider than this. */
const UPRIGHT_IN_LINE = 1.6

/** Counts the short upright numbers within vertical lines as part of those lines. */
const withInsetsTurned = (glyphs: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  let line: Glyph | undefined
  return glyphs.map((glyph) => {
    if (glyph.style.turn === 1) line = hasUnspaced(glyph.text) ? glyph : line
    else if (line) {
      const reach = ((UPRIGHT_IN_LINE - 1) / 2) * line.style.size
      const step = glyph.top - line.bottom
      if (glyph.left > line.left - reach && glyph.right < line.right + reach && Math.abs(step) < line.style.size / 2)
        return { ...line, top: line.bottom, bottom: line.bottom + line.style.size, text: glyph.text }
    }
    return glyph
  })
}

export interface Direction {
  readonly turn: Turn
  /** In the frame in which they are upright. */
  readonly glyphs: ReadonlyArray<Glyph>
}

/** The page's glyphs by direction, the commonest first. There is always at least one. */
export const directionsOf = (content: PageContent): Array<Direction> => {
  if (content.glyphs.every(({ style }) => style.turn === 0)) return [{ turn: 0, glyphs: content.glyphs }]
  return Array.from(Map.groupBy(withInsetsTurned(content.glyphs), ({ style }) => style.turn))
    .map(([turn, glyphs]) => ({ turn, glyphs: allUpright(glyphs, turn, content) }))
    .sort((a, b) => b.glyphs.length - a.glyphs.length)
}
