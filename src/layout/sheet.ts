/** The steps from the words of one upright page to its blocks of Markdown. */
import { chartsOf } from "./charts.ts"
import { gather, share } from "../internal/collections.ts"
import type { PageContent } from "./content.ts"
import { doubtOfTable, doubtOfText } from "./doubts.ts"
import { flowOf } from "./flow.ts"
import { boundsOf, holdsMiddleOf } from "./geometry.ts"
import { linesOf, linesWithout, phrasesIn } from "./lines.ts"
import { labelOfPage, marginsOf, pageNumberIn } from "./margins.ts"
import { entriesOf, isEntry, isFieldGrid } from "./overlays/forms.ts"
import { isStandIn, phraseOf, phrasesOf, type StandIn, textOfAll, without, wordsOfAll } from "./phrases.ts"
import { bodyTypeOf } from "./prose/headings.ts"
import { rulingOf } from "./ruling.ts"
import { subpagesOf } from "./subpages.ts"
import { findTables } from "./tables/find.ts"
import type { Verdict } from "./tables/lookalikes.ts"
import { withMarksJoined } from "./tables/marks.ts"
import { type OpenTable, openTableOf, withRunOn } from "./tables/runOn.ts"
import { contentOf, type Table } from "./tables/table.ts"
import type { Turn } from "./word.ts"

/** A page with only the words that run in one direction, turned back by `turn` so that they are upright. */
export interface Sheet extends PageContent {
  readonly turn: Turn
}

/** What later pages need to know of a page. It depends on no other page, so all orders of reading agree. */
export interface Edges {
  readonly head: string
  readonly openTable: OpenTable | undefined
}

/** The edges of the page so many pages back. Reading one takes time, so it is asked for only when it matters. */
export type Earlier = (back: number) => Edges | undefined

/** Each sheet of a page adds to these. */
export interface Findings {
  readonly blocks: Array<string>
  readonly tables: Array<Table>
  readonly verdicts: Array<Verdict>
  readonly doubts: Array<string>
}

/** A table with less of its text upright than this is a turned table, to be found in its own direction. */
const LEAST_UPRIGHT = 0.25

export function layOutSheet(
  sheet: Sheet,
  found: Findings,
  standIns: ReadonlyArray<StandIn> = [],
  earlier?: Earlier,
): { label?: string | undefined; edges?: Edges } {
  const ruling = rulingOf(sheet.rules)
  const phrases = phrasesOf(sheet.words, ruling.walls)
  const subpages = subpagesOf(phrases, sheet)
  for (const subpage of subpages) layOutSheet(subpage, found)
  if (subpages.length > 0) return {}

  const body = bodyTypeOf(phrases, sheet)
  const charts = chartsOf(phrases, sheet)
  const labels = gather(charts, (chart) => chart.labels)
  const text = without(phrases, labels)
  const entries = entriesOf(sheet, body.size, sheet.turn)
  const turned = standIns.filter((standIn) => !charts.some((chart) => holdsMiddleOf(chart, standIn)))
  const added = [...entries, ...turned].map((word) => phraseOf([word]))
  const margins = marginsOf(linesOf(text.concat(added), ruling.walls), sheet.height, body.size)

  const isUpright = (table: Table) => share(wordsOfAll(contentOf(table)), isStandIn) <= 1 - LEAST_UPRIGHT
  const own = findTables(margins, ruling, sheet, found.verdicts).filter(
    (table) => added.length === 0 || (isUpright(table) && !isFieldGrid(table, text)),
  )
  const whole = withRunOn(own, margins.body, (back) => earlier?.(back)?.openTable)
  const taken = gather(whole, contentOf)
  const tables = whole.map(withMarksJoined)
  const rest = linesWithout(margins.body, taken)
  found.tables.push(...whole)
  for (const doubt of [...tables.map(doubtOfTable), doubtOfText(rest)]) if (doubt) found.doubts.push(doubt)

  const head = textOfAll(phrasesIn(margins.head))
  // A section's title can stand where a running head does, so bold type there is one only if it repeats.
  const isHeadRunning = (): boolean =>
    !phrasesIn(margins.head).some(({ bold }) => bold) ||
    pageNumberIn(margins.head, body.size, true) !== undefined ||
    earlier?.(1)?.head === head
  const setting = {
    sheet,
    body,
    headEnd: boundsOf(margins.head).bottom,
    footStart: boundsOf(margins.foot).top,
    isHeadRunning,
  }
  const loose = wordsOfAll(without(added, taken)).filter(isEntry)
  found.blocks.push(flowOf(setting, without(text, taken), loose, [...tables, ...charts]))
  const last = own.at(-1)
  return {
    label: labelOfPage(margins, rest, body.size),
    edges: { head, openTable: last && openTableOf(last, margins.body) },
  }
}
