/** Tells a chart or a diagram from a table, though both have lines, shading and rows of figures. */
import { concatenated, count, most } from "../collections.ts"
import type { PageContent } from "../content.ts"
import {
  area,
  type Box,
  contains,
  grown,
  height,
  holdsMiddleOf,
  overlapX,
  overlapY,
  sharedArea,
  width,
} from "../geometry.ts"
import { textOfAll } from "../phrases.ts"
import { barCharts } from "../picture/bars.ts"
import { isNumber, isPeriod, isScale } from "../wording.ts"
import { type Cell, columnsIn, contentOf, hasValueCells, isFilled, type Table } from "./table.ts"

/** What is on a page besides its text and rules. */
export type Art = Pick<PageContent, "fills" | "drawings" | "images">

/** A table with this share of its cells filled, and so many, is not the scattered labels of a drawing. */
const DENSE = { share: 0.8, cells: 9 }
/** Text covers less of a bar than this, and more of a shaded cell. */
const BAR_COVER = 0.3
const SHAPE_SAMPLE = 50
const MIN_FOOT_TICKS = 4
/** In ems: a mark longer than this is more than an icon or a tick. */
const ICON = 1.6

export function isChart(table: Table, { fills, drawings, images }: Art, isGrid: boolean): boolean {
  const { rows } = table
  const cells = concatenated(rows.filter((row) => hasValueCells(row) || isNumber(textOfAll(row[0] as Cell))))
  const filled = count(cells, isFilled)
  const isDense = filled >= Math.max(DENSE.cells, DENSE.share * cells.length)
  const em = rows[rows.length >> 1]?.find(isFilled)?.[0]?.size ?? 0
  const text = contentOf(table)

  // It takes more shapes to outweigh a well-filled table, and one behind a cell is its background.
  const isShape = (mark: Box) =>
    sharedArea(mark, table) > 0 && !contains(grown(mark, em), table) && Math.max(width(mark), height(mark)) > ICON * em
  const isPlot = (mark: Box) => isShape(mark) && sharedArea(mark, table) > Math.max(area(mark) / 2, area(table) / 4)
  const isBlank = (shape: Box) => !text.some((phrase) => holdsMiddleOf(shape, phrase))
  const shapes = drawings.filter(isShape)
  if (isDense && shapes.length > filled / 2 && most(shapes.slice(0, SHAPE_SAMPLE), isBlank)) return true
  if (!isDense && (shapes.length > 1 || shapes.some(isPlot) || images.some(isPlot))) return true
  if (isDense && isGrid) return false

  // A scale falls down the page, where years are more likely a table's labels. Along the foot, it rises.
  const isAxis = (column: ReadonlyArray<Cell>) =>
    isScale(
      column.map(textOfAll).filter((tick) => !isPeriod(tick)),
      column.length,
    )
  const foot = (rows.at(-1) ?? []).filter(isFilled).map(textOfAll).reverse()
  const columns = columnsIn(rows)
  if (isDense ? columns.every(isAxis) : columns.some(isAxis) || (foot.length >= MIN_FOOT_TICKS && isScale(foot)))
    return true

  const isNear = (bar: Box) => overlapX(bar, table) > 0 && overlapY(bar, table) > -em
  const isBare = (bar: Box) => text.reduce((sum, phrase) => sum + sharedArea(bar, phrase), 0) < BAR_COVER * area(bar)
  const bars = fills.filter((fill) => overlapX(fill, table) <= width(table) - em)
  return bars.some(isNear) && barCharts(bars, [], isBare).some(isNear)
}
