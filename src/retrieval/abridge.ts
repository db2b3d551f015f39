/**
 * Analysing pages is most of the cost of a search. Cut down to the words that could match, a page is still a hit, and
 * still counts towards how rare those words are. Only the most promising pages are needed whole, to be put in order.
 */
import { stemmer } from "stemmer"
import { plainText } from "../domain/markdown.ts"
import { otherFormsIn } from "./abbreviations.ts"
import { analysisOf, type PageText } from "./analysis.ts"
import { matchWords } from "./match.ts"
import { mayNamePages } from "./named.ts"
import { subjectWords, withPlainDates } from "./query.ts"
import { withoutAccents } from "./terms.ts"

const MOST_WORDS = 40
const LONGEST_TITLE = 100
/** How many more pages are kept whole than are asked for. */
const SPARE_PAGES = 40
/** Pages in other languages are matched by roots, not stems, and stay whole. */
const ENGLISH = / the | and /
/** Stands for what was cut: it keeps the words on either side from being a phrase, and the text English. */
const CUT = "\n\nand the zzz "

/** A stem may end in a letter that its word lacks. A word may also be printed in two parts, and a number with commas. */
const beginningOf = (word: string): string => {
  const isNumber = /^\d/.test(word)
  const [first, ...rest] = isNumber ? word.replaceAll(",", "") : stemmer(word).replace(/(?<=..)[eil]$/, "")
  const joined = rest.map((letter, at) => (isNumber ? ",?" : at > 1 ? "[^a-z]{0,3}" : "") + letter).join("")
  // The look behind follows the first letter, so that the engine can skip ahead to that letter.
  return `${first}(?<!${isNumber ? "\\d[,.]?" : "[a-z]"}.)${joined}`
}

/** A word counts for more in a heading or in the label of a row, so such a line is kept, as a heading. */
const keptOf = (markdown: string, { 0: run, index }: RegExpExecArray): string => {
  const from = Math.max(0, index - LONGEST_TITLE)
  const start = from + markdown.slice(from, index).lastIndexOf("\n") + 1
  const title = /^(?:#+|\|) ([^|\n]+)[|\n]/.exec(markdown.slice(start, start + LONGEST_TITLE))
  return title && index + run.length <= start + title[0].length ? `\n\n# ${title[1]}` : run
}

const cutDown = (pages: ReadonlyArray<PageText>, query: string): Array<PageText> => {
  const word = `(?:${subjectWords(withPlainDates(query)).map(beginningOf).join("|")})`
  // A run of such words is kept as it is, with any one word between two of them.
  const rest = String.raw`(?:[a-z]|[,.]?\d)*`
  const runs = new RegExp(String.raw`${word}${rest}(?:\W+(?:\w+\W+)?${word}${rest})*`, "gi")
  return pages.map((page) => {
    if (!ENGLISH.test(page.markdown)) return page
    const text = withoutAccents(plainText(page.markdown))
    const kept = Array.from(text.matchAll(runs), (run) => keptOf(text, run))
    return { page: page.page, markdown: kept.join(CUT) }
  })
}

/** What may stand for each page that is not among the best `limit` for the built-in ranker. */
export const abridge = (pages: ReadonlyArray<PageText>, query: string, limit: number): Map<PageText, PageText> => {
  const [words, kept] = [subjectWords(query), limit + SPARE_PAGES]
  const isPlain = words.length <= MOST_WORDS && /^[a-z\d.,]+$/.test(words.join("")) && !mayNamePages(query)
  if (!isPlain || pages.length <= 4 * kept) return new Map()
  const cut = cutDown(pages, query)
  const best = new Set(
    matchWords(query, { pages: cut, sections: [] })
      .flatMap(({ score, found }, index) => (found ? { score, page: pages[index] as PageText } : []))
      .sort((a, b) => b.score - a.score)
      .slice(0, kept)
      .map(({ page }) => page),
  )
  const defined = [...best].flatMap((page) => analysisOf(page).abbreviations)
  const forms = otherFormsIn(query, defined)
  const final = forms.length > 0 ? cutDown(pages, [query, ...new Set(forms)].join(" ")) : cut
  return new Map(
    pages.flatMap((page, index) => (best.has(page) || final[index] === page ? [] : [[page, final[index] as PageText]])),
  )
}
