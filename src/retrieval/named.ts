/** Finds the pages, tables, figures and sections that a prompt names. */
import * as Result from "effect/Result"
import * as PageRanges from "../domain/pageRanges.ts"
import { analysisOf, type Sheet } from "./analysis.ts"
import {
  type Designation,
  designationOf,
  designationsIn,
  inDigits,
  isCaptioned,
  NUMBER_WORD,
} from "../domain/designations.ts"
import { marginWords, printedNumbers, printedOutline, type Section, sectionsOf } from "./structure.ts"

export interface Named {
  /** Pages that are named, and those on which a named part starts. The surest come first. */
  readonly pages: ReadonlyArray<number>
  /** The whole of each named section. */
  readonly ranges: ReadonlyArray<PageRanges.PageRange>
  /** The words that named them, where those say nothing of the subject. */
  readonly words: ReadonlyArray<string>
}

const MOST_MENTIONS = 30
const MOST_LABELS = 5
/** A designation may repeat, as where a table is continued or each chapter counts from 1. */
const MOST_STARTS = 3
/** How many pages a section is taken to run when no later one ends it. */
const OPEN_END = 10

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

const labelled = (pages: ReadonlyArray<Sheet>, label: string): Array<Sheet> =>
  pages
    .filter((sheet) => [sheet.label, ...marginWords(sheet)].some((word) => word?.toLowerCase() === label))
    .slice(0, MOST_STARTS)

/** By position first, then by what is printed on the page. */
const namedPages = (prompt: string, pages: ReadonlyArray<Sheet>, pageCount: number): Named => {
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
    ranges: [],
    // "The cover" and "the first page" stay, since a manual may have them as its subject.
    words: [...numbers, ...(byLabel.length > 0 ? labels : [])].map(([words]) => words),
  }
}

/** What a page may print for a part, surest first: "Figure 2" for "Figure 2b", and "8. Debt" for "Note 8". */
const spellingsOf = ({ kind, id }: Designation): ReadonlyArray<Designation> => [
  { kind, id },
  isCaptioned({ kind, id }) ? { kind, id: id.replace(/(?<=\d)[a-z]$/, "") } : { kind: "numbered", id },
  ...(kind === "section" ? [{ kind: "chapter" as const, id }] : []),
]

const namedParts = (prompt: string, pages: ReadonlyArray<Sheet>, sections: ReadonlyArray<Section>): Array<Named> => {
  const mentions = designationsIn(prompt).slice(0, MOST_MENTIONS)
  if (mentions.length === 0) return []
  // An outline often leaves out the numbers that the printed contents give.
  const contents = sectionsOf(printedOutline(pages), pages.at(-1)?.page ?? 0)
  const listed = [...sections, ...contents].map((section) => ({ ...section, ...designationOf(section.title, true) }))
  const printed = pages.flatMap((sheet) =>
    analysisOf(sheet).designations.map((part) => ({ ...part, page: sheet.page })),
  )

  const locate = ({ kind, id }: Designation): ReadonlyArray<PageRanges.PageRange> => {
    const isIt = (part: Partial<Designation>): boolean => part.kind === kind && part.id === id
    const ends = (next: Designation): boolean => next.kind === kind && !`${next.id}.`.startsWith(`${id}.`)
    const inOutline = listed.find(isIt)
    const inText = printed
      .filter(isIt)
      .slice(0, MOST_STARTS)
      .map((part) => ({
        first: part.page,
        last: printed.slice(printed.indexOf(part)).find(ends)?.page ?? part.page + OPEN_END,
      }))
    // A section's number may recur in running heads and lists; a caption is surer than a list of figures.
    return inOutline && !(isCaptioned({ kind, id }) && inText.length > 0) ? [inOutline] : inText
  }

  return mentions.map((mention) => {
    const found =
      spellingsOf(mention)
        .map(locate)
        .find((ranges) => ranges.length > 0) ?? []
    // A table's name stays in the prompt, to find the pages that discuss it.
    const isSection = found.length > 0 && !isCaptioned(mention)
    return {
      pages: found.map(({ first }) => first),
      ranges: isSection ? found : [],
      words: isSection ? [mention.words] : [],
    }
  })
}

export const namedIn = (
  prompt: string,
  pages: ReadonlyArray<Sheet>,
  sections: ReadonlyArray<Section>,
  pageCount: number,
): Named => {
  const all = [namedPages(prompt, pages, pageCount), ...namedParts(prompt, pages, sections)]
  return {
    pages: [...new Set(all.flatMap(({ pages }) => pages))],
    ranges: all.flatMap(({ ranges }) => ranges),
    words: all.flatMap(({ words }) => words),
  }
}
