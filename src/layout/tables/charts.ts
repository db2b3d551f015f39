/** Tells a chart or a diagram from a table, though both have lines, shading and rows of figures. */
import { count, median } from "../collections.ts"
import type { Fill } from "../content.ts"
import { area, type Box, height, overlapX, overlapY, sharedArea, width } from "../geometry.ts"
import { distinct, pairs, share } from "./lists.ts"
import { textOf } from "./phrases.ts"
import { encloses } from "./ruling.ts"
import { type Art, type Cell, columnsIn, isFilled, type Table, wordsIn } from "./table.ts"
import { isPeriod } from "./wording.ts"

/** A table with this share of its cells filled is not the scattered labels of a drawing. */
const DENSE = 0.8
const MIN_DENSE_CELLS = 9
const MIN_BARS = 3
const MIN_TICKS = 3
/** In ems: a mark longer than this is more than an icon or a tick. */
const ICON = 2.5

export const isDense = ({ rows }: Table): boolean =>
  count(rows.flat(), isFilled) >= MIN_DENSE_CELLS && share(rows.flat(), isFilled) >= DENSE

export function isChart(table: Table, art: Art): boolean {
  const size = median(wordsIn(table).map((word) => word.style.size))
  const columns = columnsIn(table)
  const axes = count(columns, isAxis)
  if (axes === columns.length || hasBars(table, art.fills, size)) return true
  const isWithin = (mark: Box) => overlapX(mark, table) > 0 && overlapY(mark, table) > 0 && !encloses(mark, table, size)
  const drawings = art.drawings.filter(isWithin)
  const isPlot = (mark: Box) => sharedArea(mark, table) > Math.max(area(mark) / 2, area(table) / 4)
  if (isDense(table))
    return drawings.some(
      (mark) =>
        isPlot(mark) && height(mark) > height(table) / 2 && width(mark) > width(table) / 2 && mark.segments > 12,
    )
  const shapes = count(drawings, (mark) => Math.max(width(mark), height(mark)) > ICON * size)
  return axes > 0 || shapes > 1 || [...drawings, ...art.images.filter(isWithin)].some(isPlot)
}

/** Numbers that fall by equal steps. */
function isAxis(cells: ReadonlyArray<Cell>): boolean {
  const ticks = cells
    .map(textOf)
    .filter((text) => /^\p{Sc}?[-−]?[\d,. ]+%?$/u.test(text) && !isPeriod(text))
    .map((text) => Number(text.replace("−", "-").replaceAll(/[^\d.-]/g, "")))
  const steps = pairs(ticks).map(([upper, lower]) => upper - lower)
  const step = median(steps)
  const even = count(steps, (each) => Math.abs(each - step) < step / 100)
  return ticks.length >= Math.max(MIN_TICKS, cells.length / 2) && even > steps.length * 0.7
}

function hasBars(table: Table, fills: ReadonlyArray<Fill>, reach: number): boolean {
  const isNear = (bar: Box) => overlapX(bar, table) > 0 && overlapY(bar, table) > -reach
  if (!fills.some(isNear)) return false
  return [...barSeries(fills, "top", height, width), ...barSeries(fills, "left", width, height)].some(
    (bars) => count(bars, isNear) > 1,
  )
}

/** The bars of a series have one colour and thickness, and more lengths than the shaded cells of a table have. */
function barSeries(
  fills: ReadonlyArray<Fill>,
  lane: keyof Box,
  thickness: (box: Box) => number,
  length: (box: Box) => number,
) {
  const alike = Map.groupBy(fills, (fill) => `${fill.colour} ${Math.round(thickness(fill))}`)
  const [start, end] = lane === "top" ? (["left", "right"] as const) : (["top", "bottom"] as const)
  return [...alike.values()].filter((bars) => {
    const lanes = distinct(bars, (bar) => Math.round(bar[lane]))
    const lengths = distinct(bars, (bar) => Math.round(length(bar)))
    const starts = new Set(bars.map((bar) => `${Math.round(bar[lane])} ${Math.round(bar[start])}`))
    const abut = bars.some((bar) => starts.has(`${Math.round(bar[lane])} ${Math.round(bar[end])}`))
    return !abut && lanes >= MIN_BARS && lengths >= Math.max(MIN_BARS, bars.length / 2)
  })
}
