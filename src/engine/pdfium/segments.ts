/** Reads the points of a path, be it painted or a clip. `first` is the handle of its first segment. */
import type { Handle } from "./api.ts"
import { WORDS_PER_POINT } from "./internals.ts"
import { mapX, mapY, type Matrix } from "./matrix.ts"
import type { Heap } from "./memory.ts"
import type { Outline, Point } from "./shapes.ts"

const CURVE = 1
const MOVE = 2

const pointAt = (first: Handle, index: number): number => (first >>> 2) + index * WORDS_PER_POINT
const typeOf = ({ words }: Heap, point: number): number => words[point + 2]! & 0xff

export const hasCurve = (heap: Heap, first: Handle, count: number): boolean => {
  for (let index = 0; index < count; index++) if (typeOf(heap, pointAt(first, index)) === CURVE) return true
  return false
}

/** A curve is stood in for by its control points. */
export const readOutline = (heap: Heap, first: Handle, count: number, matrix: Matrix): Outline => {
  const pieces: Array<Array<Point>> = []
  let points: Array<Point> = []
  for (let index = 0; index < count; index++) {
    const point = pointAt(first, index)
    const x = heap.floats[point]!
    const y = heap.floats[point + 1]!
    if (typeOf(heap, point) === MOVE) points = []
    if (points.push({ x: mapX(matrix, x, y), y: mapY(matrix, x, y) }) === 2) pieces.push(points)
  }
  return pieces
}
