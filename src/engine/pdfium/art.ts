/** Reads everything on a page that is not text: rules, fills, drawings and images. */
import type { Drawing, Fill } from "../../layout/content.ts"
import { area, boundsOf, type Box, exists, height, intersection, width } from "../../layout/geometry.ts"
import type { Library } from "./library.ts"
import { areaScale } from "./matrix.ts"
import { type Ink, inkOf, matrixOf, ObjectType, type PageObject } from "./objects.ts"
import { hasCurve, readOutline } from "./segments.ts"
import { filledShapes, isThin, type Shapes, strokedShapes } from "./shapes.ts"

/** An area of paint, which may lie behind text or over it. */
export interface Paint {
  /** Lettering is a shape intricate enough to be text that was turned into curves. */
  readonly kind: "shape" | "lettering" | "image" | "annotation"
  readonly box: Box
  readonly order: number
  /** Undefined for an image or a shading. */
  readonly ink: Ink | undefined
  /** An image that is cheap enough to render, in order to see whether white text shows on it. */
  readonly mayBeBlank?: boolean
  /** The share of its box that an image or a shading paints opaquely, if it was drawn to find out. */
  readonly opaqueShare?: number
}

export interface Rule extends Box {
  readonly order: number
  /** 0xRRGGBB. Undefined for a stretched image. */
  readonly colour: number | undefined
}

const ruleOf = ({ left, top, right, bottom }: Box, order: number, colour?: number): Rule => ({
  left,
  top,
  right,
  bottom,
  order,
  colour,
})

const fillOf = ({ left, top, right, bottom }: Box, { colour }: Ink): Fill => ({ left, top, right, bottom, colour })

export interface Art {
  readonly rules: Array<Rule>
  readonly fills: Array<Fill>
  readonly drawings: Array<Drawing>
  readonly images: Array<Box>
  /** The long, low shapes that are no rules but may strike text out, such as a wavy line. */
  readonly ribbons: Array<Rule>
  /** In drawing order. */
  readonly paints: Array<Paint>
}

interface Reading extends Art {
  segmentsLeft: number
}

/** Once so many corners have been looked at, a path is taken for a drawing. */
const MAX_SEGMENTS = 500_000
/** Some producers draw a line by stretching an image of a pixel or a few. */
const MAX_RULE_PIXELS = 16
const MAX_CHEAP_PIXELS = 100_000
/** More than a rounded rectangle has. */
const MIN_LETTERING_SEGMENTS = 22
/** The colour that PDFium reports for a pattern. Some producers paint a whole scan or photo as one. */
const PATTERN = 0xbfbfbf
/** In square points. A smaller area of that colour is more likely a grey cell. */
const MIN_PATTERN_PICTURE = 50_000

/** In points. Edges this close touch. */
const SEAM = 0.1

const addPicture = (art: Art, { order }: PageObject, box: Box, mayBeBlank = false): void => {
  art.images.push(box)
  art.paints.push({ kind: "image", box, order, ink: undefined, mayBeBlank })
}

/** Browsers shade even the narrowest spacer cell of a row. Next to shading of its own colour, it shows no line. */
const widensLastFill = ({ fills }: Art, box: Box, { colour }: Ink): boolean => {
  const last = fills.at(-1)
  if (last?.colour !== colour) return false
  return [last.right - box.left, last.top - box.top, last.bottom - box.bottom].every((gap) => Math.abs(gap) < SEAM)
}

const addShapes = (art: Art, { rules, rectangles, others }: Shapes, object: PageObject, ink: Ink, segments: number) => {
  const shown = (boxes: ReadonlyArray<Box>): Array<Box> =>
    boxes.map((box) => intersection(box, object.clip)).filter(exists)
  for (const rule of shown(rules)) {
    if (widensLastFill(art, rule, ink)) art.fills.push(fillOf(rule, ink))
    else art.rules.push(ruleOf(rule, object.order, ink.colour))
  }
  for (const box of shown(rectangles)) {
    if (ink.colour === PATTERN && area(box) >= MIN_PATTERN_PICTURE) {
      addPicture(art, object, box)
      continue
    }
    if (isThin(box)) art.rules.push(ruleOf(box, object.order, ink.colour))
    else art.fills.push(fillOf(box, ink))
    art.paints.push({ kind: "shape", box, order: object.order, ink })
  }
  if (others.length > 0) for (const box of shown([boundsOf(others)])) art.drawings.push({ ...box, segments })
}

const visibleInk = (library: Library, object: PageObject, use: "fill" | "stroke"): Ink | undefined => {
  const { colour, opacity } = inkOf(library, object.handle, use)
  return opacity > 0 ? { colour, opacity: opacity * object.container.opacity } : undefined
}

const addOutline = (art: Reading, library: Library, object: PageObject, box: Box, fill?: Ink, stroke?: Ink): void => {
  const { api, memory } = library
  const segments = api.FPDFPath_CountSegments(object.handle)
  const first = api.FPDFPath_GetPathSegment(object.handle, 0)
  const kind = segments >= MIN_LETTERING_SEGMENTS ? "lettering" : "shape"
  const isExamined = segments <= art.segmentsLeft
  if (isExamined) art.segmentsLeft -= segments
  if (!isExamined || hasCurve(memory.heap, first, segments)) {
    art.drawings.push({ ...box, segments })
    if (fill) art.paints.push({ kind, box, order: object.order, ink: fill })
    return
  }

  const matrix = matrixOf(library, object)
  const outline = readOutline(memory.heap, first, segments, matrix)
  const filled = fill && filledShapes(outline)
  if (fill && filled) {
    addShapes(art, filled, object, fill, segments)
    if (filled.others.length > 0) {
      art.paints.push({ kind, box, order: object.order, ink: fill })
      return
    }
  }
  if (stroke) {
    api.FPDFPageObj_GetStrokeWidth(object.handle, memory.scratch)
    const pen = memory.float(0) * Math.sqrt(areaScale(matrix))
    addShapes(art, strokedShapes(outline, pen), object, stroke, segments)
  }
}

const countOf = ({ fills, drawings, images }: Art): number => fills.length + drawings.length + images.length

/** In points. */
const MAX_RIBBON_HEIGHT = 8
/** Out of 255. */
const MIN_HIGHLIGHTER_BRIGHTNESS = 150

const brightnessOf = (colour: number): number =>
  0.3 * (colour >> 16) + 0.59 * ((colour >> 8) & 0xff) + 0.11 * (colour & 0xff)

/** A stripe that is translucent or bright highlights its text. Browsers draw a wavy line as a pattern. */
const isRibbon = (box: Box, { colour, opacity }: Ink): boolean =>
  height(box) <= MAX_RIBBON_HEIGHT &&
  width(box) >= 2 * height(box) &&
  opacity === 1 &&
  (colour === PATTERN || brightnessOf(colour) < MIN_HIGHLIGHTER_BRIGHTNESS)

const addPath = (art: Reading, library: Library, object: PageObject, box: Box): void => {
  const { api, memory } = library
  api.FPDFPath_GetDrawMode(object.handle, memory.scratch, memory.scratch + 4)
  const [isFilled, isStroked] = [memory.integer(0) !== 0, memory.integer(1) !== 0]
  const fill = isFilled ? visibleInk(library, object, "fill") : undefined
  const stroke = isStroked ? visibleInk(library, object, "stroke") : undefined
  const ink = fill ?? stroke
  if (ink === undefined) return
  const before = countOf(art)
  addOutline(art, library, object, box, fill, stroke)
  if (countOf(art) > before && isRibbon(box, ink)) art.ribbons.push(ruleOf(box, object.order))
}

const addImage = (art: Art, { api, memory }: Library, object: PageObject, box: Box): void => {
  api.FPDFImageObj_GetImagePixelSize(object.handle, memory.scratch, memory.scratch + 4)
  const pixels = memory.integer(0) * memory.integer(1)
  if (isThin(box) && pixels <= MAX_RULE_PIXELS) art.rules.push(ruleOf(box, object.order))
  else addPicture(art, object, box, pixels <= MAX_CHEAP_PIXELS)
  if (isThin(box) && pixels > MAX_RULE_PIXELS) art.ribbons.push(ruleOf(box, object.order))
}

export const readArt = (library: Library, objects: ReadonlyArray<PageObject>): Art => {
  const art: Reading = {
    rules: [],
    fills: [],
    drawings: [],
    images: [],
    ribbons: [],
    paints: [],
    segmentsLeft: MAX_SEGMENTS,
  }
  for (const object of objects) {
    if (object.type === ObjectType.text || object.container.opacity === 0) continue
    const box = intersection(object.bounds, object.clip)
    if (!exists(box)) continue
    if (object.type === ObjectType.path) addPath(art, library, object, box)
    else if (object.type === ObjectType.image) addImage(art, library, object, box)
    else {
      art.drawings.push({ ...box, segments: 0 })
      art.paints.push({ kind: "shape", box, order: object.order, ink: undefined })
    }
  }
  return art
}
