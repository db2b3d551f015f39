/** Tells from a picture of a small square whether it is an empty box, a marked one, or no box. Pure. */
import type { Picture } from "../hidden/proof.ts"

/** "unclear" has a smudge in it. "solid" may be filled in, or be the key of a chart. */
export type Look = "empty" | "marked" | "unclear" | "solid"

/** Out of 255: how far two colours differ if one is surely ink on the other, and if they are surely the same. */
const CONTRAST = { ink: 56, none: 24 }
/** As a share of the picture's side: how far in a frame may start. */
const FRAME_DEPTH = 0.34
/** As shares of the box's side: how far from its middle a mark is looked for, and how lopsided its corners may be. */
const MARK_REACH = 0.22
const MAX_SKEW = 0.1

const difference = (a: number, b: number): number => Math.abs((a & 0xff) - (b & 0xff))

const contrast = (a: number, b: number): number =>
  Math.max(difference(a, b), difference(a >> 8, b >> 8), difference(a >> 16, b >> 16))

const times = <A>(length: number, make: (index: number) => A): Array<A> =>
  Array.from({ length }, (_, index) => make(index))

/** A tick may stick out in one place. The line of a chart passes through its marker, and so meets the rim twice. */
const standsFree = ({ columns, rows, at }: Picture, isInk: (pixel: number) => boolean): boolean => {
  const rim = [
    times(columns, (x) => at(x, 0)),
    times(rows, (y) => at(columns - 1, y)),
    times(columns, (x) => at(columns - 1 - x, rows - 1)),
    times(rows, (y) => at(0, rows - 1 - y)),
  ].flatMap((side) => side.map(isInk))
  return rim.filter((ink, index) => ink !== rim.at(index - 1)).length <= 2
}

export const lookOf = (picture: Picture): Look | undefined => {
  const { columns, rows, at } = picture
  const paper = at(0, rows - 1)
  const isInk = (pixel: number): boolean => contrast(pixel, paper) > CONTRAST.none
  /** How many steps from a point the ink starts, or -1. */
  const depth = (x: number, y: number, stepX: number, stepY: number): number =>
    times(Math.ceil(FRAME_DEPTH * columns), (step) => at(x + step * stepX, y + step * stepY)).findIndex(isInk)

  const [left, top] = [depth(0, rows >> 1, 1, 0), depth(columns >> 1, 0, 0, 1)]
  const [fromRight, fromBottom] = [depth(columns - 1, rows >> 1, -1, 0), depth(columns >> 1, rows - 1, 0, -1)]
  if (Math.min(left, top, fromRight, fromBottom) < 0 || !standsFree(picture, isInk)) return undefined
  const [right, bottom] = [columns - 1 - fromRight, rows - 1 - fromBottom]
  const side = Math.min(right - left, bottom - top)

  // A square or a circle is alike at all its corners, but for one that a tick crosses. Few icons are.
  const corners = [
    depth(left, top, 1, 1),
    depth(right, top, -1, 1),
    depth(left, bottom, 1, -1),
    depth(right, bottom, -1, -1),
  ]
  const [least = 0, second = 0, , most = 0] = corners.sort((a, b) => a - b)
  if (least < 0 || most - second > MAX_SKEW * side + 1) return undefined

  const [x, y, reach] = [(left + right) >> 1, (top + bottom) >> 1, Math.floor(MARK_REACH * side)]
  const middle = at(x, y)
  const span = 2 * reach + 1
  const inside = times(span * span, (index) => at(x - reach + (index % span), y - reach + Math.floor(index / span)))
  const across = times(x - left, (step) => at(left + step, y))
  const mark = Math.max(...inside.map((pixel) => contrast(pixel, middle)))
  // A disabled control is faint throughout.
  const frame = Math.max(...across.map((pixel) => contrast(pixel, paper)))
  const ink = Math.max(CONTRAST.none, Math.min(CONTRAST.ink, frame / 2))
  if (mark > ink) return "marked"
  if (contrast(middle, paper) > ink) {
    // A radio button's dot has paper around it.
    const hasGap = across.slice(2).some((pixel) => contrast(pixel, paper) < contrast(middle, paper) / 2)
    return hasGap ? "marked" : "solid"
  }
  if (mark > CONTRAST.none) return "unclear"
  // Form fields are often tinted, but then they have a frame.
  return across.slice(1).some((pixel) => contrast(pixel, middle) > CONTRAST.none) ? "empty" : undefined
}
