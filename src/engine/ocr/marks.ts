/** Finds the marks on a page: the connected patches of ink, of which most are letters. */
import type { GreyImage } from "../../domain/ocr.ts"
import type { Box } from "../../layout/geometry.ts"

/** What a pixel of a mask is. */
export const Pixel = { paper: 0, ink: 1, frame: 2, rule: 3 } as const

export interface Mark extends Box {
  /** Each stretch of the mark along a row, as the index of its first pixel and its length. */
  readonly runs: ReadonlyArray<number>
}

/** Out of 255. More than the grain of paper and the ripples of JPEG, and less than pale print. */
const LEAST_CONTRAST = 40
/** In pixels: about the width over which a scanner blurs an edge. */
const REACH = 2

/** In pixels: the side of the squares for which light and dark are told apart, and the step at which they are sampled. */
const BLOCK = 16
const SAMPLE = 2
/** In blocks: how far around each one is looked. */
const AROUND = 2

/** For each block, 255 where the background is darker than what is on it, else 0. Most of any area is background. */
const darkBlocks = ({ data, width, height }: GreyImage, columns: number): Uint8Array => {
  const rows = Math.ceil(height / BLOCK)
  const sums = new Uint32Array(rows * columns)
  const counts = new Uint32Array(rows * columns)
  const darkest = new Uint8Array(rows * columns).fill(255)
  const lightest = new Uint8Array(rows * columns)
  for (let y = 0; y < height; y += SAMPLE)
    for (let x = 0, row = ((y / BLOCK) | 0) * columns; x < width; x += SAMPLE) {
      const block = row + ((x / BLOCK) | 0)
      const tone = data[y * width + x]!
      sums[block]! += tone
      counts[block]!++
      if (tone < darkest[block]!) darkest[block] = tone
      if (tone > lightest[block]!) lightest[block] = tone
    }
  return darkest.map((_, block) => {
    const [row, column] = [Math.floor(block / columns), block % columns]
    let [sum, count, low, high] = [0, 0, 255, 0]
    for (let y = Math.max(0, row - AROUND); y <= Math.min(rows - 1, row + AROUND); y++)
      for (let x = Math.max(0, column - AROUND); x <= Math.min(columns - 1, column + AROUND); x++) {
        sum += sums[y * columns + x]!
        count += counts[y * columns + x]!
        low = Math.min(low, darkest[y * columns + x]!)
        high = Math.max(high, lightest[y * columns + x]!)
      }
    const middle = high - low < LEAST_CONTRAST ? 128 : (low + high) / 2
    return sum / count < middle ? 255 : 0
  })
}

/**
 * Ink is the side of an edge that is less like the background, so text is found on any colour, with no threshold for
 * the whole page. Where the background is misjudged, a letter gets a thin halo, which serves nearly as well.
 */
export const inkOf = (image: GreyImage): GreyImage => {
  const { data, width, height } = image
  const columns = Math.ceil(width / BLOCK)
  const inverted = darkBlocks(image, columns)
  const mask = new Uint8Array(data.length)
  const rows = REACH * width
  for (let y = REACH; y < height - REACH; y++)
    for (let x = REACH, at = y * width + x, row = Math.floor(y / BLOCK) * columns; x < width - REACH; x++, at++) {
      const flip = inverted[row + ((x / BLOCK) | 0)]!
      const tone = data[at]! ^ flip
      if (tone > 255 - LEAST_CONTRAST) continue
      const west = data[at - REACH]! ^ flip
      const east = data[at + REACH]! ^ flip
      const north = data[at - rows]! ^ flip
      const south = data[at + rows]! ^ flip
      // No neighbour is clearly lighter. One test of four signs is quicker on grainy paper than four comparisons.
      const limit = tone + LEAST_CONTRAST - 1
      if (((limit - west) | (limit - east) | (limit - north) | (limit - south)) >= 0) continue
      const lightest = Math.max(west, east, north, south)
      if (3 * tone < 2 * lightest + Math.min(west, east, north, south)) mask[at] = Pixel.ink
    }
  return { data: mask, width, height }
}

/** The patches of one kind of pixel. Pixels that touch at a corner are connected. */
export const marksOf = ({ data, width, height }: GreyImage, kind: number): Array<Mark> => {
  const starts: Array<number> = []
  const ends: Array<number> = []
  const parents: Array<number> = []
  const rootOf = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]!]!
    return run
  }

  let above = 0
  for (let start = data.indexOf(kind); start >= 0;) {
    const rowEnd = Math.min(height, Math.floor(start / width) + 1) * width
    let end = start + 1
    while (end < rowEnd && data[end] === kind) end++
    const run = starts.length
    starts.push(start)
    ends.push(end)
    parents.push(run)
    while (ends[above]! < start - width) above++
    for (let other = above; starts[other]! <= end - width; other++) parents[rootOf(other)] = rootOf(run)
    start = data.indexOf(kind, end)
  }

  const marks = new Map<number, { left: number; top: number; right: number; bottom: number; runs: Array<number> }>()
  starts.forEach((start, run) => {
    const [left, top, length] = [start % width, Math.floor(start / width), ends[run]! - start]
    const root = rootOf(run)
    const mark = marks.get(root) ?? { left, top, right: left, bottom: top, runs: [] }
    if (mark.runs.length === 0) marks.set(root, mark)
    mark.left = Math.min(mark.left, left)
    mark.right = Math.max(mark.right, left + length)
    mark.bottom = top + 1
    mark.runs.push(start, length)
  })
  return [...marks.values()]
}

export const paint = ({ data }: GreyImage, { runs }: Mark, kind: number): void => {
  for (let index = 0; index < runs.length; index += 2) data.fill(kind, runs[index], runs[index]! + runs[index + 1]!)
}
