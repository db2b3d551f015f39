/** A rectangle in points. The origin is the top left corner of the page as it is shown, and y grows downwards. */

export interface Box {
  readonly left: number
  readonly top: number
  readonly right: number
  readonly bottom: number
}

export const width = (box: Box): number => box.right - box.left
export const height = (box: Box): number => box.bottom - box.top
export const area = (box: Box): number => width(box) * height(box)
export const middleX = (box: Box): number => (box.left + box.right) / 2
export const middleY = (box: Box): number => (box.top + box.bottom) / 2

/** The shared width of two boxes, or minus the gap between them. */
export const overlapX = (a: Box, b: Box): number => Math.min(a.right, b.right) - Math.max(a.left, b.left)

/** The shared height of two boxes, or minus the gap between them. */
export const overlapY = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)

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
  for (const box of boxes) {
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
