/** Reads the tables that a grid of rules holds. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, count, groupsOf, most, pairs, share } from "../collections.ts"
import { boundsOf, middleX, middleY } from "../geometry.ts"
import { linesOf } from "../lines.ts"
import { type Phrase, phrasesOf, wordsOfAll } from "../phrases.ts"
import type { Word } from "../word.ts"
import { isBracketed, isNote, isNumber, startsLower } from "../wording.ts"
import { alignedTable, alignmentOf } from "./aligned.ts"
import type { Column, Piece } from "./columns.ts"
import type { Grid } from "./grids.ts"
import { type Band, cellAt, latticeOf } from "./lattice.ts"
import { cellsOf, holdsSeveralRows, type Row, rowsIn } from "./rows.ts"
import { isLabelled, spacedRows } from "./spacing.ts"
import { columnsIn, contentOf, isFilled, mergeAcross, SAME_AS_ABOVE, type Table, tableOf, textOf } from "./table.ts"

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
    if (!hidesColumns(table)) return table
    const lines = linesOf(phrasesOf(wordsOfAll(contentOf(table)), grid.walls), grid.walls)
    const aligned = alignedTable(alignmentOf(lines, grid.floors))
    return (aligned.rows[0]?.length ?? 0) > (table.rows[0]?.length ?? 0) ? aligned : table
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
    const banner = bannerOf(band)
    const text = banner ? textOf(piecesIn(band)) : ""
    return isCaption(text) || isNote(text) || (banner?.length ?? 0) > MAX_SECTION_WORDS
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

/** The parts of a line within a cell that stand well apart. */
const partsOf = (phrase: Phrase): ReadonlyArray<Phrase> =>
  phrase.words.some(
    (word, index) => index > 0 && word.left - (phrase.words[index - 1] as Word).right > CELL_GAP * phrase.size,
  )
    ? (linesOf(phrasesOf(phrase.words))[0]?.phrases ?? [])
    : []

/** Whether two walls enclose several columns: most lines have a number well apart, or some do under headings apart. */
const hidesColumns = (table: Table): boolean =>
  columnsIn(table).some((cells) => {
    const lines = concatenated(cells)
    const gapped = lines.map(partsOf).filter((parts) => parts.length > 1)
    // A number in brackets shares its neighbour's cell, unless it has a heading of its own.
    const hasHeadings = gapped.some((parts) => parts.every(({ figure }) => !figure))
    const numbered = gapped.filter((parts) =>
      parts.slice(1).some(({ text }) => isNumber(text) && (hasHeadings || !isBracketed(text))),
    )
    const [heading, ...more] = cells[0] ?? []
    const subheadings = heading && more.length === 0 ? partsOf(heading) : []
    if (subheadings.length > 1 && subheadings.every(({ figure }) => !figure) && most(lines, ({ figure }) => figure))
      return true
    return gapped.length >= Math.max(MIN_BULK_LINES, BULK * lines.length) && numbered.length * 2 > gapped.length
  })

function byRules(bands: ReadonlyArray<Band>, columns: ReadonlyArray<Column>): Table {
  const tall = tallCells(bands)
  const moved = new Set(tall.flatMap(({ pieces }) => pieces))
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
  // Where walls are few, a missing one says little, unless the text is centred across it. A section's label is no value.
  const isWide = (piece: Piece): boolean => {
    if (piece.first === piece.last || piece.first === 0) return false
    const [left, right] = [columns[piece.first]?.left ?? 0, columns[piece.last]?.right ?? 0]
    return (
      Math.abs(middleX(piece) - (left + right) / 2) < piece.size ||
      most(bands, ({ starts }) => starts[piece.last] === true)
    )
  }
  const rows = bands.flatMap((band) => {
    const lines = band.lines
      .map((line) => ({ ...line, pieces: line.pieces.filter((piece) => !moved.has(piece)) }))
      .filter((line) => line.pieces.length > 0)
    const own = rowsOf(lines).map((row) => {
      const cells = cellsOf(row, columns.length)
      for (const { pieces } of row)
        for (const piece of pieces) if (isWide(piece)) mergeAcross(cells, piece.first, piece.last)
      return cells
    })
    for (const { stack, pieces } of tall) {
      const [piece] = pieces
      if (!piece || !stack.includes(band)) continue
      for (const cells of own) {
        if (band === stack[0] && cells === own[0]) {
          cells[piece.first] = pieces
          if (isWide(piece)) mergeAcross(cells, piece.first, piece.last)
        } else if (cells.some(isFilled))
          cells.fill(SAME_AS_ABOVE, piece.first, isWide(piece) ? piece.last + 1 : piece.first + 1)
      }
    }
    return own
  })
  return tableOf(rows, boundsOf(bands))
}

interface TallCell {
  readonly stack: ReadonlyArray<Band>
  readonly pieces: ReadonlyArray<Piece>
}

/** The cells that span several bands. */
function tallCells(bands: ReadonlyArray<Band>): Array<TallCell> {
  const tall: Array<TallCell> = []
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
      const isColumn = parts.some(({ band, pieces }) => pieces.length > 1 && labelsRows(pieces, band))
      if (isOneText(parts) && !isColumn) tall.push({ stack, pieces: parts.flatMap(({ pieces }) => pieces) })
    }
  }
  return tall
}

/** Whether the pieces are each in one of the several rows that a band holds. */
const labelsRows = (pieces: ReadonlyArray<Piece>, { lines }: Band): boolean =>
  holdsSeveralRows(lines.filter((line) => line.pieces.some((piece) => pieces.includes(piece))))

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
