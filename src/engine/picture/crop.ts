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

/** Channels that differ by no more than this, out of 255, look grey. */
const MAX_GREY_SPREAD = 12

type InkTest = (x: number, y: number) => boolean

const quantile = (values: ReadonlyArray<number>, share: number): number =>
  Uint8Array.from(values).sort()[Math.floor(values.length * share)] ?? 0

/** The paper is whatever colour most of the page's edge has. */
const inkTestFor = ({ data, width, height, channels }: Raster): InkTest => {
  const edge: Array<number> = []
  for (let x = 0; x < width; x++) edge.push(x, (height - 1) * width + x)
  for (let y = 0; y < height; y++) edge.push(y * width, y * width + width - 1)

  const step = channels === 1 ? 0 : 1
  const level = (pixel: number, channel: number): number => data[pixel * channels + channel * step] ?? 0
  const paperLevel = (channel: number): number =>
    quantile(
      edge.map((pixel) => level(pixel, channel)),
      0.5,
    )
  const [red, green, blue] = [paperLevel(0), paperLevel(1), paperLevel(2)]
  const contrast = (pixel: number): number =>
    Math.max(Math.abs(level(pixel, 0) - red), Math.abs(level(pixel, 1) - green), Math.abs(level(pixel, 2) - blue))

  const grain = quantile(edge.map(contrast), 0.75)
  const threshold = Math.min(MIN_CONTRAST + GRAIN_FACTOR * grain, MAX_CONTRAST)
  return (x, y) => contrast(y * width + x) > threshold
}

const withoutSpecks =
  (isInk: InkTest, { width, height }: Raster, speck: number): InkTest =>
  (x, y) => {
    if (!isInk(x, y)) return false
    const reach = speck * COMPANY_REACH
    for (let otherY = Math.max(0, y - reach); otherY <= Math.min(height - 1, y + reach); otherY++) {
      for (let otherX = Math.max(0, x - reach); otherX <= Math.min(width - 1, x + reach); otherX++) {
        if (Math.max(Math.abs(otherX - x), Math.abs(otherY - y)) >= speck && isInk(otherX, otherY)) return true
      }
    }
    return false
  }

/**
 * The bounds of the ink, in pixels, or undefined if there is none. A lone mark no more than `speck` pixels across is
 * taken for dust.
 */
export const inkBounds = (raster: Raster, speck: number): Box | undefined => {
  const isContent = withoutSpecks(inkTestFor(raster), raster, speck)
  let [left, top, right, bottom] = [0, 0, raster.width, raster.height]
  const isEmpty = (fromX: number, toX: number, fromY: number, toY: number): boolean => {
    for (let y = fromY; y < toY; y++) for (let x = fromX; x < toX; x++) if (isContent(x, y)) return false
    return true
  }
  while (top < bottom && isEmpty(left, right, top, top + 1)) top++
  if (top === bottom) return undefined
  while (isEmpty(left, right, bottom - 1, bottom)) bottom--
  while (isEmpty(left, left + 1, top, bottom)) left++
  while (isEmpty(right - 1, right, top, bottom)) right--
  return { left, top, right, bottom }
}

export const hasColour = ({ data, channels }: Raster): boolean => {
  if (channels === 1) return false
  for (let at = 0; at < data.length; at += channels) {
    const green = data[at + 1] ?? 0
    if (Math.abs((data[at] ?? 0) - green) > MAX_GREY_SPREAD) return true
    if (Math.abs((data[at + 2] ?? 0) - green) > MAX_GREY_SPREAD) return true
  }
  return false
}
