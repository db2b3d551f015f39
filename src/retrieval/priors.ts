/** What the kind of question says for a page, apart from the words that the two share. */
import { analysisOf, perDocument, type PageText } from "./analysis.ts"
import { termsOf } from "./terms.ts"

/** Each on the scale on which the best match is 1. */
const WEIGHT = { mainTable: 1, numbers: 0.1, shown: 0.4 }
/** About how many pages count as a document's main tables. */
const MAIN_TABLES = 5
const FULL_TABLE = 20
const FULL_DENSITY = 0.3
/** Out of 2, or 4 for a financial statement. A document's best table may be a poor one, or only an index. */
const FULL_MERIT = 2
/** In characters: room for a running head and a company's name above a title. */
const TOP = 250

const STATEMENT =
  /\b(?:balance sheets?|statements? of (?:consolidated )?(?:income|operations|earnings|cash flows?|financial position|profit)|(?:income|cash flows?) statements?)\b/i
const ASKS_QUANTITY =
  /\b(?:how (?:many|much|big|large|high)|ratios?|rates?|percent\w*|proportion|amounts?|totals?|average|sum|margins?|growth|trend|calculat\w+|compute|decimals?|number of|(?:in|de)creas\w+|fy ?\d\d|q[1-4]|combien|cu[aá]nt[oa]s?|quant[oaie]s?|wie ?viele?)\b|(?<!\d)(?:19|20)\d\d(?!\d)|%|сколько|多少|いくら/i
const SPEAKS_OF_PICTURE =
  /\b(?:chart|figure|graph|plot|diagram|picture|image|photo(?:graph)?|map|logo|icon|colou?r|illustration|drawing|screenshot|abbildung|bild|figura|imagen)s?\b|рисун|график|[图圖図]|写真/i
const SPEAKS_OF_TABLE = /\btables?\b/i

const COMMON_NUMBERS = new Set(termsOf(Array.from({ length: 300 }, (_, n) => (n < 100 ? n : 1800 + n)).join(" ")))

/** How many distinct numbers there are, other than years and those under 100. */
const amountsIn = (terms: Int32Array): number =>
  new Set(terms.filter((term) => term < 0)).difference(COMMON_NUMBERS).size

/**
 * A figure that must be worked out is seldom printed under the name that the question gives it. Its parts are in the
 * main tables: long and dense, and in a company's report titled as its financial statements.
 */
export const mainTablePriors: (pages: ReadonlyArray<PageText>) => ReadonlyArray<number> = perDocument((pages) => {
  const analyses = pages.map(analysisOf)
  const densities = analyses.map(({ terms }) => Math.min(1, amountsIn(terms) / (terms.length + 50) / FULL_DENSITY))
  const merits = analyses.map((analysis, page) => {
    const length = Math.min(1, analysis.longestTable / FULL_TABLE)
    return (densities[page] ?? 0) + length * (STATEMENT.test(pages[page]?.markdown.slice(0, TOP) ?? "") ? 3 : 1)
  })
  const priors = densities.map((density) => WEIGHT.numbers * density)
  const best = [...merits.entries()].sort(([, a], [, b]) => b - a)
  const top = Math.max(FULL_MERIT, best[0]?.[1] ?? 0)
  best.forEach(([page, merit], place) => {
    priors[page] = (priors[page] ?? 0) + (WEIGHT.mainTable * merit) / top / (1 + (place / MAIN_TABLES) ** 4)
  })
  return priors
})

export const priorsOf = (pages: ReadonlyArray<PageText>, prompt: string): Array<number> => {
  const quantity = ASKS_QUANTITY.test(prompt) ? mainTablePriors(pages) : []
  const [pictures, tables] = [SPEAKS_OF_PICTURE.test(prompt), SPEAKS_OF_TABLE.test(prompt)]
  return pages.map((page, index) => {
    const shown = (pictures && (page.picture ?? "none") !== "none") || (tables && analysisOf(page).hasTable)
    return (quantity[index] ?? 0) + (shown ? WEIGHT.shown : 0)
  })
}
