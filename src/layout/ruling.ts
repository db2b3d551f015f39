/** Line art as a reader sees it: whole straight lines, however many pieces and fills drew them. */
import { type Group, sorted } from "./collections.ts"
import type { Fill } from "./content.ts"
import { type Box, middleY } from "./geometry.ts"
import { SEAM } from "./tables/shading.ts"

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

/** In points: lines this close are one line, and ends this close meet. */
export const SNAP = 3
/** Walls often stop short of a floor that has room around it. */
const WALL_BREAK = 6
const SAME_LINE = 1.2
const PADDING = 9

const MIN_LENGTH = 5

/** The lines that rules draw. */
export function rulingOf(rules: ReadonlyArray<Box>): Ruling {
  const floors: Array<Stroke> = []
  const walls: Array<Stroke> = []
  for (const { left, top, right, bottom } of rules)
    if (right - left >= bottom - top) floors.push({ at: (top + bottom) / 2, from: left, to: right })
    else if (right - left < bottom - top) walls.push({ at: (left + right) / 2, from: top, to: bottom })
  return { floors: joined(floors, SNAP), walls: joined(walls, WALL_BREAK) }
}

/** Adds the edges of shades, but for the sides that a cell's padding sets in from a wall. */
export function withShades({ floors, walls }: Ruling, shades: ReadonlyArray<Fill>): Ruling {
  if (shades.length === 0) return { floors, walls }
  const isInset = ({ at, from, to }: Stroke) =>
    walls
      .slice(countBefore(walls, at - PADDING), countBefore(walls, at + PADDING))
      .some((wall) => passes(wall, from, SNAP) && passes(wall, to, SNAP))
  const sides = visibleEdges(shades, "left", "right", "top", "bottom").filter((side) => !isInset(side))
  return {
    floors: joined(floors.concat(visibleEdges(shades, "top", "bottom", "left", "right")), SNAP),
    walls: joined(walls.concat(sides), WALL_BREAK),
  }
}

/** An edge of a fill, which lies after it (1) or before it (-1). */
interface Edge extends Stroke {
  readonly side: number
}

/** The edges of fills along one axis, but for the seams between fills of one colour. */
function visibleEdges(fills: ReadonlyArray<Fill>, near: keyof Box, far: keyof Box, from: keyof Box, to: keyof Box) {
  const strokes: Array<Stroke> = []
  for (const alike of Map.groupBy(fills, (fill) => fill.colour).values()) {
    const edges: Array<Edge> = []
    for (const fill of alike) {
      edges.push({ at: fill[near], from: fill[from], to: fill[to], side: 1 })
      edges.push({ at: fill[far], from: fill[from], to: fill[to], side: -1 })
    }
    for (const line of collinear(edges, SEAM)) for (const stroke of uncancelled(line)) strokes.push(stroke)
  }
  return strokes
}

/** The stretches of one line that have a fill on one side only. */
function uncancelled(edges: Group<Edge>): Array<Stroke> {
  const { at, side } = edges[0]
  if (edges.every((edge) => edge.side === side)) return edges.map(({ from, to }) => ({ at, from, to }))
  const steps = edges.flatMap((edge) => [
    { place: edge.from, change: edge.side },
    { place: edge.to, change: -edge.side },
  ])
  const strokes: Array<Stroke> = []
  let balance = 0
  let from = 0
  for (const { place, change } of steps.sort((a, b) => a.place - b.place)) {
    if (balance !== 0 && place - from > SNAP) strokes.push({ at, from, to: place })
    balance += change
    from = place
  }
  return strokes
}

function collinear<S extends Stroke>(strokes: ReadonlyArray<S>, slack: number): Array<Group<S>> {
  const lines: Array<Group<S>> = []
  let line: Group<S> | undefined
  for (const stroke of sorted(strokes, byPlace))
    if (line && stroke.at - line[0].at <= slack) line.push(stroke)
    else lines.push((line = [stroke]))
  return lines
}

function joined(pieces: ReadonlyArray<Stroke>, maxBreak: number): Array<Stroke> {
  const whole: Array<{ at: number; from: number; to: number }> = []
  for (const line of collinear(pieces, SAME_LINE)) {
    const { at } = line[0]
    let last: (typeof whole)[number] | undefined
    for (const { from, to } of sorted(line, byStart))
      if (last && from - last.to <= maxBreak) last.to = Math.max(last.to, to)
      else whole.push((last = { at, from, to }))
  }
  return whole.filter((stroke) => stroke.to - stroke.from >= MIN_LENGTH)
}

export const byPlace = (a: Stroke, b: Stroke): number => a.at - b.at

const byStart = (a: Stroke, b: Stroke): number => a.from - b.from

export const passes = (stroke: Stroke, place: number, slack = 0): boolean =>
  stroke.from - slack <= place && place <= stroke.to + slack

/** The floors that cross a box, or lie within `slack` above or below it. */
export const floorsIn = (floors: ReadonlyArray<Stroke>, box: Box, slack: number): Array<Stroke> =>
  floors
    .slice(countBefore(floors, box.top - slack), countBefore(floors, box.bottom + slack))
    .filter(({ from, to }) => from < box.right && to > box.left)

export const floorsBetween = (floors: ReadonlyArray<Stroke>, above: Box, below: Box): Array<Stroke> =>
  floors.slice(countBefore(floors, middleY(above)), countBefore(floors, middleY(below)))

/** How many of some sorted strokes lie before a place. */
export function countBefore(strokes: ReadonlyArray<{ readonly at: number }>, place: number): number {
  let low = 0
  let high = strokes.length
  while (low < high) {
    const middle = (low + high) >> 1
    if ((strokes[middle]?.at ?? place) < place) low = middle + 1
    else high = middle
  }
  return low
}
