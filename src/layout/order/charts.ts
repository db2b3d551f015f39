/** Finds the charts that have other text beside them, whose lines would take in the charts' labels. */
import { count, groupsOf, mapPairs, median } from "../collections.ts"
import type { PageContent } from "../content.ts"
import {
  area,
  boundsOf,
  type Box,
  contains,
  grown,
  height,
  holdsMiddleOf,
  overlapX,
  overlapY,
  width,
} from "../geometry.ts"
import { type Phrase, without, wordsOfAll } from "../phrases.ts"
import { isNumber, isScale } from "../wording.ts"

export interface Chart extends Box {
  readonly labels: ReadonlyArray<Phrase>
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
/** In ems: the widest gap between a scale, its plot's marks and its labels. */
const REACH = 2.5
/** The gaps between a scale's ticks differ by less than this share. */
const UNEVENNESS = 0.1

const widest = (boxes: ReadonlyArray<Box>): Array<Box> =>
  boxes
    .filter((box) => width(box) >= LEAST_PLOT)
    .sort((a, b) => width(b) - width(a))
    .slice(0, MOST_SHAPES)

const framesOf = ({ drawings, fills }: PageContent): Array<Box> => {
  const plots = widest(drawings)
  const holdsPlot = (frame: Box): boolean => {
    const inside = grown(frame, -INSET)
    return plots.some((plot) => contains(inside, plot) && width(plot) > PLOT_SPAN * width(frame))
  }
  return plots.length === 0 ? [] : widest(fills).filter(holdsPlot)
}

const isAxis = (stack: ReadonlyArray<Phrase>): boolean => {
  const ticks = stack.toSorted((a, b) => a.top - b.top)
  const pitches = mapPairs(ticks, (upper, lower) => lower.top - upper.top)
  const usual = median(pitches)
  return (
    pitches.every((pitch) => Math.abs(pitch - usual) < UNEVENNESS * usual) && isScale(ticks.map(({ text }) => text))
  )
}

/** The ticks of an upright axis are drawn one after another, which the cells of a table's column seldom are. */
const scalesIn = (phrases: ReadonlyArray<Phrase>): Array<Array<Phrase>> =>
  groupsOf(
    phrases,
    (tick, previous) => !tick.figure || !previous.figure || tick.top === previous.top || overlapX(previous, tick) <= 0,
  ).filter((ticks) => ticks.length >= FEWEST_NUMBERS && isAxis(ticks))

/** A scale, the marks that run on from its right, and room for their labels. None if the marks are only rules. */
const plotBeside = (ticks: ReadonlyArray<Phrase>, { drawings, fills, rules }: PageContent): Array<Box> => {
  const scale = boundsOf(ticks)
  const reach = REACH * height(ticks[0] ?? scale)
  const band = { ...grown(scale, reach), left: scale.left, right: Infinity }
  const marks = [...drawings, ...fills, ...rules].filter((mark) => contains(band, mark) && overlapY(mark, scale) >= 0)
  let right = scale.right
  for (const mark of marks.sort((a, b) => a.left - b.left))
    if (mark.left < right + reach) right = Math.max(right, mark.right)
  const plot = { ...band, top: scale.top - reach / 2, right: right + reach }
  return [...drawings, ...fills].some((mark) => contains(band, mark) && mark.left < right) ? [plot] : []
}

/** No phrase is in two charts. */
export const chartsOf = (phrases: ReadonlyArray<Phrase>, page: PageContent): Array<Chart> => {
  if (page.drawings.length + page.fills.length === 0) return []
  const charts: Array<Chart> = []
  let free = phrases
  const add = (frame: Box, labels: ReadonlyArray<Phrase>): void => {
    const rest = without(free, labels)
    const inside = grown(frame, -INSET)
    const isBare = labels.reduce((sum, label) => sum + area(label), 0) < LABEL_COVER * area(frame)
    const isBeside = wordsOfAll(rest.filter((phrase) => overlapY(phrase, inside) > 0)).length >= FEWEST_BESIDE
    if (!isBare || !isBeside || count(wordsOfAll(labels), ({ text }) => isNumber(text)) < FEWEST_NUMBERS) return
    charts.push({ ...frame, labels })
    free = rest
  }

  for (const frame of framesOf(page))
    add(
      frame,
      free.filter((phrase) => holdsMiddleOf(frame, phrase)),
    )
  for (const plot of scalesIn(free)
    .slice(0, MOST_SHAPES)
    .flatMap((ticks) => plotBeside(ticks, page))) {
    const labels = free.filter((phrase) => contains(plot, phrase))
    add(boundsOf([{ ...grown(plot, -INSET), left: plot.left }, ...labels]), labels)
  }
  return charts
}
