/** Chooses the part of a page that a picture shows, and its scale in pixels per point. Pure. */
import type { PictureOptions } from "../../domain/page.ts"
import { area, type Box, grown, height, intersection, width } from "../../layout/geometry.ts"
import { inkBounds, type Raster } from "./crop.ts"

export interface View extends PictureOptions {
  readonly pixels: number
}

export interface Size {
  readonly width: number
  readonly height: number
}

/** Print gains nothing beyond 200 dpi. */
const TOP_SCALE = 200 / 72
/** In points. A shorter page may be drawn in units larger than points, so it is enlarged to this length first. */
const LEAST_PAGE_LENGTH = 200
const MAX_SIDE = 8000
/** A picture of about this size is enough to find the margins in. */
export const SURVEY_PIXELS = 400_000
const MAX_SPECK_POINTS = 2.5
const MAX_SPECK_PIXELS = 3
/** What is kept of a margin, in points. */
export const PADDING = 8

export const wholeOf = ({ width, height }: Size): Box => ({ left: 0, top: 0, right: width, bottom: height })

export const toPixels = (points: number, scale: number): number => Math.max(1, Math.floor(points * scale))

export const scaleToFit = (box: Box, { pixels, maxSide = MAX_SIDE }: View): number =>
  Math.min(
    Math.sqrt(Math.max(1, pixels) / area(box)),
    Math.max(1, Math.min(pixels, maxSide, MAX_SIDE)) / Math.max(width(box), height(box)),
  )

/** As large as the view allows, but no finer than print, or than the image that fills the box. */
export const scaleFor = (page: Size, box: Box, view: View, imageScale: () => number): number => {
  const fitted = scaleToFit(box, view)
  const top = TOP_SCALE * Math.max(1, LEAST_PAGE_LENGTH / Math.max(page.width, page.height))
  return fitted <= top ? fitted : Math.min(fitted, Math.max(top, imageScale()))
}

/** The part of `box` that is not empty margin, from a raster of that box. Undefined if it is all empty. */
export const contentOf = (raster: Raster, box: Box): Box | undefined => {
  const [across, down] = [raster.width / width(box), raster.height / height(box)]
  const ink = inkBounds(raster, Math.min(Math.floor(MAX_SPECK_POINTS * across), MAX_SPECK_PIXELS))
  if (ink === undefined) return undefined
  const [left, right] = [box.left + ink.left / across, box.left + ink.right / across]
  const [top, bottom] = [box.top + ink.top / down, box.top + ink.bottom / down]
  return intersection(grown({ left, top, right, bottom }, PADDING + 1 / across), box)
}

/** The box of a region that is given in shares of the page after it is turned upright. */
export const boxOfRegion = (page: Size, region: NonNullable<View["region"]>, turn = 0): Box => {
  let [left, top, right, bottom] = region
  for (let turns = 0; turns < turn; turns++) [left, top, right, bottom] = [1 - bottom, left, 1 - top, right]
  return { left: left * page.width, top: top * page.height, right: right * page.width, bottom: bottom * page.height }
}
