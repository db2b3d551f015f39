/** Tells tables from the other things that line up: charts, lists, contents pages, equations and columns of prose. */
import { area, type Box, height, holdsMiddleOf, middleX, sharedArea, width } from "../geometry.ts"
import type { Alignment } from "./aligned.ts"
import type { Piece } from "./columns.ts"
import { count, median, pairs, share } from "./lists.ts"
import { textOf } from "./phrases.ts"
import { encloses, type Stroke } from "./ruling.ts"
import { type Art, type Cell, isFilled, type Table } from "./table.ts"
import { isFigure, isMarker, isNumber } from "./wording.ts"

const fullRows = (table: Table) => table.rows.filter((row) => count(row, isFilled) > 1)

const columnsOf = (table: Table): Array<Array<Cell>> =>
  (table.rows[0] ?? []).map((_, column) => table.rows.map((row) => row[column] ?? []).filter(isFilled))

export function isRuledTable(table: Table, art: Art): boolean {
  const cells = table.rows.flat()
  const rows = fullRows(table)
  if (rows.length < 2 || share(cells, isFilled) < 0.2) return false
  return !isChart(table, art)
}

export function isAlignedTable(table: Table, alignment: Alignment, floors: ReadonlyArray<Stroke>, art: Art): boolean {
  const rows = fullRows(table)
  const columns = columnsOf(table)
  if (rows.length < 2 || rows.length < table.rows.length / 3 || share(rows.flat(), isFilled) < 0.4) return false
  if (!linesUp(alignment) || isChart(table, art) || isContents(table) || isFormula(table)) return false
  const content = columns.filter(
    (column) => share(column, (cell) => isMarker(textOf(cell))) < 0.7 || column !== columns[0],
  )
  if (content.length < 2) return false
  const figures = count(
    columns.slice(1),
    (column) => share(column, (cell) => isFigure(textOf(cell))) >= 0.5 && column.length > 1,
  )
  const isRuled = count(floors, (floor) => floor.to - floor.from > width(table) * 0.8) >= 2
  if (figures > 0) return rows.length >= 3 || figures >= 2 || isRuled
  if (isColumnsOfText(alignment)) return false
  return rows.length >= (isRuled ? 2 : columns.length > 2 ? 3 : 4)
}

/** Whether most cells share their column's left edge, right edge or centre. */
function linesUp({ lines }: Alignment): boolean {
  const pieces = lines
    .flatMap((line) => (line.pieces.length > 1 ? line.pieces : []))
    .filter((piece) => piece.first === piece.last)
  const columns = [...Map.groupBy(pieces, (piece) => piece.first).values()]
  const edges = [(piece: Piece) => piece.left, (piece: Piece) => piece.right, middleX]
  const inLine = columns.reduce((total, column) => {
    const counts = edges.map((edge) => {
      const usual = median(column.map(edge)) ?? 0
      return count(column, (piece) => Math.abs(edge(piece) - usual) < piece.size * (piece.figure ? 1.5 : 0.5))
    })
    return total + Math.max(...counts) - 1
  }, 0)
  return inLine >= (pieces.length - columns.length) * 0.5
}

function isColumnsOfText({ columns, lines }: Alignment): boolean {
  const pieces = lines.flatMap((line) => line.pieces)
  const size = lines[0]?.size ?? 0
  const widths = columns.map((column) => column.right - column.left)
  return Math.min(...widths) > size * 10 && Math.min(...widths) > Math.max(...widths) * 0.7 && pieces.length > 0
}

/** Titles, each with a page number no lower than the last. */
function isContents(table: Table): boolean {
  const columns = columnsOf(table)
  const last = (columns.at(-1) ?? []).map(textOf)
  const pages = last.filter((text) => /^\d{1,3}$/.test(text)).map(Number)
  if (columns.length > 3 || pages.length < 3 || pages.length < last.length * 0.7) return false
  const titles = (columns.at(-2) ?? []).map(textOf)
  return share(titles, isNumber) < 0.3 && share(pairs(pages), ([page, next]) => next >= page) >= 0.9
}

const isFormula = (table: Table): boolean =>
  share(table.rows.flat().filter(isFilled), (cell) => /[=∑∫∏√∂∈→⎛-⎭\ufffd{}]/u.test(textOf(cell))) > 0.3

function isChart(table: Table, art: Art): boolean {
  const words = table.rows.flat(2)
  const size = median(words.map((word) => word.style.size)) ?? 0
  const marks = [...art.drawings, ...art.images].filter(
    (mark) => sharedArea(mark, table) > area(mark) / 2 && !encloses(mark, table, size * 2),
  )
  const isPlot = (mark: Box) => width(mark) > width(table) / 3 && height(mark) > Math.max(size * 2, height(table) / 4)
  if (marks.some(isPlot) || art.drawings.filter((mark) => holdsMiddleOf(table, mark)).length > words.length * 2)
    return true
  const fills = art.fills.filter((fill) => sharedArea(fill, table) > 0)
  return hasBars(fills, "top", "bottom", width) || hasBars(fills, "left", "right", height)
}

/** Bars of one colour are equally thick, and end in more places than the cells of a table do. */
function hasBars(fills: Art["fills"], start: keyof Box, end: keyof Box, length: (box: Box) => number): boolean {
  const series = Map.groupBy(fills, (fill) => `${fill.colour} ${Math.round(fill[end] - fill[start])}`)
  return [...series.values()].some((bars) => {
    const lanes = new Set(bars.map((bar) => Math.round(bar[start]))).size
    const lengths = new Set(bars.map((bar) => Math.round(length(bar) / 2))).size
    const isApart = !bars.some((bar, index) => Math.abs(bar[start] - (bars[index - 1]?.[end] ?? 0)) < 1)
    return isApart && lanes >= 3 && lengths >= 3 && lengths >= bars.length * 0.5
  })
}
