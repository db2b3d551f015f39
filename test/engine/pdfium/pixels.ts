/** Measures what a picture shows. */
import type { Bitmap } from "../../../src/domain/page.ts"

const DARK = 128

/** The first channel of the pixel at a place given in shares of the picture's width and height. */
export const levelAt = ({ data, width, height, channels }: Bitmap, x: number, y: number) =>
  data[(Math.floor(y * (height - 1)) * width + Math.floor(x * (width - 1))) * channels]

export const darkPixels = ({ data, channels }: Bitmap) =>
  data.filter((level, index) => index % channels === 0 && level < DARK).length
