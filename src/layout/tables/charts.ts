/** Tells a chart or a diagram from a table, though both have lines, shading and rows of figures. */
import { concatenated, count, most } from "../collections.ts"
import type { Fill } from "../content.ts"
import { area, type Box, height, holdsMiddleOf, overlapX, overlapY, sharedArea, width } from "../geometry.ts"
import { barCharts } from "../picture/bars.ts"
import { isNumber, isPeriod, isScale } from "../wording.ts"
import { encloses } from "./shading.ts"
import { type Art, type Cell, cellsIn, columnsIn, contentOf, isFilled, type Table, textOf } from "./table.ts"

/** A table with this share of its cells filled is not the scattered labels of a drawing. */
const DENSE = 0.8
const MIN_DENSE_CELLS = 9
/** Text covers less of a bar than this, and more of a shaded cell. */
const BAR_COVER = 0.3
const SHAPE_SAMPLE = 50
const MIN_FOOT_TICKS = 4
/** In ems: a mark longer than this is more than an icon or a tick. */
const ICON = 1.6

function isDense(table: Table): boolean {
  const isSection = ([label = [], ...rest]: ReadonlyArray<Cell>) => !rest.some(isFilled) && !isNumber(textOf(label))
  const cells = concatenated(table.rows.filter((row) => !isSection(row)))
  return count(cells, isFilled) >= Math.max(MIN_DENSE_CELLS, DENSE * cells.length)
}

/** Whether a grid is a chart's frame and gridlines. */
export const isRuledChart = (table: Table, art: Art): boolean =>
  isDense(table) ? isDrawnOver(table, art) : isChart(table, art)

export function isChart(table: Table, art: Art): boolean {
  const columns = columnsIn(table)
  // A scale falls down the page, where years are more likely a table's labels. Along the foot, it rises.
  const isAxis = (cells: ReadonlyArray<Cell>) =>
    isScale(
      cells.map(textOf).filter((text) => !isPeriod(text)),
      cells.length,
    )
  const foot = (table.rows.at(-1) ?? []).filter(isFilled).map(textOf).toReversed()
  const hasAxis = () => columns.some(isAxis) || (foot.length >= MIN_FOOT_TICKS && isScale(foot))
  if (isDense(table) ? columns.every(isAxis) : hasAxis()) return true
  return hasBars(table, art.fills) || isDrawnOver(table, art)
}

const sizeOf = ({ rows }: Table): number => rows[rows.length >> 1]?.find(isFilled)?.[0]?.size ?? 0

/** Whether curves, arrows or a picture lie among the text. It takes more of them to outweigh a well-filled table. */
function isDrawnOver(table: Table, { drawings, images }: Art): boolean {
  if (drawings.length + images.length === 0) return false
  const size = sizeOf(table)
  const isShape = (mark: Box) =>
    sharedArea(mark, table) > 0 && !encloses(mark, table, size) && Math.max(width(mark), height(mark)) > ICON * size
  const shapes = drawings.filter(isShape)
  if (!isDense(table)) {
    const isPlot = (mark: Box) => sharedArea(mark, table) > Math.max(area(mark) / 2, area(table) / 4)
    return shapes.length > 1 || [...shapes, ...images.filter(isShape)].some(isPlot)
  }
  // A shape behind a cell is its background.
  const cells = cellsIn(table).filter(isFilled)
  const isBare = (shape: Box) => !cells.some(([text]) => text && holdsMiddleOf(shape, text))
  return shapes.length > cells.length / 2 && most(shapes.slice(0, SHAPE_SAMPLE), isBare)
}

function hasBars(table: Table, fills: ReadonlyArray<Fill>): boolean {
  const reach = sizeOf(table)
  const isNear = (bar: Box) => overlapX(bar, table) > 0 && overlapY(bar, table) > -reach
  const isStripe = (fill: Box) => overlapX(fill, table) > width(table) - reach
  const bars = fills.filter((fill) => !isStripe(fill))
  if (!bars.some(isNear)) return false
  const text = contentOf(table)
  const isBare = (bar: Box) => text.reduce((sum, phrase) => sum + sharedArea(bar, phrase), 0) < BAR_COVER * area(bar)
  return barCharts(bars, [], isBare).some(isNear)
}
