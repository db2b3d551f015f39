/** Tells tables from the other things that line up: lists, contents pages, equations, columns of text and chance. */
import { count, median, most } from "../collections.ts"
import { middleX } from "../geometry.ts"
import { isRuledAcross } from "./aligned.ts"
import { isChart, isRuledChart } from "./charts.ts"
import type { Column, Piece } from "./columns.ts"
import { headerLength } from "./header.ts"
import { pairs, share } from "./lists.ts"
import { isLeader, textOf } from "./phrases.ts"
import type { Run } from "./runs.ts"
import { type Art, type Cell, columnsIn, isFilled, type Table, wordsIn } from "./table.ts"
import { hasMathematics, isFigure, isMarker, isNumber } from "./wording.ts"

// The least share of cells that hold text: in a grid, among rows of figures, and among rows of plain text.
const FILLED = { ruled: 0.2, figures: 0.45, text: 0.7 }
// The least share of cells that are in line with their column.
const IN_LINE = { named: 0.3, marked: 0.65, plain: 0.85 }
/** In ems: how far a cell may be out of line. Figures get more, for their signs and decimals. */
const OUT_OF_LINE = { text: 0.4, figure: 1.5 }
const MIN_TEXT_ROWS = 4
const MAX_KEY_WORDS = 4
/** In ems: columns of like width that are all wider than this are a page's. */
const MIN_PAGE_COLUMN = 8

const fullRowsOf = (table: Table) => table.rows.filter((row) => count(row, isFilled) > 1)

const isBoldCell = (cell: Cell): boolean => cell.every((word) => word.style.bold)

export function isRuledTable(table: Table, art: Art): boolean {
  if (fullRowsOf(table).length < 2 || share(table.rows.flat(), isFilled) < FILLED.ruled) return false
  return !isRuledChart(table, art)
}

export function isAlignedTable(table: Table, run: Run, art: Art): boolean {
  const rows = fullRowsOf(table)
  const columns = columnsIn(table)
  if (rows.length < 2 || rows.length < table.rows.length * 0.4) return false
  if (isList(columns) || isContents(table, columns) || isFormula(columns)) return false

  const figureColumns = count(columns.slice(1), (cells) => isFigureColumn(cells, rows.length))
  const isRuled = isRuledAcross(run)
  const isMarked = figureColumns > 0 || isRuled || run.hasCaption
  if (share(rows.flat(), isFilled) < (isMarked ? FILLED.figures : FILLED.text)) return false
  const inLine =
    isRuled && run.hasCaption ? IN_LINE.named : figureColumns > 0 || isRuled ? IN_LINE.marked : IN_LINE.plain
  if (shareInLine(run) < inLine) return false

  const hasLabels = !most(columns[0] ?? [], (cell) => isFigure(textOf(cell)))
  const isEnough =
    figureColumns > 0
      ? rows.length > 2 || (hasLabels && (figureColumns > 1 || isRuled))
      : isMarked
        ? rows.length > 2 || (isRuled && (run.hasCaption || headerLength(run.lines, run) > 0))
        : isPlainTextTable(rows, run)
  return isEnough && !isChart(table, art)
}

function isFigureColumn(cells: ReadonlyArray<Cell>, rowCount: number): boolean {
  const texts = cells.map(textOf)
  const figures = count(texts, isFigure)
  return texts.some(isNumber) && figures >= texts.length / 2 && figures >= rowCount / 3
}

/** With no figures, rules or caption, it takes a bold header or short labels, and columns unlike a page's. */
function isPlainTextTable([header = [], ...body]: Table["rows"], { columns, lines }: Run): boolean {
  const pitches = columns.map(({ left, right }, index) => (columns[index + 1]?.left ?? right) - left)
  const isWide = ({ left, right }: Column) => right - left > (lines[0]?.size ?? 0) * MIN_PAGE_COLUMN
  if (columns.every(isWide) && Math.min(...pitches) > Math.max(...pitches) / 2) return false
  const hasHeader = header.every(isBoldCell) && !body.some((row) => row.slice(1).filter(isFilled).some(isBoldCell))
  const hasKeys = share(body, ([stub = []]) => isFilled(stub) && stub.length <= MAX_KEY_WORDS) > FILLED.text
  return hasHeader ? body.length > 1 : hasKeys && body.length + 1 >= MIN_TEXT_ROWS
}

/** The share of the body's cells that keep to their column's left edge, right edge or centre. */
function shareInLine(run: Run): number {
  const rows = run.lines.filter((line) => line.pieces.length > 1)
  const body = run.lines.slice(headerLength(run.lines, run)).filter((line) => line.pieces.length > 1)
  const pieces = (body.length > 1 ? body : rows).flatMap((line) => line.pieces)
  const columns = [...Map.groupBy(pieces, (piece) => piece.first).values()]
  const edges = [(piece: Piece) => piece.left, (piece: Piece) => piece.right, middleX]
  const inLine = columns.map((column, index) => {
    const counts = edges.map((edge) => {
      const usual = median(column.map(edge))
      // Labels are indented by their level.
      const slack = (piece: Piece) => (piece.figure || index === 0 ? OUT_OF_LINE.figure : OUT_OF_LINE.text) * piece.size
      return count(column, (piece) => piece.last === piece.first && Math.abs(edge(piece) - usual) < slack(piece))
    })
    // One cell of each column is in line with itself.
    return Math.max(1, ...counts) - 1
  })
  return inLine.reduce((sum, each) => sum + each, 0) / (pieces.length - columns.length || 1)
}

/** Markers or a count, each before a text. */
function isList([first = [], ...rest]: ReadonlyArray<ReadonlyArray<Cell>>): boolean {
  const labels = first.map(textOf)
  const isCount = labels.every((label, index) => Number(label) === Number(labels[0]) + index)
  const hasFigures = rest.some((cells) => most(cells, (cell) => isFigure(textOf(cell))))
  return (
    !hasFigures &&
    (isCount || share(labels, isMarker) > FILLED.text) &&
    (rest.length < 2 || rest.some((cells) => cells.length < first.length))
  )
}

/** Titles, each with a page number no lower than the last, under no heading but "Page". */
function isContents(table: Table, columns: ReadonlyArray<ReadonlyArray<Cell>>): boolean {
  const [titles = [], last = []] = columns.slice(-2).map((cells) => cells.map((cell) => textOf(cell).normalize("NFKC")))
  const pages = last.filter((text) => /^\d{1,4}$/.test(text)).map(Number)
  if (columns.length > 3 || pages.length < Math.max(2, last.length * 0.6) || most(titles, isFigure)) return false
  const isHeaded = /\p{L}{5}/u.test(last[0] ?? "") && !/page/i.test(last[0] ?? "") && !wordsIn(table).some(isLeader)
  return !isHeaded && share(pairs(pages), ([page, next]) => next >= page) >= 0.9
}

/** Equations, with or without their numbers. */
function isFormula(columns: ReadonlyArray<ReadonlyArray<Cell>>): boolean {
  const texts = columns.flat().map(textOf)
  return share(texts, hasMathematics) > 0.3 && !most(texts, (text) => /\p{L}{4}/u.test(text))
}
