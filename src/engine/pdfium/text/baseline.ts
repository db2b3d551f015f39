/** The line that a text object is written along. Pure. */
import type { Turn } from "../../../layout/word.ts"
import { areaScale, type Matrix } from "../matrix.ts"

export const ASCENT = 0.8
/** The sine of the angle beyond which text is too steep to be read as a row or a column. */
const MAX_SLOPE = 0.15
const MAX_SHEAR = 0.01

export class Baseline implements Matrix {
  /** The matrix leads from ems at the object's origin to the page, as shown. */
  declare readonly a: number
  declare readonly b: number
  declare readonly c: number
  declare readonly d: number
  declare readonly e: number
  declare readonly f: number
  declare readonly turn: Turn
  /** The length of an em across the line, in points. */
  declare readonly size: number
  /** The length of an em along it, which differs in condensed text. */
  declare readonly stretch: number
  /** At a slant, like a watermark. */
  declare readonly oblique: boolean
  /** As in a mirror. */
  declare readonly flipped: boolean
  /** Where on the page a step of one unit of the object's own positions leads. */
  declare readonly stepX: number
  declare readonly stepY: number

  constructor(text: Matrix, fontSize: number, vertical: boolean) {
    this.a = text.a * fontSize
    this.b = text.b * fontSize
    this.c = text.c * fontSize
    this.d = text.d * fontSize
    this.e = text.e
    this.f = text.f
    const x = vertical ? -this.c : this.a
    const y = vertical ? -this.d : this.b
    const isAcross = Math.abs(x) >= Math.abs(y) * (1 - MAX_SHEAR)
    this.turn = isAcross ? (x >= 0 ? 0 : 2) : y > 0 ? 1 : 3
    this.stretch = Math.sqrt(x * x + y * y)
    this.size = areaScale(this) / this.stretch || 0
    this.oblique = Math.min(Math.abs(x), Math.abs(y)) > MAX_SLOPE * this.stretch
    this.flipped = this.a * this.d > this.b * this.c
    this.stepX = vertical ? text.c : text.a
    this.stepY = vertical ? text.d : text.b
  }
}

/** How far a point is in the direction of writing. */
export const along = (turn: Turn, x: number, y: number): number =>
  turn === 0 ? x : turn === 1 ? y : turn === 2 ? -x : -y

/** How far a point is in the direction from the tops of the letters to their feet. */
export const across = (turn: Turn, x: number, y: number): number => along(turn, y, -x)
