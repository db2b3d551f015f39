/** A page's content to Markdown. */
import { concatenated, count } from "./collections.ts"
import type { PageContent } from "./content.ts"
import { type Doubt, tableDoubts, textDoubts } from "./doubts.ts"
import { flowOf } from "./flow.ts"
import { asShown } from "./frame.ts"
import { type Box, holdsMiddleOf } from "./geometry.ts"
import { linesOf, linesWithout } from "./lines.ts"
import { marginsOf } from "./margins.ts"
import { chartsOf } from "./order/charts.ts"
import { commentsMarkdown } from "./overlays/comments.ts"
import { isFieldGrid } from "./overlays/fieldGrids.ts"
import { entriesOf, isEntry } from "./overlays/forms.ts"
import { phraseOf, phrasesOf, without, wordsOfAll } from "./phrases.ts"
import { bodyOf } from "./prose/headings.ts"
import { rulingOf } from "./ruling.ts"
import { findTables } from "./tables/find.ts"
import type { Verdict } from "./tables/lookalikes.ts"
import { withMarksJoined } from "./tables/marks.ts"
import { contentOf, type Table } from "./tables/table.ts"
import { type Direction, directionsOf, isStandIn, type StandIn, standInsFor } from "./turned.ts"
import type { Word } from "./word.ts"

export interface Layout {
  readonly markdown: string
  /** Where the tables are on the page as shown. */
  readonly tables: ReadonlyArray<Box>
  /** Figures may have lost their row or column, so the Markdown alone could mislead. */
  readonly unsure: boolean
  readonly doubts: ReadonlyArray<Doubt>
  /** Which rule accepted or refused each thing that might have been a table. */
  readonly verdicts: ReadonlyArray<Verdict>
}

/** A table with less of its text upright than this is a turned table, to be found in its own frame. */
const LEAST_UPRIGHT = 0.25

const isUpright = (table: Table): boolean => {
  const words = wordsOfAll(contentOf(table))
  return count(words, (word) => !isStandIn(word)) >= LEAST_UPRIGHT * words.length
}

/** The words of other directions that stand in a table. */
const turnedWordsIn = (table: Table): Array<Word> =>
  wordsOfAll(contentOf(table)).flatMap((word) => (isStandIn(word) ? word.words : []))

/** Lays out the text of each direction, the main one first, and then the comments. */
export const layOutDirections = (content: PageContent, [main, ...others]: [Direction, ...Array<Direction>]): Layout => {
  const blocks: Array<string> = []
  const boxes: Array<Box> = []
  const verdicts: Array<Verdict> = []
  const doubts: Array<Doubt> = []
  const placed = new Set<Word>()

  const add = ({ turn, page, words }: Direction, standIns: ReadonlyArray<StandIn>): void => {
    const ruling = rulingOf(page.rules)
    const all = phrasesOf(placed.size === 0 ? words : words.filter((word) => !placed.has(word)), ruling.walls)
    const body = bodyOf(all)
    const entries = entriesOf(page, body.size, turn)
    const charts = chartsOf(all, page)
    const text = without(
      all,
      charts.flatMap(({ labels }) => labels),
    )
    const loose = standIns.filter((standIn) => !charts.some((chart) => holdsMiddleOf(chart, standIn)))
    const others = [...entries, ...loose].map((word) => phraseOf([word]))
    const margins = marginsOf(linesOf(text.concat(others), ruling.walls), page.height, body.size)
    const found = findTables(margins, ruling, page)
    const tables = found.tables.filter(
      (table) => (standIns.length === 0 || isUpright(table)) && (entries.length === 0 || !isFieldGrid(table, text)),
    )
    verdicts.push(...found.verdicts)
    boxes.push(...tables.map((table) => asShown(table, turn, content)))
    if (standIns.length > 0) for (const word of tables.flatMap(turnedWordsIn)) placed.add(word)
    const taken = concatenated(tables.map(contentOf))
    const unplaced = wordsOfAll(without(others, taken)).filter(isEntry)
    const written = tables.map(withMarksJoined)
    const insets = [...written, ...charts]
    doubts.push(...written.flatMap(tableDoubts), ...textDoubts(linesWithout(margins.body, taken)))
    for (const block of flowOf({ page, body, phrases: without(text, taken), entries: unplaced, insets, margins }))
      blocks.push(block)
  }

  add(
    main,
    others.flatMap((other) => standInsFor(other, main, content)),
  )
  for (const other of others) add({ ...other, page: { ...other.page, fields: [], comments: [] } }, [])
  return {
    markdown: blocks.concat(commentsMarkdown(main.page)).join("\n\n"),
    tables: boxes,
    unsure: doubts.length > 0,
    doubts,
    verdicts,
  }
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
  const page = { ...NO_ART, width, height, words, garbledCharacters: 0, rules }
  return layOutDirections(page, [{ turn: 0, page, words }])
}
