/** Line art as a reader sees it: whole straight lines and areas of colour, however many pieces drew them. */
import { gather, groupsOf, sorted } from "../internal/collections.ts"
import type { Fill } from "./content.ts"
import { type Box, contains, grown, middleY } from "./geometry.ts"

/** A line at a fixed x or y, that runs between two places on the other axis. */
export interface Stroke {
  readonly at: number
  readonly from: number
  readonly to: number
}

export type Strokes = ReadonlyArray<Stroke>

export interface Ruling {
  /** Horizontal lines, from top to bottom. */
  readonly floors: Strokes
  /** Vertical lines, from left to right. */
  readonly walls: Strokes
}

// In points.
/** Ends this close meet. Walls may stop further short, at a floor that has room around it. */
export const SNAP = 3
const WALL_BREAK = 6
const SAME_LINE = 1.2
const MIN_LENGTH = 5
/** No one sees a gap this narrow between two fills. */
const SEAM = 0.3
/** How far a cell's shading may be set in from its walls. */
const PADDING = 9

export const WHITE = 0xffffff
/** How many earlier fills are searched for one that a fill repaints. */
const REPAINT_REACH = 12

export function rulingOf(rules: ReadonlyArray<Box>): Ruling {
  const floors: Array<Stroke> = []
  const walls: Array<Stroke> = []
  for (const { left, top, right, bottom } of rules)
    if (right - left >= bottom - top) floors.push({ at: (top + bottom) / 2, from: left, to: right })
    else if (right - left < bottom - top) walls.push({ at: (left + right) / 2, from: top, to: bottom })
  return { floors: joinStrokes(floors, SNAP), walls: joinStrokes(walls, WALL_BREAK) }
}

const widens = (last: Fill, fill: Fill): boolean =>
  last.colour === fill.colour &&
  Math.max(Math.abs(last.right - fill.left), Math.abs(last.top - fill.top), Math.abs(last.bottom - fill.bottom)) < SEAM

/** Browsers shade a row cell by cell. Word processors shade a cell, and then each line of text in it again. */
export function shadesOf(fills: ReadonlyArray<Fill>): Array<Fill> {
  const shades: Array<Fill> = []
  for (const fill of fills) {
    if (fill.colour === WHITE) continue
    const last = shades.at(-1)
    const isRepainted = (under: Fill) => under.colour === fill.colour && contains(under, grown(fill, -1))
    if (last && widens(last, fill)) shades[shades.length - 1] = { ...last, right: fill.right }
    else if (!shades.slice(-REPAINT_REACH).some(isRepainted)) shades.push(fill)
  }
  return shades
}

/** Adds the edges of shades, but for the sides that a cell's padding sets in from a wall. */
export function withShades(ruling: Ruling, shades: ReadonlyArray<Fill>): Ruling {
  if (shades.length === 0) return ruling
  const floors = [...ruling.floors]
  const walls = [...ruling.walls]
  const isInset = ({ at, from, to }: Stroke) =>
    strokesIn(ruling.walls, at - PADDING, at + PADDING).some((wall) => wall.from - SNAP <= from && to <= wall.to + SNAP)
  for (const fills of Map.groupBy(shades, ({ colour }) => colour).values()) {
    for (const floor of visibleEdges(fills, "top", "bottom", "left", "right")) floors.push(floor)
    for (const wall of visibleEdges(fills, "left", "right", "top", "bottom")) if (!isInset(wall)) walls.push(wall)
  }
  return { floors: joinStrokes(floors, SNAP), walls: joinStrokes(walls, WALL_BREAK) }
}

/** The edges along one axis of fills of one colour. Where a fill ends and another starts, there is none. */
function visibleEdges(fills: ReadonlyArray<Fill>, near: keyof Box, far: keyof Box, from: keyof Box, to: keyof Box) {
  const corners = gather(fills, (fill) => [
    { at: fill[near], along: fill[from], change: 1 },
    { at: fill[near], along: fill[to], change: -1 },
    { at: fill[far], along: fill[from], change: -1 },
    { at: fill[far], along: fill[to], change: 1 },
  ])
  const strokes: Array<Stroke> = []
  for (const line of collinear(corners, SEAM)) {
    const { at } = line[0]
    let balance = 0
    let start = 0
    for (const { along, change } of line.sort((a, b) => a.along - b.along)) {
      if (balance !== 0 && along - start > SEAM) strokes.push({ at, from: start, to: along })
      balance += change
      start = along
    }
  }
  return strokes
}

const collinear = <S extends Pick<Stroke, "at">>(strokes: ReadonlyArray<S>, slack: number) =>
  groupsOf(sorted(strokes, byPlace), (stroke, _, line) => !(stroke.at - line[0].at <= slack))

function joinStrokes(pieces: Strokes, maxBreak: number): Array<Stroke> {
  const whole: Array<{ at: number; from: number; to: number }> = []
  for (const line of collinear(pieces, SAME_LINE)) {
    const { at } = line[0]
    let last: (typeof whole)[number] | undefined
    for (const { from, to } of sorted(line, (a, b) => a.from - b.from))
      if (last && from - last.to <= maxBreak) last.to = Math.max(last.to, to)
      else whole.push((last = { at, from, to }))
  }
  return whole.filter((stroke) => stroke.to - stroke.from >= MIN_LENGTH)
}

export const byPlace = (a: Pick<Stroke, "at">, b: Pick<Stroke, "at">): number => a.at - b.at

export const passes = (stroke: Stroke, place: number, slack = 0): boolean =>
  stroke.from - slack <= place && place <= stroke.to + slack

/** Those of some sorted strokes that lie between two places. */
export const strokesIn = (strokes: Strokes, start: number, end: number): Strokes =>
  strokes.length === 0 ? strokes : strokes.slice(countBefore(strokes, start), countBefore(strokes, end))

export const floorsBetween = (floors: Strokes, above: Box, below: Box): Strokes =>
  strokesIn(floors, middleY(above), middleY(below))

/** How many of some sorted strokes lie before a place. */
export function countBefore(strokes: ReadonlyArray<Pick<Stroke, "at">>, place: number): number {
  let low = 0
  let high = strokes.length
  while (low < high) {
    const middle = (low + high) >> 1
    if ((strokes[middle] as Stroke).at < place) low = middle + 1
    else high = middle
  }
  return low
}
