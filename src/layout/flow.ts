/** Lays out text that all runs in one direction: words and tables in, blocks of Markdown out. */
import type { PageContent } from "./content.ts"
import { overlapX } from "./geometry.ts"
import { columnsOf } from "./order/columns.ts"
import { isRuby, partsOf } from "./order/margins.ts"
import { type Inset, type Item, mirrored, type Phrase, phrasesOf, type PlacedInset } from "./order/phrases.ts"
import { type Entry, withEntries } from "./overlays/forms.ts"
import { blocksOf } from "./prose/blocks.ts"
import { cellText } from "./prose/cells.ts"
import type { Body } from "./prose/headings.ts"
import { vocabularyOf } from "./prose/hyphens.ts"
import { markdownOf } from "./prose/markdown.ts"
import { isParagraph } from "./prose/paragraphs.ts"
import { isSeenFromRight, readsFromRight } from "./scripts.ts"
import { tableMarkdown } from "./tables/markdown.ts"
import { withMarksJoined } from "./tables/marks.ts"
import type { Table } from "./tables/table.ts"
import { isStandIn } from "./turned.ts"
import type { Word } from "./word.ts"

export interface Flow {
  readonly page: PageContent
  readonly body: Body
  /** The words and form entries that are in no inset. */
  readonly words: ReadonlyArray<Word>
  readonly entries: ReadonlyArray<Entry>
  readonly insets: ReadonlyArray<Inset>
}

/** A table of right-to-left text has its first column on the right. */
const inReadingOrder = (table: Table, onRightToLeftPage: boolean): Table =>
  table.rows.some((row) => row.some((cell) => cell.some(isSeenFromRight))) &&
  (onRightToLeftPage || readsFromRight(table.rows.flat(2)))
    ? { ...table, rows: table.rows.map((row) => row.toReversed()) }
    : table

/** An inset takes its rank from the text above it. */
const placed = (inset: Inset, phrases: ReadonlyArray<Phrase>, size: number): PlacedInset => {
  const { left, top, right, bottom } = inset
  let above: Phrase | undefined
  for (const phrase of phrases)
    if (phrase.top < top && phrase.top > (above?.top ?? -Infinity) && overlapX(phrase, inset) > 0) above = phrase
  return { left, top, right, bottom, rank: (above?.rank ?? -1) + 0.5, size, inset }
}

export const flowOf = ({ page, body, words, entries, insets }: Flow): Array<string> => {
  const rightToLeft = readsFromRight(words)
  const phrases = withEntries(phrasesOf(words), entries, rightToLeft)
  const items = [...phrases, ...insets.map((inset) => placed(inset, phrases, body.size))]
  const { ruby = [], text = [] } = Object.groupBy<"ruby" | "text", Item>(
    rightToLeft ? items.map(mirrored) : items,
    (item) => (isRuby(item, body.size) ? "ruby" : "text"),
  )
  const parts = partsOf(text, page.height, body.size)
  const blocks = [[parts.head], columnsOf(parts.body), [parts.foot], [ruby]].flatMap((columns) =>
    blocksOf(columns, page, rightToLeft),
  )

  const vocabulary = vocabularyOf(() =>
    blocks
      .filter(isParagraph)
      .flat(2)
      .map((line) => line.text),
  )
  const writeInset = (inset: Inset): string =>
    "rows" in inset
      ? tableMarkdown(inReadingOrder(withMarksJoined(inset), rightToLeft), (cell) => cellText(cell, vocabulary))
      : flowOf({ page, body, words: inset.labels.filter((word) => !isStandIn(word)), entries: [], insets: [] }).join(
          "\n\n",
        )
  return markdownOf(blocks, { body, vocabulary, writeInset })
}
