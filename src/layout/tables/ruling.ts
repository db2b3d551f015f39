/** Line art as a reader sees it: whole straight lines, however many pieces and fills drew them. */
import { count, groupsOf } from "../collections.ts"
import type { Fill } from "../content.ts"
import { type Box, boundsOf, height, middleX, middleY, width } from "../geometry.ts"
import { SEAM } from "./shading.ts"

/** A line at a fixed x or y, that runs between two places on the other axis. */
export interface Stroke {
  readonly at: number
  readonly from: number
  readonly to: number
}

export interface Ruling {
  /** Horizontal lines, from top to bottom. */
  readonly floors: ReadonlyArray<Stroke>
  /** Vertical lines, from left to right. */
  readonly walls: ReadonlyArray<Stroke>
}

export interface Grid extends Ruling, Box {}

/** In points: lines this close are one line, and ends this close meet. */
export const SNAP = 3
/** Walls often stop short of a floor that has room around it. */
const WALL_BREAK = 6
const SAME_LINE = 1.2

const MIN_LENGTH = 5
const FRAME = 0.7
/** More possible crossings than any table has: a map, or hatching. */
const MAX_CROSSINGS = 400_000

/** The lines that rules draw, together with the edges of fills. */
export function rulingOf(rules: ReadonlyArray<Box>, shades: ReadonlyArray<Fill>): Ruling {
  const floors = rules
    .filter((rule) => width(rule) >= height(rule))
    .map((rule) => ({ at: middleY(rule), from: rule.left, to: rule.right }))
  const walls = rules
    .filter((rule) => width(rule) < height(rule))
    .map((rule) => ({ at: middleX(rule), from: rule.top, to: rule.bottom }))
  return {
    floors: joined(floors.concat(visibleEdges(shades, "top", "bottom", "left", "right")), SNAP),
    walls: joined(walls.concat(visibleEdges(shades, "left", "right", "top", "bottom")), WALL_BREAK),
  }
}

/** The edges of fills along one axis, but for the seams between fills of one colour. */
function visibleEdges(fills: ReadonlyArray<Fill>, near: keyof Box, far: keyof Box, from: keyof Box, to: keyof Box) {
  return [...Map.groupBy(fills, (fill) => fill.colour).values()].flatMap((alike) => {
    const edges = alike.flatMap((fill) => [
      { at: fill[near], from: fill[from], to: fill[to], side: 1 },
      { at: fill[far], from: fill[from], to: fill[to], side: -1 },
    ])
    return collinear(edges, SEAM).flatMap(uncancelled)
  })
}

/** The stretches of one line that have a fill on one side only. */
function uncancelled(edges: ReadonlyArray<Stroke & { readonly side: number }>): Array<Stroke> {
  const steps = edges.flatMap(({ at, from, to, side }) => [
    { at, place: from, change: side },
    { at, place: to, change: -side },
  ])
  const strokes: Array<Stroke> = []
  let balance = 0
  let from = 0
  for (const { at, place, change } of steps.sort((a, b) => a.place - b.place)) {
    if (balance !== 0 && place - from > SNAP) strokes.push({ at, from, to: place })
    balance += change
    from = place
  }
  return strokes
}

const collinear = <S extends Stroke>(strokes: ReadonlyArray<S>, slack: number) =>
  groupsOf(
    strokes.toSorted((a, b) => a.at - b.at),
    (stroke, before, [first = before]) => stroke.at - first.at > slack,
  )

function joined(pieces: ReadonlyArray<Stroke>, maxBreak: number): Array<Stroke> {
  const whole: Array<{ at: number; from: number; to: number }> = []
  for (const line of collinear(pieces, SAME_LINE)) {
    const { at } = line[0]
    for (const { from, to } of line.sort((a, b) => a.from - b.from)) {
      const last = whole.at(-1)
      if (last?.at === at && from - last.to <= maxBreak) last.to = Math.max(last.to, to)
      else whole.push({ at, from, to })
    }
  }
  return whole.filter((stroke) => stroke.to - stroke.from >= MIN_LENGTH)
}

export const passes = (stroke: Stroke, place: number, slack = 0): boolean =>
  stroke.from - slack <= place && place <= stroke.to + slack

/** The floors that cross a box, or lie within `slack` above or below it. */
export const floorsIn = (floors: ReadonlyArray<Stroke>, box: Box, slack: number): Array<Stroke> =>
  floors.filter(
    ({ at, from, to }) => at >= box.top - slack && at <= box.bottom + slack && from < box.right && to > box.left,
  )

export const floorsBetween = (floors: ReadonlyArray<Stroke>, above: Box, below: Box): Array<Stroke> =>
  floors.filter(({ at }) => middleY(above) < at && at < middleY(below))

/** The sets of floors and walls that touch one another. */
export function gridsOf({ floors, walls }: Ruling): Array<Grid> {
  if (floors.length * walls.length > MAX_CROSSINGS) return []
  const meet = (a: Stroke, b: Stroke) => passes(a, b.at, SNAP) && passes(b, a.at, SNAP)
  const looseFloors = new Set(floors)
  const looseWalls = new Set(walls)
  const grids: Array<Grid> = []
  for (const seed of looseWalls) {
    looseWalls.delete(seed)
    const grid = { floors: new Array<Stroke>(), walls: [seed] }
    for (const wall of grid.walls) {
      for (const floor of take(looseFloors, (each) => meet(each, wall))) {
        grid.floors.push(floor)
        for (const other of take(looseWalls, (each) => meet(each, floor))) grid.walls.push(other)
      }
    }
    if (grid.floors.length > 0) grids.push(gridOf(grid))
  }
  return grids
}

/** Whether three lines run most of the way across a grid or down it, as those between a diagram's boxes do not. */
export const isFramed = (grid: Grid): boolean =>
  count(grid.floors, ({ from, to }) => to - from > FRAME * width(grid)) +
    count(grid.walls, ({ from, to }) => to - from > FRAME * height(grid)) >
  2

function take<T>(from: Set<T>, test: (item: T) => boolean): Array<T> {
  const taken = [...from].filter(test)
  for (const item of taken) from.delete(item)
  return taken
}

const gridOf = ({ floors, walls }: Ruling): Grid => ({
  floors: floors.toSorted((a, b) => a.at - b.at),
  walls: walls.toSorted((a, b) => a.at - b.at),
  ...boundsOf([
    ...floors.map(({ at, from, to }) => ({ left: from, top: at, right: to, bottom: at })),
    ...walls.map(({ at, from, to }) => ({ left: at, top: from, right: at, bottom: to })),
  ]),
})
