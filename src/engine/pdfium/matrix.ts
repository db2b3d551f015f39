/** Affine transforms, in PDF's notation: x' = ax + cy + e, y' = bx + dy + f. */
import type { Box } from "../../layout/geometry.ts"

export interface Matrix {
  readonly a: number
  readonly b: number
  readonly c: number
  readonly d: number
  readonly e: number
  readonly f: number
}

export const mapX = (m: Matrix, x: number, y: number): number => m.a * x + m.c * y + m.e
export const mapY = (m: Matrix, x: number, y: number): number => m.b * x + m.d * y + m.f

export const compose = (first: Matrix, then: Matrix): Matrix => ({
  a: first.a * then.a + first.b * then.c,
  b: first.a * then.b + first.b * then.d,
  c: first.c * then.a + first.d * then.c,
  d: first.c * then.b + first.d * then.d,
  e: mapX(then, first.e, first.f),
  f: mapY(then, first.e, first.f),
})

/** By how much the matrix multiplies areas. */
export const areaScale = (m: Matrix): number => Math.abs(m.a * m.d - m.b * m.c)

/** The bounds of a rectangle, given by two opposite corners, once it is transformed. */
export const mapBox = (m: Matrix, x0: number, y0: number, x1: number, y1: number): Box => ({
  left: Math.min(m.a * x0, m.a * x1) + Math.min(m.c * y0, m.c * y1) + m.e,
  top: Math.min(m.b * x0, m.b * x1) + Math.min(m.d * y0, m.d * y1) + m.f,
  right: Math.max(m.a * x0, m.a * x1) + Math.max(m.c * y0, m.c * y1) + m.e,
  bottom: Math.max(m.b * x0, m.b * x1) + Math.max(m.d * y0, m.d * y1) + m.f,
})
