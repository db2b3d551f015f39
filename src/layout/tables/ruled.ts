/** Reads the tables that a grid of rules holds. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, count, groupsOf, most, pairs, share } from "../collections.ts"
import { boundsOf, middleY } from "../geometry.ts"
import { linesOf } from "../lines.ts"
import { type Phrase, phrasesOf, wordsOfAll } from "../phrases.ts"
import type { Word } from "../word.ts"
import { isBracketed, isNote, isNumber, startsLower } from "../wording.ts"
import { alignedTable, alignmentOf } from "./aligned.ts"
import { type Column, type Piece, placedLine } from "./columns.ts"
import type { Grid } from "./grids.ts"
import { type Band, cellAt, latticeOf } from "./lattice.ts"
import { cellsOf, holdsSeveralRows, type Row, rowsIn } from "./rows.ts"
import { isLabelled, spacedRows } from "./spacing.ts"
import { blankRow, contentOf, type Table, tableOf } from "./table.ts"

// The most words in a cell across the whole table: at its top, and between its rows.
const MAX_TITLE_WORDS = 12
const MAX_SECTION_WORDS = 40
/** In ems: more room than this between two lines parts two cells. */
const CELL_GAP = 0.7
/** A grid of at most a header, a body and a total does not rule its rows. */
const MAX_PARTS = 3
/** The share of a table's lines, or of a column's, that shows it to be ruled too coarsely. */
const BULK = 0.6
const MIN_BULK_LINES = 3
const MIN_PROSE_LINES = 12
const MIN_PROSE_WORDS = 5

export function ruledTables(grid: Grid, phrases: ReadonlyArray<Phrase>): Array<Table> {
  const { columns, bands } = latticeOf(grid, phrases)
  if (columns.length < 2 || bands.some(holdsPageColumns)) return []
  return withoutAsides(bands).map((part) => {
    const table = byRules(part, columns)
    if (!hidesColumns(part)) return table
    const alignment = alignmentOf(linesOf(phrasesOf(wordsOfAll(contentOf(table)), grid.walls), grid.walls), grid.floors)
    return alignment.columns.length > (table.rows[0]?.length ?? 0) ? alignedTable(alignment) : table
  })
}

const piecesIn = (band: Band): Array<Piece> => concatenated(band.lines.map((line) => line.pieces))

/** A border and a rule between columns make a grid of a page's text, with long prose where labels would be. */
function holdsPageColumns(band: Band): boolean {
  if (band.lines.length < MIN_PROSE_LINES || bannerOf(band) || holdsSeveralRows(band.lines)) return false
  const labels = piecesIn(band).filter((piece) => piece.first === 0)
  const inMidSentence = count(labels, (piece) => piece.words.length >= MIN_PROSE_WORDS && startsLower(piece.text))
  return inMidSentence > Math.max(MIN_PROSE_LINES, band.lines.length / 3)
}

/** The words of a band that is one cell across the table. */
const bannerOf = (band: Band): Array<Word> | undefined =>
  band.starts.lastIndexOf(true) === 0 ? wordsOfAll(piecesIn(band)) : undefined

/** A frame may hold captions, notes and several tables. */
function withoutAsides(bands: ReadonlyArray<Band>): Array<Array<Band>> {
  const isAside = (band: Band) => {
    const words = bannerOf(band) ?? []
    const opening = words
      .slice(0, 3)
      .map(({ text }) => text)
      .join(" ")
    return isCaption(opening) || isNote(opening) || words.length > MAX_SECTION_WORDS
  }
  return groupsOf(bands, (band, above) => isAside(band) || isAside(above))
    .map((part) =>
      part.slice(
        part.findIndex((band) => (bannerOf(band)?.length ?? 0) <= MAX_TITLE_WORDS),
        part.findLastIndex((band) => !bannerOf(band)) + 1,
      ),
    )
    .filter((part) => part.length > 0)
}

const hasGap = ({ words, size }: Piece): boolean =>
  words.some((word, index) => index > 0 && word.left - (words[index - 1] as Word).right > CELL_GAP * size)

/** Whether walls enclose groups of columns: in one of them, most lines have a number well apart from the rest. */
function hidesColumns(bands: ReadonlyArray<Band>): boolean {
  const laterParts = ({ words }: Piece): Array<string> =>
    words.length < 2 ? [] : (linesOf(phrasesOf(words))[0]?.phrases.slice(1) ?? []).map(({ text }) => text)
  return [...Map.groupBy(concatenated(bands.map(piecesIn)), (piece) => piece.first).values()].some((column) => {
    const gapped = column.filter(hasGap)
    if (gapped.length < Math.max(MIN_BULK_LINES, BULK * column.length)) return false
    // A number in brackets shares its neighbour's cell, unless it has a heading of its own.
    const hasHeadings = gapped.some((piece) => !piece.figure && !laterParts(piece).some(isNumber))
    return most(gapped, (piece) =>
      laterParts(piece).some((text) => isNumber(text) && (hasHeadings || !isBracketed(text))),
    )
  })
}

function byRules(bands: ReadonlyArray<Band>, columns: ReadonlyArray<Column>): Table {
  const tall = tallCells(bands)
  const moved = new Set([...tall.values()].flat())
  const lineCount = bands.reduce((total, band) => total + band.lines.length, 0)
  const isCoarse = count(bands, (band) => band.lines.length > 0) <= MAX_PARTS
  const rowsOf = (lines: Row): Array<Row> => {
    if (lines.length < 2) return [lines]
    const isBody = isCoarse && lines.length > Math.max(MIN_BULK_LINES, lineCount * BULK)
    if (holdsSeveralRows(lines)) return rowsIn(lines, columns)
    const spaced = spacedRows(lines, columns, isBody ? undefined : CELL_GAP)
    if (spaced?.every(isLabelled)) return spaced
    const rows = isBody ? rowsIn(lines, columns) : []
    return rows.length >= MIN_BULK_LINES && rows.every(isLabelled) ? rows : [lines]
  }
  const rows = bands.flatMap((band) => {
    const lines = band.lines
      .map((line) =>
        placedLine(
          line,
          line.pieces.filter((piece) => !moved.has(piece)),
        ),
      )
      .filter((line) => line.pieces.length > 0)
    const [first = blankRow(columns.length), ...rest] = rowsOf(lines).map((row) => cellsOf(row, columns.length))
    for (const piece of tall.get(band) ?? []) first[piece.first]?.push(piece)
    return [first, ...rest]
  })
  return tableOf(rows, boundsOf(bands))
}

/** The pieces of the cells that span several bands, by the band where each cell starts. */
function tallCells(bands: ReadonlyArray<Band>): Map<Band, Array<Piece>> {
  const tall = new Map<Band, Array<Piece>>()
  for (const column of bands[0]?.starts.keys() ?? []) {
    if (bands.every((band, index) => index === 0 || band.roofed[column])) continue
    const stacks = groupsOf(bands, (band, above) => {
      const [cell, over] = [cellAt(band.starts, column), cellAt(above.starts, column)]
      return (
        cell.first !== over.first ||
        cell.last !== over.last ||
        band.roofed.slice(cell.first, cell.last + 1).includes(true)
      )
    })
    for (const stack of stacks.filter((each) => each.length > 1)) {
      const parts = stack
        .map((band) => ({ band, pieces: piecesIn(band).filter((piece) => piece.first === column) }))
        .filter(({ pieces }) => pieces.length > 0)
      if (isOneText(parts))
        tall.set(stack[0], [...(tall.get(stack[0]) ?? []), ...parts.flatMap(({ pieces }) => pieces)])
    }
  }
  return tall
}

/** A missing floor joins cells, unless each holds text of its own. */
function isOneText(parts: ReadonlyArray<{ readonly band: Band; readonly pieces: ReadonlyArray<Piece> }>): boolean {
  const isShort = parts.length <= MAX_PARTS
  const straddles = parts.some(({ band, pieces }) =>
    pieces.some((piece) => Math.min(middleY(piece) - band.top, band.bottom - middleY(piece)) < piece.size / 4),
  )
  if (parts.length < 2 || (isShort && straddles)) return true
  const breaks = share(pairs(parts), ([upper, lower]) => {
    const [above, piece] = [upper.pieces.at(-1), lower.pieces[0]]
    if (!above || !piece) return false
    return (
      (piece.figure && above.figure) ||
      piece.top - above.bottom > CELL_GAP * piece.size ||
      !(isShort || startsLower(piece.text))
    )
  })
  return breaks < 0.5
}
