/** Finds the charts that have other text beside them, whose lines would take in the charts' labels. */
import { count } from "../collections.ts"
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
import { byLeft } from "../rows.ts"
import type { Word } from "../word.ts"
import { phrasesOf } from "./phrases.ts"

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
/** In ems: the widest gap between a scale, its plot's marks and its labels. */
const REACH = 2.5
/** The steps of a scale differ by less than this share. */
const UNEVENNESS = 0.1

const isNumber = ({ text }: Word): boolean => /^\P{L}*\d\P{L}*$/u.test(text)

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

const valueOf = ({ text }: Word): number => Number.parseFloat(text.replace(/^[−–(]/, "-").replaceAll(/[\p{Sc},]/gu, ""))

const risesEvenly = (values: ReadonlyArray<number>): boolean => {
  const steps = values.slice(1).map((value, index) => value - (values[index] ?? value))
  const [first = 0] = steps
  return steps.every((step) => Math.abs(step - first) < UNEVENNESS * first)
}

const isScale = (stack: ReadonlyArray<Word>): boolean => {
  const upwards = stack.toSorted((a, b) => b.top - a.top)
  return risesEvenly(upwards.map(({ top }) => -top)) && risesEvenly(upwards.map(valueOf))
}

/** The ticks of an upright axis are drawn one after another, which the cells of a table's column seldom are. */
const scalesIn = (words: ReadonlyArray<Word>): Array<Array<Word>> => {
  const stacks: Array<Array<Word>> = []
  let stack: Array<Word> = []
  let previous: Word | undefined
  for (const word of words) {
    if (previous && previous.top !== word.top && overlapX(previous, word) > 0 && isNumber(word) && isNumber(previous)) {
      if (stack.at(-1) !== previous) stacks.push((stack = [previous]))
      stack.push(word)
    }
    previous = word
  }
  return stacks.filter((ticks) => ticks.length >= FEWEST_NUMBERS && isScale(ticks))
}

/** A scale, the marks that run on from its right, and room for their labels. None if the marks are only rules. */
const plotBeside = (ticks: ReadonlyArray<Word>, { drawings, fills, rules }: PageContent): Array<Box> => {
  const scale = boundsOf(ticks)
  const reach = REACH * height(ticks[0] ?? scale)
  const band = { ...grown(scale, reach), left: scale.left, right: Infinity }
  const marks = [...drawings, ...fills, ...rules].filter((mark) => contains(band, mark) && overlapY(mark, scale) >= 0)
  let right = scale.right
  for (const mark of marks.sort(byLeft)) if (mark.left < right + reach) right = Math.max(right, mark.right)
  const plot = { ...band, top: scale.top - reach / 2, right: right + reach }
  return [...drawings, ...fills].some((mark) => contains(band, mark) && mark.left < right) ? [plot] : []
}

/** No word is in two charts. */
export const chartsOf = (words: ReadonlyArray<Word>, page: PageContent): Array<Chart> => {
  const charts: Array<Chart> = []
  let free = words
  const add = (frame: Box, labels: ReadonlyArray<Word>): void => {
    const taken = new Set(labels)
    const rest = free.filter((word) => !taken.has(word))
    const inside = grown(frame, -INSET)
    const isBare = labels.reduce((sum, word) => sum + area(word), 0) < LABEL_COVER * area(frame)
    const isBeside = count(rest, (word) => overlapY(word, inside) > 0) >= FEWEST_BESIDE
    if (!isBare || !isBeside || count(labels, isNumber) < FEWEST_NUMBERS) return
    charts.push({ ...frame, labels })
    free = rest
  }

  for (const frame of framesOf(page))
    add(
      frame,
      free.filter((word) => holdsMiddleOf(frame, word)),
    )
  const scales = page.drawings.length + page.fills.length === 0 ? [] : scalesIn(free).slice(0, MOST_SHAPES)
  for (const plot of scales.flatMap((ticks) => plotBeside(ticks, page))) {
    const labels = phrasesOf(free)
      .filter((phrase) => contains(plot, phrase))
      .flatMap((phrase) => phrase.words)
    add(boundsOf([{ ...grown(plot, -INSET), left: plot.left }, ...labels]), labels)
  }
  return charts
}
