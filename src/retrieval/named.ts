/** Finds the pages, tables, figures and sections that a prompt names. */
import * as Result from "effect/Result"
import { designationsIn, inDigits, isCaptioned, NUMBER_WORD } from "../domain/designations.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { analysisOf, type PageText } from "./analysis.ts"
import { type Document, pageCountOf } from "./outline.ts"
import { marginWords, printedNumbers } from "./pageNumbers.ts"
import { allSectionsOf, designatedSection, type Section, spellingsOf } from "./sections.ts"

export interface Named {
  /** Pages that are named, and those on which a named part starts. The surest come first. */
  readonly pages: ReadonlyArray<number>
  readonly sections: ReadonlyArray<Section>
  /** The words that named them, where those say nothing of the subject. */
  readonly words: ReadonlyArray<string>
}

const MOST_MENTIONS = 30
const MOST_LABELS = 5
/** A designation may repeat, as where a table is continued or each chapter counts from 1. */
const MOST_STARTS = 3

const PAGE_WORD =
  "pages?|slides?|pp?\\.?|pg\\.?|seiten?|folie|p[áa]ginas?|страниц[аеуы]х?|стр\\.|слайде?|(?:ال)?صفحة|หน้า"
const NUMBER = `(?:\\d{1,5}|(?:${NUMBER_WORD})\\b)`
const NUMBERS = `${NUMBER}(?:(?:[ ,&\\p{Pd}]|\\b(?:and|to|through)\\b){1,6}${NUMBER}){0,50}`
const BY_NUMBER = new RegExp(
  `(?<![a-zа-я])(?:${PAGE_WORD})(?<!\\bp(?=\\d))(?: number| no\\.)? ?#?(${NUMBERS})|(?<!\\d)(\\d{1,5}(?:-\\d{1,5})?) ?(?:[页頁쪽]|ページ|페이지|(?:st|nd|rd|th) (?:page|slide))`,
  "giu",
)
const BY_LABEL = /\b(?:page|p\.) ([ivxlc]{1,7}|[a-z]{1,3}-?\d{1,4}|\d{1,3}-\d{1,4})\b/gi
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ")
const BY_ORDER = new RegExp(
  `\\b(${ORDINALS.join("|")}|last|final|penultimate|second[ -](?:to[ -])?last) (?:(${NUMBER}) )?(?:page|slide)s?\\b`,
  "gi",
)
const COVER = /\bback cover\b|\b(?:the|front) cover\b|\b(?:cover|title|front) (?:page|slide)\b|封面|表紙/gi

const rangesIn = (text: string): ReadonlyArray<PageRanges.PageRange> =>
  Result.getOrElse(PageRanges.parse(text.replace(/through/gi, "to").replace(/[a-z]+/gi, inDigits)), () => [])

const rangeByOrder = (order: string, count: number, pageCount: number): PageRanges.PageRange => {
  const first = ORDINALS.indexOf(order) + 1
  if (first > 0) return { first, last: first + count - 1 }
  const last = order === "last" || order === "final" ? pageCount : pageCount - 1
  return { first: last - count + 1, last }
}

const labelled = (pages: ReadonlyArray<PageText>, label: string): Array<PageText> =>
  pages
    .filter((page) => [page.label, ...marginWords(page)].some((word) => word?.toLowerCase() === label))
    .slice(0, MOST_STARTS)

/** By position first, then by what is printed on the page. */
const namedPages = (prompt: string, pages: ReadonlyArray<PageText>, pageCount: number): Named => {
  const all = (pattern: RegExp): Array<RegExpExecArray> => Array.from(prompt.matchAll(pattern)).slice(0, MOST_MENTIONS)
  const [numbers, labels, orders, covers] = [all(BY_NUMBER), all(BY_LABEL), all(BY_ORDER), all(COVER)]
  const numbered = numbers.flatMap(([, list, single = ""]) => rangesIn(list ?? single))
  const positions = [
    ...numbered,
    ...orders.map(([, order = "", count = "1"]) =>
      rangeByOrder(order.toLowerCase(), Number(inDigits(count)), pageCount),
    ),
    ...covers.map(([words]) => rangeByOrder(/back/i.test(words) ? "last" : "first", 1, pageCount)),
  ]
  const printed = numbered.length > 0 ? printedNumbers(pages) : []
  const byLabel = labels.slice(0, MOST_LABELS).flatMap(([, label = ""]) => labelled(pages, label.toLowerCase()))
  return {
    pages: [
      ...byLabel,
      ...pages.filter(({ page }) => PageRanges.covers(positions, page)),
      ...pages.filter((_, index) => PageRanges.covers(numbered, printed[index] ?? 0)),
    ].map(({ page }) => page),
    sections: [],
    // "The cover" and "the first page" stay, since a manual may have them as its subject.
    words: [...numbers, ...(byLabel.length > 0 ? labels : [])].map(([words]) => words),
  }
}

const namedParts = (prompt: string, document: Document): Array<Named> => {
  const mentions = designationsIn(prompt).slice(0, MOST_MENTIONS)
  if (mentions.length === 0) return []
  const sections = allSectionsOf(document)
  const captions = document.pages.flatMap((page) =>
    analysisOf(page).headings.flatMap(({ designation }) => (designation ? { ...designation, page: page.page } : [])),
  )
  return mentions.map((mention) => {
    const section = designatedSection(sections, mention)
    const starts =
      spellingsOf(mention)
        .map(({ kind, id }) => captions.filter((caption) => caption.kind === kind && caption.id === id))
        .find((found) => found.length > 0) ?? []
    // A section's number may recur in running heads and lists, but a caption is surer than a list of figures.
    if (section && !(isCaptioned(mention) && starts.length > 0))
      return { pages: [section.first], sections: [section], words: [mention.words] }
    // A table's name stays in the prompt, to find the pages that discuss it.
    return { pages: starts.slice(0, MOST_STARTS).map(({ page }) => page), sections: [], words: [] }
  })
}

/** Whether the prompt has words that could name a page or a part of some document. */
export const mayNamePages = (prompt: string): boolean =>
  designationsIn(prompt).length > 0 || [BY_NUMBER, BY_LABEL, BY_ORDER, COVER].some((words) => prompt.search(words) >= 0)

export const namedIn = (prompt: string, document: Document): Named => {
  const all = [namedPages(prompt, document.pages, pageCountOf(document)), ...namedParts(prompt, document)]
  return {
    pages: [...new Set(all.flatMap(({ pages }) => pages))],
    sections: all.flatMap(({ sections }) => sections),
    words: all.flatMap(({ words }) => words),
  }
}
