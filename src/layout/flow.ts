/** Puts phrases, and the tables and charts that they flow around, in reading order and writes them. */
import type { Chart } from "./charts.ts"
import { concatenated, gather, groupsOf, lastOf, most } from "../internal/collections.ts"
import { overlapX, shareRow } from "./geometry.ts"
import { isLetterBullet, isMarker } from "./markers.ts"
import { type Inset, isPhrase, type Item, readingOrder } from "./order.ts"
import { type Entry, withEntries } from "./overlays/forms.ts"
import { joinPhrases, type Phrase, textOfAll } from "./phrases.ts"
import { type Block, blocksOf, isParagraph } from "./prose/blocks.ts"
import type { Setting } from "./prose/headings.ts"
import { vocabularyOf } from "./prose/hyphens.ts"
import { cellMarkdown, markdownOf } from "./prose/markdown.ts"
import { hasRightToLeft, isRightToLeft } from "./scripts.ts"
import { contentOf, type Table, tableMarkdown } from "./tables/table.ts"

/** Ruby is about half the size of the text that it explains. */
const RUBY_SIZE = 0.65
/** In ems: no gutter is narrower than this, or runs between a marker and a text so near. */
const NARROWEST_GUTTER = 0.7
const MARKER_REACH = 3

/** The small kana or bopomofo beside a line that give the sound of its characters. */
const isRuby = ({ size, text }: Phrase, em: number): boolean =>
  size < RUBY_SIZE * em && /^[\u3041-\u312f ]+$/.test(text)

/** On a right-to-left page, any such text in a table puts its first column on the right. */
const areRightToLeft = (phrases: ReadonlyArray<Phrase>, onSuchPage = false): boolean =>
  phrases.some(({ plain, text }) => !plain && hasRightToLeft(text)) && (onSuchPage || isRightToLeft(textOfAll(phrases)))

function standsAlone(phrase: Phrase, previous: Phrase, run: ReadonlyArray<Phrase>): boolean {
  if (phrase.left < lastOf(previous.words).left || !shareRow(phrase, previous)) return true
  const gap = (phrase.words[0].left - lastOf(previous.words).right) / phrase.size
  if (gap < NARROWEST_GUTTER) return false
  const isAfterOneWord = gap < MARKER_REACH && run.length === 1 && previous.words.length === 1 && !isMarker(phrase.text)
  return !(isAfterOneWord && (isMarker(previous.text) || isLetterBullet(previous.words[0], phrase.words[0])))
}

/** Joins the phrases that only a table would part, and ranks them. */
function ranked(drawn: ReadonlyArray<Phrase>): Array<Phrase> {
  const phrases = groupsOf(drawn, standsAlone).map(joinPhrases)
  const blockOf = ({ words }: Phrase): number => words[0].style.tag?.block ?? Number.MAX_SAFE_INTEGER
  if (most(phrases, ({ words }) => words[0].style.tag !== undefined)) phrases.sort((a, b) => blockOf(a) - blockOf(b))
  phrases.forEach((phrase, rank) => (phrase.rank = rank))
  return phrases
}

/** `drawn` are the phrases that are in no table or chart, in drawing order. */
export function flowOf(
  setting: Setting,
  drawn: ReadonlyArray<Phrase>,
  entries: ReadonlyArray<Entry> = [],
  insets: ReadonlyArray<Table | Chart> = [],
): string {
  const { sheet, body, headEnd, footStart } = setting
  const rightToLeft = areRightToLeft(drawn)
  const vocabulary = vocabularyOf(() => concatenated(concatenated(blocks.filter(isParagraph))).map(({ text }) => text))
  const phrases = withEntries(ranked(drawn), entries, rightToLeft)
  const placed = insets.map((inset): Inset => {
    const { left, top, right, bottom } = inset
    const write = (): string =>
      "rows" in inset
        ? tableMarkdown(inset, (cell) => cellMarkdown(cell, vocabulary), areRightToLeft(contentOf(inset), rightToLeft))
        : flowOf({ ...setting, headEnd: -Infinity, footStart: Infinity }, inset.labels)
    // It takes its rank from the text above it.
    let above: Phrase | undefined
    for (const phrase of phrases)
      if (phrase.top < top && phrase.top > (above?.top ?? -Infinity) && overlapX(phrase, inset) > 0) above = phrase
    return { left, top, right, bottom, rank: (above?.rank ?? -1) + 0.5, size: body.size, write }
  })
  const [head, text, foot, ruby]: [Array<Item>, Array<Item>, Array<Item>, Array<Item>] = [[], [], [], []]
  for (const item of [...phrases, ...placed]) {
    const band = item.bottom <= headEnd ? head : item.top >= footStart ? foot : text
    const part = isPhrase(item) && isRuby(item, body.size) ? ruby : band
    // A right-to-left page is mirrored, and then ordered like any other. Its words stay as they are.
    part.push(rightToLeft ? { ...item, left: -item.right, right: -item.left } : item)
  }
  const parts = [[head], readingOrder(text), [foot], [ruby]]
  const blocks: Array<Block> = gather(parts, (columns) => blocksOf(columns, sheet, rightToLeft))
  return markdownOf(blocks, setting, vocabulary)
}
