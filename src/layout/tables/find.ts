/** Finds the tables among a page's words and line art: those in a grid of rules, and those that only line up. */
import { area, type Box, holdsMiddleOf, middleY, sharedArea } from "../geometry.ts"
import type { Word } from "../word.ts"
import { alignedTable, isRuledAcross } from "./aligned.ts"
import { divides, type Grid, gridsOf } from "./grids.ts"
import { concatenated, distinct } from "./lists.ts"
import { isAlignedTable, isRuledTable } from "./lookalikes.ts"
import { completes, lacksOf } from "./partial.ts"
import { linesOf } from "./phrases.ts"
import { proseIn } from "./prose.ts"
import { ruledTables } from "./ruled.ts"
import { byPlace, type Ruling, rulingOf, withShades } from "./ruling.ts"
import { runsOf } from "./runs.ts"
import { shadesOf } from "./shading.ts"
import { type Art, isFilled, type Table, wordsIn } from "./table.ts"
import { isTypedRule } from "./wording.ts"

const MIN_CELLS = 4

/** Words and art are in one upright frame. No word is in more than one cell. */
export function findTables(words: ReadonlyArray<Word>, page: Art): ReadonlyArray<Table> {
  if (words.length < MIN_CELLS) return []
  const art = { ...page, fills: shadesOf(page.fills) }
  const drawn = rulingOf(art.rules)
  const { floors, walls } = withShades(drawn, art.fills)
  // One shaded column among rules is a highlight, not a grid.
  const isGrid = (grid: Grid) =>
    distinct(grid.walls, ({ at }) => at) > 2 || drawn.walls.some((wall) => divides(wall, grid))
  const grids = findRuled(words, gridsOf({ floors, walls }).filter(isGrid), art).map((grid) => ({
    grid,
    lacks: lacksOf(grid, drawn.walls),
  }))
  const whole = grids.filter(({ lacks }) => lacks.length === 0).map(({ grid }) => grid)

  const rest = without(words, whole.map(wordsIn))
  const aligned = findAligned(rest, { floors, walls: drawn.walls }, whole, art).filter((table) =>
    grids.every(({ grid, lacks }) => !overlap(grid, table) || completes(table, grid, lacks)),
  )
  const ruled = grids.map(({ grid }) => grid).filter((grid) => !aligned.some((table) => overlap(grid, table)))
  return [...ruled, ...aligned].sort((a, b) => a.top - b.top)
}

const overlap = (grid: Table, table: Table): boolean =>
  sharedArea(grid, table) > 0 && !new Set(wordsIn(grid)).isDisjointFrom(new Set(wordsIn(table)))

function without(words: ReadonlyArray<Word>, taken: ReadonlyArray<ReadonlyArray<Word>>): ReadonlyArray<Word> {
  if (!taken.some(isFilled)) return words
  const gone = new Set(concatenated(taken))
  return words.filter((word) => !gone.has(word))
}

/** Small grids go first, so that a frame around a table does not take its words. */
function findRuled(words: ReadonlyArray<Word>, grids: ReadonlyArray<Grid>, art: Art): Array<Table> {
  const tables: Array<Table> = []
  let free = words
  for (const grid of grids.toSorted((a, b) => area(a) - area(b))) {
    const inside = free.filter((word) => holdsMiddleOf(grid, word))
    if (inside.length < MIN_CELLS) continue
    const found = ruledTables(grid, inside).filter((table) => isRuledTable(table, art))
    tables.push(...found)
    free = without(free, found.map(wordsIn))
  }
  return tables
}

function findAligned(words: ReadonlyArray<Word>, ruling: Ruling, taken: ReadonlyArray<Box>, art: Art): Array<Table> {
  const typed = words.filter((word) => isTypedRule(word.text))
  const floors = ruling.floors
    .concat(typed.map((word) => ({ at: middleY(word), from: word.left, to: word.right })))
    .sort(byPlace)
  const candidatesIn = (free: ReadonlyArray<Word>) =>
    runsOf(linesOf(free, ruling.walls), { floors, taken, pageHeight: art.height }).map((run) => {
      const table = alignedTable(run)
      return { run, table, prose: isRuledAcross(run) ? [] : proseIn(table) }
    })
  const first = candidatesIn(without(words, [typed]))
  const running = first.map(({ prose }) => prose).filter(isFilled)
  // Prose that passed for a column is set aside, and what stood beside it is read again.
  return (running.length === 0 ? first : candidatesIn(without(words, [typed, ...running])))
    .filter(({ run, table, prose }) => prose.length === 0 && isAlignedTable(table, run, art))
    .map(({ table }) => table)
}
