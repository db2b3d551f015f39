/** Finds the framed charts that have other text beside them, whose lines would take in the charts' labels. */
import { count } from "../collections.ts"
import type { PageContent } from "../content.ts"
import { area, type Box, contains, grown, holdsMiddleOf, overlapY, width } from "../geometry.ts"
import type { Word } from "../word.ts"

export interface Chart extends Box {
  readonly labels: ReadonlyArray<Word>
}

/** In points: a plot is at least this wide, and stands this far inside its frame. */
const LEAST_PLOT = 50
const INSET = 4
/** The share of its frame's width that a plot spans at least, and of its area that the labels cover at most. */
const PLOT_SPAN = 0.5
const LABEL_COVER = 0.2
const FEWEST_NUMBERS = 4
const FEWEST_BESIDE = 8
/** Bounds the work on a map. */
const MOST_SHAPES = 200

const isNumber = ({ text }: Word): boolean => /^\P{L}*\d\P{L}*$/u.test(text)

const widest = (boxes: ReadonlyArray<Box>): Array<Box> =>
  boxes
    .filter((box) => width(box) >= LEAST_PLOT)
    .sort((a, b) => width(b) - width(a))
    .slice(0, MOST_SHAPES)

/** No word is in two charts. */
export const chartsOf = (words: ReadonlyArray<Word>, { drawings, fills }: PageContent): Array<Chart> => {
  const plots = widest(drawings)
  if (plots.length === 0) return []
  const charts: Array<Chart> = []
  let free = words
  for (const frame of widest(fills)) {
    const inside = grown(frame, -INSET)
    if (!plots.some((plot) => contains(inside, plot) && width(plot) > PLOT_SPAN * width(frame))) continue
    const { labels = [], rest = [] } = Object.groupBy(free, (word) => (holdsMiddleOf(frame, word) ? "labels" : "rest"))
    const isBare = labels.reduce((sum, word) => sum + area(word), 0) < LABEL_COVER * area(frame)
    const isBeside = count(rest, (word) => overlapY(word, inside) > 0) >= FEWEST_BESIDE
    if (!isBare || !isBeside || count(labels, isNumber) < FEWEST_NUMBERS) continue
    charts.push({ ...frame, labels })
    free = rest
  }
  return charts
}
