/** A page's content to Markdown. */
import { count } from "./collections.ts"
import type { PageContent } from "./content.ts"
import { flowOf } from "./flow.ts"
import { asShown } from "./frame.ts"
import type { Box } from "./geometry.ts"
import { chartsOf } from "./order/charts.ts"
import { commentsMarkdown } from "./overlays/comments.ts"
import { isFieldGrid } from "./overlays/fieldGrids.ts"
import { entriesOf } from "./overlays/forms.ts"
import { bodyOf } from "./prose/headings.ts"
import { findTables } from "./tables/find.ts"
import type { Table } from "./tables/table.ts"
import { type Direction, directionsOf, isStandIn, type StandIn, standInsFor } from "./turned.ts"
import type { Word } from "./word.ts"

export interface Layout {
  readonly markdown: string
  /** Where the tables are on the page as shown. */
  readonly tables: ReadonlyArray<Box>
  /** Figures may have lost their row or column, so the Markdown alone could mislead. */
  readonly unsure: boolean
}

/** A table with less of its text upright than this is a turned table, to be found in its own frame. */
const LEAST_UPRIGHT = 0.25

const isUpright = (table: Table): boolean => {
  const words = table.rows.flat(2)
  return count(words, (word) => !isStandIn(word)) >= LEAST_UPRIGHT * words.length
}

const addWordsOf = ({ rows }: Table, words: Set<Word>): void => {
  for (const row of rows)
    for (const cell of row)
      for (const word of cell) {
        words.add(word)
        if (isStandIn(word)) for (const turned of word.words) words.add(turned)
      }
}

/** Lays out the text of each direction, the main one first, and then the comments. */
export const layOutDirections = (content: PageContent, [main, ...others]: [Direction, ...Array<Direction>]): Layout => {
  const blocks: Array<string> = []
  const boxes: Array<Box> = []
  const placed = new Set<Word>()
  const unplaced = <W extends Word>(words: ReadonlyArray<W>): ReadonlyArray<W> =>
    placed.size === 0 ? words : words.filter((word) => !placed.has(word))

  const add = ({ turn, page, words }: Direction, standIns: ReadonlyArray<StandIn>): void => {
    const body = bodyOf(words)
    const entries = entriesOf(page, body.size, turn)
    const charts = chartsOf(unplaced(words).concat(standIns), page)
    for (const label of charts.flatMap(({ labels }) => labels)) placed.add(label)
    const tables = findTables(unplaced(words).concat(entries, unplaced(standIns)), page).filter(
      (table) => (standIns.length === 0 || isUpright(table)) && (entries.length === 0 || !isFieldGrid(table, words)),
    )
    for (const table of tables) {
      boxes.push(asShown(table, turn, content))
      addWordsOf(table, placed)
    }
    const insets = [...tables, ...charts]
    for (const block of flowOf({ page, body, words: unplaced(words), entries: unplaced(entries), insets }))
      blocks.push(block)
  }

  add(
    main,
    others.flatMap((other) => standInsFor(other, main, content)),
  )
  for (const other of others) add({ ...other, page: { ...other.page, fields: [], comments: [] } }, [])
  return { markdown: blocks.concat(commentsMarkdown(main.page)).join("\n\n"), tables: boxes, unsure: false }
}

export const layOut = (content: PageContent): Layout => layOutDirections(content, directionsOf(content))

/** What OCR finds on a page: upright words in points, each with the top and bottom of its line. */
export interface RecognisedPage extends Pick<PageContent, "width" | "height"> {
  readonly words: ReadonlyArray<Box & { readonly text: string; readonly size?: number }>
  readonly rules?: ReadonlyArray<Box>
}

const OCR_STYLE = {
  font: 0,
  unmapped: false,
  bold: false,
  monospace: false,
  turn: 0,
  ocr: true,
  tag: undefined,
} as const
const NO_ART = { fills: [], drawings: [], images: [], links: [], fields: [], comments: [], hiddenCharacters: 0 }

export const layOutWords = ({ width, height, words: found, rules = [] }: RecognisedPage): Layout => {
  const words = found.map(({ left, top, right, bottom, text, size = bottom - top }) => {
    return { left, top, right, bottom, text, style: { size, ...OCR_STYLE }, url: undefined }
  })
  const page = { ...NO_ART, width, height, glyphs: [], rules }
  return layOutDirections(page, [{ turn: 0, page, words }])
}
