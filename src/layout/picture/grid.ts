/** A coarse grid over a page, which answers questions about many boxes in time that grows only with their number. */
import type { Size } from "../frame.ts"
import { area, type Box, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"

/** Cells along each side. On a Letter page, one is about a line of text high. */
const SIDE = 64
/** Each row has a spare cell, which no box covers. */
const STRIDE = SIDE + 1
const NEIGHBOURS = [-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1]
/** In ems. The space after a word counts as text. */
const SPACE = 0.2

const slot = (position: number, length: number): number =>
  Math.max(0, Math.min(SIDE - 1, Math.floor((position / length) * SIDE))) || 0

/** Visits the cells that a box touches, a row at a time. `end` is the first cell of the row that it does not. */
function eachRow(box: Box, page: Size, visit: (start: number, end: number) => void): void {
  for (let row = slot(box.top, page.height); row <= slot(box.bottom, page.height); row++)
    visit(row * STRIDE + slot(box.left, page.width), row * STRIDE + slot(box.right, page.width) + 1)
}

/** Gives a function that tells about what share of a region the words cover. */
export function coverBy(words: ReadonlyArray<Word>, page: Size): (region: Box) => number {
  // The area of the text in all the cells before each one.
  const totals = new Float64Array(SIDE * STRIDE + 1)
  for (const word of words) {
    const row = slot(middleY(word), page.height) * STRIDE + 1
    const [first, last] = [slot(word.left, page.width), slot(word.right, page.width)]
    const each = (area(word) + SPACE * word.style.size ** 2) / (last - first + 1) || 0
    for (let column = first; column <= last; column++) totals[row + column]! += each
  }
  for (let cell = 1; cell < totals.length; cell++) totals[cell]! += totals[cell - 1]!
  return (region) => {
    let [covered, cells] = [0, 0]
    eachRow(region, page, (start, end) => {
      covered += totals[end]! - totals[start]!
      cells += end - start
    })
    return covered / ((cells * page.width * page.height) / SIDE ** 2)
  }
}

/** Groups the boxes that touch or nearly touch, directly or through others. */
export function clusters<A extends Box>(boxes: ReadonlyArray<A>, page: Size): Array<Array<A>> {
  if (boxes.length < 2) return boxes.map((box) => [box])
  const COVERED = -1
  // A covered cell is labelled with the cell that its cluster was first reached from.
  const labels = new Int16Array(SIDE * STRIDE)
  for (const box of boxes) eachRow(box, page, (start, end) => labels.fill(COVERED, start, end))
  const clusterOf = (box: A) => {
    const seed = slot(box.top, page.height) * STRIDE + slot(box.left, page.width)
    if (labels[seed] !== COVERED) return labels[seed]
    const queue = [seed]
    for (let index = 0; index < queue.length; index++)
      for (let side = 0; side < NEIGHBOURS.length; side++) {
        const cell = queue[index]! + NEIGHBOURS[side]!
        if (labels[cell] !== COVERED) continue
        labels[cell] = seed
        queue.push(cell)
      }
    return (labels[seed] = seed)
  }
  return [...Map.groupBy(boxes, clusterOf).values()]
}
