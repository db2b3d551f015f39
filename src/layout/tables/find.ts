/** Finds the tables among a page's words and line art: those in a grid of rules, and those that only line up. */
import { concatenated, count, gather, most, share } from "../collections.ts"
import { area, holdsMiddleOf, middleX, middleY, overlapY, sharedArea } from "../geometry.ts"
import { type Lines, linesWithout, phrasesIn } from "../lines.ts"
import type { Margins } from "../margins.ts"
import { type Phrase, without, wordsOfAll } from "../phrases.ts"
import { byPlace, type Ruling, shadesOf, type Strokes, withShades } from "../ruling.ts"
import { isTableCaption, isTypedRule } from "../wording.ts"
import { alignedTable } from "./aligned.ts"
import type { Art } from "./charts.ts"
import { divides, gridsOf } from "./grids.ts"
import { headerLengthOf } from "./header.ts"
import { judgeGrid, judgeRun, type Verdict } from "./lookalikes.ts"
import { proseIn } from "./prose.ts"
import { ruledTables } from "./ruled.ts"
import { rulesAcross } from "./run.ts"
import { isRowLike, openingOf, runsIn } from "./runs.ts"
import { type Cell, cellsIn, columnsIn, contentOf, isCrowded, isFilled, type Row, type Table } from "./table.ts"

const MIN_CELLS = 3
/** In ems: the most room between a table and its caption. */
const CAPTION_GAP = 5
/** A grid of no more rows than this may be only a header. */
const HEADER_ROWS = 3
/** The share of a grid's phrases that a table must keep to take its place. */
const KEPT = 0.9
/** The share of a row's cells that a header fills, and a stray line of prose does not. */
const HEADED = 0.4

/**
 * The tables from top to bottom, with no word in two cells. Only a grid may take in a running head or foot.
 * `verdicts` gets one for everything that might have been a table.
 */
export function findTables(
  { head, body, foot }: Margins,
  drawn: Ruling,
  page: Art,
  verdicts: Array<Verdict>,
): Array<Table> {
  if (drawn.walls.length === 0 && count(body, isRowLike) < 2) return []
  const art = { fills: shadesOf(page.fills), drawings: page.drawings, images: page.images }
  const ruling = withShades(drawn, art.fills)

  const ruled: Array<Table> = []
  let free: ReadonlyArray<Phrase> = phrasesIn([...head, ...body, ...foot])
  // Small grids go first, so that a frame around a table does not take its text.
  for (const grid of gridsOf(ruling).sort((a, b) => area(a) - area(b))) {
    const inside = free.filter((phrase) => holdsMiddleOf(grid, phrase))
    for (const table of inside.length < MIN_CELLS ? [] : ruledTables(grid, inside)) {
      verdicts.push(judgeGrid(table, art))
      if (!verdicts.at(-1)?.accepted) continue
      ruled.push(table)
      free = without(free, contentOf(table))
    }
  }

  // A grid may enclose only part of its table, or crowd its figures. Then how the text lines up can do better.
  const grids = ruled.map((grid) => ({
    grid,
    lacks: lacksOf(grid, drawn.walls),
    crowded: cellsIn(grid).filter(isCrowded),
  }))
  const whole = grids.filter(({ lacks, crowded }) => lacks.length + crowded.length === 0).map(({ grid }) => grid)
  const found = findAligned(linesWithout(body, gather(whole, contentOf)), ruling.floors, art, verdicts)
  const keptBy = (table: Table, grid: Table) =>
    sharedArea(grid, table) > 0 ? 1 - without(contentOf(grid), contentOf(table)).length / contentOf(grid).length : 0
  const areMended = (crowded: ReadonlyArray<Cell>) =>
    crowded.length > 0 &&
    without(concatenated(crowded), concatenated(gather(found, cellsIn).filter((cell) => !isCrowded(cell)))).length === 0
  const aligned = found.filter((table) =>
    grids.every(({ grid, lacks, crowded }) => {
      const kept = keptBy(table, grid)
      return kept === 0 || (kept >= KEPT && lacks.some((lack) => table.rows.some(lack))) || areMended(crowded)
    }),
  )
  const rest = ruled.filter((grid) => aligned.every((table) => keptBy(table, grid) === 0))
  return [...rest, ...aligned].sort((a, b) => a.top - b.top)
}

const isDatum = (cell: Cell): boolean => cell.length > 0 && cell.every(({ datum }) => datum)

/** Tests for a row with what a grid seems to lack: its header, body or labels. Shading alone may lack any. */
function lacksOf(grid: Table, drawnWalls: Strokes): Array<(row: Row) => boolean> {
  const { rows } = grid
  const hasValue = (row: Row, test: (y: number) => boolean) =>
    row.slice(1).some((cell) => isFilled(cell) && cell.every((phrase) => test(middleY(phrase))))
  const header = (row: Row) => hasValue(row, (y) => y < grid.top) && share(row, isFilled) > HEADED
  const body = (row: Row) => hasValue(row, (y) => y > grid.bottom)
  const labels = ([stub = []]: Row) => isFilled(stub) && stub.every((phrase) => middleX(phrase) < grid.left)
  if (!drawnWalls.some((wall) => divides(wall, grid)))
    return [header, body, labels, (row) => row.length > (rows[0]?.length ?? 0)]
  return [
    ...(rows[0]?.slice(1).some(isDatum) ? [header] : []),
    ...(rows.length <= HEADER_ROWS && !cellsIn(grid).some(isDatum)
      ? [(row: Row) => body(row) && row.some(isDatum)]
      : []),
    ...(most(columnsIn(rows)[0] ?? [], isDatum) ? [labels] : []),
  ]
}

function findAligned(lines: Lines, drawn: Strokes, art: Art, verdicts: Array<Verdict>) {
  if (count(lines, isRowLike) < 2) return []
  const typed = phrasesIn(lines).filter(({ text }) => isTypedRule(text))
  const floors = drawn
    .concat(wordsOfAll(typed).map((word) => ({ at: middleY(word), from: word.left, to: word.right })))
    .sort(byPlace)
  const candidatesWithout = (aside: ReadonlyArray<Phrase>) =>
    runsIn(linesWithout(lines, aside), floors).map((run) => {
      const headerLength = headerLengthOf(run)
      const table = alignedTable(run, headerLength)
      return { run, headerLength, table, prose: rulesAcross(run) > 1 ? [] : proseIn(table) }
    })
  const first = candidatesWithout(typed)
  const running = gather(first, ({ prose }) => prose)
  // Prose that passed for a column is set aside, and what stood beside it is read again.
  return gather(running.length === 0 ? first : candidatesWithout([...typed, ...running]), (candidate) => {
    const { run, headerLength, table, prose } = candidate
    if (prose.length > 0) return []
    const hasCaption = lines.some(
      (line) => overlapY(line, table) > -CAPTION_GAP * line.size && isTableCaption(openingOf(line)),
    )
    verdicts.push(judgeRun(table, run, headerLength, hasCaption, art))
    return verdicts.at(-1)?.accepted ? [table] : []
  })
}
