/** A page's content to Markdown. */
import { concatenated } from "./collections.ts"
import type { PageContent } from "./content.ts"
import { asShown } from "./frame.ts"
import { boundsOf, type Box, holdsMiddleOf, middleX, middleY } from "./geometry.ts"
import { commentsMarkdown } from "./overlays/comments.ts"
import { phrasesOf, wordsOfAll } from "./phrases.ts"
import { rulingOf } from "./ruling.ts"
import { type Earlier, type Edges, layOutSheet, type SheetLayout } from "./sheet.ts"
import { subpagesOf } from "./subpages.ts"
import type { Verdict } from "./tables/lookalikes.ts"
import { contentOf } from "./tables/table.ts"
import { type Direction, directionsOf, isStandIn, type StandIn, standInsFor } from "./turned.ts"

export interface Layout {
  readonly markdown: string
  /** Where the tables are on the page as shown. */
  readonly tables: ReadonlyArray<Box>
  /** Figures may have lost their row or column, so the Markdown alone could mislead. `doubts` say why. */
  readonly unsure: boolean
  readonly doubts: ReadonlyArray<string>
  /** Which rule accepted or refused each thing that might have been a table. */
  readonly verdicts: ReadonlyArray<Verdict>
  /** The page's printed number. */
  readonly label: string | undefined
  readonly edges: Edges | undefined
}

const ALONE: Earlier = () => undefined

const pageWithin = (page: PageContent, area: Box): PageContent => {
  const own = <B extends Box>(boxes: ReadonlyArray<B>): Array<B> => boxes.filter((box) => isWithin(area, box))
  return {
    ...page,
    rules: own(page.rules),
    fills: own(page.fills),
    fields: own(page.fields),
    comments: own(page.comments),
  }
}

/** Nothing is within two areas that touch. */
const isWithin = (area: Box, box: Box): boolean =>
  holdsMiddleOf(area, box) && middleX(box) < area.right && middleY(box) < area.bottom

function layOutDirection(
  { turn, page, words }: Direction,
  standIns: ReadonlyArray<StandIn>,
  earlier: Earlier,
): Array<SheetLayout> {
  const ruling = rulingOf(page.rules)
  const phrases = phrasesOf(words, ruling.walls)
  const areas = subpagesOf(phrases, page)
  if (!areas) return [layOutSheet({ page, turn, ruling, phrases, standIns }, earlier)]
  return areas.map((area) => {
    const part = pageWithin(page, area)
    const own = phrases.filter((phrase) => isWithin(area, phrase))
    return layOutSheet({ page: part, turn, ruling: rulingOf(part.rules), phrases: own, standIns: [] }, ALONE)
  })
}

/** Lays out the text of each direction, the main one first, and then the comments. */
export function layOutDirections(
  content: PageContent,
  [main, ...others]: [Direction, ...Array<Direction>],
  earlier = ALONE,
): Layout {
  const sheets = layOutDirection(
    main,
    others.flatMap((other) => standInsFor(other, main, content)),
    earlier,
  )
  const only = sheets.length === 1 ? sheets[0] : undefined
  const found = sheets.flatMap(({ tables }) => tables)
  const tables = found.map((table) => asShown(boundsOf([table]), main.turn, content))
  const inTables = others.length > 0 ? wordsOfAll(found.flatMap(contentOf)) : []
  const placed = new Set(inTables.filter(isStandIn).flatMap(({ words }) => words))
  for (const { turn, page, words } of others) {
    const rest = { turn, page: { ...page, fields: [], comments: [] }, words: words.filter((word) => !placed.has(word)) }
    for (const sheet of layOutDirection(rest, [], ALONE)) {
      sheets.push(sheet)
      tables.push(...sheet.tables.map((table) => asShown(boundsOf([table]), turn, content)))
    }
  }
  const doubts = sheets.flatMap((sheet) => sheet.doubts)
  return {
    markdown: concatenated(sheets.map(({ blocks }) => blocks))
      .concat(commentsMarkdown(main.page))
      .join("\n\n"),
    tables,
    unsure: doubts.length > 0,
    doubts,
    verdicts: sheets.flatMap(({ verdicts }) => verdicts),
    label: only?.label,
    edges: only?.edges,
  }
}

export const layOut = (content: PageContent, earlier?: Earlier): Layout =>
  layOutDirections(content, directionsOf(content), earlier)
