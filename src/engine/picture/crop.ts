/** Finds the part of a rendered page that is not empty margin, and whether it has colour. Pure. */
import type { Box } from "../../layout/geometry.ts"

/** Rows of pixels with no padding. A pixel is grey, or red, green and blue, which a byte that is not read may follow. */
export interface Raster {
  readonly channels: 1 | 3 | 4
  readonly data: Uint8Array
  readonly width: number
  readonly height: number
}

/** How far, out of 255, a pixel must be from the paper's colour to be ink: on clean paper, and on the roughest. */
const MIN_CONTRAST = 4
const MAX_CONTRAST = 20
/** Ink stands out by this many times the paper's grain. */
const GRAIN_FACTOR = 4
/** A small mark is still content if other ink lies within this many times the size of a speck. */
const COMPANY_REACH = 4

/** One pixel in so many of the edge is looked at. */
const EDGE_STEP = 3
/** Channels that differ by no more than this, out of 255, look grey. */
const MAX_GREY_SPREAD = 12

/** For each channel, the levels that count as paper. */
type Paper = readonly [Uint8Array, Uint8Array, Uint8Array]

const quantile = (values: Uint8Array, share: number): number => values.sort()[Math.floor(values.length * share)] ?? 0

/** The paper is whatever colour most of the page's edge has. */
const paperOf = ({ data, width, height, channels }: Raster): Paper => {
  const edge: Array<number> = []
  for (let x = 0; x < width; x += EDGE_STEP) edge.push(x, (height - 1) * width + x)
  for (let y = 0; y < height; y += EDGE_STEP) edge.push(y * width, y * width + width - 1)
  const contrasts = new Uint8Array(edge.length)
  const middles = [0, 1, 2].map((channel) => {
    const levels = Uint8Array.from(edge.map((pixel) => data[pixel * channels + (channel % channels)]!))
    const middle = quantile(levels.slice(), 0.5)
    levels.forEach((level, index) => (contrasts[index] = Math.max(contrasts[index]!, Math.abs(level - middle))))
    return middle
  })
  const reach = Math.min(MIN_CONTRAST + GRAIN_FACTOR * quantile(contrasts, 0.75), MAX_CONTRAST)
  const near = (middle = 0): Uint8Array => new Uint8Array(256).fill(1, Math.max(0, middle - reach), middle + reach + 1)
  return [near(middles[0]), near(middles[1]), near(middles[2])]
}

/** The first column of a row, going by `step` from `from` to before `end`, that is ink. Otherwise `end`. */
const nextInk = (raster: Raster, paper: Paper, y: number, from: number, end: number, step: number): number => {
  const { data, width, channels } = raster
  const red = paper[0]
  const green = paper[1]
  const blue = paper[2]
  const next = channels === 1 ? 0 : 1
  for (let x = from, at = (y * width + x) * channels; x !== end; x += step, at += step * channels)
    if ((red[data[at]!]! & green[data[at + next]!]! & blue[data[at + 2 * next]!]!) === 0) return x
  return end
}

/** Whether there is ink near a pixel, but beyond the size of a speck. */
const hasCompany = (raster: Raster, paper: Paper, x: number, y: number, speck: number): boolean => {
  const reach = speck * COMPANY_REACH
  const end = Math.min(raster.width, x + reach + 1)
  for (let row = Math.max(0, y - reach); row <= Math.min(raster.height - 1, y + reach); row++) {
    for (let column = Math.max(0, x - reach); (column = nextInk(raster, paper, row, column, end, 1)) < end; column++)
      if (Math.max(Math.abs(column - x), Math.abs(row - y)) >= speck) return true
  }
  return false
}

/**
 * The bounds of the ink, in pixels, or undefined if there is none. A lone mark no more than `speck` pixels across is
 * taken for dust.
 */
export const inkBounds = (raster: Raster, speck: number): Box | undefined => {
  const { width, height } = raster
  const paper = paperOf(raster)
  const nextContent = (y: number, from: number, end: number, step: number): number => {
    let x = nextInk(raster, paper, y, from, end, step)
    while (x !== end && !hasCompany(raster, paper, x, y, speck)) x = nextInk(raster, paper, y, x + step, end, step)
    return x
  }
  let [left, top, last, bottom] = [width, 0, -1, height]
  while (top < bottom && nextContent(top, 0, width, 1) === width) top++
  if (top === bottom) return undefined
  while (nextContent(bottom - 1, 0, width, 1) === width) bottom--
  for (let y = top; y < bottom; y++) {
    left = nextContent(y, 0, left, 1)
    last = nextContent(y, width - 1, last, -1)
  }
  return { left, top, right: last + 1, bottom }
}

export const hasColour = ({ data, channels }: Raster): boolean => {
  if (channels === 1) return false
  for (let at = 0, end = data.length; at < end; at += channels) {
    const green = data[at + 1]!
    if (Math.abs(data[at]! - green) > MAX_GREY_SPREAD || Math.abs(data[at + 2]! - green) > MAX_GREY_SPREAD) return true
  }
  return false
}
