/** What ranking knows of one page, whatever the prompt. It is worked out once, and kept as long as the page is. */
import * as Effect from "effect/Effect"
import { type Designation, designationOf } from "../domain/designations.ts"
import { type Block, blocksOf, rowsOf } from "../domain/markdown.ts"
import type { Page } from "../domain/page.ts"
import { type Abbreviation, abbreviationsIn } from "./abbreviations.ts"
import { chain, forEachTerm, STOP, type Term, termsOf } from "./terms.ts"

/** A page, or a passage of one. */
export type PageText = Pick<Page, "page" | "markdown"> & Partial<Page>

/** How many times a word counts, by where it stands. */
export const EMPHASIS = { body: 1, rowLabel: 2, heading: 3 } as const
/** A row's label is known by this many of its terms. */
export const LABEL_LENGTH = 4

/** A heading, or a line that starts with a designation, such as a caption. */
export interface Heading {
  readonly text: string
  /** As in Markdown, and 7 for a plain line. */
  readonly level: number
  /** Without its numbers. */
  readonly terms: ReadonlyArray<Term>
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
  /** For each of `terms`. */
  readonly emphasis: Uint8Array
  /** Above zero when English function words are common enough for the text to be English. */
  readonly english: number
  /** How many distinct numbers there are, other than years and those under 100. */
  readonly numbers: number
  /** The labels of table rows that hold a number, each as the `chain` of its terms. */
  readonly rowLabels: Int32Array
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
const AMOUNT = /^[-$€£( ]*\d[\d,.)%]*$/
const CONTENTS_ENTRY = /^(?:- )?([^…]{3,}?)(?: ?… *|  )(\d{1,4})(?:-\d+)?$/
const COMMON_NUMBERS = new Set(termsOf(Array.from({ length: 300 }, (_, n) => (n < 100 ? n : 1800 + n)).join(" ")))

const entryOf = (cells: ReadonlyArray<string>): ContentsEntry | undefined => {
  const line = cells.filter((cell) => cell !== "").join("  ")
  const [, title, printed] = (line.length <= LONGEST_HEADING && /\d$/.test(line) && CONTENTS_ENTRY.exec(line)) || []
  return title === undefined || /  [-$(]*\d[^a-z]*$/i.test(title)
    ? undefined
    : { title: title.replace(/ +/g, " "), printed: Number(printed) }
}

/** A label and two or more numbers, set apart, are a row of a table that layout did not find. */
const isTableRow = ({ kind }: Block, cells: ReadonlyArray<string>): boolean =>
  kind === "table" || (cells.length > 2 && cells.slice(-2).every((cell) => AMOUNT.test(cell)))

const analyse = (markdown: string): Analysis => {
  const [terms, emphasis]: [Array<Term>, Array<number>] = [[], []]
  const [numbers, rowLabels] = [new Set<Term>(), new Set<Term>()]
  const [headings, entries]: [Array<Heading>, Array<ContentsEntry>] = [[], []]
  let [stops, words, weight, longestTable, top, bottom, tableEnd] = [0, 0, 0, 0, 0, 0, 0]

  const add = (term: Term, isNumber: boolean): void => {
    if (!isNumber) words++
    else if (!COMMON_NUMBERS.has(term)) numbers.add(term)
    if (term === STOP) return void stops++
    terms.push(term)
    emphasis.push(weight)
  }
  const read = (text: string, as: keyof typeof EMPHASIS): void => {
    weight = EMPHASIS[as]
    forEachTerm(text, add)
  }

  for (const block of blocksOf(markdown)) {
    if (block.kind === "table") bottom = block.header.length
    if (block.kind === "table" && terms.length < MARGIN) top ||= bottom
    const isHeading = block.kind === "heading"
    let rows = 0
    for (const cells of rowsOf(block)) {
      const [line, position] = [cells.join(" ").trim(), terms.length]
      const entry = isHeading ? undefined : entryOf(cells)
      if (entry) entries.push(entry)
      const designation = entry ? undefined : designationOf(line, isHeading)
      const isShort = line.length <= LONGEST_HEADING
      if (designation || (isHeading && isShort)) {
        const [text, level] = [line.slice(0, LONGEST_HEADING), isHeading ? block.level : PLAIN_LINE]
        headings.push({ text, level, terms: isShort ? termsOf(line.replace(/\d/g, "")) : [], designation })
      }
      if (isTableRow(block, cells)) {
        const values = cells.slice(1).join(" ")
        read(cells[0] ?? "", "rowLabel")
        if (terms.length > position && /\d/.test(values)) {
          rowLabels.add(terms.slice(position, position + LABEL_LENGTH).reduce(chain, 0))
          longestTable = Math.max(longestTable, ++rows)
        }
        read(values, "body")
        tableEnd = terms.length
      } else read(line, isShort && (designation || isHeading) ? "heading" : "body")
    }
  }

  return {
    terms: new Int32Array(terms),
    emphasis: new Uint8Array(emphasis),
    english: stops - ENGLISH_STOP_SHARE * words,
    numbers: numbers.size,
    rowLabels: new Int32Array(rowLabels),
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
