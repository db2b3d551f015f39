/** A page's content to Markdown. */
import type { PageContent } from "./content.ts"
import { flowOf } from "./flow.ts"
import { asShown, uprightArt } from "./frame.ts"
import type { Box } from "./geometry.ts"
import { withStacksTurned } from "./glyphs/stacks.ts"
import { commentsMarkdown } from "./overlays/comments.ts"
import { entriesOf } from "./overlays/forms.ts"
import { withLinks } from "./overlays/links.ts"
import { cellText } from "./prose/cells.ts"
import { bodyOf } from "./prose/headings.ts"
import { vocabularyOf } from "./prose/hyphens.ts"
import { findTables } from "./tables/find.ts"
import type { Table } from "./tables/table.ts"
import { directionsOf, isStandIn, standInsFor } from "./turned.ts"
import type { Word } from "./word.ts"
import { wordsOf } from "./words.ts"

export interface Layout {
  readonly markdown: string
  /** Where the tables are on the page as shown. */
  readonly tables: ReadonlyArray<Box>
}

/** A table with less of its text upright than this is a turned table, to be found in its own frame. */
const LEAST_UPRIGHT = 0.25

const isUpright = (table: Table): boolean => {
  const words = table.rows.flat(2)
  return words.filter((word) => !isStandIn(word)).length >= LEAST_UPRIGHT * words.length
}

/** Lays out the text of each direction in turn, the main one first, and then the comments. */
export const layOut = (content: PageContent): Layout => {
  const directions = directionsOf({ ...content, glyphs: withStacksTurned(content.glyphs) }).map(({ turn, glyphs }) => {
    const page = uprightArt(content, turn)
    return { turn, page, glyphs, words: withLinks(wordsOf(glyphs), page.links) }
  })
  const blocks: Array<Array<string>> = []
  const boxes: Array<Box> = []
  const inTables = new Set<Word>()
  const isLoose = (word: Word): boolean => !inTables.has(word)

  directions.forEach(({ turn, page, words: all }, index) => {
    const words = index === 0 ? all : all.filter(isLoose)
    const body = bodyOf(words)
    const entries = index === 0 ? entriesOf(page, body.size, turn) : []
    const turned =
      index === 0 && page.rules.length > 0
        ? directions.slice(1).flatMap((other) => standInsFor(other.words, turn, content))
        : []
    const tables = findTables(words.concat(entries, turned), page).filter(
      (table) => turned.length === 0 || isUpright(table),
    )
    for (const table of tables) {
      boxes.push(asShown(table, turn, content))
      for (const row of table.rows)
        for (const cell of row)
          for (const word of cell) {
            inTables.add(word)
            if (isStandIn(word)) for (const own of word.words) inTables.add(own)
          }
    }
    blocks.push(
      flowOf({
        page,
        body,
        words: tables.length === 0 ? words : words.filter(isLoose),
        entries: entries.filter(isLoose),
        tables,
      }),
    )
  })

  const [main] = directions
  if (main)
    blocks.push(
      commentsMarkdown(main.page.comments, main.glyphs, (words) =>
        cellText(
          words,
          vocabularyOf(() => []),
        ),
      ),
    )
  return { markdown: blocks.flat().join("\n\n"), tables: boxes }
}
