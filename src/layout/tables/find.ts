/** Finds the tables among a page's words and line art: first those in a grid of rules, then those that line up. */
import { area, boundsOf, holdsMiddleOf, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"
import { alignedTable } from "./aligned.ts"
import { isAlignedTable, isRuledTable } from "./lookalikes.ts"
import { linesOf } from "./phrases.ts"
import { ruledTables } from "./ruled.ts"
import { gridsOf, type Ruling, rulingIn, rulingOf } from "./ruling.ts"
import { runsOf } from "./runs.ts"
import type { Art, Table } from "./table.ts"
import { isTypedRule } from "./wording.ts"

/** In points: how far outside its text a table's own rules may lie. */
const MARGIN = 12

/** Words and art are in one upright frame. No word is in more than one cell. */
export function findTables(words: ReadonlyArray<Word>, art: Art): ReadonlyArray<Table> {
  const ruling = rulingOf(art)
  const ruled = findRuled(words, ruling, art)
  return [...ruled, ...findAligned(outside(ruled, words), ruling, ruled, art)].sort((a, b) => a.top - b.top)
}

function outside(tables: ReadonlyArray<Table>, words: ReadonlyArray<Word>): ReadonlyArray<Word> {
  if (tables.length === 0) return words
  const taken = new Set(tables.flatMap((table) => table.rows.flat(2)))
  return words.filter((word) => !taken.has(word))
}

/** Small grids go first, so that a frame around a table does not take its words. */
function findRuled(words: ReadonlyArray<Word>, ruling: Ruling, art: Art): Array<Table> {
  const tables: Array<Table> = []
  let free = words
  for (const grid of gridsOf(ruling).sort((a, b) => area(a) - area(b))) {
    if (grid.floors.length + grid.walls.length < 4) continue
    const inside = free.filter((word) => holdsMiddleOf(grid, word))
    if (inside.length < 4) continue
    const found = ruledTables(grid, inside).filter((table) => isRuledTable(table, art))
    tables.push(...found)
    free = outside(found, free)
  }
  return tables
}

function findAligned(words: ReadonlyArray<Word>, ruling: Ruling, ruled: ReadonlyArray<Table>, art: Art): Array<Table> {
  const typed = new Set(words.filter((word) => isTypedRule(word.text)))
  const typedFloors = [...typed].map((word) => ({ at: middleY(word), from: word.left, to: word.right }))
  const floors = [...ruling.floors, ...typedFloors]
  const lines = linesOf(typed.size > 0 ? words.filter((word) => !typed.has(word)) : words, ruling.walls)
  return runsOf(lines, floors, ruled).flatMap((run) => {
    const near = rulingIn({ floors, walls: [] }, boundsOf(run.lines), MARGIN).floors
    const table = alignedTable(run, near)
    return isAlignedTable(table, run, near, art) ? [table] : []
  })
}
