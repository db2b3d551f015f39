/** Turns and cuts grey images. */
import type { GreyImage } from "../../domain/ocr.ts"
import { type Box, height as heightOf, width as widthOf } from "../../layout/geometry.ts"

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

/** The image turned about its middle, so that lines of this slope become level. */
export const levelled = ({ data: source, width, height }: GreyImage, slope: number): GreyImage => {
  const data = new Uint8Array(source.length)
  const [cos, sin] = [Math.cos(Math.atan(slope)), Math.sin(Math.atan(slope))]
  for (let y = 0; y < height; y++) {
    const startX = width / 2 - (width / 2) * cos - (y - height / 2) * sin
    const startY = height / 2 - (width / 2) * sin + (y - height / 2) * cos
    for (let x = 0; x < width; x++) {
      const fromX = Math.min(Math.max(startX + x * cos, 0), width - 1.001)
      const fromY = Math.min(Math.max(startY + x * sin, 0), height - 1.001)
      const [partX, partY] = [fromX - (fromX | 0), fromY - (fromY | 0)]
      const at = (fromY | 0) * width + (fromX | 0)
      const upper = source[at]! + (source[at + 1]! - source[at]!) * partX
      const lower = source[at + width]! + (source[at + width + 1]! - source[at + width]!) * partX
      data[y * width + x] = upper + (lower - upper) * partY + 0.5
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
  box: Box,
  margin: Box,
  isErased: (at: number) => boolean,
): GreyImage => {
  const [border, all] = [new Uint32Array(256), new Uint32Array(256)]
  for (let y = box.top; y < box.bottom; y++)
    for (let x = box.left, at = y * stride + x; x < box.right; x++, at++) {
      if (isErased(at)) continue
      all[source[at]!]!++
      if (y === box.top || y === box.bottom - 1 || x === box.left || x === box.right - 1) border[source[at]!]!++
    }
  const paper = toneAt(border.some(Boolean) ? border : all, 0.5)
  const [dark, light] = [toneAt(all, FULL_INK), toneAt(all, 1 - FULL_INK)]
  const contrast = (paper - dark >= light - paper ? dark : light) - paper || -1
  const tones = Uint8ClampedArray.from(all, (_, tone) => WHITE - (WHITE * (tone - paper)) / contrast)

  const [width, height] = [margin.left + widthOf(box) + margin.right, margin.top + heightOf(box) + margin.bottom]
  const data = new Uint8Array(width * height).fill(WHITE)
  for (let y = box.top; y < box.bottom; y++) {
    let to = (y - box.top + margin.top) * width + margin.left
    for (let at = y * stride + box.left; at < y * stride + box.right; at++, to++)
      if (!isErased(at)) data[to] = tones[source[at]!]!
  }
  return { data, width, height }
}

/** The image stretched sideways. */
export const widened = ({ data: source, width: from, height }: GreyImage, factor: number): GreyImage => {
  const width = Math.floor((from - 1) * factor)
  const data = new Uint8Array(width * height).map((_, at) => {
    const x = (at % width) / factor
    const left = Math.floor(at / width) * from + (x | 0)
    return source[left]! + (source[left + 1]! - source[left]!) * (x - (x | 0)) + 0.5
  })
  return { data, width, height }
}
