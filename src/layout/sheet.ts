/** The steps from the phrases of one upright page to its blocks of Markdown. */
import { concatenated, share } from "./collections.ts"
import type { PageContent } from "./content.ts"
import { doubtOfTable, doubtOfText } from "./doubts.ts"
import { flowOf } from "./flow.ts"
import { holdsMiddleOf } from "./geometry.ts"
import { linesOf, linesWithout, phrasesIn } from "./lines.ts"
import { marginsOf } from "./margins.ts"
import { chartsOf } from "./order/charts.ts"
import { isFieldGrid } from "./overlays/fieldGrids.ts"
import { entriesOf, isEntry } from "./overlays/forms.ts"
import { labelOfPage, pageNumberIn } from "./pageNumbers.ts"
import { type Phrase, phraseOf, without, wordsOfAll } from "./phrases.ts"
import { bodyOf } from "./prose/headings.ts"
import type { Ruling } from "./ruling.ts"
import { findTables } from "./tables/find.ts"
import type { Verdict } from "./tables/lookalikes.ts"
import { withMarksJoined } from "./tables/marks.ts"
import { type OpenTable, openTableOf, withRunOn } from "./tables/runOn.ts"
import { contentOf, type Table } from "./tables/table.ts"
import { isStandIn, type StandIn } from "./turned.ts"
import type { Turn } from "./word.ts"

/** What later pages need to know of a page. It depends on no other page, so all orders of reading agree. */
export interface Edges {
  readonly head: string
  readonly openTable: OpenTable | undefined
}

/** The edges of the page so many pages back. Reading one takes time, so it is asked for only when it matters. */
export type Earlier = (back: number) => Edges | undefined

export interface Sheet {
  readonly page: PageContent
  readonly turn: Turn
  readonly ruling: Ruling
  readonly phrases: ReadonlyArray<Phrase>
  readonly standIns: ReadonlyArray<StandIn>
}

export interface SheetLayout {
  readonly blocks: ReadonlyArray<string>
  readonly tables: ReadonlyArray<Table>
  readonly verdicts: ReadonlyArray<Verdict>
  readonly doubts: ReadonlyArray<string>
  readonly label: string | undefined
  readonly edges: Edges
}

/** A table with less of its text upright than this is a turned table, to be found in its own frame. */
const LEAST_UPRIGHT = 0.25

const isUpright = (table: Table): boolean =>
  share(wordsOfAll(contentOf(table)), (word) => !isStandIn(word)) >= LEAST_UPRIGHT

export function layOutSheet({ page, turn, ruling, phrases, standIns }: Sheet, earlier: Earlier): SheetLayout {
  const body = bodyOf(phrases, page)
  const charts = chartsOf(phrases, page)
  const text = without(
    phrases,
    charts.flatMap(({ labels }) => labels),
  )
  const entries = entriesOf(page, body.size, turn)
  const turned = standIns.filter((standIn) => !charts.some((chart) => holdsMiddleOf(chart, standIn)))
  const added = [...entries, ...turned].map((word) => phraseOf([word]))
  const margins = marginsOf(linesOf(text.concat(added), ruling.walls), page.height, body.size)

  const verdicts: Array<Verdict> = []
  const candidates = findTables(margins, ruling, page, verdicts)
  const found = candidates.filter(
    (table) => (standIns.length === 0 || isUpright(table)) && (entries.length === 0 || !isFieldGrid(table, text)),
  )
  const whole = withRunOn(found, margins.body, (back) => earlier(back)?.openTable)
  const taken = concatenated(whole.map(contentOf))
  const tables = whole.map(withMarksJoined)
  const rest = { ...margins, body: linesWithout(margins.body, taken) }

  const head = phrasesIn(margins.head)
    .map((phrase) => phrase.text)
    .join(" ")
  // A section's title can stand where a running head does, so bold type there is one only if it repeats.
  const isHeadRunning = (): boolean =>
    !phrasesIn(margins.head).some(({ bold }) => bold) ||
    pageNumberIn(margins.head, body.size, true) !== undefined ||
    earlier(1)?.head === head
  const blocks = flowOf({
    page,
    body,
    phrases: without(text, taken),
    entries: wordsOfAll(without(added, taken)).filter(isEntry),
    insets: [...tables, ...charts],
    margins: { ...margins, isHeadRunning },
  })
  return {
    blocks,
    tables: whole,
    verdicts,
    doubts: [...tables.map(doubtOfTable), doubtOfText(rest.body)].filter((doubt) => doubt !== undefined),
    label: labelOfPage(rest, body.size),
    edges: { head, openTable: found.length > 0 ? openTableOf(found.at(-1) as Table, margins.body) : undefined },
  }
}
