/** Lays out text that all runs in one direction: phrases and tables in, blocks of Markdown out. */
import { concatenated } from "./collections.ts"
import type { PageContent } from "./content.ts"
import { boundsOf, type Box } from "./geometry.ts"
import type { Margins } from "./margins.ts"
import { columnsOf } from "./order/columns.ts"
import { type Inset, isPhrase, type Item, mirrored, placedInset, rankedPhrases } from "./order/items.ts"
import { type Entry, withEntries } from "./overlays/forms.ts"
import { type Phrase, wordsOfAll } from "./phrases.ts"
import { blocksOf } from "./prose/blocks.ts"
import { cellMarkdown } from "./prose/cells.ts"
import type { Body } from "./prose/headings.ts"
import { vocabularyOf } from "./prose/hyphens.ts"
import { markdownOf } from "./prose/markdown.ts"
import { isParagraph } from "./prose/paragraphs.ts"
import { hasRightToLeft, readsFromRight } from "./scripts.ts"
import { contentOf, type Table, tableMarkdown } from "./tables/table.ts"

export interface Flow {
  readonly page: PageContent
  readonly body: Body
  /** The phrases and form entries that are in no inset, in drawing order. */
  readonly phrases: ReadonlyArray<Phrase>
  readonly entries: ReadonlyArray<Entry>
  readonly insets: ReadonlyArray<Inset>
  readonly margins?: Margins & { readonly isHeadRunning: () => boolean }
}

/** Ruby is about half the size of the text that it explains. */
const RUBY_SIZE = 0.65

/** The small kana or bopomofo beside a line that give the sound of its characters. */
const isRuby = (item: Item, em: number): boolean =>
  item.size < RUBY_SIZE * em && isPhrase(item) && /^[\u3041-\u312f ]+$/.test(item.text)

const hasRightToLeftText = ({ plain, text }: Phrase): boolean => !plain && hasRightToLeft(text)

const areRightToLeft = (phrases: ReadonlyArray<Phrase>): boolean =>
  phrases.some(hasRightToLeftText) && readsFromRight(wordsOfAll(phrases))

/** A table of right-to-left text has its first column on the right. */
const startsOnRight = (table: Table, onRightToLeftPage: boolean): boolean =>
  table.rows.some((row) => row.some((cell) => cell.some(hasRightToLeftText))) &&
  (onRightToLeftPage || areRightToLeft(contentOf(table)))

export const flowOf = ({ page, body, phrases: drawn, entries, insets, margins }: Flow): Array<string> => {
  const rightToLeft = areRightToLeft(drawn)
  const phrases = withEntries(rankedPhrases(drawn), entries, rightToLeft)
  const items = [...phrases, ...insets.map((inset) => placedInset(inset, phrases, body.size))]
  const headEnd = boundsOf(margins?.head ?? []).bottom
  const footStart = boundsOf(margins?.foot ?? []).top
  const [head, text, foot, ruby]: Record<0 | 1 | 2 | 3, Array<Item>> & Array<Array<Item>> = [[], [], [], []]
  for (const item of rightToLeft ? items.map(mirrored) : items)
    (isRuby(item, body.size) ? ruby : item.bottom <= headEnd ? head : item.top >= footStart ? foot : text).push(item)
  const blocks = concatenated(
    [[head], columnsOf(text), [foot], [ruby]].map((part) => blocksOf(part, page, rightToLeft)),
  )

  const vocabulary = vocabularyOf(() => concatenated(concatenated(blocks.filter(isParagraph))).map((line) => line.text))
  const writeInset = (inset: Inset): string =>
    "rows" in inset
      ? tableMarkdown(inset, (cell) => cellMarkdown(cell, vocabulary), startsOnRight(inset, rightToLeft))
      : flowOf({ page, body, phrases: inset.labels, entries: [], insets: [] }).join("\n\n")
  const isRunning = ({ top, bottom }: Box): boolean =>
    top >= footStart || (bottom <= headEnd && margins?.isHeadRunning() === true)
  return markdownOf(blocks, { body, vocabulary, writeInset, isRunning })
}
