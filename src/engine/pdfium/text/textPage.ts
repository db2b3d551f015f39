/** PDFium's list of a page's characters, with their places turned into the page's coordinates as shown. */
import { upright } from "../../../layout/frame.ts"
import type { Box } from "../../../layout/geometry.ts"
import type { Handle } from "../api.ts"
import { across, along } from "./baseline.ts"
import type { Shape } from "./characters.ts"
import type { LoadedPage } from "../file.ts"
import { mapBox, mapX, mapY } from "../matrix.ts"
import type { Run } from "./runs.ts"
import type { Point } from "../shapes.ts"

/** A glyph's origin, and its cell: the advance by the font's height, stretched to take in any ink that overhangs. */
export type Place = Point & Box

export class TextPage {
  /** One object that is changed in place, to spare the garbage collector one for each glyph. */
  readonly place = { x: NaN, y: NaN, left: NaN, top: NaN, right: NaN, bottom: NaN }
  readonly page: LoadedPage
  readonly handle: Handle
  readonly count: number

  constructor(page: LoadedPage) {
    this.page = page
    this.handle = page.api.FPDFText_LoadPage(page.handle)
    this.count = page.api.FPDFText_CountChars(this.handle)
  }

  /** Points `place` at a character. Gives false when it has not moved, as between the characters of a ligature. */
  moveTo(index: number): boolean {
    const { api, memory, matrix } = this.page
    const { place } = this
    api.FPDFText_GetLooseCharBox(this.handle, index, memory.scratch)
    api.FPDFText_GetCharOrigin(this.handle, index, memory.scratch + 16, memory.scratch + 24)
    const x = mapX(matrix, memory.double(2), memory.double(3))
    const y = mapY(matrix, memory.double(2), memory.double(3))
    const { left, top, right, bottom } = mapBox(
      matrix,
      memory.float(0),
      memory.float(1),
      memory.float(2),
      memory.float(3),
    )
    if (
      x === place.x &&
      y === place.y &&
      right === place.right &&
      bottom === place.bottom &&
      left === place.left &&
      top === place.top
    )
      return false
    place.x = x
    place.y = y
    place.left = left
    place.top = top
    place.right = right
    place.bottom = bottom
    return true
  }

  /** Measured in the run's nominal ems, or in multiples of `em` of them. */
  shape(index: number, { baseline: { turn, size, stretch } }: Run, em = 1): Shape {
    const { api, memory, matrix } = this.page
    this.moveTo(index)
    const { x, y } = this.place
    const at = memory.scratch
    api.FPDFText_GetCharBox(this.handle, index, at, at + 16, at + 8, at + 24)
    const ink = upright(mapBox(matrix, memory.double(0), memory.double(1), memory.double(2), memory.double(3)), turn)
    const [start, base] = [along(turn, x, y), across(turn, x, y)]
    return {
      start: (ink.left - start) / stretch / em,
      end: (ink.right - start) / stretch / em,
      low: (base - ink.bottom) / size / em,
      high: (base - ink.top) / size / em,
    }
  }

  close(): void {
    this.page.api.FPDFText_ClosePage(this.handle)
  }
}
