/** Finds bar charts, which are made of the same rectangles and lines as tables. */
import { ascending, distinct, gather, mapPairs, most } from "../../internal/collections.ts"
import type { Fill } from "../content.ts"
import { boundsOf, type Box, height, width } from "../geometry.ts"

/** Lengths that are this close, in points, are the same. */
const TOLERANCE = 2
/** How many different lengths make a chart. Bars that touch, and lines, could be a table's cells, so they need more. */
const MIN_LENGTHS = { pair: 2, apart: 3, touching: 6 }
/** From the start of one bar to that of the next, in bar thicknesses. */
const MAX_PITCH = { touching: 1.05, pair: 2.2 }
/** In points. */
const MIN_BROAD_BAR = 12
const MIN_STACK_COLOURS = 3

interface Direction {
  readonly base: (box: Box) => number
  readonly position: (box: Box) => number
  readonly length: (box: Box) => number
  readonly thickness: (box: Box) => number
}

const UP: Direction = { base: (box) => box.bottom, position: (box) => box.left, length: height, thickness: width }
const DOWN: Direction = { ...UP, base: (box) => box.top }
const RIGHT: Direction = { base: (box) => box.left, position: (box) => box.top, length: width, thickness: height }
const LEFT: Direction = { ...RIGHT, base: (box) => box.right }

/** Sets of boxes that stand on one base and are equally thick. */
const seriesOf = <A extends Box>(boxes: ReadonlyArray<A>, { base, thickness }: Direction): Array<Array<A>> => {
  const keyOf = (box: A) => Math.round(base(box)) * 2 ** 16 + Math.round(thickness(box) / TOLERANCE)
  return boxes.length < 2 ? [] : [...Map.groupBy(boxes, keyOf).values()].filter((series) => series.length > 1)
}

/** The steps from each different value to the next, smallest first. */
const stepsBetween = (values: Array<number>): Array<number> =>
  mapPairs(values.sort(ascending), (value, next) => next - value)
    .filter((step) => step > TOLERANCE)
    .sort(ascending)

const countLengths = (series: ReadonlyArray<Box>, { length }: Direction): number =>
  stepsBetween(series.map(length)).length + 1

function lengthsNeeded(bars: ReadonlyArray<Box>, direction: Direction): number {
  const steps = stepsBetween(bars.map(direction.position))
  const thickness = direction.thickness(bars[0] as Box)
  const pitch = (steps[steps.length >> 1] ?? 0) / thickness
  if (pitch <= MAX_PITCH.touching) return MIN_LENGTHS.touching
  // Broad columns with room between them are no shading, even if they are nearly alike.
  const areBroad = direction === UP && thickness >= MIN_BROAD_BAR && height(bars[0] as Box) > thickness
  if (areBroad || (bars.length === MIN_LENGTHS.pair && pitch <= MAX_PITCH.pair)) return MIN_LENGTHS.pair
  // The more stripes a table has, the likelier that a few differ.
  return Math.max(MIN_LENGTHS.apart, Math.log2(bars.length))
}

/** One bar, cut into parts of several colours and lengths. */
const isStack = (parts: ReadonlyArray<Fill>): boolean =>
  distinct(parts, ({ colour }) => colour) >= MIN_STACK_COLOURS && countLengths(parts, RIGHT) >= MIN_STACK_COLOURS

/** `uprights` are rules that may outline bars. `isBare` tells a bar from the shading behind a line of text. */
export function barCharts(fills: ReadonlyArray<Fill>, uprights: ReadonlyArray<Box>, isBare: (box: Box) => boolean) {
  const filled = gather([UP, DOWN, RIGHT, LEFT], (direction) =>
    seriesOf(fills, direction).filter((bars) => countLengths(bars, direction) >= lengthsNeeded(bars, direction)),
  )
  const outlined = seriesOf(uprights, UP).filter((lines) => countLengths(lines, UP) >= MIN_LENGTHS.touching)
  const stacks = seriesOf(fills, { ...DOWN, thickness: height }).filter(isStack)
  return [...filled, ...stacks, ...outlined].filter((bars) => most(bars, isBare)).map(boundsOf)
}
