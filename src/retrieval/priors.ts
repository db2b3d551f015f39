/** What the kind of question says for a page, apart from the words that the two share. */
import { type Analysis, analysisOf, EMPHASIS, perDocument, type PageText } from "./analysis.ts"
import { termsOf } from "./terms.ts"

/** Each on the scale on which the best match is 1. */
const WEIGHT = { mainTable: 1, numbers: 0.1, shown: 0.5, chart: 0.7, opening: 0.1 }
/** About how many pages count as a document's main tables. */
const MAIN_TABLES = 7
/** How many pages away the other tables of a set may be. */
const SET_REACH = 4
const SURE_MAIN_TABLE = 0.7
const FULL_TABLE = 20
const FULL_DENSITY = 0.3
/** Out of 2.5. A document's best table may be a poor one, or only an index. */
const FULL_MERIT = 2

const ASKS_QUANTITY =
  /\b(?:how (?:many|much|big|large|high)|ratios?|rates?|percent\w*|proportion|amounts?|totals?|average|sum|margins?|growth|trend|calculat\w+|compute|decimals?|number of|(?:in|de)creas\w+|fy ?\d\d|q[1-4]|combien|cu[aá]nt[oa]s?|quant[oaie]s?|wie ?viele?)\b|(?<!\d)(?:19|20)\d\d(?!\d)|%|сколько|多少|いくら/i
const COMPARES =
  /\b(?:(?:more|less|higher|lower) (?:\w+ ){0,4}than|highest|lowest|largest|smallest|improving|declin\w+)\b/i
const SPEAKS_OF_PICTURE =
  /\b(?:chart|figure|graph|plot|diagram|picture|image|photo(?:graph)?|map|logo|icon|colou?r|illustration|drawing|screenshot|abbildung|bild|figura|imagen)s?\b|рисун|график|[图圖図]|写真/i
const SPEAKS_OF_CHART = /\b(?:chart|graph|plot)s?\b/i
const SPEAKS_OF_TABLE = /\btables?\b/i

const COMMON_NUMBERS = new Set(termsOf(Array.from({ length: 300 }, (_, n) => (n < 100 ? n : 1800 + n)).join(" ")))

/** How many distinct numbers there are, other than years and those under 100. */
const amountsIn = (terms: Int32Array): number =>
  new Set(terms.filter((term) => term < 0)).difference(COMMON_NUMBERS).size

const opensWithTitledTable = ({ emphasis }: Analysis): boolean => {
  const [title, table] = [emphasis.indexOf(EMPHASIS.heading), emphasis.indexOf(EMPHASIS.rowLabel)]
  return title >= 0 && title < 10 && title < table && table < 40
}

/** Main tables come as a set, so half of a page's merit depends on two like it nearby. */
const inSets = (merits: ReadonlyArray<number>): Array<number> =>
  merits.map((merit, page) => {
    const nearby = [
      ...merits.slice(Math.max(0, page - SET_REACH), page),
      ...merits.slice(page + 1, page + 1 + SET_REACH),
    ]
    const [first = 0, second = 0] = nearby.sort((a, b) => b - a)
    return merit / 2 + (Math.min(merit, first) + Math.min(merit, second)) / 4
  })

/**
 * A figure that must be worked out is seldom printed under the name that the question gives it. Its parts are in the
 * main tables: long and dense, with a page and a title to themselves.
 */
const forQuantity = perDocument((pages): ReadonlyArray<number> => {
  const analyses = pages.map(analysisOf)
  const densities = analyses.map(({ terms }) => Math.min(1, amountsIn(terms) / (terms.length + 50) / FULL_DENSITY))
  const merits = analyses.map((analysis, page) => {
    const length = Math.min(1, analysis.longestTable / FULL_TABLE)
    return (densities[page] ?? 0) + length * (opensWithTitledTable(analysis) ? 1.5 : 1)
  })
  const priors = densities.map((density) => WEIGHT.numbers * density)
  const best = [...inSets(merits).entries()].sort(([, a], [, b]) => b - a)
  const top = Math.max(FULL_MERIT, best[0]?.[1] ?? 0)
  best.forEach(([page, merit], place) => {
    priors[page] = (priors[page] ?? 0) + (WEIGHT.mainTable * merit) / top / (1 + (place / MAIN_TABLES) ** 4)
  })
  return priors
})

/** A chart is told from a photo or drawing by the numbers on its axes. */
const CHART_NUMBERS = 12
const numbersIn = (page: PageText): number => analysisOf(page).terms.filter((term) => term < 0).length

export const priorsOf = (pages: ReadonlyArray<PageText>, prompt: string): Array<number> => {
  const quantity = ASKS_QUANTITY.test(prompt) || COMPARES.test(prompt) ? forQuantity(pages) : []
  const [pictures, charts, tables] = [SPEAKS_OF_PICTURE, SPEAKS_OF_CHART, SPEAKS_OF_TABLE].map((words) =>
    words.test(prompt),
  )
  return pages.map((page, index) => {
    const shown = (pictures && (page.picture ?? "none") !== "none") || (tables && analysisOf(page).hasTable)
    return (
      (quantity[index] ?? 0) +
      (shown ? WEIGHT.shown : 0) +
      (shown && charts ? WEIGHT.chart * Math.min(1, numbersIn(page) / CHART_NUMBERS) : 0) +
      (page.page <= 3 ? WEIGHT.opening / page.page : 0)
    )
  })
}

/** Best first. Few documents have any. */
export const mainTablesOf = <P extends PageText>(pages: ReadonlyArray<P>): Array<P> =>
  [...forQuantity(pages).entries()]
    .filter(([, prior]) => prior > SURE_MAIN_TABLE)
    .sort(([, a], [, b]) => b - a)
    .map(([index]) => pages[index] as P)
