/** Draws a page's content, without its empty margins, into a given number of pixels. */
import type { Bitmap } from "../../domain/page.ts"
import { area, boundsOf, type Box, grown, height, intersection, sharedArea, width } from "../../layout/geometry.ts"
import { hasColour, type Raster } from "../picture/crop.ts"
import {
  boxOfRegion,
  contentOf,
  PADDING,
  scaleFor,
  scaleToFit,
  toPixels,
  type View,
  wholeOf,
} from "../picture/scale.ts"
import { WHITE, withCanvas } from "./canvas.ts"
import { eachAnnotation, type LoadedPage } from "./file.ts"
import { Allowance } from "./limits.ts"
import { areaScale } from "./matrix.ts"
import { inkOf, matrixOf, objectsOf, ObjectType, type PageObject } from "./objects.ts"

/** Images set the top resolution if together they cover this share of the picture. A scan may be cut into strips. */
const MAIN_IMAGE_SHARE = 0.25
/** A page is drawn again only if cropping lets it be drawn this many times as large. */
const WORTHWHILE_GAIN = 1.1
/**
 * Drawing a fine scan costs by its own pixels, and its bounds say nothing of its margins. So it is drawn this much
 * too large, which leaves enough once they are cropped.
 */
const SCAN_HEADROOM = 1.3
/** In pixels per point: 2,400 dpi. */
const MAX_ZOOM = 2400 / 72
/** The bounds of a page with more objects than this are not worth working out. */
const MAX_OBJECTS = 50_000

const DRAW_ANNOTATIONS = 0x01
const RED_FIRST = 0x10
const LINK = 2
const UNPAINTED = 3

/** The raster lies in PDFium's memory, and is good only for the length of the call. */
export const withRaster = <A>(page: LoadedPage, box: Box, scale: number, use: (raster: Raster) => A): A => {
  const { api, handle, form } = page
  const [columns, rows] = [toPixels(width(box), scale), toPixels(height(box), scale)]
  const [left, top] = [Math.round(-box.left * scale), Math.round(-box.top * scale)]
  const view = [
    left,
    top,
    toPixels(page.width, scale),
    toPixels(page.height, scale),
    0,
    DRAW_ANNOTATIONS | RED_FIRST,
  ] as const
  return withCanvas(
    page,
    { columns, rows, alpha: true, paper: WHITE },
    (bitmap) => {
      api.FPDF_RenderPageBitmap(bitmap, handle, ...view)
      if (form !== 0) api.FPDF_FFLDraw(form, bitmap, handle, ...view)
    },
    (data) => use({ data, width: columns, height: rows, channels: 4 }),
  )
}

export const hasDrawnAnnotations = (page: LoadedPage): boolean => {
  let found = false
  eachAnnotation(page, page.handle, (_, subtype) => (found ||= subtype !== LINK))
  return found
}

/** Unpainted text leaves no mark anywhere, and a white shape none on paper. */
export const leavesNoMark = (
  page: LoadedPage,
  { type, handle }: PageObject,
  where: "on paper" | "anywhere" = "on paper",
): boolean => {
  const { api, memory } = page
  if (type === ObjectType.text) return api.FPDFTextObj_GetTextRenderMode(handle) === UNPAINTED
  if (type !== ObjectType.path || where !== "on paper") return false
  api.FPDFPath_GetDrawMode(handle, memory.scratch, memory.scratch + 4)
  return memory.integer(1) === 0 && inkOf(page, handle, "fill").colour === 0xffffff
}

/** A box that holds all the page's ink. For most pages it is close, so that one drawing is enough. */
const outerBounds = (page: LoadedPage, objects: ReadonlyArray<PageObject>): Box => {
  const whole = wholeOf(page)
  if (objects.length > MAX_OBJECTS || hasDrawnAnnotations(page)) return whole
  const boxes = objects
    .filter((object) => !leavesNoMark(page, object))
    .map((object) => intersection(grown(object.bounds, 1), object.clip))
    .filter((box) => width(box) > 0 && height(box) > 0)
  return boxes.length === 0 ? whole : intersection(grown(boundsOf(boxes), PADDING), whole)
}

/** The finest resolution that the images in much of the box have, or 0. */
export const imageScale = (page: LoadedPage, objects: ReadonlyArray<PageObject>, box: Box): number => {
  const { api, memory } = page
  const images = objects
    .filter(({ type }) => type === ObjectType.image)
    .map((image) => {
      api.FPDFImageObj_GetImagePixelSize(image.handle, memory.scratch, memory.scratch + 4)
      const pixels = memory.integer(0) * memory.integer(1)
      return { scale: Math.sqrt(pixels / areaScale(matrixOf(page, image))) || 0, cover: sharedArea(image.bounds, box) }
    })
    .sort((a, b) => b.scale - a.scale)
  let covered = 0
  return images.find(({ cover }) => (covered += cover) >= MAIN_IMAGE_SHARE * area(box))?.scale ?? 0
}

type CopyRow = (source: Int32Array, from: number, target: Uint8Array, to: number, count: number) => void

/** A byte takes the lowest part of each pixel. */
const copyGrey: CopyRow = (source, from, target, to, count) => target.set(source.subarray(from, from + count), to)

const copyColour: CopyRow = (source, from, target, to, count) => {
  for (let x = 0; x < count; x++, to += 3) {
    const pixel = source[from + x]!
    target[to] = pixel
    target[to + 1] = pixel >> 8
    target[to + 2] = pixel >> 16
  }
}

/** Most pages are exactly grey, and testing for that is three times as quick as `hasColour`. */
const isPureGrey = (pixels: Int32Array): boolean => {
  for (let at = 0; at < pixels.length; at++) if (((pixels[at]! ^ (pixels[at]! >> 8)) & 0xffff) !== 0) return false
  return true
}

/** `part` is in pixels. */
const toBitmap = (raster: Raster, part: Box = wholeOf(raster)): Bitmap => {
  const source = new Int32Array(raster.data.buffer, raster.data.byteOffset, raster.width * raster.height)
  const [columns, rows] = [width(part), height(part)]
  const channels = !isPureGrey(source) && hasColour(raster) ? 3 : 1
  const data = new Uint8Array(columns * rows * channels)
  const copy = channels === 1 ? copyGrey : copyColour
  for (let row = 0; row < rows; row++)
    copy(source, (part.top + row) * raster.width + part.left, data, row * columns * channels, columns)
  return { data, width: columns, height: rows, channels }
}

/** The pixels of `part` in a raster of `box`. */
const pixelsOf = (raster: Raster, box: Box, part: Box): Box => {
  const [across, down] = [raster.width / width(box), raster.height / height(box)]
  const [left, right] = [Math.floor((part.left - box.left) * across), Math.ceil((part.right - box.left) * across)]
  const [top, bottom] = [Math.floor((part.top - box.top) * down), Math.ceil((part.bottom - box.top) * down)]
  return intersection({ left, top, right, bottom }, wholeOf(raster))
}

export const paintsUnembeddedFont = (page: LoadedPage): boolean =>
  objectsOf(page).some(
    (object) =>
      object.type === ObjectType.text &&
      !leavesNoMark(page, object) &&
      !page.api.FPDFFont_GetIsEmbedded(page.api.FPDFTextObj_GetFont(object.handle)),
  )

/** The bitmap is not turned. With `mayExceed` it can have more pixels than the view, for the caller to scale down. */
export const render = (page: LoadedPage, view: View, mayExceed = false): Bitmap => {
  const allowance = new Allowance()
  const objects = objectsOf(page, allowance)
  const isComplete = allowance.omissions().length === 0
  if (view.region) {
    const box = boxOfRegion(page, view.region, view.turn)
    return withRaster(page, box, Math.min(MAX_ZOOM, scaleToFit(box, view)), toBitmap)
  }

  const scaleOf = (box: Box): number => scaleFor(page, box, view, () => imageScale(page, objects, box))
  const outer = isComplete ? outerBounds(page, objects) : wholeOf(page)
  const fitted = scaleOf(outer)
  const isScan = mayExceed && imageScale(page, objects, outer) > SCAN_HEADROOM * fitted
  const scale = isScan ? SCAN_HEADROOM * fitted : fitted
  const drawn = withRaster(page, outer, scale, (raster) => {
    const content = contentOf(raster, outer) ?? outer
    const isSharpEnough = scaleOf(content) < WORTHWHILE_GAIN * scale
    return isSharpEnough ? toBitmap(raster, pixelsOf(raster, outer, content)) : content
  })
  return "data" in drawn ? drawn : withRaster(page, drawn, scaleOf(drawn), toBitmap)
}
