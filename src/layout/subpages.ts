/** Parts a sheet on which two or four pages are printed, as condensed transcripts and handouts are. */
import { count, distinct } from "../internal/collections.ts"
import type { PageContent } from "./content.ts"
import type { Size } from "./frame.ts"
import { type Box, middleX, middleY, shareRow } from "./geometry.ts"
import { lineOf } from "./lines.ts"
import { isPageCount } from "./margins.ts"
import { type Phrase, wordsOfAll } from "./phrases.ts"

/** Shares of the sheet's width or height: the least step from one page's number to the next, and how far out of line. */
const LEAST_STEP = 0.35
const OUT_OF_LINE = 0.02
/** A head and a foot of the sheet itself may lie across its middle. */
const MOST_CROSSING = 4
const MOST_NUMBERS = 40

const numberIn = ({ text }: Phrase): number => Number(/\d+/.exec(text)?.[0])

/** 0 for the same place, 1 for the place a page further on, and NaN for any other. */
const pagesBetween = (a: number, b: number, length: number): number =>
  Math.abs(a - b) < OUT_OF_LINE * length ? 0 : Math.abs(a - b) > LEAST_STEP * length ? 1 : NaN

/** The numbers that follow `first`, each at the same place in another quarter of the sheet. */
function seriesFrom(first: Phrase, numbers: ReadonlyArray<Phrase>, page: Size): Array<Phrase> {
  const byQuarter = new Map([[0, first]])
  for (const next of numbers) {
    const quarter = pagesBetween(next.left, first.left, page.width) + 2 * pagesBetween(next.top, first.top, page.height)
    if (quarter > 0 && !byQuarter.has(quarter) && numberIn(next) === numberIn(first) + byQuarter.size)
      byQuarter.set(quarter, next)
  }
  const series = [...byQuarter.values()]
  // Two or three bare numbers could be anything.
  return series.length === 4 || (byQuarter.has(1) && series.every(({ text }) => isPageCount(text))) ? series : []
}

/** The pages in the order of their numbers, or none for an ordinary sheet. */
export function subpagesOf<Page extends PageContent>(phrases: ReadonlyArray<Phrase>, sheet: Page): Array<Page> {
  const x = sheet.width / 2
  if (count(phrases, ({ left, right }) => left < x && x < right) > MOST_CROSSING) return []
  const numbers = phrases.filter((phrase, index) => {
    if (!phrase.figure) return isPageCount(phrase.text)
    const isBeside = (other?: Phrase) => other && other.left < x === phrase.left < x && shareRow(other, phrase)
    return !isBeside(phrases[index - 1]) && !isBeside(phrases[index + 1]) && /^\d{1,4}$/.test(phrase.text)
  })
  if (numbers.length > MOST_NUMBERS) return []
  numbers.sort((a, b) => numberIn(a) - numberIn(b))
  const series = numbers.map((first) => seriesFrom(first, numbers, sheet)).find(({ length }) => length > 0)
  if (!series) return []
  const { top, bottom, size } = lineOf(series)
  const isOneRow = bottom - top < LEAST_STEP * sheet.height
  // The sheet is cut just over the lower numbers if they head their pages, and else just under the upper ones.
  const y = isOneRow ? Infinity : top < sheet.height - bottom ? bottom - 1.5 * size : top + 1.5 * size
  const quarterOf = (box: Box) => (middleX(box) < x ? 0 : 2) + (middleY(box) < y ? 0 : 1)
  if (distinct(series, quarterOf) < series.length) return []
  return Array.from(new Set([...series.map(quarterOf), 0, 1, 2, 3]), (quarter) => {
    const own = <B extends Box>(boxes: ReadonlyArray<B>) => boxes.filter((box) => quarterOf(box) === quarter)
    const art = { rules: own(sheet.rules), fills: own(sheet.fills), fields: own(sheet.fields) }
    return { ...sheet, ...art, words: wordsOfAll(own(phrases)), comments: own(sheet.comments) }
  })
}
