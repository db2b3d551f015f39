/** Sorts a page's text by the direction in which it runs, and lets turned text take its place in an upright table. */
import { type Glyph, glyphOf, type PageContent, type Turn } from "./content.ts"
import { asShown, upright, uprightPage } from "./frame.ts"
import { boundsOf, overlapX, overlapY } from "./geometry.ts"
import { withStacksTurned } from "./glyphs/stacks.ts"
import { phrasesOf } from "./phrases.ts"
import { withLinks } from "./overlays/links.ts"
import { hasUnspaced } from "./scripts.ts"
import type { Word } from "./word.ts"
import { wordsOf } from "./words.ts"

/** The text that runs in one direction, on a page turned so that it is upright. */
export interface Direction {
  readonly turn: Turn
  readonly page: PageContent
  readonly words: ReadonlyArray<Word>
}

/** A whole turned phrase as one word, where it lies in the main direction's frame. */
export interface StandIn extends Word {
  /** The words that it stands for, in their own frame. */
  readonly words: ReadonlyArray<Word>
}

export const isStandIn = (word: Word): word is StandIn => "words" in word

/** Only for phrases among the page's rules: one out in the margin is no table's header. */
export const standInsFor = ({ turn, words }: Direction, main: Direction, content: PageContent): Array<StandIn> => {
  const ruled = boundsOf(main.page.rules)
  return phrasesOf(words).flatMap((phrase) => {
    const style = phrase.words[0]?.style
    const box = upright(asShown(phrase, turn, content), main.turn, content)
    if (style === undefined || overlapX(box, ruled) <= 0 || overlapY(box, ruled) < -2 * style.size) return []
    return [{ ...box, text: phrase.words.map((word) => word.text).join(" "), style, words: phrase.words }]
  })
}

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
        return glyphOf(
          { left: line.left, top: line.bottom, right: line.right, bottom: line.bottom + line.style.size },
          glyph.text,
          line.style,
        )
    }
    return glyph
  })
}

const directionOf = (content: PageContent, turn: Turn, glyphs: ReadonlyArray<Glyph>): Direction => {
  const page = uprightPage({ ...content, glyphs }, turn)
  return { turn, page, words: withLinks(wordsOf(page.glyphs), page.links) }
}

/** The commonest direction comes first. */
export const directionsOf = (content: PageContent): [Direction, ...Array<Direction>] => {
  const glyphs = withStacksTurned(content.glyphs)
  const byTurn = glyphs.some(({ style }) => style.turn !== 0)
    ? Map.groupBy(withInsetsTurned(glyphs), ({ style }) => style.turn)
    : []
  const [main = directionOf(content, 0, glyphs), ...others] = Array.from(byTurn)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([turn, own]) => directionOf(content, turn, own))
  return [main, ...others]
}
