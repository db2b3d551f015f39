/** Sorts a page's text by the direction in which it runs, and lets turned text take its place in an upright table. */
import type { PageContent } from "./content.ts"
import { asShown, upright, uprightPage } from "./frame.ts"
import { boundsOf, overlapX, overlapY } from "./geometry.ts"
import { withLinks } from "./overlays/links.ts"
import { phrasesOf } from "./phrases.ts"
import type { Turn, Word } from "./word.ts"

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

const directionOf = (content: PageContent, turn: Turn, words: ReadonlyArray<Word>): Direction => {
  const page = uprightPage({ ...content, words }, turn)
  return { turn, page, words: withLinks(page.words, page.links) }
}

const lengthOf = (words: ReadonlyArray<Word>): number => words.reduce((sum, { text }) => sum + text.length + 1, 0)

/** The commonest direction comes first. */
export const directionsOf = (content: PageContent): [Direction, ...Array<Direction>] => {
  const { words } = content
  const byTurn = words.some(({ style }) => style.turn !== 0) ? Map.groupBy(words, ({ style }) => style.turn) : []
  const [main = directionOf(content, 0, words), ...others] = Array.from(byTurn)
    .sort(([, a], [, b]) => lengthOf(b) - lengthOf(a))
    .map(([turn, own]) => directionOf(content, turn, own))
  return [main, ...others]
}
