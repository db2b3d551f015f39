/** What ranking knows of one page, whatever the prompt. It is worked out once, and kept as long as the page is. */
import * as Effect from "effect/Effect"
import { type Designation, designationOf } from "../domain/designations.ts"
import { type Block, blocksOf, rowsOf } from "../domain/markdown.ts"
import type { Page } from "../domain/page.ts"
import { type Abbreviation, abbreviationsIn } from "./abbreviations.ts"
import { addTerms, type Term } from "./terms.ts"

/** A page, or a passage of one. */
export type PageText = Pick<Page, "page" | "markdown"> & Partial<Page>

/** A sentence, a heading, or a row of a table. Its offsets are into the terms of its page. */
export interface Passage {
  readonly text: string
  readonly start: number
  /** The end of a heading or of a row's label; `start` for a sentence. */
  readonly titleEnd: number
  readonly end: number
  /** How many of its terms are not numbers. */
  readonly words: number
}

/** A heading, or a line that starts with a designation, such as a caption. */
export interface Heading {
  readonly text: string
  /** As in Markdown, and 7 for a plain line. */
  readonly level: number
  readonly designation: Designation | undefined
}

/** A line that ends in a page number, as those of a table of contents do. */
export interface ContentsEntry {
  readonly title: string
  readonly printed: number
}

export interface Analysis {
  /** In reading order, without function words. */
  readonly terms: Int32Array
  /** Between them, they hold all of `terms`. */
  readonly passages: ReadonlyArray<Passage>
  /** Above zero when English function words are common enough for the text to be English. */
  readonly english: number
  readonly hasTable: boolean
  /** In rows that hold a number. */
  readonly longestTable: number
  /** The columns of a table that opens the page, and of one that closes it; 0 where there is none. */
  readonly columns: { readonly top: number; readonly bottom: number }
  readonly headings: ReadonlyArray<Heading>
  readonly entries: ReadonlyArray<ContentsEntry>
  readonly abbreviations: ReadonlyArray<Abbreviation>
}

const ENGLISH_STOP_SHARE = 0.12
const LONGEST_HEADING = 200
const PLAIN_LINE = 7
/** In terms: room for a running head or foot, and a caption. */
const MARGIN = 25
const SENTENCE_END = /\. (?<=[a-z)\d]{2}..)(?=[A-Z])/
const AMOUNT = /^[-$€£( ]*\d[\d,.)%]*$/
const ENDS_IN_PAGE = /[ …]\d{1,4}(?:-\d+)?$/
const CONTENTS_ENTRY = /^(?:- )?([^…]{3,}?)(?: ?… *|  )(\d{1,4})(?:-\d+)?$/

const entryOf = (line: string, cells: ReadonlyArray<string>): ContentsEntry | undefined => {
  if (!ENDS_IN_PAGE.test(line.slice(-12))) return undefined
  const [, title = "", printed] = CONTENTS_ENTRY.exec(cells.filter((cell) => cell !== "").join("  ")) ?? []
  // More numbers before the last make it a row of a table.
  if (printed === undefined || /  [-$(]*\d[^a-z]*$/i.test(title)) return undefined
  return { title: title.replace(/ +/g, " "), printed: Number(printed) }
}

/** A label and two or more numbers, set apart, are a row of a table that layout did not find. */
const isTableRow = ({ kind }: Block, cells: ReadonlyArray<string>): boolean =>
  kind === "table" || (cells.length > 2 && cells.slice(-2).every((cell) => AMOUNT.test(cell)))

const analyse = (markdown: string): Analysis => {
  const terms: Array<Term> = []
  const passages: Array<Passage> = []
  const [headings, entries]: [Array<Heading>, Array<ContentsEntry>] = [[], []]
  let [stops, allWords, longestTable, top, bottom, tableEnd] = [0, 0, 0, 0, 0, 0]

  const addPassage = (text: string, title: string): Passage => {
    const start = terms.length
    if (title !== "") stops += addTerms(title, terms)
    const titleEnd = terms.length
    stops += addTerms(text.slice(title.length), terms)
    let words = 0
    for (let at = start; at < terms.length; at++) if ((terms[at] as Term) > 0) words++
    allWords += words
    const passage = { text, start, titleEnd, end: terms.length, words }
    passages.push(passage)
    return passage
  }

  for (const block of blocksOf(markdown)) {
    if (block.kind === "table") bottom = block.header.length
    if (block.kind === "table" && terms.length < MARGIN) top ||= bottom
    const isHeading = block.kind === "heading"
    let rows = 0
    for (const cells of rowsOf(block)) {
      const line = cells.length === 1 ? (cells[0] ?? "") : cells.join(" ").trim()
      const isShort = line.length <= LONGEST_HEADING
      const entry = isShort && !isHeading ? entryOf(line, cells) : undefined
      if (entry) entries.push(entry)
      const designation = entry ? undefined : designationOf(line, isHeading)
      if (designation || (isHeading && isShort)) {
        const level = isHeading ? block.level : PLAIN_LINE
        headings.push({ text: line.slice(0, LONGEST_HEADING), level, designation })
      }

      if (isTableRow(block, cells)) {
        const { start, titleEnd, end, words } = addPassage(line, cells[0] ?? "")
        if (titleEnd > start && words < end - start) longestTable = Math.max(longestTable, ++rows)
        tableEnd = end
      } else if (isShort && (designation || isHeading)) addPassage(line, line)
      else for (const sentence of line.split(SENTENCE_END)) addPassage(sentence, "")
    }
  }

  return {
    terms: new Int32Array(terms),
    passages,
    english: stops - ENGLISH_STOP_SHARE * (stops + allWords),
    hasTable: bottom > 0,
    longestTable,
    columns: { top, bottom: terms.length - tableEnd < MARGIN ? bottom : 0 },
    headings,
    entries,
    abbreviations: abbreviationsIn(markdown),
  }
}

const known = new WeakMap<PageText, Analysis>()

export const analysisOf = (page: PageText): Analysis => {
  let analysis = known.get(page)
  if (analysis === undefined) known.set(page, (analysis = analyse(page.markdown)))
  return analysis
}

/** In characters: a few milliseconds of work. */
const SLICE = 64_000

/** Analyses pages ahead of their use, without holding up the event loop. */
export const analyseAll: (pages: ReadonlyArray<PageText>) => Effect.Effect<void> = Effect.fnUntraced(function* (pages) {
  let length = 0
  for (const page of pages.filter((each) => !known.has(each))) {
    analysisOf(page)
    length += page.markdown.length
    if (length < SLICE) continue
    length = 0
    yield* Effect.yieldNow
  }
})

/** Remembers what `work` makes of a list of pages, for as long as the same pages keep coming. */
export const perDocument = <A>(
  work: (pages: ReadonlyArray<PageText>) => A,
): ((pages: ReadonlyArray<PageText>) => A) => {
  const byFirstPage = new WeakMap<PageText, { readonly pages: ReadonlyArray<PageText>; readonly result: A }>()
  return (pages) => {
    const last = pages[0] && byFirstPage.get(pages[0])
    if (last?.pages.length === pages.length && last.pages.every((page, index) => page === pages[index]))
      return last.result
    const result = work(pages)
    if (pages[0]) byFirstPage.set(pages[0], { pages, result })
    return result
  }
}
