/** Draws a page's content, without its empty margins, into a given number of pixels. */
import { area, type Box, grown, height, intersection, sharedArea, width } from "../../layout/geometry.ts"
import type { Bitmap } from "../../domain/page.ts"
import { WHITE, withCanvas } from "./canvas.ts"
import { inkBounds, type Raster } from "./crop.ts"
import type { LoadedPage } from "./file.ts"
import { chooseFallbacks } from "./fonts.ts"
import { areaScale } from "./matrix.ts"
import { boundsOfObject, matrixOf, objectsOf, ObjectType } from "./objects.ts"

/** Scales are in pixels per point. Print gains nothing beyond 200 dpi. */
const TOP_SCALE = 200 / 72
/** In points. A shorter page may be drawn in units larger than points, so it is enlarged to this length first. */
const LEAST_PAGE_LENGTH = 200
const MAX_SIDE = 8000
/** The size of the first, rough picture, in which the margins are found. */
const SURVEY_PIXELS = 400_000
const MAX_SPECK_POINTS = 2.5
const MAX_SPECK_PIXELS = 2
/** What is kept of a margin, in points. */
const PADDING = 8
/** An image sets the top resolution if it covers this share of the picture. */
const MAIN_IMAGE_SHARE = 0.25
/** Channels that differ by no more than this, out of 255, look grey. */
const MAX_GREY_SPREAD = 12

const DRAW_ANNOTATIONS = 0x01
const RED_FIRST = 0x10

const scaleToFit = (box: Box, pixels: number): number =>
  Math.min(Math.sqrt(pixels / area(box)), Math.min(pixels, MAX_SIDE) / Math.max(width(box), height(box)))

/** The raster lies in PDFium's memory, and is good only for the length of the call. */
const withRaster = <A>(page: LoadedPage, box: Box, scale: number, use: (raster: Raster) => A): A => {
  const { api, handle, form } = page
  const toPixels = (points: number): number => Math.max(1, Math.floor(points * scale))
  const [columns, rows] = [toPixels(width(box)), toPixels(height(box))]
  const [left, top] = [Math.round(-box.left * scale), Math.round(-box.top * scale)]
  const view = [left, top, toPixels(page.width), toPixels(page.height), 0, DRAW_ANNOTATIONS | RED_FIRST] as const
  return withCanvas(
    page,
    { columns, rows, alpha: true, paper: WHITE },
    (bitmap) => {
      api.FPDF_RenderPageBitmap(bitmap, handle, ...view)
      if (form !== 0) api.FPDF_FFLDraw(form, bitmap, handle, ...view)
    },
    (data) => use({ data, width: columns, height: rows }),
  )
}

/** PDFium keeps a loaded page's decoded images, so the survey does not make it decode a scan twice. */
const contentBox = (page: LoadedPage): Box => {
  const whole = { left: 0, top: 0, right: page.width, bottom: page.height }
  const scale = scaleToFit(whole, SURVEY_PIXELS)
  const speck = Math.min(Math.floor(MAX_SPECK_POINTS * scale), MAX_SPECK_PIXELS)
  const ink = withRaster(page, whole, scale, (raster) => inkBounds(raster, speck))
  if (ink === undefined) return whole
  const box = { left: ink.left / scale, top: ink.top / scale, right: ink.right / scale, bottom: ink.bottom / scale }
  return intersection(grown(box, PADDING + 1 / scale), whole)
}

/** The resolution of the finest image that makes up much of the box, or 0. */
const imageScale = (page: LoadedPage, box: Box): number => {
  const { api, memory } = page
  let finest = 0
  for (const object of objectsOf(page)) {
    if (object.type !== ObjectType.image) continue
    if (sharedArea(boundsOfObject(page, object), box) < MAIN_IMAGE_SHARE * area(box)) continue
    api.FPDFImageObj_GetImagePixelSize(object.handle, memory.scratch, memory.scratch + 4)
    const pixels = memory.integer(0) * memory.integer(1)
    finest = Math.max(finest, Math.sqrt(pixels / areaScale(matrixOf(page, object))) || 0)
  }
  return finest
}

const hasColour = ({ data }: Raster): boolean => {
  for (let at = 0; at < data.length; at += 4) {
    const green = data[at + 1] ?? 0
    if (Math.abs((data[at] ?? 0) - green) > MAX_GREY_SPREAD) return true
    if (Math.abs((data[at + 2] ?? 0) - green) > MAX_GREY_SPREAD) return true
  }
  return false
}

const toBitmap = (raster: Raster): Bitmap => {
  const { data: source, width, height } = raster
  const channels = hasColour(raster) ? 3 : 1
  const data = new Uint8Array(width * height * channels)
  for (let from = 0, to = 0; to < data.length; from += 4) {
    data[to++] = source[from] ?? 0
    if (channels === 1) continue
    data[to++] = source[from + 1] ?? 0
    data[to++] = source[from + 2] ?? 0
  }
  return { data, width, height, channels }
}

export const render = (page: LoadedPage, pixels: number): Bitmap => {
  chooseFallbacks(page)
  const box = contentBox(page)
  const fitted = scaleToFit(box, Math.max(1, pixels))
  const top = TOP_SCALE * Math.max(1, LEAST_PAGE_LENGTH / Math.max(page.width, page.height))
  const scale = fitted <= top ? fitted : Math.min(fitted, Math.max(top, imageScale(page, box)))
  return withRaster(page, box, scale, toBitmap)
}
