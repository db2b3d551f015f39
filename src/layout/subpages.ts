/** Parts a sheet on which two or four pages are printed, as condensed transcripts and handouts are. */
import type { PageContent } from "./content.ts"
import { boundsOf, type Box, holdsMiddleOf } from "./geometry.ts"
import { isPageCount } from "./pageNumbers.ts"
import type { Phrase } from "./phrases.ts"
import { shareRow } from "./rows.ts"

/** Shares of the sheet's width or height: the least step from one page's number to the next, and how far out of line. */
const LEAST_STEP = 0.35
const OUT_OF_LINE = 0.02
/** A head and a foot of the sheet itself may lie across its middle. */
const MOST_CROSSING = 4
const MOST_NUMBERS = 40

interface Numbered {
  readonly phrase: Phrase
  readonly number: number
}

/** Pages that follow one another, with their numbers at the same place on each. */
function seriesIn(numbered: ReadonlyArray<Numbered>, { width, height }: Size): Array<Phrase> | undefined {
  const steps = (a: number, b: number, length: number): number =>
    Math.abs(a - b) < OUT_OF_LINE * length ? 0 : Math.abs(a - b) > LEAST_STEP * length ? 1 : NaN
  for (const first of numbered) {
    if (first.phrase.left > width / 2) continue
    const cornerOf = ({ phrase }: Numbered) =>
      steps(phrase.left, first.phrase.left, width) + 2 * steps(phrase.top, first.phrase.top, height)
    const series = [first]
    for (
      let next;
      (next = numbered.find(
        (each) =>
          each.number === first.number + series.length &&
          cornerOf(each) > 0 &&
          series.every((other) => cornerOf(other) !== cornerOf(each)),
      ));
    )
      series.push(next)
    const phrases = series.map(({ phrase }) => phrase)
    if (series.length === 4) return phrases
    // The last sheet may have fewer. Two or three bare numbers could be anything.
    if (series.some((each) => cornerOf(each) === 1) && phrases.every(({ text }) => isPageCount(text))) return phrases
  }
  return undefined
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
  const series = numbered.length > MOST_NUMBERS ? undefined : seriesIn(numbered, sheet)
  if (!series) return undefined
  const { top, bottom } = boundsOf(series)
  const em = series[0]?.size ?? 0
  const isOneRow = bottom - top < LEAST_STEP * sheet.height
  const y = isOneRow ? Infinity : top < sheet.height - bottom ? bottom - 1.5 * em : top + 1.5 * em
  const quarters = [
    [-Infinity, y],
    [y, Infinity],
  ].flatMap(([top = 0, bottom = 0]) => [
    { left: -Infinity, top, right: x, bottom },
    { left: x, top, right: Infinity, bottom },
  ])
  const rankOf = (quarter: Box) => series.findIndex((phrase) => holdsMiddleOf(quarter, phrase)) + 1 || series.length + 1
  return quarters.sort((a, b) => rankOf(a) - rankOf(b))
}

type Size = Pick<PageContent, "width" | "height">
