/** Tells tables from the other things that line up, by how full and straight their columns are. */
import { concatenated, count, median, most, share } from "../collections.ts"
import { type Box, middleX } from "../geometry.ts"
import { isAmount, wordsOfAll } from "../phrases.ts"
import { isFigure, isMeasured, isNumber, isPeriod } from "../wording.ts"
import { isRuledAcross } from "./aligned.ts"
import { isChart, isRuledChart } from "./charts.ts"
import type { Column, Piece, PlacedLine } from "./columns.ts"
import { isContents, isDirectory, isFormula, isIndex, isList, isListing, MOSTLY, type Texts } from "./kinds.ts"
import { OFF_LEVEL } from "./prose.ts"
import { hasValues, isWhole } from "./rows.ts"
import type { Run } from "./runs.ts"
import { type Art, type Cell, cellsIn, columnsIn, fullRowsIn, isFilled, type Table, textOf } from "./table.ts"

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

/** Whether something is a table, and the rule that says so. */
export interface Verdict extends Box {
  readonly accepted: boolean
  readonly rule: string
}

interface Candidate {
  readonly table: Table
  readonly run: Run
  readonly art: Art
  /** The rows with text in more than one cell. */
  readonly rows: Table["rows"]
  readonly columns: ReadonlyArray<Texts>
  readonly figureColumns: number
  readonly isRuled: boolean
  readonly evidence: Evidence
}

type Rule<Subject> = readonly [verdict: "accept" | "refuse", name: string, applies: (subject: Subject) => boolean]

// The first rule that applies decides.

const GRID_RULES: ReadonlyArray<Rule<Pick<Candidate, "table" | "art">>> = [
  ["refuse", "one row", ({ table }) => fullRowsIn(table).length < 2],
  ["refuse", "too empty", ({ table }) => share(cellsIn(table), isFilled) < FILLED_IN_GRID],
  ["refuse", "chart", ({ table, art }) => isRuledChart(table, art)],
  ["accept", "grid", () => true],
]

const RUN_RULES: ReadonlyArray<Rule<Candidate>> = [
  ["refuse", "too few full rows", ({ rows, table }) => rows.length < Math.max(2, FULL_ROWS * table.rows.length)],
  ["refuse", "too empty", ({ rows, evidence }) => share(concatenated(rows), isFilled) < DEMANDS[evidence].filled],
  ["refuse", "out of line", ({ run, evidence }) => !isOneRecord(run) && shareInLine(run) < DEMANDS[evidence].inLine],
  ["refuse", "chart", ({ table, art }) => isChart(table, art)],
  ["accept", "ruled and captioned", ({ evidence }) => evidence === "ruled and captioned"],
  ["refuse", "list", ({ columns }) => isList(columns)],
  ["refuse", "contents", ({ table, columns }) => isContents(table, columns)],
  ["refuse", "formula", ({ columns }) => isFormula(columns)],
  ["refuse", "listing", ({ table }) => isListing(table)],
  ["refuse", "index", ({ run, columns, isRuled }) => !isRuled && !run.hasCaption && isIndex(run, columns)],
  ["accept", "rows of figures", ({ rows, evidence }) => evidence === "figures" && rows.length > 2],
  ["accept", "two rows of figures", (candidate) => candidate.evidence === "figures" && isPairOfRows(candidate)],
  ["refuse", "two lines", ({ evidence }) => evidence === "figures"],
  ["refuse", "rows not level", ({ run }) => !hasLevelRows(run)],
  ["refuse", "directory", ({ table, evidence }) => evidence !== "captioned" && isDirectory(table)],
  ["accept", "header or labels", ({ rows, run, evidence }) => evidence === "none" && isPlainTextTable(rows, run)],
  ["refuse", "nothing marks a table", ({ evidence }) => evidence === "none"],
  ["accept", "ruled or captioned", ({ rows }) => rows.length > 2],
  [
    "accept",
    "ruled header and row",
    ({ run, columns, isRuled }) => isRuled && columns.length > 2 && run.headerLength > 0,
  ],
  ["refuse", "two lines", () => true],
]

function decide<Subject extends { readonly table: Table }>(
  rules: ReadonlyArray<Rule<Subject>>,
  subject: Subject,
): Verdict {
  const [verdict, rule] = rules.find((each) => each[2](subject)) as Rule<Subject>
  const { left, top, right, bottom } = subject.table
  return { left, top, right, bottom, accepted: verdict === "accept", rule }
}

export const judgeGrid = (table: Table, art: Art): Verdict => decide(GRID_RULES, { table, art })

export function judgeRun(table: Table, run: Run, art: Art): Verdict {
  const rows = fullRowsIn(table)
  const columns = columnsIn(table).map((cells) => cells.map(textOf))
  const figureColumns = count(columns.slice(1), (texts) => isFigureColumn(texts, rows.length))
  const isRuled = isRuledAcross(run)
  const evidence = evidenceOf(isRuled, run.hasCaption, figureColumns > 0)
  return decide(RUN_RULES, { table, run, art, rows, columns, figureColumns, isRuled, evidence })
}

/** Any two lines may line up by chance. */
const isPairOfRows = ({ columns, figureColumns, isRuled }: Candidate): boolean =>
  (!most(columns[0] ?? [], isFigure) ||
    columns.every(([year = "", value = ""]) => isPeriod(year) && isMeasured(value))) &&
  (figureColumns > 1 || isRuled)

/** One row of figures under a header, which gives nothing to be in line with. */
const isOneRecord = ({ lines, headerLength }: Run): boolean => {
  const [row, ...more] = lines.slice(headerLength).filter(hasValues)
  return headerLength > 0 && more.length === 0 && row !== undefined && isWhole(row) && count(row.pieces, isAmount) > 2
}

const isBoldCell = (cell: Cell): boolean => cell.every(({ bold }) => bold)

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
  const hasKeys = share(body, ([stub = []]) => isFilled(stub) && wordsOfAll(stub).length <= MAX_KEY_WORDS) > MOSTLY
  const isLikePage = columns.every(isWide) && Math.min(...pitches) > Math.max(...pitches) / 2
  if (isLikePage && !(hasHeader && hasKeys)) return false
  return hasHeader ? body.length > 1 : hasKeys && body.length + 1 >= MIN_PLAIN_ROWS
}

/** The share of the body's cells that keep to their column's left edge, right edge or centre. */
function shareInLine(run: Run): number {
  const rows = run.lines.filter((line) => line.pieces.length > 1)
  const body = run.lines.slice(run.headerLength).filter((line) => line.pieces.length > 1)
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
