/** PDFium's list of a page's characters, with their places turned into the page's coordinates as shown. */
import type { Box } from "../../layout/geometry.ts"
import type { Handle } from "./api.ts"
import { across, along, upright } from "./baseline.ts"
import type { Shape } from "./characters.ts"
import type { LoadedPage } from "./file.ts"
import { mapBox, mapX, mapY } from "./matrix.ts"
import type { Run } from "./runs.ts"
import type { Point } from "./shapes.ts"

export class TextPage {
  readonly page: LoadedPage
  readonly handle: Handle
  readonly count: number

  constructor(page: LoadedPage) {
    this.page = page
    this.handle = page.api.FPDFText_LoadPage(page.handle)
    this.count = page.api.FPDFText_CountChars(this.handle)
  }

  origin(index: number): Point {
    const { api, memory, matrix } = this.page
    api.FPDFText_GetCharOrigin(this.handle, index, memory.scratch, memory.scratch + 8)
    const x = memory.double(0)
    const y = memory.double(1)
    return { x: mapX(matrix, x, y), y: mapY(matrix, x, y) }
  }

  /** The glyph's advance and the font's height, stretched to take in any ink that overhangs. */
  cell(index: number): Box {
    const { api, memory, matrix } = this.page
    api.FPDFText_GetLooseCharBox(this.handle, index, memory.scratch)
    return mapBox(matrix, memory.float(0), memory.float(1), memory.float(2), memory.float(3))
  }

  /** Measured in the run's nominal ems, or in multiples of `em` of them. */
  shape(index: number, { baseline: { turn, size, stretch } }: Run, em = 1): Shape {
    const { api, memory, matrix } = this.page
    const { x, y } = this.origin(index)
    const at = memory.scratch
    api.FPDFText_GetCharBox(this.handle, index, at, at + 16, at + 8, at + 24)
    const ink = upright(turn, mapBox(matrix, memory.double(0), memory.double(1), memory.double(2), memory.double(3)))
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
