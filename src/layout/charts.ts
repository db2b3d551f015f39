/** Finds the charts that have other text beside them, whose lines would take in the charts' labels. */
import { count, gather, groupsOf } from "../internal/collections.ts"
import type { PageContent } from "./content.ts"
import {
  area,
  boundsOf,
  type Box,
  byLeft,
  contains,
  grown,
  height,
  holdsMiddleOf,
  overlapX,
  overlapY,
  rowsOf,
  width,
} from "./geometry.ts"
import { type Phrase, textOfAll, wordsOfAll } from "./phrases.ts"
import { isNumber, isScale } from "./wording.ts"

export interface Chart extends Box {
  readonly labels: ReadonlyArray<Phrase>
}

/** In points: a plot is at least this wide, and stands this far inside its frame. */
const LEAST_PLOT = 50
const INSET = 4
/** The share of a chart's area that its labels cover at most. */
const LABEL_COVER = 0.2
const FEWEST_NUMBERS = 4
const FEWEST_BESIDE = 8
/** Bounds the work on a map. */
const MOST_SHAPES = 200
/** In ems: the widest gap between a scale, its plot's marks and its labels. */
const REACH = 2.5

const widest = (boxes: ReadonlyArray<Box>): Array<Box> =>
  boxes
    .filter((box) => width(box) >= LEAST_PLOT)
    .sort((a, b) => width(b) - width(a))
    .slice(0, MOST_SHAPES)

/** A scale, the marks that run on from its right, and room for their labels. None if the marks are only rules. */
function plotBeside(ticks: ReadonlyArray<Phrase>, { drawings, fills, rules }: PageContent): Array<Box> {
  if (ticks.length < FEWEST_NUMBERS || !isScale(rowsOf(ticks).map(textOfAll))) return []
  const scale = boundsOf(ticks)
  const reach = REACH * height(ticks[0] as Phrase)
  const band = { ...grown(scale, reach), left: scale.left, right: Infinity }
  const marks: Array<Box> = [...drawings, ...fills].filter((mark) => contains(band, mark))
  let right = scale.right
  for (const mark of marks.concat(rules.filter((rule) => contains(band, rule))).sort(byLeft))
    if (mark.left < right + reach) right = Math.max(right, mark.right)
  return marks.some((mark) => mark.left < right) ? [{ ...band, top: scale.top - reach / 2, right: right + reach }] : []
}

/** A chart is a fill with a wide drawing in it, or a plot beside a scale. No phrase is in two. */
export function chartsOf(phrases: ReadonlyArray<Phrase>, page: PageContent): Array<Chart> {
  if (page.drawings.length + page.fills.length === 0) return []
  const charts: Array<Chart> = []
  let free = phrases
  const add = (frame: Box, isLabel: (phrase: Phrase) => boolean): void => {
    const labels = free.filter(isLabel)
    const rest = free.filter((phrase) => !isLabel(phrase))
    const inside = grown(frame, -INSET)
    const isBare = labels.reduce((sum, label) => sum + area(label), 0) < LABEL_COVER * area(frame)
    const isBeside = wordsOfAll(rest.filter((phrase) => overlapY(phrase, inside) > 0)).length >= FEWEST_BESIDE
    if (!isBare || !isBeside || count(wordsOfAll(labels), ({ text }) => isNumber(text)) < FEWEST_NUMBERS) return
    charts.push({ ...boundsOf([frame, ...labels]), labels })
    free = rest
  }
  const plots = widest(page.drawings)
  for (const frame of plots.length > 0 ? widest(page.fills) : []) {
    const isFilling = (plot: Box) => width(plot) > width(frame) / 2 && contains(frame, grown(plot, INSET))
    if (plots.some(isFilling)) add(frame, (phrase) => holdsMiddleOf(frame, phrase))
  }
  // The ticks of an upright axis are drawn one after another, which the cells of a table's column seldom are.
  const stacks = groupsOf(free, (tick, previous) => !tick.figure || !previous.figure || overlapX(previous, tick) <= 0)
  for (const plot of gather(stacks, (ticks) => plotBeside(ticks, page)).slice(0, MOST_SHAPES))
    add({ ...grown(plot, -INSET), left: plot.left }, (phrase) => contains(plot, phrase))
  return charts
}
