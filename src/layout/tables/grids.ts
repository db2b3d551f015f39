/** Finds the grids in a page's ruling, the cells that each encloses, and the text in them. */
import { distinct, groupsOf, mapPairs } from "../collections.ts"
import { type Box, type Extent, middleX, middleY } from "../geometry.ts"
import { lineOf, type Lines, linesOf, phrasesIn, splitLine } from "../lines.ts"
import { isWalledOff, joinPhrases, type Phrase } from "../phrases.ts"
import { byPlace, countBefore, passes, type Ruling, SNAP, type Stroke, type Strokes } from "../ruling.ts"
import type { Word } from "../word.ts"
import { areTwoNumbers } from "../wording.ts"
import type { Columns, Span } from "./run.ts"

/** Floors and walls that touch one another. */
export interface Grid extends Ruling, Box {}

/** The room between two neighbouring floors. */
export interface Band extends Box {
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
    const xs = [...walls.map(({ at }) => at), ...floors.flatMap(({ from, to }) => [from, to])]
    const ys = [...floors.map(({ at }) => at), ...walls.flatMap(({ from, to }) => [from, to])]
    const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]
    const grid = { left, top, right, bottom, floors: floors.sort(byPlace), walls: walls.sort(byPlace) }
    if (walls.some((wall) => divides(wall, grid))) grids.push(grid)
  }
  return grids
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

export function bandsOf(grid: Grid, phrases: ReadonlyArray<Phrase>): { columns: Columns; bands: Array<Band> } {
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
      const cell = cellAt(walled, column)
      const inside = phrasesIn(lines).filter((phrase) => cellAt(walled, columnOf(phrase)).first === cell.first)
      const keepsClear = (phrase: Phrase) => phrase.right <= left + OVERHANG || phrase.left >= left - OVERHANG
      return (
        inside.some((phrase) => columnOf(phrase) === column) &&
        distinct(inside, columnOf) > 1 &&
        inside.every(keepsClear)
      )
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
export function cellAt(starts: ReadonlyArray<boolean>, column: number): Span {
  const next = starts.indexOf(true, column + 1)
  return { first: starts.lastIndexOf(true, column), last: (next < 0 ? starts.length : next) - 1 }
}
