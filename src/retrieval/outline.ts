/** Gives a file that has no outline one, from its printed contents and its headings. */
import { type Designation, designationOf, isCaptioned } from "../domain/designations.ts"
import type { OutlineEntry } from "../domain/page.ts"
import { analysisOf, type Heading, type PageText, perDocument } from "./analysis.ts"
import { printedNumbers } from "./pageNumbers.ts"
import { type Term, termsOf } from "./terms.ts"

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

/** A title's terms without its designation: those of "Risk Factors" for "Item 1A. Risk Factors". */
export const nameOf = (title: string): Array<Term> =>
  termsOf(designationOf(title, true) ? title.replace(/^(?:\p{L}{2,}\.? +)?\S+/u, "") : title)

/** The contents may leave out a title's number, or the word before it, and may shorten a numbered title. */
const areSame = ({ title, designation: one }: Title, { title: other, designation: two }: Title): boolean => {
  if (one && two && (one.id !== two.id || (one.kind === two.kind && one.kind !== "numbered"))) return one.id === two.id
  const [name, otherName] = [title, other].map((text) =>
    nameOf(text)
      .slice(0, one && two ? 1 : undefined)
      .join(),
  )
  return name !== "" && name === otherName
}

/** A smaller number is higher in the outline. Words such as "Part" say most, then being in the contents, then type size. */
const depthOf = ({ designation, level, inContents }: Title): number => {
  const bySize = 10 + (level || 6)
  if (designation === undefined) return inContents ? 3 : bySize
  const [{ kind }, parts] = [designation, designation.id.split(".").length]
  if (isCaptioned(designation)) return bySize
  if (kind === "part") return 1
  if (["chapter", "item", "appendix", "unit"].includes(kind) || (inContents && kind !== "note")) return 1 + parts
  // A bare number may be only a step in a list, so it lifts a heading just above others of its size.
  return kind === "numbered" ? bySize - 1 / (1 + parts) : (kind === "article" ? 3 : 4) + parts
}

/** The outline that the pages themselves show. */
export const printedOutline: (pages: ReadonlyArray<PageText>) => ReadonlyArray<OutlineEntry> = perDocument((pages) => {
  const byPage = Map.groupBy(headingsOf(pages), ({ page }) => page)
  for (const entry of contentsOf(pages)) {
    // The contents may be a page out, and the heading says where the section really starts.
    const nearby = [0, 1, -1].map((step) => byPage.get(entry.page + step) ?? [])
    const titles = nearby.find((own) => own.some((title) => areSame(entry, title)))
    const at = titles?.findIndex((title) => areSame(entry, title)) ?? -1
    const heading = titles?.[at]
    if (titles && heading)
      titles[at] = {
        ...(heading.designation && entry.designation?.kind !== heading.designation.kind ? heading : entry),
        page: heading.page,
        inContents: true,
      }
    else byPage.set(entry.page, [...(nearby[0] ?? []), entry])
  }

  const open: Array<Title> = []
  return [...byPage]
    .sort(([a], [b]) => a - b)
    .flatMap(([, titles]) => titles)
    .flatMap((title) => {
      // A title that is repeated on later pages of its section starts nothing new.
      if (open.some((above) => areSame(above, title) && (above.designation || !title.designation))) return []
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
