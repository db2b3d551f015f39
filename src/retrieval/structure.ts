/** A document's sections, and the numbers printed on its pages. */
import type { OutlineEntry } from "../domain/page.ts"
import { analysisOf, perDocument, type Sheet } from "./analysis.ts"
import { designationOf } from "../domain/designations.ts"

export interface Document<S extends Sheet = Sheet> {
  /** Ascending. */
  readonly pages: ReadonlyArray<S>
  readonly outline: ReadonlyArray<OutlineEntry>
  /** Where `pages` may stop short of the end. */
  readonly pageCount?: number
}

/** `last` is the page on which the next section starts, since the two may share it. */
export interface Section {
  readonly title: string
  readonly first: number
  readonly last: number
}

const MARGIN_LENGTH = 120
const FEWEST_ENTRIES = 4

/** The words at the ends of a page's first and last lines, where its number is printed. */
export const marginWords = ({ markdown }: Sheet): Array<string> =>
  [markdown.slice(0, MARGIN_LENGTH).split("\n")[0], markdown.slice(-MARGIN_LENGTH).split("\n").at(-1)].flatMap(
    (line = "") => {
      const words = line.replace(/\bpage | ?(?:of|\/) ?\d+$/gi, "").match(/[\p{L}\d]\S*(?<!-)/gu) ?? []
      return [words[0] ?? "", words.at(-1) ?? ""]
    },
  )

/**
 * The number printed on each page: its label, or else one in its margin that a page nearby continues. A page that
 * shows none is counted from those that do.
 */
export const printedNumbers = (pages: ReadonlyArray<Sheet>): Array<number> => {
  const candidates = pages.map((sheet) =>
    marginWords(sheet).flatMap((word) => (/^\d+$/.test(word) ? sheet.page - Number(word) : [])),
  )
  const offsets = candidates.map((own, index) =>
    own.find((offset) => [-2, -1, 1, 2].some((step) => candidates[index + step]?.includes(offset))),
  )
  let offset = offsets.find((known) => known !== undefined) ?? 0
  return pages.map(({ page, label = String(page) }, index) => {
    offset = offsets[index] ?? offset
    return label === String(page) ? page - offset : Number(label)
  })
}

/** An outline made from the printed tables of contents: pages of titles whose numbers rise. */
export const printedOutline: (pages: ReadonlyArray<Sheet>) => ReadonlyArray<OutlineEntry> = perDocument((pages) => {
  let numbers: ReadonlyArray<number> | undefined
  return pages.flatMap((sheet, index) => {
    const { entries } = analysisOf(sheet)
    const falls = entries.filter(({ printed }, entry) => printed < (entries[entry - 1]?.printed ?? 0))
    if (entries.length < FEWEST_ENTRIES || falls.length * 10 > entries.length) return []
    return entries.flatMap(({ title, printed }) => {
      const page = pages[(numbers ??= printedNumbers(pages)).indexOf(printed, index)]?.page
      return page === undefined ? [] : { title, page, level: designationOf(title, true)?.id.split(".").length ?? 2 }
    })
  })
})

export const sectionsOf = (outline: ReadonlyArray<OutlineEntry>, lastPage: number): Array<Section> => {
  const sections: Array<Section> = []
  const open: Array<{ title: string; level: number; first: number; last: number }> = []
  for (const { title, level, page } of outline) {
    if (page === undefined) continue
    while ((open.at(-1)?.level ?? 0) >= Math.max(1, level)) {
      const ended = open.pop()
      if (ended) ended.last = Math.max(ended.first, page)
    }
    const section = { title, level, first: page, last: Math.max(page, lastPage) }
    open.push(section)
    sections.push(section)
  }
  return sections
}
