/** What the kind of question says for a page, apart from the words that the two share. */
import { analysisOf, perDocument, type PageText } from "./analysis.ts"
import { lineItemsIn } from "./metrics.ts"
import { termsOf } from "./terms.ts"

/** Each on the scale on which the best match is 1. */
const WEIGHT = { tables: 0.5, kind: 0.4 }
/** What a page that is full of numbers counts for, where the best main table counts 1. */
const NUMBERS = 0.1
/** About how many pages count as a document's main tables. */
const MAIN_TABLES = 5
const FULL_TABLE = 20
const FULL_DENSITY = 0.3
/** Out of 2, or 4 for a financial statement. A document's best table may be a poor one, or only an index. */
const FULL_MERIT = 2
/** In characters: room for a running head and a company's name above a title. */
const TOP = 250
const CHART_NUMBERS = 6

const STATEMENT =
  /\b(?:balance sheets?|statements? of (?:consolidated )?(?:income|operations|earnings|cash flows?|financial position|profit)|(?:income|cash flows?) statements?)\b/i
const ASKS_QUANTITY =
  /\b(?:how (?:many|much|big|large|high)|ratios?|rates?|percent\w*|proportion|amounts?|[mb]illions|thousands|totals?|average|sum|margins?|growth|trend|calculat\w+|compute|decimals?|number of|(?:in|de)creas\w+|q[1-4]|combien|cu[aá]nt[oa]s?|quant[oaie]s?|wie ?viele?)\b|%|сколько|多少|いくら/i
const ASKS_OF_ACCOUNTS = /\b(?:profit\w*|liquidity|solven(?:t|cy)|capital|capex|roi|return on|turnover|cash ?flows?)\b/i
const CHART = /\b(?:chart|graph|plot|histogram)s?\b|график/i
const PICTURE =
  /\b(?:diagram|picture|image|photo(?:graph)?|map|logo|icon|illustration|cartoon|screenshot|abbildung|bild|figura|imagen)s?\b|рисун|[图圖図]|写真/i
/** These may also mean a number, or nothing visual. */
const MAYBE_PICTURE = /\b(?:figure|colou?r|drawing)s?\b/i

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
    // An index or a list of references is dense with numbers too.
    if (analysis.longestTable < 2) return 0
    const length = Math.min(1, analysis.longestTable / FULL_TABLE)
    return (densities[page] ?? 0) + length * (STATEMENT.test(pages[page]?.markdown.slice(0, TOP) ?? "") ? 3 : 1)
  })
  const priors = densities.map((density) => NUMBERS * density)
  const best = [...merits.entries()].sort(([, a], [, b]) => b - a)
  const top = Math.max(FULL_MERIT, best[0]?.[1] ?? 0)
  best.forEach(([page, merit], place) => {
    priors[page] = (priors[page] ?? 0) + merit / top / (1 + (place / MAIN_TABLES) ** 4)
  })
  return priors
})

const isPictured = ({ picture = "none" }: PageText): boolean => picture !== "none"

/** Every slide or scan is a picture, but a chart has numbers on its axes. Numbers in rows are more likely a table. */
const likenessToChart = (page: PageText): number => {
  const { terms, longestTable } = analysisOf(page)
  const numbers = isPictured(page) ? new Set(terms.filter((term) => term < 0)).size : 0
  return Math.min(1, numbers / CHART_NUMBERS) / (longestTable > 2 ? 2 : 1)
}

/** The words that ask for a kind of page, and how well a page fits that kind, up to 1. */
const KINDS: ReadonlyArray<{ asked: ReadonlyArray<RegExp>; fit: (page: PageText) => number | boolean }> = [
  { asked: [CHART, PICTURE, MAYBE_PICTURE], fit: isPictured },
  { asked: [CHART], fit: likenessToChart },
  { asked: [/\btables?\b/i], fit: (page) => analysisOf(page).hasTable },
  { asked: [/\bquot(?:e[ds]?|ations?)\b/i], fit: ({ markdown }) => /^[#> ]*[“"]/m.test(markdown) },
  { asked: [/\b(?:authors?|wrote|written by|publish\w+|publication|title|edition)\b/i], fit: ({ page }) => page === 1 },
]

export const priorsOf = (pages: ReadonlyArray<PageText>, prompt: string): Array<number> => {
  const says = (words: RegExp): boolean => words.test(prompt)
  const asksFigure = [ASKS_QUANTITY, ASKS_OF_ACCOUNTS].some(says) || lineItemsIn(prompt).length > 0
  const wantsTables = asksFigure && ![CHART, PICTURE].some(says)
  const [tables, kinds] = [wantsTables ? mainTablePriors(pages) : [], KINDS.filter(({ asked }) => asked.some(says))]
  return pages.map((page, index) =>
    kinds.reduce((sum, { fit }) => sum + WEIGHT.kind * Number(fit(page)), WEIGHT.tables * (tables[index] ?? 0)),
  )
}
