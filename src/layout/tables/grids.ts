/** Finds the grids in a page's ruling, and reads the tables that they hold. */
import { count, countPairs, gather, groupsOf, mapPairs, most, shareOfPairs } from "../../internal/collections.ts"
import { area, boundsOf, type Box, type Extent, middleX, middleY } from "../geometry.ts"
import { keeping, lineOf, type Lines, linesOf, phrasesIn, splitLine } from "../lines.ts"
import { isWalledOff, joinPhrases, type Phrase, phrasesOf, textOfAll, wordsOfAll } from "../phrases.ts"
import { byPlace, countBefore, passes, type Ruling, SNAP, type Stroke, type Strokes } from "../ruling.ts"
import type { Word } from "../word.ts"
import { areTwoNumbers, isBracketed, isNumber, opensAside, opensMidSentence } from "../wording.ts"
import { alignedTable } from "./aligned.ts"
import { runOf } from "./columns.ts"
import { holdsSeveralRows, isLabelled, rowsBySpacing, rowsByText } from "./rows.ts"
import type { Columns, Span } from "./run.ts"
import { columnsIn, contentOf, isFilled, mergeAcross, rowOf, SAME_AS_ABOVE, type Table, tableOf } from "./table.ts"

/** Floors and walls that touch one another. */
interface Grid extends Ruling, Box {}

/** The room between two neighbouring floors. */
interface Band extends Box {
  readonly lines: Lines
  /** For each column: whether a cell starts there. */
  readonly starts: ReadonlyArray<boolean>
  /** For each column: whether a floor is over it. */
  readonly roofed: ReadonlyArray<boolean>
}

/** More possible crossings than any table has: a map, or hatching. */
const MAX_CROSSINGS = 400_000
/** In points: no text fits between lines this close, so they are one doubled line. */
const DOUBLED = 4.2
/** In points: how far text may stand over a missing wall and still keep to one side. */
const OVERHANG = 1

/** The most words in a cell across the whole table: at its top, and between its rows. */
const MAX_WORDS = { title: 12, section: 40 }
/** In ems: more room than this between two lines or words parts two cells. */
const CELL_GAP = 0.7
/** A grid of at most a header, a body and a total does not rule its rows. */
const MAX_PARTS = 3
/** The share of a table's lines, or of a column's, and the least number, that show it to be ruled too coarsely. */
const BULK = { share: 0.6, lines: 3 }

/** The smallest come first. */
export function gridsOf(ruling: Ruling): Array<Grid> {
  if (ruling.floors.length * ruling.walls.length > MAX_CROSSINGS) return []
  const looseFloors = new Set(ruling.floors)
  const looseWalls = new Set(ruling.walls)
  const takeMeeting = (stroke: Stroke, loose: Set<Stroke>, met: Array<Stroke>) =>
    loose.forEach((other) => {
      if (passes(stroke, other.at, SNAP) && passes(other, stroke.at, SNAP) && loose.delete(other)) met.push(other)
    })
  const grids: Array<Grid> = []
  for (const seed of looseWalls) {
    looseWalls.delete(seed)
    const floors: Array<Stroke> = []
    const walls = [seed]
    for (let wall = 0, floor = 0; wall < walls.length; wall++) {
      takeMeeting(walls[wall] as Stroke, looseFloors, floors)
      while (floor < floors.length) takeMeeting(floors[floor++] as Stroke, looseWalls, walls)
    }
    const across = floors.map(({ at, from, to }) => ({ left: from, top: at, right: to, bottom: at }))
    const down = walls.map(({ at, from, to }) => ({ left: at, top: from, right: at, bottom: to }))
    const grid = { ...boundsOf(across.concat(down)), floors: floors.sort(byPlace), walls: walls.sort(byPlace) }
    if (walls.some((wall) => divides(wall, grid))) grids.push(grid)
  }
  return grids.sort((a, b) => area(a) - area(b))
}

/** Whether a wall stands inside a box, and not at its side. */
export const divides = ({ at, from, to }: Stroke, box: Box): boolean =>
  at > box.left + SNAP && at < box.right - SNAP && from < box.bottom && to > box.top

/** An open side of the grid is an edge too. */
function edgesOf(strokes: Strokes, start: number, end: number) {
  const all = [{ at: start, from: 0, to: 0 }, ...strokes, { at: end, from: 0, to: 0 }]
  return groupsOf(all, (stroke, before) => stroke.at - before.at > DOUBLED).map((group) => ({
    at: group.reduce((sum, stroke) => sum + stroke.at, 0) / group.length,
    isDrawnAt: (place: number) => group.some((stroke) => passes(stroke, place)),
  }))
}

function bandsOf(grid: Grid, phrases: ReadonlyArray<Phrase>): { columns: Columns; bands: Array<Band> } {
  const xs = edgesOf(grid.walls, grid.left, grid.right)
  const ys = edgesOf(grid.floors, grid.top, grid.bottom)
  const [innerXs, innerYs] = [xs.slice(1, -1), ys.slice(1, -1)]
  const columns = mapPairs(xs, (left, right) => ({ left: left.at, right: right.at }))
  const columnOf = (text: Extent) => countBefore(innerXs, middleX(text))
  const byRoof = Map.groupBy(phrases, (phrase) => ys[countBefore(innerYs, middleY(phrase))])
  const bands = mapPairs(ys, (roof, floor) => {
    const middle = (roof.at + floor.at) / 2
    const walls = grid.walls.filter((wall) => passes(wall, middle))
    // The edge of a shade parts two words. So does a column's, between numbers that fill their columns.
    const opensCell = (word: Word, before: Word) =>
      columnOf(before) !== columnOf(word) && (isWalledOff(before, word, walls) || areTwoNumbers(before.text, word.text))
    const lines = linesOf(byRoof.get(roof) ?? [], walls).map((line) => splitLine(line, opensCell))
    const walled = columns.map((_, column) => column === 0 || xs[column]?.isDrawnAt(middle) === true)
    // A missing wall joins two cells, unless the text of the row keeps to its columns without it.
    const starts = columns.map(({ left }, column) => {
      if (walled[column]) return true
      const { first, last } = cellAt(walled, column)
      const inside = phrasesIn(lines).filter((phrase) => first <= columnOf(phrase) && columnOf(phrase) <= last)
      const homes = new Set(inside.map(columnOf))
      const keepsClear = (phrase: Phrase) => phrase.right <= left + OVERHANG || phrase.left >= left - OVERHANG
      return homes.has(column) && homes.size > 1 && inside.every(keepsClear)
    })
    const spanOf = (phrase: Phrase) => cellAt(starts, columnOf(phrase))
    const placed = lines.map((line) => {
      const cells = groupsOf(line.phrases, (phrase, before) => spanOf(phrase).first !== spanOf(before).first)
      return lineOf(cells.map((cell) => ({ ...joinPhrases(cell), ...spanOf(cell[0]) })))
    })
    const roofed = columns.map((column) => roof.isDrawnAt(middleX(column)))
    return { left: grid.left, top: roof.at, right: grid.right, bottom: floor.at, lines: placed, starts, roofed }
  })
  return { columns, bands }
}

/** The columns of the cell that holds a column. */
function cellAt(starts: ReadonlyArray<boolean>, column: number): Span {
  const next = starts.indexOf(true, column + 1)
  return { first: starts.lastIndexOf(true, column), last: (next < 0 ? starts.length : next) - 1 }
}

export function ruledTables(grid: Grid, phrases: ReadonlyArray<Phrase>): Array<Table> {
  const { columns, bands } = bandsOf(grid, phrases)
  return (columns.length < 2 ? [] : withoutAsides(bands)).map((part) => {
    const table = byRules(part, columns)
    if (!columnsIn(table.rows).some(hidesColumns)) return table
    const run = runOf(linesOf(phrasesOf(wordsOfAll(contentOf(table)), grid.walls), grid.walls), grid.floors)
    const aligned = alignedTable(run)
    return (aligned.rows[0]?.length ?? 0) > (table.rows[0]?.length ?? 0) ? aligned : table
  })
}

/** A frame may hold captions, notes and several tables. */
function withoutAsides(bands: ReadonlyArray<Band>): Array<Array<Band>> {
  const isBanner = ({ starts }: Band) => starts.lastIndexOf(true) === 0
  const isLonger = (band: Band, limit: number) => isBanner(band) && wordsOfAll(phrasesIn(band.lines)).length > limit
  const isAside = (band: Band) =>
    isBanner(band) && (opensAside(textOfAll(phrasesIn(band.lines))) || isLonger(band, MAX_WORDS.section))
  const parts = groupsOf(bands, (band, above) => isAside(band) || isAside(above))
  for (const part of parts) {
    while (part[0] && isLonger(part[0], MAX_WORDS.title)) part.shift()
    part.length = part.findLastIndex((band) => !isBanner(band)) + 1
  }
  return parts.filter((part) => part.length > 0)
}

/** The parts of a line within a cell, if any stand well apart. */
const partsApart = ({ words, size }: Phrase): Array<Phrase> =>
  words.length > 1 && countPairs(words, (word, next) => next.left - word.right > CELL_GAP * size) > 0
    ? phrasesOf(words)
    : []

/** Whether two walls enclose several columns: figures have headings apart, or most lines have a number well apart. */
function hidesColumns(cells: ReadonlyArray<ReadonlyArray<Phrase>>): boolean {
  const lines = cells.flat()
  const headings = cells[0]?.length === 1 ? partsApart(lines[0] as Phrase) : []
  if (count(headings, ({ figure }) => !figure) > 1 && most(lines, ({ figure }) => figure)) return true
  // A number in brackets shares its neighbour's cell, unless it has a heading of its own.
  const isOwn = ({ text }: Phrase) => isNumber(text) && (headings.length > 1 || !isBracketed(text))
  const gapped = lines.map(partsApart).filter((parts) => parts.length > 1)
  const areMany = gapped.length >= Math.max(BULK.lines, BULK.share * lines.length)
  return areMany && most(gapped, (parts) => parts.slice(1).some(isOwn))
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

/** A missing floor joins a column's cells in a stack of bands, unless each holds its own text. */
function isOneCell(stack: ReadonlyArray<Band>, column: number): boolean {
  const isOwn = ({ first }: Phrase) => first === column
  const parts = stack.map(({ lines }) => phrasesIn(lines).filter(isOwn)).filter(isFilled)
  const labelsRows = ({ lines }: Band) => holdsSeveralRows(lines.filter(({ phrases }) => phrases.some(isOwn)))
  const isShort = parts.length <= MAX_PARTS
  const straddles = (text: Phrase) => stack.some(({ top }) => Math.abs(middleY(text) - top) < text.size / 4)
  // OCR misses a rule that is faint or lies on a dark fill, so there the words must show that they run on.
  const runsOn = (above: Phrase, text: Phrase) =>
    text.words[0].style.ocr
      ? !above.figure && opensMidSentence(text.text)
      : !(above.figure && text.figure) && (isShort || opensMidSentence(text.text))
  const areApart = (above: Phrase, text: Phrase) =>
    text.top - above.bottom > CELL_GAP * text.size || !runsOn(above, text)
  const breaks = shareOfPairs(parts, (upper, lower) => areApart(upper.at(-1) as Phrase, lower[0] as Phrase))
  return parts.length > 0 && (breaks < 1 / 2 || (isShort && parts.flat().some(straddles))) && !stack.some(labelsRows)
}

/** The cells of a column that span several bands. */
function tallCells(bands: ReadonlyArray<Band>, column: number) {
  const isClosed = (band: Band, above: Band) => {
    const [{ first, last }, over] = [cellAt(band.starts, column), cellAt(above.starts, column)]
    return first !== over.first || last !== over.last || band.roofed.slice(first, last + 1).includes(true)
  }
  return groupsOf(bands, (band, above) => band.roofed[column] || isClosed(band, above))
    .filter((stack) => stack.length > 1 && isOneCell(stack, column))
    .map((stack) => ({
      stack,
      cell: gather(stack, ({ lines }) => phrasesIn(lines)).filter(({ first }) => first === column),
    }))
}
