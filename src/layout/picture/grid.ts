/** A coarse grid over a page, which answers questions about many boxes in time that grows only with their number. */
import { area, type Box, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"

/** Cells along each side. On a Letter page, one is about a line of text high. */
const SIDE = 64

export interface Size {
  readonly width: number
  readonly height: number
}

const slot = (position: number, length: number): number =>
  Math.max(0, Math.min(SIDE - 1, Math.floor((position / length) * SIDE))) || 0

/** One more row and column than there are cells, for running totals. */
const STRIDE = SIDE + 1
const newTable = (): Float32Array => new Float32Array(STRIDE * STRIDE)
const at = (table: Float32Array, column: number, row: number): number => table[row * STRIDE + column] ?? 0
const add = (table: Float32Array, column: number, row: number, amount: number): void => {
  table[row * STRIDE + column] = at(table, column, row) + amount
}

/** Makes each entry the sum of those above it and to its left, itself included. */
const accumulate = (table: Float32Array): void => {
  for (let row = 0; row < STRIDE; row++) {
    let sum = 0
    for (let column = 0; column < STRIDE; column++) {
      sum += at(table, column, row)
      table[row * STRIDE + column] = sum + (row > 0 ? at(table, column, row - 1) : 0)
    }
  }
}

/** The cells that a box touches. The right column and bottom row are the first that it does not. */
const cellsOf = (box: Box, { width, height }: Size): Box => ({
  left: slot(box.left, width),
  top: slot(box.top, height),
  right: slot(box.right, width) + 1,
  bottom: slot(box.bottom, height) + 1,
})

/** In ems. The space after a word counts as text. */
const SPACE = 0.2

/** Gives a function that tells about what share of a region the words cover. */
export const coverBy = (words: ReadonlyArray<Word>, page: Size): ((region: Box) => number) => {
  const totals = newTable()
  for (const word of words) {
    const row = slot(middleY(word), page.height) + 1
    const first = slot(word.left, page.width) + 1
    const last = slot(word.right, page.width) + 1
    const share = (area(word) + SPACE * word.style.size ** 2) / (last - first + 1) || 0
    for (let column = first; column <= last; column++) add(totals, column, row, share)
  }
  accumulate(totals)
  const cellArea = (page.width * page.height) / SIDE ** 2
  return (region) => {
    const cells = cellsOf(region, page)
    const { left, top, right, bottom } = cells
    const sum = at(totals, right, bottom) - at(totals, left, bottom) - at(totals, right, top) + at(totals, left, top)
    return sum / (area(cells) * cellArea)
  }
}

/** Groups the boxes that touch or nearly touch, directly or through others. */
export const clusters = <A extends Box>(boxes: ReadonlyArray<A>, page: Size): Array<Array<A>> => {
  if (boxes.length < 2) return boxes.map((box) => [box])
  const depth = newTable()
  for (const box of boxes) {
    const { left, top, right, bottom } = cellsOf(box, page)
    add(depth, left, top, 1)
    add(depth, right, top, -1)
    add(depth, left, bottom, -1)
    add(depth, right, bottom, 1)
  }
  accumulate(depth)

  // The spare column is never covered, so a step off either side of a row stops there.
  const steps = [-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1]
  const labels = new Uint16Array(depth.length)
  const groups: Array<Array<A>> = []
  for (const box of boxes) {
    const seed = slot(box.top, page.height) * STRIDE + slot(box.left, page.width)
    if (labels[seed] === 0) {
      const label = groups.push([])
      labels[seed] = label
      const queue = [seed]
      for (const cell of queue) {
        for (const step of steps) {
          if (!depth[cell + step] || labels[cell + step] !== 0) continue
          labels[cell + step] = label
          queue.push(cell + step)
        }
      }
    }
    groups[(labels[seed] ?? 0) - 1]?.push(box)
  }
  return groups
}
