/** Finds the tables among a page's words and line art: those in a grid of rules, and those that only line up. */
import { concatenated, count, gather, most, share } from "../../internal/collections.ts"
import { byTop, holdsMiddleOf, middleX, middleY, overlapY, sharedArea } from "../geometry.ts"
import { type Lines, linesWithout, phrasesIn } from "../lines.ts"
import type { Margins } from "../margins.ts"
import { type Phrase, without, wordsOfAll } from "../phrases.ts"
import { byPlace, type Ruling, shadesOf, type Strokes, withShades } from "../ruling.ts"
import { isTableCaption, isTypedRule } from "../wording.ts"
import { alignedTable } from "./aligned.ts"
import { divides, gridsOf, ruledTables } from "./grids.ts"
import { type Art, judgeGrid, judgeRun, type Verdict } from "./lookalikes.ts"
import { proseIn } from "./prose.ts"
import { rulesAcross } from "./run.ts"
import { isRowLike, openingOf, runsIn } from "./runs.ts"
import { type Cell, cellsIn, columnsIn, contentOf, isCrowded, isFilled, type Row, type Table } from "./table.ts"

const MIN_CELLS = 3
/** In ems: the most room between a table and its caption. */
const CAPTION_GAP = 5
/** A grid of no more rows than this may be only a header. */
const HEADER_ROWS = 3
/** The share of a grid's phrases that other tables may leave out and still take its place. */
const LEFT_OUT = 0.1
/** The share of a row's cells that a header fills, and a stray line of prose does not. */
const HEADED = 0.4

/** From top to bottom, with no word in two cells. `verdicts` gets one for all that might have been a table. */
export function findTables(lines: Margins, drawn: Ruling, page: Art, verdicts: Array<Verdict>): Array<Table> {
  if (drawn.walls.length === 0 && count(lines.body, isRowLike) < 2) return []
  const art = { fills: shadesOf(page.fills), drawings: page.drawings, images: page.images }
  const ruling = withShades(drawn, art.fills)
  const accepts = (verdict: Verdict) => {
    verdicts.push(verdict)
    return verdict.accepted
  }

  // Only a grid may take in a running head or foot. Small ones go first, so that a frame does not take their text.
  let free: ReadonlyArray<Phrase> = phrasesIn([...lines.head, ...lines.body, ...lines.foot])
  const ruled = gather(gridsOf(ruling), (grid) => {
    const inside = free.filter((phrase) => holdsMiddleOf(grid, phrase))
    const tables =
      inside.length < MIN_CELLS ? [] : ruledTables(grid, inside).filter((each) => accepts(judgeGrid(each, art)))
    free = without(free, gather(tables, contentOf))
    return tables.map((table) => ({ table, lacks: lacksOf(table, drawn.walls) }))
  })

  // A grid may enclose only part of its table, or crowd its figures. Then how the text lines up can do better.
  const whole = gather(ruled, ({ table, lacks }) => (lacks.length === 0 ? contentOf(table) : []))
  const found = findAligned(linesWithout(lines.body, whole), ruling.floors, art, accepts)
  const shareLeft = (grid: Table, tables: ReadonlyArray<Table>) =>
    without(contentOf(grid), gather(tables, contentOf)).length / contentOf(grid).length
  const overlap = (grid: Table, table: Table) => sharedArea(grid, table) > 0 && shareLeft(grid, [table]) < 1
  const best = ruled.filter(({ table: grid, lacks }) => {
    const rivals = found.filter((table) => overlap(grid, table))
    return !rivals.some(({ rows }) => lacks.some((has) => rows.some(has))) || shareLeft(grid, rivals) > LEFT_OUT
  })
  const aligned = found.filter((table) => !best.some((each) => overlap(each.table, table)))
  const grids = ruled.map(({ table }) => table).filter((grid) => !aligned.some((table) => overlap(grid, table)))
  return [...grids, ...aligned].sort(byTop)
}

const isDatum = (cell: Cell): boolean => cell.length > 0 && cell.every(({ datum }) => datum)

/** Tests for a row with what a grid seems to lack: header, body, labels or columns. Shading alone may lack any. */
function lacksOf(grid: Table, drawnWalls: Strokes): Array<(row: Row) => boolean> {
  const isShading = !drawnWalls.some((wall) => divides(wall, grid))
  const [first = []] = grid.rows
  const hasValue = (row: Row, test: (phrase: Phrase) => boolean) =>
    row.slice(1).some((cell) => isFilled(cell) && cell.every(test))
  const lacks: Array<(row: Row) => boolean> = []
  if (isShading || first.slice(1).some(isDatum))
    lacks.push((row) => hasValue(row, (text) => middleY(text) < grid.top) && share(row, isFilled) > HEADED)
  if (isShading || (grid.rows.length <= HEADER_ROWS && !cellsIn(grid).some(isDatum)))
    lacks.push((row) => hasValue(row, (text) => middleY(text) > grid.bottom) && (isShading || row.some(isDatum)))
  if (isShading || most(columnsIn(grid.rows)[0] ?? [], isDatum))
    lacks.push(([stub = []]) => isFilled(stub) && stub.every((text) => middleX(text) < grid.left))
  if (isShading) lacks.push((row) => row.length > first.length)
  const crowded = concatenated(cellsIn(grid).filter(isCrowded))
  if (crowded.length > 0)
    lacks.push((row) => !row.some(isCrowded) && without(crowded, row.flat()).length < crowded.length)
  return lacks
}

function findAligned(lines: Lines, drawn: Strokes, art: Art, accepts: (verdict: Verdict) => boolean) {
  if (count(lines, isRowLike) < 2) return []
  const typed = phrasesIn(lines).filter(({ text }) => isTypedRule(text))
  const floors = drawn
    .concat(wordsOfAll(typed).map((word) => ({ at: middleY(word), from: word.left, to: word.right })))
    .sort(byPlace)
  const candidatesWithout = (aside: ReadonlyArray<Phrase>) =>
    runsIn(linesWithout(lines, aside), floors).map((run) => {
      const table = alignedTable(run)
      return { run, table, prose: rulesAcross(run) > 1 ? [] : proseIn(table) }
    })
  const first = candidatesWithout(typed)
  const running = gather(first, ({ prose }) => prose)
  const isCaptioned = (table: Table) =>
    lines.some((line) => overlapY(line, table) > -CAPTION_GAP * line.size && isTableCaption(openingOf(line)))
  // Prose that passed for a column is set aside, and what stood beside it is read again.
  return (running.length === 0 ? first : candidatesWithout([...typed, ...running]))
    .filter(({ run, table, prose }) => prose.length === 0 && accepts(judgeRun(table, run, isCaptioned(table), art)))
    .map(({ table }) => table)
}
