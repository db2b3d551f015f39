/** Knows the kinds of text that line up and are no table: lists, contents pages, indexes, equations and programs. */
import { concatenated, count, most, pairs, share } from "../collections.ts"
import { isMarker } from "../markers.ts"
import { wordsOfAll } from "../phrases.ts"
import { hasCode, hasMathematics, isFigure, isStatement } from "../wording.ts"
import { endsInLeader } from "./rows.ts"
import type { Run } from "./runs.ts"
import { columnsIn, contentOf, fullRowsIn, isFilled, type Table, textOf } from "./table.ts"

// Shares of cells.
export const MOSTLY = 0.7
const NEARLY_ALL = 0.9
const MATHEMATICAL = 0.3
const CODED = 0.2
const DIRECTORY_ENTRIES = 0.25
const SEVERAL_PAGES = 0.05

/** The text of each filled cell in a column. */
export type Texts = ReadonlyArray<string>

/** Markers or section numbers, each before a text. */
export function isList([labels = [], ...rest]: ReadonlyArray<Texts>): boolean {
  const isCount = labels.every((label) => /^\d{1,3}(?:\.\d+)*$/.test(label))
  const hasRecords = rest.length > 1 && rest.every((texts) => texts.length >= MOSTLY * labels.length)
  return (isCount || share(labels, isMarker) > MOSTLY) && !hasRecords && !rest.some((texts) => most(texts, isFigure))
}

/** Titles, each with a page number no lower than the last, under no heading but "Page". */
export function isContents(table: Table, columns: ReadonlyArray<Texts>): boolean {
  if (columns.length > 4) return false
  const rows = fullRowsIn(table).map((row) => row.filter(isFilled).map(textOf))
  const isTwoUp = columns.length === 4 && arePages(columns[1] ?? []) && !most(columns[2] ?? [], isFigure)
  if (!isTwoUp && (columns.length > 3 || most(rows, (row) => isFigure(row.at(-2) ?? "")))) return false
  const last = isTwoUp ? (columns[3] ?? []) : rows.map((row) => row.at(-1) ?? "")
  return (!namesFigures(columns) || contentOf(table).some(endsInLeader)) && arePages(last)
}

/** Whether the last column has a heading, and not "Page". */
function namesFigures(columns: ReadonlyArray<Texts>): boolean {
  const [heading = ""] = columns.at(-1) ?? []
  return /\p{L}{5}/u.test(heading) && !/page/i.test(heading)
}

export const isIndex = (run: Run, columns: ReadonlyArray<Texts>): boolean =>
  (!namesFigures(columns) && leadsToPages(run)) || listsPagesByName(columns)

/** Entries in alphabetical order down one column and then the next, each with a page, and some with several. */
function listsPagesByName(columns: ReadonlyArray<Texts>): boolean {
  const cells = concatenated(columns)
  if (share(cells, (text) => /(?:^| )\d{1,3}, \d{1,3}$/.test(text)) < SEVERAL_PAGES) return false
  const entries = cells.filter((text) => !isFigure(text)).map((text) => text.toLowerCase())
  const hasPages = count(cells, (text) => /\d$/.test(text)) > MOSTLY * entries.length
  return hasPages && share(pairs(entries), ([entry, next]) => entry <= next) >= NEARLY_ALL
}

/** Entries in any order and any number of columns, whose only figures are page numbers at the end of leaders. */
function leadsToPages({ lines }: Run): boolean {
  const figures = concatenated(lines.map(({ pieces }) => pairs(pieces))).filter(([, piece]) => piece.figure)
  return share(figures, ([entry, { text }]) => endsInLeader(entry) && /^\d{1,4}(?:, \d+)*$/.test(text)) > MOSTLY
}

function arePages(texts: Texts): boolean {
  const pages = texts
    .map((text) => text.normalize("NFKC"))
    .filter((text) => /^\d{1,4}$/.test(text))
    .map(Number)
  return pages.length > texts.length / 2 && share(pairs(pages), ([page, next]) => next >= page) >= NEARLY_ALL
}

/** Entries that each open in bold, in every column. In a table only the header and the labels do. */
export function isDirectory(table: Table): boolean {
  const columns = columnsIn(table).map((cells) => ({
    cells: cells.length,
    entries: count(pairs(wordsOfAll(concatenated(cells))), ([word, next]) => word.style.bold && !next.style.bold),
  }))
  return (
    columns.every(({ cells, entries }) => entries > DIRECTORY_ENTRIES * cells) &&
    count(columns, ({ entries }) => entries > 1) > 1
  )
}

/** Equations, with or without their numbers, or a program's expressions. */
export function isFormula(columns: ReadonlyArray<Texts>): boolean {
  const texts = concatenated(columns)
  if (share(texts, hasCode) > CODED) return true
  return share(texts, hasMathematics) > MATHEMATICAL && !most(texts, (text) => /\p{L}{4}/u.test(text))
}

/** A program's lines, set in a fixed pitch with their values or comments in line. */
export const isListing = (table: Table): boolean =>
  table.rows.every((row) => row.every((cell) => cell.every(({ monospace }) => monospace))) &&
  most(table.rows, (row) => isStatement(textOf(concatenated(row))))
