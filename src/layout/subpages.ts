/** Parts a sheet on which two or four pages are printed, as condensed transcripts and handouts are. */
import type { PageContent } from "./content.ts"
import { boundsOf, type Box, holdsMiddleOf, shareRow } from "./geometry.ts"
import { isPageCount } from "./pageNumbers.ts"
import type { Phrase } from "./phrases.ts"

/** Shares of the sheet's width or height: the least step from one page's number to the next, and how far out of line. */
const LEAST_STEP = 0.35
const OUT_OF_LINE = 0.02
/** A head and a foot of the sheet itself may lie across its middle. */
const MOST_CROSSING = 4
const MOST_NUMBERS = 40

type Size = Pick<PageContent, "width" | "height">

interface Numbered {
  readonly phrase: Phrase
  readonly number: number
}

/** 0 for the same place, 1 for the place a page further on, and NaN for any other. */
const stepsBetween = (a: number, b: number, length: number): number =>
  Math.abs(a - b) < OUT_OF_LINE * length ? 0 : Math.abs(a - b) > LEAST_STEP * length ? 1 : NaN

/** The numbers that follow `first`, each at the same place in another quarter of the sheet. */
function seriesFrom(first: Numbered, numbered: ReadonlyArray<Numbered>, { width, height }: Size): Array<Phrase> {
  const { left, top } = first.phrase
  const byQuarter = new Map([[0, first.phrase]])
  for (const { phrase, number } of numbered) {
    const quarter = stepsBetween(phrase.left, left, width) + 2 * stepsBetween(phrase.top, top, height)
    if (number === first.number + byQuarter.size && quarter > 0 && !byQuarter.has(quarter))
      byQuarter.set(quarter, phrase)
  }
  const series = [...byQuarter.values()]
  // Two or three bare numbers could be anything.
  return series.length === 4 || (byQuarter.has(1) && series.every(({ text }) => isPageCount(text))) ? series : []
}

/** The areas of the pages, in the order of their numbers. Undefined for an ordinary sheet. */
export function subpagesOf(phrases: ReadonlyArray<Phrase>, sheet: Size): Array<Box> | undefined {
  const x = sheet.width / 2
  let crossing = 0
  for (const { left, right } of phrases) if (left < x && x < right && ++crossing > MOST_CROSSING) return undefined
  const numbered: Array<Numbered> = []
  phrases.forEach((phrase, index) => {
    const isBeside = (other?: Phrase) =>
      other !== undefined && other.left < x === phrase.left < x && shareRow(other, phrase)
    const isNumber = phrase.figure
      ? !isBeside(phrases[index - 1]) && !isBeside(phrases[index + 1]) && /^\d{1,4}$/.test(phrase.text)
      : isPageCount(phrase.text)
    if (isNumber) numbered.push({ phrase, number: Number(/\d+/.exec(phrase.text)?.[0]) })
  })
  if (numbered.length > MOST_NUMBERS) return undefined
  numbered.sort((a, b) => a.number - b.number)
  const series = numbered.map((first) => seriesFrom(first, numbered, sheet)).find(({ length }) => length > 0)
  if (!series) return undefined
  const { top, bottom } = boundsOf(series)
  const em = series[0]?.size ?? 0
  const isOneRow = bottom - top < LEAST_STEP * sheet.height
  // The sheet is cut just over the lower numbers if they head their pages, and else just under the upper ones.
  const y = isOneRow ? Infinity : top < sheet.height - bottom ? bottom - 1.5 * em : top + 1.5 * em
  const sides = [
    { left: -Infinity, right: x },
    { left: x, right: Infinity },
  ]
  const quarters = sides.flatMap((side) => [
    { ...side, top: -Infinity, bottom: y },
    { ...side, top: y, bottom: Infinity },
  ])
  const rankOf = (quarter: Box) => series.findIndex((phrase) => holdsMiddleOf(quarter, phrase)) + 1 || series.length + 1
  return quarters.sort((a, b) => rankOf(a) - rankOf(b))
}
