/** Finds the grids in a page's ruling: the sets of floors and walls that touch one another. */
import { count } from "../collections.ts"
import { boundsOf, type Box, height, width } from "../geometry.ts"
import { byPlace, passes, type Ruling, SNAP, type Stroke } from "../ruling.ts"

export interface Grid extends Ruling, Box {}

/** More possible crossings than any table has: a map, or hatching. */
const MAX_CROSSINGS = 400_000
/** A table has a few lines that run this much of the way across or down it. A diagram's boxes and arrows do not. */
const LONG_LINE = 0.7
const MIN_LONG_LINES = 3

export function gridsOf({ floors, walls }: Ruling): Array<Grid> {
  if (walls.length === 0 || floors.length * walls.length > MAX_CROSSINGS) return []
  const looseFloors = new Set(floors)
  const looseWalls = new Set(walls)
  const grids: Array<Grid> = []
  for (const seed of looseWalls) {
    looseWalls.delete(seed)
    const met = { floors: new Array<Stroke>(), walls: [seed] }
    for (const wall of met.walls) {
      const known = met.floors.length
      moveMeeting(wall, looseFloors, met.floors)
      for (const floor of met.floors.slice(known)) moveMeeting(floor, looseWalls, met.walls)
    }
    if (met.floors.length > 0) grids.push(gridOf(met))
  }
  return grids.filter((grid) => grid.walls.some((wall) => divides(wall, grid)) && hasLongLines(grid))
}

function moveMeeting(stroke: Stroke, loose: Set<Stroke>, met: Array<Stroke>): void {
  for (const other of loose) {
    if (!passes(stroke, other.at, SNAP) || !passes(other, stroke.at, SNAP)) continue
    loose.delete(other)
    met.push(other)
  }
}

function gridOf({ floors, walls }: Ruling): Grid {
  const { left, top, right, bottom } = boundsOf([
    ...floors.map(({ at, from, to }) => ({ left: from, top: at, right: to, bottom: at })),
    ...walls.map(({ at, from, to }) => ({ left: at, top: from, right: at, bottom: to })),
  ])

  return { left, top, right, bottom, floors: floors.toSorted(byPlace), walls: walls.toSorted(byPlace) }
}

/** Whether a wall stands inside a box, and not at its side. */
export const divides = ({ at, from, to }: Stroke, box: Box): boolean =>
  at > box.left + SNAP && at < box.right - SNAP && from < box.bottom && to > box.top

function hasLongLines(grid: Grid): boolean {
  const longerThan = (length: number) => (stroke: Stroke) => stroke.to - stroke.from > LONG_LINE * length
  return count(grid.floors, longerThan(width(grid))) + count(grid.walls, longerThan(height(grid))) >= MIN_LONG_LINES
}
