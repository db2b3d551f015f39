/** Renders chosen objects of a page, to see whether they leave any mark. */
import { area, boundsOf, type Box, height, width } from "../../layout/geometry.ts"
import type { LoadedPage } from "./file.ts"
import { intersection } from "./matrix.ts"
import { ObjectType, type PageObject } from "./objects.ts"
import { SAME_COLOUR } from "./visibility.ts"

const PIXELS_PER_POINT = 2
const MAX_PIXELS = 2_000_000
const CHANNELS = 4
const WHITE = 0xffffffff
const CLEAR = 0

/** A region of the page, in whole pixels. */
interface Window extends Box {
  readonly scale: number
}

const windowOn = (page: LoadedPage, box: Box): Window => {
  const region = intersection(box, { left: 0, top: 0, right: page.width, bottom: page.height })
  const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MAX_PIXELS / Math.max(1, area(region))))
  const [left, top] = [Math.floor(region.left * scale), Math.floor(region.top * scale)]
  const right = Math.max(left + 1, Math.ceil(region.right * scale))
  return { left, top, right, bottom: Math.max(top + 1, Math.ceil(region.bottom * scale)), scale }
}

const shoot = (page: LoadedPage, window: Window, paper: number): Uint8Array => {
  const { api, memory } = page
  const [columns, rows] = [width(window), height(window)]
  const bitmap = api.FPDFBitmap_Create(columns, rows, paper === CLEAR ? 1 : 0)
  if (bitmap === 0) return new Uint8Array()
  api.FPDFBitmap_FillRect(bitmap, 0, 0, columns, rows, paper)
  const [pageColumns, pageRows] = [Math.round(page.width * window.scale), Math.round(page.height * window.scale)]
  api.FPDF_RenderPageBitmap(bitmap, page.handle, -window.left, -window.top, pageColumns, pageRows, 0, 0)
  const pixels = memory.view(api.FPDFBitmap_GetBuffer(bitmap), columns * rows * CHANNELS).slice()
  api.FPDFBitmap_Destroy(bitmap)
  return pixels
}

const setActive = ({ api }: LoadedPage, objects: ReadonlyArray<PageObject>, active: boolean): void => {
  for (const { handle } of objects) api.FPDFPageObj_SetIsActive(handle, Number(active))
}

const differWithin = (box: Box, window: Window, before: Uint8Array, after: Uint8Array): boolean => {
  const { scale } = window
  const left = Math.max(window.left, Math.round(box.left * scale)) - window.left
  const right = Math.min(window.right, Math.round(box.right * scale)) - window.left
  const bottom = Math.min(window.bottom, Math.round(box.bottom * scale)) - window.top
  for (let row = Math.max(window.top, Math.round(box.top * scale)) - window.top; row < bottom; row++) {
    const start = row * width(window)
    for (let at = (start + left) * CHANNELS; at < (start + right) * CHANNELS; at++) {
      if (Math.abs((before[at] ?? 0) - (after[at] ?? 0)) > SAME_COLOUR) return true
    }
  }
  return false
}

/** Which of the boxes look different once the suspects are drawn, on the page without its other text. */
export const boxesMarkedBy = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  suspects: ReadonlyArray<PageObject>,
  boxes: ReadonlyArray<Box>,
): ReadonlySet<Box> => {
  const window = windowOn(page, boundsOf(boxes))
  const text = objects.filter((object) => object.type === ObjectType.text)
  setActive(page, text, false)
  const before = shoot(page, window, WHITE)
  setActive(page, suspects, true)
  const after = shoot(page, window, WHITE)
  setActive(page, text, true)
  return new Set(boxes.filter((box) => differWithin(box, window, before, after)))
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
