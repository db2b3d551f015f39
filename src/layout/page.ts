/** A page's content to Markdown. Text that runs in each direction is laid out on a page turned to make it upright. */
import { gather, type Group } from "../internal/collections.ts"
import type { PageContent } from "./content.ts"
import { asShown, upright, uprightPage } from "./frame.ts"
import { boundsOf, type Box, overlapX, overlapY } from "./geometry.ts"
import { commentsMarkdown } from "./overlays/comments.ts"
import { withLinks } from "./overlays/links.ts"
import { isStandIn, phrasesOf, type StandIn, wordsOfAll } from "./phrases.ts"
import { type Earlier, type Edges, type Findings, layOutSheet, type Sheet } from "./sheet.ts"
import type { Verdict } from "./tables/lookalikes.ts"
import { contentOf } from "./tables/table.ts"
import { characterCount, makeWord } from "./word.ts"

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

/** The commonest direction comes first. */
function directionsOf(content: PageContent): Array<Sheet> {
  const isUpright = content.words.every(({ style }) => style.turn === 0)
  const byTurn = isUpright ? [content.words] : [...Map.groupBy(content.words, ({ style }) => style.turn).values()]
  return byTurn
    .sort((a, b) => characterCount(b) - characterCount(a))
    .map((words) => {
      const turn = words[0]?.style.turn ?? 0
      const page = uprightPage({ ...content, words }, turn)
      return { ...page, words: withLinks(page.words, page.links), turn }
    })
}

/** Only for phrases among the page's rules: one out in the margin is no table's header. */
function standInsFor({ turn, words }: Sheet, main: Sheet, content: PageContent): Array<StandIn> {
  const ruled = boundsOf(main.rules)
  return gather(phrasesOf(words), (phrase) => {
    const box = upright(asShown(phrase, turn, content), main.turn, content)
    if (overlapX(box, ruled) <= 0 || overlapY(box, ruled) < -2 * phrase.size) return []
    return [{ ...makeWord(box, phrase.text, phrase.words[0].style), words: phrase.words }]
  })
}

/** The main direction comes first, then the others, and then the comments. */
export function layOut(content: PageContent, earlier?: Earlier): Layout {
  const [main, ...others] = directionsOf(content) as Group<Sheet>
  const found: Findings = { blocks: [], tables: [], doubts: [], verdicts: [] }
  const standIns = gather(others, (other) => standInsFor(other, main, content))
  const { label, edges } = layOutSheet(main, found, standIns, earlier)
  const tables = found.tables.map((table) => asShown(boundsOf([table]), main.turn, content))
  const inTables = standIns.length > 0 ? wordsOfAll(gather(found.tables, contentOf)) : []
  const placed = new Set(gather(inTables.filter(isStandIn), ({ words }) => words))
  for (const other of others) {
    layOutSheet({ ...other, fields: [], comments: [], words: other.words.filter((word) => !placed.has(word)) }, found)
    for (const table of found.tables.slice(tables.length)) tables.push(asShown(boundsOf([table]), other.turn, content))
  }
  const { blocks, verdicts } = found
  const doubts = found.doubts.concat(gather(verdicts, ({ rule, unsure }) => (unsure ? [rule] : [])))
  const markdown = [...blocks, commentsMarkdown(main)].filter(Boolean).join("\n\n")
  return { markdown, tables, unsure: doubts.length > 0, doubts, verdicts, label, edges }
}
