/** A rectangle in points. The origin is the top left corner of the page as it is shown, and y grows downwards. */
import { type Group, groupsOf, sorted } from "../internal/collections.ts"

export interface Box {
  readonly left: number
  readonly top: number
  readonly right: number
  readonly bottom: number
}

/** A stretch of x, such as a column. */
export type Extent = Pick<Box, "left" | "right">

export const width = (box: Extent): number => box.right - box.left
export const height = (box: Box): number => box.bottom - box.top
export const area = (box: Box): number => width(box) * height(box)
export const middleX = (box: Extent): number => (box.left + box.right) / 2
export const middleY = (box: Box): number => (box.top + box.bottom) / 2

/** The shared width of two boxes, or minus the gap between them. */
export const overlapX = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left)

/** The shared height of two boxes, or minus the gap between them. */
export const overlapY = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)

/** The share of the shorter box's height that two boxes on one row have in common; a superscript has more. */
const ROW_OVERLAP = 0.45

export const shareRow = (a: Box, b: Box): boolean => overlapY(a, b) >= ROW_OVERLAP * Math.min(height(a), height(b))

export const byTop = (a: Box, b: Box): number => a.top - b.top
export const byLeft = (a: Box, b: Box): number => a.left - b.left

export const sharedArea = (a: Box, b: Box): number => Math.max(0, overlapX(a, b)) * Math.max(0, overlapY(a, b))

export const holdsMiddleOf = (outer: Box, inner: Box): boolean => {
  const x = middleX(inner)
  const y = middleY(inner)
  return outer.left <= x && x <= outer.right && outer.top <= y && y <= outer.bottom
}

export const boundsOf = (boxes: ReadonlyArray<Box>): Box => {
  let left = Infinity
  let top = Infinity
  let right = -Infinity
  let bottom = -Infinity
  for (let index = 0; index < boxes.length; index++) {
    const box = boxes[index] as Box
    left = Math.min(left, box.left)
    top = Math.min(top, box.top)
    right = Math.max(right, box.right)
    bottom = Math.max(bottom, box.bottom)
  }
  return { left, top, right, bottom }
}

export const intersection = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
})

/** False for the intersection of boxes that do not meet, and for a box with NaN in it. */
export const exists = (box: Box): boolean => box.left <= box.right && box.top <= box.bottom

export const contains = (outer: Box, inner: Box): boolean =>
  outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top && inner.bottom <= outer.bottom

/** The box with each side moved outwards, or inwards by a negative margin. */
export const grown = (box: Box, margin: number): Box => ({
  left: box.left - margin,
  top: box.top - margin,
  right: box.right + margin,
  bottom: box.bottom + margin,
})

const byMiddle = (a: Box, b: Box): number => a.top + a.bottom - (b.top + b.bottom)

/** Rows from top to bottom, each from left to right. */
export function rowsOf<B extends Box>(boxes: ReadonlyArray<B>): Array<Group<B>> {
  let anchor: B | undefined
  const rows = groupsOf(sorted(boxes, byMiddle), (box, before) => {
    anchor ??= before
    const opensRow = !shareRow(anchor, box)
    // The widest box speaks for the row, since superscripts and drop caps are narrow.
    if (opensRow || box.right - box.left > anchor.right - anchor.left) anchor = box
    return opensRow
  })
  return rows.map((row) => sorted(row, byLeft) as Group<B>)
}
