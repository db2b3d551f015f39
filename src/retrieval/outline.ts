/** Gives a file that has no outline one, from its printed contents and its headings. */
import { type Designation, designationOf, isCaptioned } from "../domain/designations.ts"
import type { OutlineEntry } from "../domain/page.ts"
import { analysisOf, type Heading, type PageText, perDocument } from "./analysis.ts"
import { printedNumbers } from "./pageNumbers.ts"
import { termsOf } from "./terms.ts"

export interface Document<P extends PageText = PageText> {
  /** Ascending. */
  readonly pages: ReadonlyArray<P>
  /** The file's own. */
  readonly outline: ReadonlyArray<OutlineEntry>
  /** Where `pages` may stop short of the end. */
  readonly pageCount?: number
}

export const pageCountOf = ({ pages, pageCount }: Document): number => pageCount ?? pages.at(-1)?.page ?? 0

interface Title {
  readonly title: string
  readonly page: number
  readonly designation: Designation | undefined
  /** Its level as a heading; 0 if only the contents give it. */
  readonly level: number
  readonly inContents: boolean
}

const FEWEST_ENTRIES = 4
/** A line is a running head or foot when it is on this many pages, and on this share of them. */
const RUNNING = { pages: 3, share: 0.2 }
const LONGEST_PLAIN_TITLE = 120

/** A page of titles whose numbers rise. */
const isContents = (page: PageText): boolean => {
  const { entries } = analysisOf(page)
  const falls = entries.filter(({ printed }, at) => printed < (entries[at - 1]?.printed ?? 0))
  return entries.length >= FEWEST_ENTRIES && falls.length * 10 <= entries.length
}

const contentsOf = (pages: ReadonlyArray<PageText>): Array<Title> => {
  let numbers: ReadonlyArray<number> | undefined
  return pages.flatMap((contents, index) =>
    (isContents(contents) ? analysisOf(contents).entries : []).flatMap(({ title, printed }) => {
      const page = pages[(numbers ??= printedNumbers(pages)).indexOf(printed, index)]?.page
      return page === undefined || !/\p{L}{2}/u.test(title)
        ? []
        : { title, page, designation: designationOf(title, true), level: 0, inContents: true }
    }),
  )
}

/** Given the lines of each page, tells whether a line is a running head or foot. Page numbers in it do not count. */
export const runningLines = (lines: ReadonlyArray<ReadonlyArray<string>>): ((line: string) => boolean) => {
  const keyOf = (line: string): string =>
    (designationOf(line, true)?.id ?? "") + line.toLowerCase().replace(/\P{L}/gu, "")
  const pagesWith = Map.groupBy(
    lines.flatMap((own) => [...new Set(own.map(keyOf))]),
    (key) => key,
  )
  return (line) => (pagesWith.get(keyOf(line))?.length ?? 0) >= Math.max(RUNNING.pages, RUNNING.share * lines.length)
}

const isSectionTitle = ({ text, level, designation }: Heading): boolean =>
  designation === undefined
    ? /\p{L}{2}/u.test(text)
    : level <= 6 || (!isCaptioned(designation) && text.length <= LONGEST_PLAIN_TITLE)

const headingsOf = (pages: ReadonlyArray<PageText>): Array<Title> => {
  const headings = pages.map((page) => (isContents(page) ? [] : analysisOf(page).headings.filter(isSectionTitle)))
  const isRunning = runningLines(headings.map((own) => own.map(({ text }) => text)))
  return pages.flatMap(({ page }, index) =>
    (headings[index] ?? [])
      .filter(({ text }) => !isRunning(text))
      .map(({ text, level, designation }) => ({ title: text, page, designation, level, inContents: false })),
  )
}

const areSame = (a: Title, b: Title): boolean => {
  if (a.designation && b.designation)
    return a.designation.kind === b.designation.kind && a.designation.id === b.designation.id
  const [first, second] = [termsOf(a.title).join(), termsOf(b.title).join()]
  return first !== "" && (first === second || (a.designation !== undefined && second !== "" && first.endsWith(second)))
}

/** A smaller number is higher in the outline. Numbering says most, then being in the contents, and last the size of type. */
const depthOf = ({ designation, level, inContents }: Title): number => {
  if (designation === undefined || isCaptioned(designation)) return inContents && !designation ? 3 : 10 + (level || 6)
  const { kind, id } = designation
  if (kind === "part") return 1
  const isMajor = ["chapter", "item", "appendix", "unit"].includes(kind) || (inContents && kind !== "note")
  return (isMajor ? 1 : kind === "article" ? 3 : 4) + id.split(".").length
}

/** The outline that the pages themselves show. */
export const printedOutline: (pages: ReadonlyArray<PageText>) => ReadonlyArray<OutlineEntry> = perDocument((pages) => {
  const byPage = Map.groupBy(headingsOf(pages), ({ page }) => page)
  for (const entry of contentsOf(pages)) {
    // The contents may be a page out, and the heading says where the section really starts.
    const nearby = [0, 1, -1].map((step) => byPage.get(entry.page + step) ?? [])
    const titles = nearby.find((own) => own.some((title) => areSame(entry, title)))
    const at = titles?.findIndex((title) => areSame(entry, title)) ?? -1
    if (titles?.[at]) titles[at] = { ...entry, page: titles[at].page }
    else byPage.set(entry.page, [...(nearby[0] ?? []), entry])
  }

  const open: Array<Title> = []
  return [...byPage]
    .sort(([a], [b]) => a - b)
    .flatMap(([, titles]) => titles)
    .flatMap((title) => {
      // A title that is repeated on later pages of its section starts nothing new.
      if (open.some((above) => areSame(above, title))) return []
      while (open.length > 0 && depthOf(open.at(-1) as Title) >= depthOf(title)) open.pop()
      return { title: title.title, level: open.push(title), page: title.page }
    })
})

/** One entry is only the document's title. */
export const hasOutline = (outline: ReadonlyArray<OutlineEntry>): boolean =>
  outline.filter(({ page }) => page !== undefined).length > 1

/** The file's own outline, or else one made from its pages. */
export const outlineOf = ({ pages, outline }: Document): ReadonlyArray<OutlineEntry> =>
  hasOutline(outline) ? outline : printedOutline(pages)
