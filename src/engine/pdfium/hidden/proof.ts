/** Renders chosen objects of a page, to see whether they leave any mark. */
import { area, boundsOf, type Box, height, intersection, width } from "../../../layout/geometry.ts"
import { CHANNELS, WHITE, withCanvas } from "../canvas.ts"
import type { LoadedPage } from "../file.ts"
import { ObjectType, type PageObject } from "../objects.ts"
import { SAME_COLOUR } from "./visibility.ts"

const PIXELS_PER_POINT = 2
const MAX_PIXELS = 2_000_000
const MAX_SIDE = 30_000
const MAX_WINDOWS = 16
/** What a rendering costs beyond its pixels, as an area in square points. */
const WINDOW_OVERHEAD = 5000
const CLEAR = 0

/** A region of the page, in whole pixels. */
interface Window extends Box {
  readonly scale: number
}

const windowOn = (page: LoadedPage, box: Box): Window => {
  const region = intersection(box, { left: 0, top: 0, right: page.width, bottom: page.height })
  const scale = Math.min(
    PIXELS_PER_POINT,
    Math.sqrt(MAX_PIXELS / Math.max(1, area(region))),
    MAX_SIDE / Math.max(page.width, page.height),
  )
  const [left, top] = [Math.floor(region.left * scale), Math.floor(region.top * scale)]
  const right = Math.max(left + 1, Math.ceil(region.right * scale))
  return { left, top, right, bottom: Math.max(top + 1, Math.ceil(region.bottom * scale)), scale }
}

const shoot = (page: LoadedPage, window: Window, paper: number): Uint8Array => {
  const [pageColumns, pageRows] = [Math.round(page.width * window.scale), Math.round(page.height * window.scale)]
  return withCanvas(
    page,
    { columns: width(window), rows: height(window), alpha: paper === CLEAR, paper },
    (bitmap) =>
      page.api.FPDF_RenderPageBitmap(bitmap, page.handle, -window.left, -window.top, pageColumns, pageRows, 0, 0),
    (pixels) => pixels.slice(),
  )
}

const setActive = ({ api }: LoadedPage, objects: ReadonlyArray<PageObject>, active: boolean): void => {
  for (const { handle } of objects) api.FPDFPageObj_SetIsActive(handle, Number(active))
}

/** Tells whether two pictures differ within a box, from running counts, so that a box of any size costs the same. */
const comparison = (window: Window, before: Uint8Array, after: Uint8Array): ((box: Box) => boolean) => {
  const [columns, rows] = [width(window), height(window)]
  const differs = (at: number): boolean => Math.abs((before[at] ?? 0) - (after[at] ?? 0)) > SAME_COLOUR
  const counts = new Uint32Array((columns + 1) * (rows + 1))
  const countBefore = (x: number, y: number): number => counts[y * (columns + 1) + x] ?? 0
  for (let y = 0, at = 0; y < rows; y++) {
    for (let x = 1, inRow = 0; x <= columns; x++, at += CHANNELS) {
      if (differs(at) || differs(at + 1) || differs(at + 2)) inRow++
      counts[(y + 1) * (columns + 1) + x] = countBefore(x, y) + inRow
    }
  }
  const column = (x: number): number => Math.min(columns, Math.max(0, Math.round(x * window.scale) - window.left))
  const row = (y: number): number => Math.min(rows, Math.max(0, Math.round(y * window.scale) - window.top))
  return (box) => {
    const [left, top, bottom] = [column(box.left), row(box.top), row(box.bottom)]
    const right = Math.min(columns, Math.max(left + 1, column(box.right)))
    return countBefore(right, bottom) - countBefore(left, bottom) > countBefore(right, top) - countBefore(left, top)
  }
}

/** Rendering costs by the pixel, so a few scattered groups get a window each. */
const framed = (groups: ReadonlyArray<ReadonlyArray<Box>>): ReadonlyArray<ReadonlyArray<Box>> => {
  const all = groups.flat()
  const apart = groups.reduce((sum, boxes) => sum + area(boundsOf(boxes)) + WINDOW_OVERHEAD, 0)
  return apart < Math.min(area(boundsOf(all)), MAX_WINDOWS * WINDOW_OVERHEAD) ? groups : [all]
}

/** Which of the boxes look different once the suspects are drawn, on the page without its other text. */
export const boxesMarkedBy = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  suspects: ReadonlyArray<PageObject>,
  groups: ReadonlyArray<ReadonlyArray<Box>>,
): ReadonlySet<Box> => {
  const text = objects.filter((object) => object.type === ObjectType.text)
  setActive(page, text, false)
  const marked = framed(groups).flatMap((boxes) => {
    const window = windowOn(page, boundsOf(boxes))
    const before = shoot(page, window, WHITE)
    setActive(page, suspects, true)
    const after = shoot(page, window, WHITE)
    setActive(page, suspects, false)
    return boxes.filter(comparison(window, before, after))
  })
  setActive(page, text, true)
  return new Set(marked)
}

/** The samples that paint nothing even when they are alone on the page. */
export const blankAmong = <Sample extends { readonly object: PageObject; readonly bounds: Box }>(
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  samples: ReadonlyArray<Sample>,
): Array<Sample> => {
  setActive(page, objects, false)
  const blank = samples.filter(({ object, bounds }) => {
    setActive(page, [object], true)
    const pixels = shoot(page, windowOn(page, bounds), CLEAR)
    setActive(page, [object], false)
    return pixels.every((value) => value === 0)
  })
  setActive(page, objects, true)
  return blank
}
