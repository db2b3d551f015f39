/** Finds the tables among a page's words and line art: those in a grid of rules, and those that only line up. */
import { count, distinct } from "../collections.ts"
import { area, type Box, holdsMiddleOf, middleY, sharedArea } from "../geometry.ts"
import { type Line, linesWithout, phrasesIn } from "../lines.ts"
import type { Margins } from "../margins.ts"
import { type Phrase, without, wordsOfAll } from "../phrases.ts"
import { byPlace, type Ruling, type Stroke, withShades } from "../ruling.ts"
import { isTypedRule } from "../wording.ts"
import { alignedTable, isRuledAcross } from "./aligned.ts"
import { divides, type Grid, gridsOf } from "./grids.ts"
import { judgeGrid, judgeRun, type Verdict } from "./lookalikes.ts"
import { completes, crowdingOf, lacksOf, mends } from "./partial.ts"
import { proseIn } from "./prose.ts"
import { ruledTables } from "./ruled.ts"
import { isRowLike, type Run, runsOf } from "./runs.ts"
import { shadesOf } from "./shading.ts"
import { type Art, contentOf, type Table } from "./table.ts"

const MIN_CELLS = 3

export interface Findings {
  /** From top to bottom. No word is in more than one cell. */
  readonly tables: ReadonlyArray<Table>
  /** On everything that might have been a table. */
  readonly verdicts: ReadonlyArray<Verdict>
}

/** Text and art are in one upright frame. Only a grid may take in a running head or foot. */
export function findTables({ head, body, foot }: Margins, drawn: Ruling, page: Art): Findings {
  const verdicts: Array<Verdict> = []
  const hasRows = count(body, isRowLike) > 1
  if (!hasRows && drawn.walls.length === 0) return { tables: [], verdicts }
  const accepts = (verdict: Verdict) => verdicts.push(verdict) > 0 && verdict.accepted

  const art = { fills: shadesOf(page.fills), drawings: page.drawings, images: page.images }
  const { floors, walls } = withShades(drawn, art.fills)
  // One shaded column among rules is a highlight, not a grid.
  const isGrid = (grid: Grid) =>
    distinct(grid.walls, ({ at }) => at) > 2 || drawn.walls.some((wall) => divides(wall, grid))
  const grids = findRuled([...head, ...body, ...foot], gridsOf({ floors, walls }).filter(isGrid), (table) =>
    accepts(judgeGrid(table, art)),
  ).map((grid) => ({ grid, lacks: lacksOf(grid, drawn.walls) }))
  const whole = grids.filter(({ grid, lacks }) => lacks.length === 0 && crowdingOf(grid) === 0).map(({ grid }) => grid)

  const rest = linesWithout(body, whole.flatMap(contentOf))
  const found = findAligned(rest, floors, whole, (table, run) => accepts(judgeRun(table, run, art)))
  const aligned = found.filter((table) =>
    grids.every(({ grid, lacks }) => !overlap(grid, table) || completes(table, grid, lacks) || mends(found, grid)),
  )
  const ruled = grids.map(({ grid }) => grid).filter((grid) => !aligned.some((table) => overlap(grid, table)))
  return { tables: [...ruled, ...aligned].sort((a, b) => a.top - b.top), verdicts }
}

const overlap = (grid: Table, table: Table): boolean =>
  sharedArea(grid, table) > 0 && without(contentOf(grid), contentOf(table)).length < contentOf(grid).length

/** Small grids go first, so that a frame around a table does not take its text. */
function findRuled(lines: ReadonlyArray<Line>, grids: ReadonlyArray<Grid>, accepts: (table: Table) => boolean) {
  const tables: Array<Table> = []
  let free: ReadonlyArray<Phrase> = grids.length > 0 ? phrasesIn(lines) : []
  for (const grid of grids.toSorted((a, b) => area(a) - area(b))) {
    const inside = free.filter((phrase) => holdsMiddleOf(grid, phrase))
    if (inside.length < MIN_CELLS) continue
    const found = ruledTables(grid, inside).filter(accepts)
    tables.push(...found)
    free = without(free, found.flatMap(contentOf))
  }
  return tables
}

function findAligned(
  lines: ReadonlyArray<Line>,
  drawn: ReadonlyArray<Stroke>,
  taken: ReadonlyArray<Box>,
  accepts: (table: Table, run: Run) => boolean,
): Array<Table> {
  if (count(lines, isRowLike) < 2) return []
  const typed = phrasesIn(lines).filter(({ text }) => isTypedRule(text))
  const floors = drawn
    .concat(wordsOfAll(typed).map((word) => ({ at: middleY(word), from: word.left, to: word.right })))
    .sort(byPlace)
  const candidatesWithout = (aside: ReadonlyArray<Phrase>) =>
    runsOf(linesWithout(lines, aside), { floors, taken }).map((run) => {
      const table = alignedTable(run, run.headerLength)
      return { run, table, prose: isRuledAcross(run) ? [] : proseIn(table) }
    })
  const first = candidatesWithout(typed)
  const running = first.flatMap(({ prose }) => prose)
  // Prose that passed for a column is set aside, and what stood beside it is read again.
  return (running.length === 0 ? first : candidatesWithout([...typed, ...running]))
    .filter(({ run, table, prose }) => prose.length === 0 && accepts(table, run))
    .map(({ table }) => table)
}
