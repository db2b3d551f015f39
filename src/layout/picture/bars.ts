/** Finds bar charts, which are made of the same rectangles and lines as tables. */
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
const seriesOf = <A extends Box>(
  boxes: ReadonlyArray<A>,
  { base, thickness }: Pick<Direction, "base" | "thickness">,
): Array<Array<A>> =>
  [...Map.groupBy(boxes, (box) => Math.round(base(box))).values()]
    .filter((row) => row.length > 1)
    .flatMap((row) => [...Map.groupBy(row, (box) => Math.round(thickness(box) / TOLERANCE)).values()])
    .filter((series) => series.length > 1)

/** The steps from each different value to the next, smallest first. */
const stepsBetween = (values: ReadonlyArray<number>): Array<number> =>
  values
    .toSorted((a, b) => a - b)
    .map((value, index, sorted) => value - (sorted[index - 1] ?? value))
    .filter((step) => step > TOLERANCE)
    .sort((a, b) => a - b)

const countLengths = (series: ReadonlyArray<Box>, { length }: Direction): number =>
  stepsBetween(series.map(length)).length + 1

const lengthsNeeded = (bars: ReadonlyArray<Box>, direction: Direction): number => {
  const { position, thickness, length } = direction
  const steps = stepsBetween(bars.map(position))
  const pitch = (steps[steps.length >> 1] ?? 0) / thickness(bars[0] ?? boundsOf(bars))
  if (pitch <= MAX_PITCH.touching) return MIN_LENGTHS.touching
  // Broad columns with room between them are no shading, even if they are nearly alike.
  if (thickness(bars[0]!) >= MIN_BROAD_BAR && length(bars[0]!) > thickness(bars[0]!) && direction === UP)
    return MIN_LENGTHS.pair
  if (bars.length === MIN_LENGTHS.pair && pitch <= MAX_PITCH.pair) return MIN_LENGTHS.pair
  // The more stripes a table has, the likelier that a few differ.
  return Math.max(MIN_LENGTHS.apart, Math.log2(bars.length))
}

const isChart = (bars: ReadonlyArray<Box>, direction: Direction): boolean => {
  const lengths = countLengths(bars, direction)
  return lengths > 1 && lengths >= lengthsNeeded(bars, direction)
}

/** One bar, cut into parts of several colours and lengths. */
const isStack = (parts: ReadonlyArray<Fill>): boolean =>
  new Set(parts.map((part) => part.colour)).size >= MIN_STACK_COLOURS && countLengths(parts, RIGHT) >= MIN_STACK_COLOURS

/** `isBare` tells a bar from the shading behind a line of text. */
export const barCharts = (
  fills: ReadonlyArray<Fill>,
  rules: ReadonlyArray<Box>,
  isBare: (box: Box) => boolean,
): Array<Box> => {
  const uprights = rules.filter((rule) => height(rule) > width(rule))
  const filled = [UP, DOWN, RIGHT, LEFT].flatMap((direction) =>
    seriesOf(fills, direction).filter((bars) => isChart(bars, direction)),
  )
  const outlined = seriesOf(uprights, UP).filter((lines) => countLengths(lines, UP) >= MIN_LENGTHS.touching)
  const stacks = seriesOf(fills, { base: DOWN.base, thickness: height }).filter(isStack)
  return [...filled, ...stacks, ...outlined]
    .filter((bars) => bars.filter(isBare).length * 2 > bars.length)
    .map(boundsOf)
}
