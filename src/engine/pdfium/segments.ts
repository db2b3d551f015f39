/** Reads the points of a path, be it painted, a clip or a glyph's shape. */
import type { Handle } from "./api.ts"
import type { Library } from "./library.ts"
import { mapX, mapY, type Matrix } from "./matrix.ts"
import type { Outline, Point } from "./shapes.ts"

export const CURVE = 1
const MOVE = 2

/** A curve is stood in for by its control points. */
export const readOutline = (
  { api, memory }: Library,
  count: number,
  segmentAt: (index: number) => Handle,
  matrix: Matrix,
): Outline => {
  const pieces: Array<Array<Point>> = []
  for (let index = 0; index < count; index++) {
    const segment = segmentAt(index)
    if (index === 0 || api.FPDFPathSegment_GetType(segment) === MOVE) pieces.push([])
    api.FPDFPathSegment_GetPoint(segment, memory.scratch, memory.scratch + 4)
    const x = memory.float(0)
    const y = memory.float(1)
    pieces.at(-1)?.push({ x: mapX(matrix, x, y), y: mapY(matrix, x, y) })
  }
  return pieces.filter((points) => points.length > 1)
}
