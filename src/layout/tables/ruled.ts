/** Reads the tables that a grid of rules holds. */
import { boundsOf, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"
import { alignedTable, alignmentOf } from "./aligned.ts"
import { type Column, type Piece, pieceOf, type PlacedLine } from "./columns.ts"
import { type Band, columnAt, latticeOf } from "./lattice.ts"
import { count, type Group, share, splitWhere } from "./lists.ts"
import { linesOf, type Phrase, phraseOf, textOf } from "./phrases.ts"
import { cellsOf, holdsSeveralRows, rowsIn } from "./rows.ts"
import type { Grid } from "./ruling.ts"
import { blankRow, type Table, tableOf } from "./table.ts"
import { isCaption, isNote, startsLower } from "./wording.ts"

const MAX_TITLE_WORDS = 12
const MAX_SECTION_WORDS = 40
/** In ems: more room than this between two lines parts two cells. */
const CELL_GAP = 0.7

interface ReadBand extends Band {
  lines: Array<PlacedLine>
}

export function ruledTables(grid: Grid, words: ReadonlyArray<Word>): Array<Table> {
  const { columns, bands } = latticeOf(grid, words)
  if (columns.length < 2) return []
  const read = bands.map((band) => ({ ...band, lines: placedLines(band, columns, grid) }))
  return withoutAsides(read).map((part) => {
    const table = byRules(part, columns)
    if (!hidesColumns(part)) return table
    const alignment = alignmentOf(linesOf(table.rows.flat(2), grid.walls))
    return alignment.columns.length > (table.rows[0]?.length ?? 0) ? alignedTable(alignment, grid.floors) : table
  })
}

/** The first and last column of the cell that holds a column, going by the walls alone. */
function wallsAround(band: Band, column: number): [number, number] {
  const next = band.walled.indexOf(true, column + 1)
  return [band.walled.lastIndexOf(true, column), (next < 0 ? band.walled.length : next) - 1]
}

/** A missing wall joins two cells, unless each holds text of its own. */
function placedLines(band: Band, columns: ReadonlyArray<Column>, grid: Grid): Array<PlacedLine> {
  const lines = linesOf(
    band.words,
    grid.walls.filter((wall) => wall.from < band.bottom && wall.to > band.top),
  )
  const starts = [...band.walled]
  const phrases = lines.flatMap((line) => line.phrases)
  for (const [index, column] of columns.entries()) {
    if (starts[index]) continue
    const [first, last] = wallsAround({ ...band, walled: starts }, index)
    const inside = phrases.filter((phrase) => columnAt(columns, phrase) >= first && columnAt(columns, phrase) <= last)
    starts[index] =
      inside.some((phrase) => columnAt(columns, phrase) === index) &&
      inside.some((phrase) => phrase.right <= column.left + 1) &&
      inside.every((phrase) => phrase.right <= column.left + 1 || phrase.left >= column.left - 1)
  }
  const parted = { ...band, walled: starts }
  const spanOf = (phrase: Phrase) => wallsAround(parted, columnAt(columns, phrase))
  return lines.map((line) => ({
    ...line,
    pieces: splitWhere(line.phrases, (phrase, before) => spanOf(phrase)[0] !== spanOf(before)[0]).map((group) =>
      pieceOf(phraseOf(group.flatMap((phrase) => phrase.words) as Group<Word>), ...spanOf(group[0])),
    ),
  }))
}

const isOneCell = (band: ReadBand): boolean =>
  count(band.walled, Boolean) === 1 && band.lines.every((line) => line.pieces.every((piece) => piece.first === 0))

/** A frame may hold a caption, notes and several tables. */
function withoutAsides(bands: ReadonlyArray<ReadBand>): Array<Array<ReadBand>> {
  const textIn = (band: ReadBand) => textOf(band.lines[0]?.pieces.flatMap((piece) => piece.words) ?? [])
  const isAside = (band: ReadBand) =>
    count(band.walled, Boolean) === 1 &&
    (isCaption(textIn(band)) || isNote(textIn(band)) || (isOneCell(band) && band.words.length > MAX_SECTION_WORDS))
  return splitWhere(bands, (band, above) => isAside(band) || isAside(above))
    .filter(([first]) => !isAside(first))
    .map((part) =>
      part.slice(
        part.findIndex((band) => !isOneCell(band) || band.words.length <= MAX_TITLE_WORDS),
        part.findLastIndex((band) => !isOneCell(band)) + 1,
      ),
    )
    .filter((part) => part.length > 0)
}

/** Whether the walls enclose groups of columns: in one of them, most lines are several figures apart. */
function hidesColumns(bands: ReadonlyArray<ReadBand>): boolean {
  const pieces = bands.flatMap((band) => band.lines.flatMap((line) => line.pieces))
  const isSeveral = (piece: Piece) =>
    piece.words.some((word, index) => word.left - (piece.words[index - 1]?.right ?? Infinity) > piece.size) &&
    (linesOf(piece.words, [])[0]
      ?.phrases.slice(1)
      .some((phrase) => pieceOf(phrase, 0, 0).figure) ??
      false)
  return [...Map.groupBy(pieces, (piece) => piece.first).values()].some(
    (column) => column.length >= 3 && share(column, isSeveral) > 0.6,
  )
}

function byRules(bands: ReadonlyArray<ReadBand>, columns: ReadonlyArray<Column>): Table {
  const tall = tallCells(bands)
  const moved = new Set([...tall.values()].flat())
  const lineCount = bands.reduce((total, band) => total + band.lines.length, 0)
  const rows = bands.flatMap((band, index) => {
    const lines = band.lines
      .map((line) => ({ ...line, pieces: line.pieces.filter((piece) => !moved.has(piece)) }))
      .filter((line) => line.pieces.length > 0)
    const isWholeBody =
      lines.length >= 4 && lines.length > lineCount * 0.6 && count(bands, (each) => each.lines.length > 0) <= 3
    const isSplit = isWholeBody || (holdsSeveralRows(lines) && (index > 0 || bands.length === 1))
    const [first = blankRow(columns.length), ...rest] = (isSplit ? rowsIn(lines, columns) : [lines]).map((row) =>
      cellsOf(row, columns.length),
    )
    for (const piece of tall.get(band) ?? []) first[piece.first]?.push(...piece.words)
    return [first, ...rest]
  })
  return tableOf(rows, boundsOf(bands))
}

/** The pieces of the cells that span several bands, by the band where each cell starts. */
function tallCells(bands: ReadonlyArray<ReadBand>): Map<ReadBand, Array<Piece>> {
  const tall = new Map<ReadBand, Array<Piece>>()
  for (const column of bands[0]?.walled.keys() ?? []) {
    const stacks = splitWhere(bands, (band, above) => {
      const [first, last] = wallsAround(band, column)
      return (
        band.roofed.slice(first, last + 1).includes(true) ||
        String(wallsAround(above, column)) !== String([first, last])
      )
    })
    for (const stack of stacks.filter((each) => each.length > 1)) {
      const texts = stack.map((band) =>
        band.lines.flatMap((line) => line.pieces.filter((piece) => piece.first === column)),
      )
      if (!isOneText(texts, stack)) continue
      tall.set(stack[0], [...(tall.get(stack[0]) ?? []), ...texts.flat()])
    }
  }
  return tall
}

/** A missing floor joins cells, unless each holds text of its own. */
function isOneText(texts: ReadonlyArray<ReadonlyArray<Piece>>, bands: ReadonlyArray<Band>): boolean {
  const filled = texts.filter((pieces) => pieces.length > 0)
  if (filled.length < 2) return true
  const straddles = texts.some((pieces, index) =>
    pieces.some(
      (piece) =>
        Math.min(middleY(piece) - (bands[index]?.top ?? 0), (bands[index]?.bottom ?? 0) - middleY(piece)) <
        piece.size / 4,
    ),
  )
  const breaks = count(filled, ([piece], index) => {
    const above = filled[index - 1]?.at(-1)
    if (!above || !piece) return false
    return (
      (piece.figure && above.figure) ||
      piece.top - above.bottom > CELL_GAP * piece.size ||
      (filled.length > 3 && !startsLower(piece.text))
    )
  })
  return (straddles && filled.length <= 3) || breaks < (filled.length - 1) / 2
}
