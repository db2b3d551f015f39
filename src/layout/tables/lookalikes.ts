/** Tells tables from the other things that line up, by how full and straight their columns are. */
import { count, median, most } from "../collections.ts"
import { middleX } from "../geometry.ts"
import { isRuledAcross } from "./aligned.ts"
import { isChart, isRuledChart } from "./charts.ts"
import type { Column, Piece, PlacedLine } from "./columns.ts"
import { headerLength } from "./header.ts"
import {
  isContents,
  isDirectory,
  isFormula,
  isIndex,
  isList,
  isListing,
  isTagged,
  MOSTLY,
  type Texts,
} from "./kinds.ts"
import { concatenated, share } from "./lists.ts"
import { textOf } from "./phrases.ts"
import { OFF_LEVEL } from "./prose.ts"
import type { Run } from "./runs.ts"
import { type Art, type Cell, cellsIn, columnsIn, fullRowsIn, isFilled, type Table } from "./table.ts"
import { isFigure, isNumber } from "./wording.ts"

/** What marks some lines as a table, from the most telling to the least. */
type Evidence = "ruled and captioned" | "figures" | "ruled" | "captioned" | "none"

/** The weaker the evidence, the greater the share of cells that must hold text, and be in line with their column. */
const DEMANDS: Record<Evidence, { readonly filled: number; readonly inLine: number }> = {
  "ruled and captioned": { filled: 0.3, inLine: 0.3 },
  figures: { filled: 0.45, inLine: 0.65 },
  ruled: { filled: 0.45, inLine: 0.65 },
  captioned: { filled: 0.45, inLine: 0.85 },
  none: { filled: 0.7, inLine: 0.85 },
}
const FILLED_IN_GRID = 0.2
/** The least share of a table's rows that have more than one cell. */
const FULL_ROWS = 0.4
/** In ems: how far a cell may be out of line. Figures get more for their signs, and labels for their indents. */
const OUT_OF_LINE = { text: 0.4, figureOrLabel: 1.5 }
const EDGES: ReadonlyArray<(piece: Piece) => number> = [(piece) => piece.right, (piece) => piece.left, middleX]
const MIN_PLAIN_ROWS = 4
const MAX_KEY_WORDS = 4
/** In ems: columns of like pitch that are all wider than this are a page's. */
const MIN_PAGE_COLUMN = 8

const isBoldCell = (cell: Cell): boolean => cell.every((word) => word.style.bold)

export const isRuledTable = (table: Table, art: Art): boolean =>
  fullRowsIn(table).length > 1 && share(cellsIn(table), isFilled) >= FILLED_IN_GRID && !isRuledChart(table, art)

export function isAlignedTable(table: Table, run: Run, art: Art): boolean {
  const rows = fullRowsIn(table)
  if (rows.length < Math.max(2, FULL_ROWS * table.rows.length)) return false
  const columns = columnsIn(table).map((cells) => cells.map(textOf))
  const figureColumns = count(columns.slice(1), (texts) => isFigureColumn(texts, rows.length))
  const isRuled = isRuledAcross(run)
  const evidence = evidenceOf(isRuled, run.hasCaption, figureColumns > 0)
  const { filled, inLine } = DEMANDS[evidence]
  if (share(concatenated(rows), isFilled) < filled || shareInLine(run) < inLine || isChart(table, art)) return false
  if (evidence === "ruled and captioned") return true
  if (isList(columns) || isContents(table, columns) || isFormula(columns) || isListing(table)) return false
  if (!isRuled && !run.hasCaption && isIndex(run, columns)) return false
  if (evidence !== "figures" && (!hasLevelRows(run) || isTagged(columns))) return false
  if (evidence !== "figures" && evidence !== "captioned" && isDirectory(table)) return false
  if (evidence === "none") return isPlainTextTable(rows, run)
  if (rows.length > 2) return true
  // Any two lines may line up by chance.
  if (evidence === "figures") return !most(columns[0] ?? [], isFigure) && (figureColumns > 1 || isRuled)
  return isRuled && columns.length > 2 && headerLength(run.lines, run) > 0
}

function evidenceOf(isRuled: boolean, hasCaption: boolean, hasFigures: boolean): Evidence {
  if (isRuled && hasCaption) return "ruled and captioned"
  if (hasFigures) return "figures"
  if (isRuled) return "ruled"
  return hasCaption ? "captioned" : "none"
}

/** Unlike the columns of a page, whose lines meet only by chance. */
function hasLevelRows({ lines }: Run): boolean {
  const isLevel = ({ pieces, top, bottom, size }: PlacedLine) =>
    pieces.every((piece) => bottom - piece.bottom < OFF_LEVEL * size) ||
    pieces.every((piece) => piece.top - top < OFF_LEVEL * size)
  return (
    share(
      lines.filter((line) => line.pieces.length > 1),
      isLevel,
    ) > MOSTLY
  )
}

function isFigureColumn(texts: Texts, rowCount: number): boolean {
  const figures = count(texts, isFigure)
  return (
    texts.some(isNumber) && figures >= Math.min(texts.length - 1, (texts.length + 1) / 2) && figures >= rowCount / 3
  )
}

/** With no figures, rules or caption, it takes a bold header or short labels, and columns unlike a page's. */
function isPlainTextTable([header = [], ...body]: Table["rows"], { columns, lines }: Run): boolean {
  const pitches = columns.map(({ left, right }, index) => (columns[index + 1]?.left ?? right) - left)
  const isWide = ({ left, right }: Column) => right - left > (lines[0]?.size ?? 0) * MIN_PAGE_COLUMN
  const hasHeader = header.every(isBoldCell) && !body.some((row) => row.slice(1).filter(isFilled).some(isBoldCell))
  const hasKeys = share(body, ([stub = []]) => isFilled(stub) && stub.length <= MAX_KEY_WORDS) > MOSTLY
  const isLikePage = columns.every(isWide) && Math.min(...pitches) > Math.max(...pitches) / 2
  const isSentenceWithBlanks = lines.some(({ pieces }) => pieces.some(({ text }) => /^,(?:[ \p{L}]|$)/u.test(text)))
  if (isSentenceWithBlanks || (isLikePage && !(hasHeader && hasKeys))) return false
  return hasHeader ? body.length > 1 : hasKeys && body.length + 1 >= MIN_PLAIN_ROWS
}

/** The share of the body's cells that keep to their column's left edge, right edge or centre. */
function shareInLine(run: Run): number {
  const rows = run.lines.filter((line) => line.pieces.length > 1)
  const body = run.lines.slice(headerLength(run.lines, run)).filter((line) => line.pieces.length > 1)
  const pieces = concatenated((body.length > 1 ? body : rows).map((line) => line.pieces))
  const columns = [...Map.groupBy(pieces, (piece) => piece.first).values()]
  // One cell of each column is in line with itself.
  const inLine = columns.map((column, index) => Math.max(1, countInLine(column, index === 0)) - 1)
  return inLine.reduce((sum, each) => sum + each, 0) / (pieces.length - columns.length || 1)
}

function countInLine(column: ReadonlyArray<Piece>, areLabels: boolean): number {
  let best = 0
  for (const edge of EDGES) {
    const usual = median(column.map(edge))
    const isInLine = (piece: Piece) =>
      piece.last === piece.first &&
      Math.abs(edge(piece) - usual) <
        (piece.figure || areLabels ? OUT_OF_LINE.figureOrLabel : OUT_OF_LINE.text) * piece.size
    best = Math.max(best, count(column, isInLine))
    if (best === column.length) break
  }
  return best
}
