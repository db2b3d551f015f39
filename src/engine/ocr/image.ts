/** Turns and cuts grey images. */
import type { GreyImage } from "../../domain/ocr.ts"
import type { Box } from "../../layout/geometry.ts"

const WHITE = 255

/** The image turned anticlockwise by so many quarter turns. */
export const turnedBack = (image: GreyImage, turn: number): GreyImage => {
  if (turn === 0) return image
  if (turn > 1) return turnedBack({ ...image, data: image.data.toReversed() }, turn - 2)
  const { data: source, width, height } = image
  const data = new Uint8Array(source.length)
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) data[(width - 1 - x) * height + y] = source[y * width + x]!
  return { data, width: height, height: width }
}

export const mirrored = (image: GreyImage): GreyImage => {
  const data = image.data.slice()
  for (let at = 0; at < data.length; at += image.width) data.subarray(at, at + image.width).reverse()
  return { ...image, data }
}

/** Positions are whole numbers of this many parts of a pixel, which is faster than fractions. */
const ONE = 1 << 16

/** The image turned about its middle, so that lines of this slope become level. */
export const levelled = ({ data: source, width, height }: GreyImage, slope: number): GreyImage => {
  const data = new Uint8Array(source.length)
  const [cos, sin] = [Math.cos(Math.atan(slope)), Math.sin(Math.atan(slope))]
  const stepX = Math.round(cos * ONE)
  const stepY = Math.round(sin * ONE)
  const [lastX, lastY] = [(width - 1) * ONE - 1, (height - 1) * ONE - 1]
  for (let y = 0, to = 0; y < height; y++) {
    let nextX = Math.round((width / 2 - (width / 2) * cos - (y - height / 2) * sin) * ONE)
    let nextY = Math.round((height / 2 - (width / 2) * sin + (y - height / 2) * cos) * ONE)
    for (const end = to + width; to < end; to++, nextX += stepX, nextY += stepY) {
      const fromX = nextX < 0 ? 0 : nextX > lastX ? lastX : nextX
      const fromY = nextY < 0 ? 0 : nextY > lastY ? lastY : nextY
      const partX = (fromX >> 8) & 255
      const at = (fromY >> 16) * width + (fromX >> 16)
      const upper = (source[at]! << 8) + (source[at + 1]! - source[at]!) * partX
      const lower = (source[at + width]! << 8) + (source[at + width + 1]! - source[at + width]!) * partX
      data[to] = ((upper << 8) + (lower - upper) * ((fromY >> 8) & 255) + ONE / 2) >> 16
    }
  }
  return { data, width, height }
}

/** The share of a box's pixels that are at least as strong as what counts as full ink. */
const FULL_INK = 0.02

const toneAt = (counts: Uint32Array, share: number): number => {
  let left = share * counts.reduce((sum, count) => sum + count)
  return counts.findIndex((count) => (left -= count) < 0)
}

/**
 * The box as black on white, whatever its colours, with a white margin. The tone along its border is taken for the
 * paper. Pixels that `isErased` names become paper too.
 */
export const blackOnWhite = (
  { data: source, width: stride }: GreyImage,
  { left, top, right, bottom }: Box,
  margin: Omit<Box, "left">,
  isErased: (x: number, y: number) => boolean,
): GreyImage => {
  const border = new Uint32Array(256)
  const all = new Uint32Array(256)
  for (let y = top; y < bottom; y++)
    for (let x = left; x < right; x++) {
      if (isErased(x, y)) continue
      const tone = source[y * stride + x]!
      all[tone]!++
      if (y === top || y === bottom - 1 || x === left || x === right - 1) border[tone]!++
    }
  const paper = toneAt(border.some(Boolean) ? border : all, 0.5)
  const [dark, light] = [toneAt(all, FULL_INK), toneAt(all, 1 - FULL_INK)]
  const contrast = (paper - dark >= light - paper ? dark : light) - paper || -1
  const tones = new Uint8ClampedArray(256).map((_, tone) => WHITE - (WHITE * (tone - paper)) / contrast)

  const width = right - left + margin.right
  const height = margin.top + bottom - top + margin.bottom
  const data = new Uint8Array(width * height).fill(WHITE)
  for (let y = top, to = margin.top * width; y < bottom; y++, to += margin.right)
    for (let x = left; x < right; x++, to++) if (!isErased(x, y)) data[to] = tones[source[y * stride + x]!]!
  return { data, width, height }
}

/** A cubic filter that overshoots a little, which keeps edges sharp. It is 0 from a distance of 2. */
const cubic = (distance: number): number =>
  distance < 1 ? (distance - 2) * distance ** 2 + 1 : (1 - distance) * (2 - distance) ** 2

/** The image at so many times its width, with its rows and columns exchanged. Beyond its sides is white. */
const resampled = ({ data: source, width: from, height }: GreyImage, factor: number): GreyImage => {
  const width = Math.round(from * factor) || 1
  const spread = Math.max(1, 1 / factor)
  const data = new Uint8ClampedArray(width * height)
  const ink = new Float32Array(height)
  for (let x = 0; x < width; x++) {
    const middle = (x + 0.5) / factor - 0.5
    let total = 0
    ink.fill(0)
    for (let column = Math.ceil(middle - 2 * spread); column < middle + 2 * spread; column++) {
      const weight = cubic(Math.abs(column - middle) / spread)
      total += weight
      if (column < 0 || column >= from) continue
      for (let y = 0; y < height; y++) ink[y]! += weight * (WHITE - source[y * from + column]!)
    }
    for (let y = 0; y < height; y++) data[x * height + y] = WHITE - ink[y]! / total
  }
  return { data: new Uint8Array(data.buffer), width: height, height: width }
}

/** Tesseract learned from print that was pure black and white, so dark greys become black and pale ones paler. */
const HARD_TONES = Uint8ClampedArray.from({ length: 256 }, (_, tone) => WHITE * (1 - 1.3 * (1 - tone / WHITE) ** 1.3))

/** In pixels: the height at which Tesseract reads English. A lower line is enlarged first, or its thin strokes would be lost. */
const LINE_HEIGHT = 36

/** A line of black on white with hard edges, and so many times as wide for its height. */
export const stretched = (line: GreyImage, factor: number): GreyImage => {
  const scale = Math.max(1, LINE_HEIGHT / line.height)
  const { data, width, height } = resampled(resampled(line, scale * factor), scale)
  for (let at = 0; at < data.length; at++) data[at] = HARD_TONES[data[at]!]!
  return { data, width, height }
}
