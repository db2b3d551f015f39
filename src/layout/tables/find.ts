/** Finds the tables among a page's words and line art: those in a grid of rules, and those that only line up. */
import { count, most } from "../collections.ts"
import { area, type Box, holdsMiddleOf, middleY, sharedArea } from "../geometry.ts"
import type { Word } from "../word.ts"
import { alignedTable } from "./aligned.ts"
import { isAlignedTable, isRuledTable } from "./lookalikes.ts"
import { linesOf, textOf } from "./phrases.ts"
import { proseIn } from "./prose.ts"
import { ruledTables } from "./ruled.ts"
import { gridsOf, type Ruling, rulingOf, SNAP } from "./ruling.ts"
import { runsOf } from "./runs.ts"
import { type Art, columnsIn, isFilled, type Table, wordsIn } from "./table.ts"
import { isFigure, isTypedRule } from "./wording.ts"

/** The fewest cells in a table. */
const MIN_CELLS = 4
/** A grid of no more rows than this may be only a table's header. */
const HEADER_ROWS = 3
/** How many times prose is set aside before the search is repeated. */
const PROSE_ROUNDS = 2

/** Words and art are in one upright frame. No word is in more than one cell. */
export function findTables(words: ReadonlyArray<Word>, art: Art): ReadonlyArray<Table> {
  if (words.length < MIN_CELLS) return []
  const drawn = rulingOf(art, false)
  const seen = art.fills.length > 0 ? rulingOf(art, true) : drawn
  const ruled = findRuled(words, seen, art)
  const { whole = [], doubtful = [] } = Object.groupBy(ruled, (table) =>
    mayBePart(table, drawn) ? "doubtful" : "whole",
  )
  const aligned = findAligned(
    without(words, whole.flatMap(wordsIn)),
    { floors: seen.floors, walls: drawn.walls },
    whole,
    art,
    PROSE_ROUNDS,
  )
  const wider = aligned.filter((table) =>
    doubtful.every((grid) => sharedArea(grid, table) === 0 || outgrows(table, grid)),
  )
  const kept = doubtful.filter((grid) => wider.every((table) => sharedArea(grid, table) === 0))
  return [...whole, ...kept, ...wider].sort((a, b) => a.top - b.top)
}

function without(words: ReadonlyArray<Word>, taken: ReadonlyArray<Word>): ReadonlyArray<Word> {
  if (taken.length === 0) return words
  const gone = new Set(taken)
  return words.filter((word) => !gone.has(word))
}

/** Small grids go first, so that a frame around a table does not take its words. */
function findRuled(words: ReadonlyArray<Word>, ruling: Ruling, art: Art): Array<Table> {
  const tables: Array<Table> = []
  let free = words
  for (const grid of gridsOf(ruling).sort((a, b) => area(a) - area(b))) {
    const inside = free.filter((word) => holdsMiddleOf(grid, word))
    if (inside.length < MIN_CELLS) continue
    const found = ruledTables(grid, inside).filter((table) => isRuledTable(table, art))
    tables.push(...found)
    free = without(free, found.flatMap(wordsIn))
  }
  return tables
}

/** Shading, a boxed header, or a box around the figures alone makes a grid of only a part of a table. */
function mayBePart(table: Table, drawn: Ruling): boolean {
  const isInner = ({ at, from, to }: Ruling["walls"][number]) =>
    at > table.left + SNAP && at < table.right - SNAP && from < table.bottom && to > table.top
  const hasFigures = (cells: ReadonlyArray<ReadonlyArray<Word>>) => most(cells, (cell) => isFigure(textOf(cell)))
  const isHeader = table.rows.length <= HEADER_ROWS && !hasFigures(table.rows.at(-1)?.filter(isFilled) ?? [])
  return !drawn.walls.some(isInner) || isHeader || hasFigures(columnsIn(table)[0] ?? [])
}

/** Whether a table has all the words of a grid, in as many columns, and further cells beside them. */
function outgrows(table: Table, grid: Table): boolean {
  const isOutside = (cell: ReadonlyArray<Word>) => isFilled(cell) && !cell.some((word) => holdsMiddleOf(grid, word))
  return (
    count(table.rows.flat(), isOutside) >= 2 &&
    without(wordsIn(grid), wordsIn(table)).length <= wordsIn(grid).length / 10
  )
}

function findAligned(
  words: ReadonlyArray<Word>,
  ruling: Ruling,
  taken: ReadonlyArray<Box>,
  art: Art,
  rounds: number,
): Array<Table> {
  const typed = words.filter((word) => isTypedRule(word.text))
  const floors = ruling.floors.concat(typed.map((word) => ({ at: middleY(word), from: word.left, to: word.right })))
  const runs = runsOf(linesOf(without(words, typed), ruling.walls), floors, taken)
  const candidates = runs.map((run) => {
    const table = alignedTable(run)
    return { run, table, prose: proseIn(table) }
  })
  const prose = candidates.flatMap((candidate) => candidate.prose)
  if (prose.length > 0 && rounds > 0) return findAligned(without(words, prose), ruling, taken, art, rounds - 1)
  return candidates
    .filter((each) => each.prose.length === 0 && isAlignedTable(each.table, each.run, art))
    .map(({ table }) => table)
}
