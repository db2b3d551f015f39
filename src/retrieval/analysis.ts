/** What ranking knows of one page, whatever the prompt. It is worked out once, and kept as long as the page is. */
import type { Page } from "../domain/page.ts"
import { type Abbreviation, abbreviationsIn } from "./abbreviations.ts"
import { type Designation, designationOf } from "../domain/designations.ts"
import { chain, STOP, type Term, termOf, termsOf, wordsOf } from "./terms.ts"

/** A page, or a passage of one. */
export type Sheet = Pick<Page, "page" | "markdown"> & Partial<Pick<Page, "label" | "picture">>

/** How many times a word counts, by where it stands. */
export const EMPHASIS = { body: 1, rowLabel: 2, heading: 3 } as const
/** A row's label is known by this many of its terms. */
export const LABEL_LENGTH = 4

export interface Analysis {
  /** In reading order, without function words. */
  readonly terms: Int32Array
  /** For each of `terms`. */
  readonly emphasis: Uint8Array
  /** Above zero when English function words are common enough for the text to be English. */
  readonly english: number
  /** The words themselves, each after a space, where the text is not English and so has no good stems. */
  readonly spelling: string
  /** How many distinct numbers of three characters or more there are, other than years. */
  readonly numbers: number
  /** The labels of table rows that hold a number, each as the `chain` of its terms. */
  readonly rowLabels: Int32Array
  /** In rows that hold a number. */
  readonly longestTable: number
  /** The columns of a table that opens the page, and of one that closes it; 0 where there is none. */
  readonly columns: { readonly top: number; readonly bottom: number }
  /** The terms of each heading and caption, without its numbers. */
  readonly headings: ReadonlyArray<ReadonlyArray<Term>>
  /** The numbered tables, figures and sections that start here. */
  readonly designations: ReadonlyArray<Designation>
  /** Lines that end in a page number, as those of a table of contents do. */
  readonly entries: ReadonlyArray<{ readonly title: string; readonly printed: number }>
  readonly abbreviations: ReadonlyArray<Abbreviation>
}

const ENGLISH_STOP_SHARE = 0.12
const LONGEST_HEADING = 200
/** In terms: room for a running head or foot, and a caption. */
const MARGIN = 25
/** A row of a table that layout did not find: a label and two or more numbers, set apart. */
const LOOSE_ROW = / {2}[-$€£( ]*\d[\d,.)%]* {2}[-$€£( ]*\d[\d,.)%]*$/
const LINK_TARGET = /\]\([^()\s]*\)/g
const CONTENTS_ENTRY = /^(?:[-#|]+ )?([^|…]{3,}?)(?: ?…| \|| ) {1,2}(\d{1,4})(?:-\d+| \|)?$/
const NUMBER = /^(?!(?:19|20)\d\d$)\d.{2}/

const analyse = (markdown: string): Analysis => {
  const terms: Array<Term> = []
  const emphasis: Array<number> = []
  const words: Array<string> = []
  const [numbers, rowLabels] = [new Set<Term>(), new Set<Term>()]
  const designations: Array<Designation> = []
  const entries: Array<Analysis["entries"][number]> = []
  const headings: Array<Array<Term>> = []
  let [stops, rows, longestTable] = [0, 0, 0]
  let [top, bottom, tableStart, tableEnd] = [0, 0, 0, 0]

  const read = (text: string, weight: number): void => {
    for (const word of wordsOf(text)) {
      const term = termOf(word)
      if (term === STOP) {
        stops++
        continue
      }
      terms.push(term)
      emphasis.push(weight)
      if (word.charCodeAt(0) > 0x39) words.push(word)
      else if (NUMBER.test(word)) numbers.add(term)
    }
  }

  const readRow = (row: string, cut: number): void => {
    const start = terms.length
    read(row.slice(0, cut), EMPHASIS.rowLabel)
    if (terms.length > start && /\d/.test(row.slice(cut))) {
      rowLabels.add(terms.slice(start, start + LABEL_LENGTH).reduce(chain, 0))
      longestTable = Math.max(longestTable, ++rows)
    }
    read(row.slice(cut), EMPHASIS.body)
    tableEnd = terms.length
  }

  for (const line of markdown.replace(LINK_TARGET, "]").split("\n")) {
    if (line === "") {
      rows = 0
      tableStart = terms.length
      continue
    }
    const short = line.length <= LONGEST_HEADING
    const entry = short && /\d[ |]{0,2}$/.test(line) && !line.startsWith("#") ? CONTENTS_ENTRY.exec(line) : null
    if (entry) entries.push({ title: entry[1] ?? "", printed: Number(entry[2]) })
    const designation = entry ? undefined : designationOf(line, line.startsWith("#"))
    if (designation) designations.push(designation)
    if (line.startsWith("| ---")) {
      bottom = line.split("|").length - 2
      if (tableStart < MARGIN) top ||= bottom
    } else if (line.startsWith("|")) readRow(line, line.indexOf("|", 1))
    else if (short && (designation || line.startsWith("#"))) {
      read(line, EMPHASIS.heading)
      headings.push(termsOf(line.replace(/\d/g, "")))
    } else if (short && LOOSE_ROW.test(line)) readRow(line, line.indexOf("  "))
    else read(line, EMPHASIS.body)
  }

  const english = stops - ENGLISH_STOP_SHARE * (stops + words.length)
  return {
    terms: new Int32Array(terms),
    emphasis: new Uint8Array(emphasis),
    english,
    spelling: english > 0 ? "" : ["", ...words.filter((word) => word.length > 2)].join(" "),
    numbers: numbers.size,
    rowLabels: new Int32Array(rowLabels),
    longestTable,
    columns: { top, bottom: terms.length - tableEnd < MARGIN ? bottom : 0 },
    headings,
    designations,
    entries,
    abbreviations: abbreviationsIn(markdown),
  }
}

const known = new WeakMap<Sheet, Analysis>()

export const isAnalysed = (sheet: Sheet): boolean => known.has(sheet)

export const analysisOf = (sheet: Sheet): Analysis => {
  let analysis = known.get(sheet)
  if (analysis === undefined) known.set(sheet, (analysis = analyse(sheet.markdown)))
  return analysis
}

/** Remembers what `work` makes of a list of pages, for as long as the same pages keep coming. */
export const perDocument = <A>(work: (pages: ReadonlyArray<Sheet>) => A): ((pages: ReadonlyArray<Sheet>) => A) => {
  const byFirstPage = new WeakMap<Sheet, { readonly pages: ReadonlyArray<Sheet>; readonly result: A }>()
  return (pages) => {
    const last = pages[0] && byFirstPage.get(pages[0])
    if (last?.pages.length === pages.length && last.pages.every((page, index) => page === pages[index]))
      return last.result
    const result = work(pages)
    if (pages[0]) byFirstPage.set(pages[0], { pages, result })
    return result
  }
}
