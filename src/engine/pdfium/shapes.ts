/** Sorts a painted path into rules, fills and drawings. Pure. */
import { type Box, contains, grown, height, width } from "../../layout/geometry.ts"

export interface Point {
  readonly x: number
  readonly y: number
}

/** The corners of a path's connected pieces. */
export type Outline = ReadonlyArray<ReadonlyArray<Point>>

export interface Shapes {
  readonly rules: ReadonlyArray<Box>
  readonly rectangles: ReadonlyArray<Box>
  /** The bounds of the pieces that are neither. */
  readonly others: ReadonlyArray<Box>
}

const MAX_RULE_THICKNESS = 3
/** How far the ends of a line may be out of true, in points, for it to count as level or plumb. */
const MAX_DRIFT = 0.6

export const isThin = (box: Box): boolean => Math.min(width(box), height(box)) <= MAX_RULE_THICKNESS

export const boundsOfPoints = (points: ReadonlyArray<Point>): Box => {
  let left = Infinity
  let top = Infinity
  let right = -Infinity
  let bottom = -Infinity
  for (const { x, y } of points) {
    left = Math.min(left, x)
    top = Math.min(top, y)
    right = Math.max(right, x)
    bottom = Math.max(bottom, y)
  }
  return { left, top, right, bottom }
}

const edgesOf = (points: ReadonlyArray<Point>): Array<Box> =>
  points.slice(1).map((to, index) => boundsOfPoints([points[index] ?? to, to]))

const isStraight = (edge: Box): boolean => Math.min(width(edge), height(edge)) <= MAX_DRIFT

export const isRectangle = (points: ReadonlyArray<Point>, box: Box): boolean => {
  const inside = grown(box, -MAX_DRIFT)
  return points.every((to, index) => {
    const edge = boundsOfPoints([points.at(index - 1) ?? to, to])
    return isStraight(edge) && !crosses(edge, inside)
  })
}

export const crosses = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom

/** The sides of a frame that is drawn as one rectangle with another cut out of it. */
const sidesOfFrame = (rectangles: ReadonlyArray<Box>): Array<Box> | undefined => {
  const [first, second] = rectangles
  if (first === undefined || second === undefined || rectangles.length > 2) return undefined
  const [outer, inner] = contains(first, second) ? [first, second] : [second, first]
  if (!contains(outer, inner)) return undefined
  const sides = [
    { ...outer, bottom: inner.top },
    { ...outer, top: inner.bottom },
    { ...outer, right: inner.left },
    { ...outer, left: inner.right },
  ].filter((side) => width(side) > 0 && height(side) > 0)
  return sides.length > 0 ? sides : undefined
}

export const filledShapes = (outline: Outline): Shapes => {
  const rules: Array<Box> = []
  const rectangles: Array<Box> = []
  const others: Array<Box> = []
  for (const points of outline) {
    const box = boundsOfPoints(points)
    if (isThin(box)) rules.push(box)
    else if (isRectangle(points, box)) rectangles.push(box)
    else others.push(box)
  }
  const sides = sidesOfFrame(rectangles)
  if (sides === undefined) return { rules, rectangles, others }
  return { rules: [...rules, ...sides.filter(isThin)], rectangles: sides.filter((side) => !isThin(side)), others }
}

const thickened = (edge: Box, by: number): Box =>
  width(edge) >= height(edge)
    ? { left: edge.left, top: edge.top - by, right: edge.right, bottom: edge.bottom + by }
    : { left: edge.left - by, top: edge.top, right: edge.right + by, bottom: edge.bottom }

/** A line drawn with a broad pen is a band, so it comes out as a rectangle. */
export const strokedShapes = (outline: Outline, pen: number): Shapes => {
  const lines: Array<Box> = []
  const others: Array<Box> = []
  for (const points of outline) {
    const edges = edgesOf(points)
    if (!edges.every(isStraight)) others.push(boundsOfPoints(points))
    else for (const edge of edges) if (width(edge) + height(edge) > 0) lines.push(thickened(edge, pen / 2))
  }
  return { rules: lines.filter(isThin), rectangles: lines.filter((line) => !isThin(line)), others }
}
