/** Reads the tables that a grid of rules holds. */
import { isCaption } from "../../domain/designations.ts"
import { concatenated, count, gather, groupsOf, most, shareOfPairs } from "../collections.ts"
import { boundsOf, middleX, middleY } from "../geometry.ts"
import { keeping, type Lines, linesOf, phrasesIn } from "../lines.ts"
import { type Phrase, phrasesOf, textOfAll, wordsOfAll } from "../phrases.ts"
import { isBracketed, isNote, isNumber, startsLower } from "../wording.ts"
import { alignedTable } from "./aligned.ts"
import { runOf } from "./columns.ts"
import { type Band, bandsOf, cellAt, type Grid } from "./grids.ts"
import { headerLengthOf } from "./header.ts"
import { holdsSeveralRows, isLabelled, rowsBySpacing, rowsByText } from "./rows.ts"
import type { Columns } from "./run.ts"
import {
  type Cell,
  columnsIn,
  contentOf,
  isFilled,
  mergeAcross,
  rowOf,
  SAME_AS_ABOVE,
  type Table,
  tableOf,
} from "./table.ts"

/** The most words in a cell across the whole table: at its top, and between its rows. */
const MAX_WORDS = { title: 12, section: 40 }
/** In ems: more room than this between two lines or words parts two cells. */
const CELL_GAP = 0.7
/** A grid of at most a header, a body and a total does not rule its rows. */
const MAX_PARTS = 3
/** The share of a table's lines, or of a column's, and the least number, that show it to be ruled too coarsely. */
const BULK = { share: 0.6, lines: 3 }

export function ruledTables(grid: Grid, phrases: ReadonlyArray<Phrase>): Array<Table> {
  const { columns, bands } = bandsOf(grid, phrases)
  return (columns.length < 2 ? [] : withoutAsides(bands)).map((part) => {
    const table = byRules(part, columns)
    if (!columnsIn(table.rows).some(hidesColumns)) return table
    const run = runOf(linesOf(phrasesOf(wordsOfAll(contentOf(table)), grid.walls), grid.walls), grid.floors)
    const aligned = alignedTable(run, headerLengthOf(run))
    return (aligned.rows[0]?.length ?? 0) > (table.rows[0]?.length ?? 0) ? aligned : table
  })
}

/** A frame may hold captions, notes and several tables. */
function withoutAsides(bands: ReadonlyArray<Band>): Array<Array<Band>> {
  const isOneCell = ({ starts }: Band) => starts.lastIndexOf(true) === 0
  const bannerOf = (band: Band) => (isOneCell(band) ? phrasesIn(band.lines) : [])
  const isLonger = (band: Band, limit: number) => wordsOfAll(bannerOf(band)).length > limit
  const isAside = (band: Band) =>
    isOneCell(band) &&
    (isLonger(band, MAX_WORDS.section) || [isCaption, isNote].some((is) => is(textOfAll(bannerOf(band)))))
  return groupsOf(bands, (band, above) => isAside(band) || isAside(above))
    .map((part) =>
      part.slice(
        part.findIndex((band) => !isLonger(band, MAX_WORDS.title)),
        part.findLastIndex((band) => !isOneCell(band)) + 1,
      ),
    )
    .filter((part) => part.length > 0)
}

/** The parts of a line within a cell, if any stand well apart. */
const partsApart = ({ words, size }: Phrase): ReadonlyArray<Phrase> =>
  words.length > 1 && shareOfPairs(words, (word, next) => next.left - word.right > CELL_GAP * size) > 0
    ? phrasesIn(linesOf(phrasesOf(words)).slice(0, 1))
    : []

/** Whether two walls enclose several columns: most lines have a number well apart, or figures have headings apart. */
function hidesColumns(cells: ReadonlyArray<Cell>): boolean {
  const lines = concatenated(cells)
  const gapped = lines.map(partsApart).filter((parts) => parts.length > 1)
  const areHeadings = (parts: ReadonlyArray<Phrase>) => parts.length > 1 && parts.every(({ figure }) => !figure)
  if (cells[0]?.length === 1 && areHeadings(partsApart(lines[0] as Phrase)) && most(lines, ({ figure }) => figure))
    return true
  // A number in brackets shares its neighbour's cell, unless it has a heading of its own.
  const isOwn = ({ text }: Phrase) => isNumber(text) && (!isBracketed(text) || gapped.some(areHeadings))
  return (
    gapped.length >= Math.max(BULK.lines, BULK.share * lines.length) &&
    most(gapped, (parts) => parts.slice(1).some(isOwn))
  )
}

function byRules(bands: ReadonlyArray<Band>, columns: Columns): Table {
  const tall = gather(columns, (_, column) => tallCells(bands, column))
  const moved = new Set(gather(tall, ({ cell }) => cell))
  const lineCount = bands.reduce((total, band) => total + band.lines.length, 0)
  const isCoarse = count(bands, (band) => band.lines.length > 0) <= MAX_PARTS
  const rowsIn = (lines: Lines): Array<Lines> => {
    if (lines.length < 2) return [lines]
    if (holdsSeveralRows(lines)) return rowsByText(lines, columns)
    const isBody = isCoarse && lines.length > Math.max(BULK.lines, lineCount * BULK.share)
    const spaced = rowsBySpacing(lines, columns, isBody ? undefined : CELL_GAP)
    if (spaced?.every(isLabelled)) return spaced
    const rows = isBody ? rowsByText(lines, columns) : []
    return rows.length >= BULK.lines && rows.every(isLabelled) ? rows : [lines]
  }
  // Where walls are few, a missing one says little, unless the text is centred across it. A section's label is no value.
  const isWide = (phrase: Phrase): boolean => {
    const { first, last, size } = phrase
    const middle = ((columns[first]?.left ?? 0) + (columns[last]?.right ?? 0)) / 2
    const isWalled = ({ starts }: Band) => starts[last] === true
    return first > 0 && last > first && (Math.abs(middleX(phrase) - middle) < size || most(bands, isWalled))
  }
  const rows = gather(bands, (band) =>
    rowsIn(moved.size > 0 ? keeping(band.lines, (phrase) => !moved.has(phrase)) : band.lines).map((lines, index) => {
      const row = rowOf(lines, columns.length)
      for (const phrase of phrasesIn(lines)) if (isWide(phrase)) mergeAcross(row, phrase)
      for (const { stack, cell } of tall.filter((each) => each.stack.includes(band))) {
        const text = cell[0] as Phrase
        if (band === stack[0] && index === 0) {
          row[text.first] = cell
          if (isWide(text)) mergeAcross(row, text)
        } else if (row.some(isFilled)) row.fill(SAME_AS_ABOVE, text.first, (isWide(text) ? text.last : text.first) + 1)
      }
      return row
    }),
  )
  return tableOf(rows, boundsOf(bands))
}

/** The cells of a column that span a stack of bands. A missing floor joins cells, unless each holds its own text. */
function tallCells(bands: ReadonlyArray<Band>, column: number): Array<{ stack: ReadonlyArray<Band>; cell: Cell }> {
  const stacks = groupsOf(bands, (band, above) => {
    if (band.roofed[column]) return true
    const [cell, over] = [cellAt(band.starts, column), cellAt(above.starts, column)]
    return (
      cell.first !== over.first ||
      cell.last !== over.last ||
      band.roofed.slice(cell.first, cell.last + 1).includes(true)
    )
  })
  const isOwn = ({ first }: Phrase) => first === column
  const textIn = ({ lines }: Band) => phrasesIn(lines).filter(isOwn)
  return gather(
    stacks.filter((stack) => stack.length > 1),
    (stack) => {
      const parts = stack.map(textIn).filter(isFilled)
      const labelsRows = ({ lines }: Band) => holdsSeveralRows(lines.filter(({ phrases }) => phrases.some(isOwn)))
      const straddles = (band: Band) =>
        textIn(band).some((text) => Math.min(middleY(text) - band.top, band.bottom - middleY(text)) < text.size / 4)
      const isShort = parts.length <= MAX_PARTS
      const breaks = shareOfPairs(parts, (upper, lower) => {
        const [above, text] = [upper.at(-1) as Phrase, lower[0] as Phrase]
        return (
          (text.figure && above.figure) ||
          text.top - above.bottom > CELL_GAP * text.size ||
          !(isShort || startsLower(text.text))
        )
      })
      const isOneText = parts.length > 0 && (breaks < 1 / 2 || (isShort && stack.some(straddles)))
      return isOneText && !stack.some(labelsRows) ? [{ stack, cell: concatenated(parts) }] : []
    },
  )
}
