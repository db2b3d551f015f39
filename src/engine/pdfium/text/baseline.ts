/** The line that a text object is written along. Pure. */
import type { Turn } from "../../../layout/content.ts"
import { areaScale, type Matrix } from "../matrix.ts"

export const ASCENT = 0.8
/** The sine of the angle beyond which text is too steep to be read as a row or a column. */
const MAX_SLOPE = 0.15
const MAX_SHEAR = 0.01

export interface Baseline {
  /** From ems at the object's origin to the page, as shown. */
  readonly matrix: Matrix
  readonly turn: Turn
  /** The length of an em across the line, in points. */
  readonly size: number
  /** The length of an em along it, which differs in condensed text. */
  readonly stretch: number
  /** At a slant, like a watermark. */
  readonly oblique: boolean
  /** As in a mirror. */
  readonly flipped: boolean
  /** Where on the page a step of one unit of the object's own positions leads. */
  readonly stepX: number
  readonly stepY: number
}

export const baselineOf = (text: Matrix, fontSize: number, vertical: boolean): Baseline => {
  const a = text.a * fontSize
  const b = text.b * fontSize
  const c = text.c * fontSize
  const d = text.d * fontSize
  const matrix = { a, b, c, d, e: text.e, f: text.f }
  const x = vertical ? -c : a
  const y = vertical ? -d : b
  const stretch = Math.sqrt(x * x + y * y)
  const isAcross = Math.abs(x) >= Math.abs(y) * (1 - MAX_SHEAR)
  return {
    matrix,
    turn: isAcross ? (x >= 0 ? 0 : 2) : y > 0 ? 1 : 3,
    size: areaScale(matrix) / stretch || 0,
    stretch,
    oblique: Math.min(Math.abs(x), Math.abs(y)) > MAX_SLOPE * stretch,
    flipped: a * d > b * c,
    stepX: vertical ? text.c : text.a,
    stepY: vertical ? text.d : text.b,
  }
}

/** How far a point is in the direction of writing. */
export const along = (turn: Turn, x: number, y: number): number =>
  turn === 0 ? x : turn === 1 ? y : turn === 2 ? -x : -y

/** How far a point is in the direction from the tops of the letters to their feet. */
export const across = (turn: Turn, x: number, y: number): number => along(turn, y, -x)
