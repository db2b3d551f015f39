/** Renders chosen objects of a page, to see whether they leave any mark. */
import { groupsOf } from "../../../internal/collections.ts"
import { area, boundsOf, type Box, height, intersection, width } from "../../../layout/geometry.ts"
import type { Glyph } from "../../../layout/glyphs/store.ts"
import { WHITE, withCanvas } from "../canvas.ts"
import type { LoadedPage } from "../file.ts"
import { chooseFallback, chooseFallbacks } from "../fonts.ts"
import { ObjectType, type PageObject } from "../objects.ts"
import type { Run } from "../text/runs.ts"
import { looksLike } from "./visibility.ts"

const PIXELS_PER_POINT = 2
const MAX_PIXELS = 2_000_000
const MAX_SIDE = 30_000
const MAX_WINDOWS = 16
/** In points: a strip of the page this tall takes about as long to draw as another window takes to set up. */
const WINDOW_GAP = 30
const CLEAR = 0
const BLACK = 0xff000000
const DRAW_ANNOTATIONS = 1
/** In pixels: the rim of a window, which its object may fill only in part, or with a border. */
const EDGE = 3

export const isBlank = ({ text }: Glyph): boolean => /^[\s\p{M}\p{Cf}]*$/u.test(text)

export const prepareToDraw = ({ api }: LoadedPage, { typeface, glyphs }: Run): void => {
  if (!typeface.embedded) for (const { text } of glyphs) chooseFallback(api, typeface.handle, text.codePointAt(0) ?? 0)
}

/** A region of the page, in whole pixels. */
interface Window extends Box {
  readonly scale: number
  readonly showsAnnotations?: boolean
}

const windowOn = (page: LoadedPage, box: Box, finest = PIXELS_PER_POINT): Window => {
  const region = intersection(box, { left: 0, top: 0, right: page.width, bottom: page.height })
  const scale = Math.min(
    finest,
    Math.sqrt(MAX_PIXELS / Math.max(1, area(region))),
    MAX_SIDE / Math.max(page.width, page.height),
  )
  const [left, top] = [Math.floor(region.left * scale), Math.floor(region.top * scale)]
  const right = Math.max(left + 1, Math.ceil(region.right * scale))
  return { left, top, right, bottom: Math.max(top + 1, Math.ceil(region.bottom * scale)), scale }
}

/** The pixels that `use` gets are good only for the length of its call. */
const shoot = <A>(page: LoadedPage, window: Window, paper: number, use: (pixels: Int32Array) => A): A => {
  const [pageColumns, pageRows] = [Math.round(page.width * window.scale), Math.round(page.height * window.scale)]
  const flags = window.showsAnnotations ? DRAW_ANNOTATIONS : 0
  return withCanvas(
    page,
    // PDFium blends with the paper only on a canvas that has alpha.
    { columns: width(window), rows: height(window), alpha: paper !== WHITE, paper },
    (bitmap) =>
      page.api.FPDF_RenderPageBitmap(bitmap, page.handle, -window.left, -window.top, pageColumns, pageRows, 0, flags),
    ({ buffer, byteOffset }) => use(new Int32Array(buffer, byteOffset, area(window))),
  )
}

const setActive = ({ api }: LoadedPage, objects: ReadonlyArray<PageObject>, active: boolean): void => {
  for (const { handles } of objects) for (const handle of handles) api.FPDFPageObj_SetIsActive(handle, Number(active))
}

/** "marked": the text changes the place. Otherwise it is "busy" if it has strong light and dark, as writing does. */
export type Sight = "marked" | "busy" | "plain"

/** Out of 255. */
const BUSY_CONTRAST = 96

/** The weakest channel, by which even a bright colour differs from white. */
const levelOf = (pixel: number): number => Math.min((pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff)

const sightOf = (box: Box, window: Window, before: Int32Array, after: Int32Array): Sight => {
  const columns = width(window)
  const column = (x: number): number => Math.min(columns, Math.max(0, Math.round(x * window.scale) - window.left))
  const row = (y: number): number => Math.min(height(window), Math.max(0, Math.round(y * window.scale) - window.top))
  const left = column(box.left)
  const right = Math.min(columns, Math.max(left + 1, column(box.right)))
  let darkest = 0xff
  let lightest = 0
  for (let y = row(box.top), bottom = row(box.bottom); y < bottom; y++)
    for (let at = y * columns + left, end = y * columns + right; at < end; at++) {
      if (before[at] !== after[at] && !looksLike(before[at]!, after[at]!)) return "marked"
      const level = levelOf(before[at]!)
      darkest = Math.min(darkest, level)
      lightest = Math.max(lightest, level)
    }
  return lightest - darkest >= BUSY_CONTRAST ? "busy" : "plain"
}

/** Rendering costs by the pixel, so boxes that lie far above or below the others get a window of their own. */
const framed = (boxes: ReadonlyArray<Box>): ReadonlyArray<ReadonlyArray<Box>> => {
  let bottom = -Infinity
  const bands = groupsOf(
    boxes.toSorted((a, b) => a.top - b.top),
    (box, previous) => box.top - (bottom = Math.max(bottom, previous.bottom)) > WINDOW_GAP,
  )
  return bands.length <= MAX_WINDOWS ? bands : [boxes]
}

/** How each place looks once the suspects are drawn, on the page without its other text. */
export const sightsOf = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  suspects: ReadonlyArray<PageObject>,
  places: ReadonlyArray<Box>,
  showsAnnotations: boolean,
): ReadonlyMap<Box, Sight> => {
  const text = objects.filter((object) => object.type === ObjectType.text)
  setActive(page, text, false)
  const sights = framed(places).flatMap((boxes) => {
    const window = { ...windowOn(page, boundsOf(boxes)), showsAnnotations }
    const before = shoot(page, window, WHITE, (pixels) => pixels.slice())
    setActive(page, suspects, true)
    const seen = shoot(page, window, WHITE, (after) =>
      boxes.map((box) => [box, sightOf(box, window, before, after)] as const),
    )
    setActive(page, suspects, false)
    return seen
  })
  setActive(page, text, true)
  return new Map(sights)
}

interface Sample {
  readonly object: PageObject
  readonly bounds: Box
}

/** Draws each sample alone, with no more than `side` pixels along its shorter side. */
const eachAlone = <A>(
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  samples: ReadonlyArray<Sample>,
  look: (pixels: Int32Array, window: Window) => A,
  side = Infinity,
  paper = CLEAR,
): Array<A> => {
  if (samples.length === 0) return []
  setActive(page, objects, false)
  const results = samples.map(({ object, bounds }) => {
    const window = windowOn(page, bounds, Math.min(PIXELS_PER_POINT, side / Math.min(width(bounds), height(bounds))))
    setActive(page, [object], true)
    const result = shoot(page, window, paper, (pixels) => look(pixels, window))
    setActive(page, [object], false)
    return result
  })
  setActive(page, objects, true)
  return results
}

/** The samples that paint nothing even when they are alone on the page. */
export const blankAmong = <S extends Sample>(
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  samples: ReadonlyArray<S>,
): Array<S> => {
  const areBlank = eachAlone(page, objects, samples, (pixels) => pixels.every((pixel) => pixel === 0))
  return samples.filter((_, index) => areBlank[index])
}

const solidColourOf = (pixels: Int32Array, window: Window): number | undefined => {
  const [columns, rows] = [width(window), height(window)]
  const middle = pixels[(rows >> 1) * columns + (columns >> 1)] ?? CLEAR
  const isLikeMiddle = (pixel: number): boolean => pixel >>> 24 === 0xff && looksLike(pixel, middle)
  for (let y = EDGE; y < rows - EDGE; y++)
    if (!pixels.subarray(y * columns + EDGE, (y + 1) * columns - EDGE).every(isLikeMiddle)) return undefined
  return Math.min(columns, rows) > 2 * EDGE ? middle & 0xffffff : undefined
}

/** In pixels. A drawing this small rules out nearly every picture, and still shows a bar as tall as a line of text. */
const GLANCE = 192
/** Out of 255. */
const MIN_OPAQUE_ALPHA = 0xf0

const opaqueShareOf = (pixels: Int32Array): number => {
  let opaque = 0
  for (const pixel of pixels) if (pixel >>> 24 >= MIN_OPAQUE_ALPHA) opaque++
  return opaque / pixels.length
}

export interface Coverage {
  readonly opaqueShare: number
  /** 0xRRGGBB, if it fills its bounds with one opaque colour. */
  readonly colour: number | undefined
}

/** How each sample covers what lies beneath it. */
export const coverageOf = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  samples: ReadonlyArray<Sample>,
): Array<Coverage> => {
  const look = (pixels: Int32Array, window: Window): Coverage => ({
    opaqueShare: opaqueShareOf(pixels),
    colour: solidColourOf(pixels, window),
  })
  const glances = eachAlone(page, objects, samples, look, GLANCE)
  const plain = samples.filter((_, index) => glances[index]!.colour !== undefined)
  const closeLooks = eachAlone(page, objects, plain, look)
  return glances.map((glance) => (glance.colour === undefined ? glance : closeLooks.shift()!))
}

/** The share of a sample that looks the same on black paper as on white. Unlike alpha, this allows for blending. */
export const hidingShareOf = (page: LoadedPage, objects: ReadonlyArray<PageObject>, sample: Sample): number => {
  const on = (paper: number) => eachAlone(page, objects, [sample], (pixels) => pixels.slice(), GLANCE, paper)[0]!
  const [dark, light] = [on(BLACK), on(WHITE)]
  return dark.filter((pixel, at) => looksLike(pixel, light[at]!)).length / dark.length
}

/** Pixels are 0xAARRGGBB. */
export interface Picture {
  readonly columns: number
  readonly rows: number
  readonly at: (x: number, y: number) => number
}

/** Lends `use` a way to draw small parts of the page, finely and without some objects. */
export const picturesWithout = (
  page: LoadedPage,
  omitted: ReadonlyArray<PageObject>,
  use: (pictureOf: (box: Box) => Picture) => void,
): void => {
  setActive(page, omitted, false)
  use((box) => {
    const window = windowOn(page, box, 2 * PIXELS_PER_POINT)
    const [columns, pixels] = [width(window), shoot(page, window, WHITE, (drawn) => drawn.slice())]
    return { columns, rows: height(window), at: (x, y) => pixels[y * columns + x] ?? WHITE }
  })
  setActive(page, omitted, true)
}

/** In pixels a point. A hairline still tints a pixel. */
const THUMBNAIL = 0.2

/** Whether the page is of more than one colour. A mask or a pattern can make a picture out of one rectangle. */
export const showsAnything = (page: LoadedPage): boolean => {
  if (page.api.FPDFPage_CountObjects(page.handle) === 0) return false
  chooseFallbacks(page)
  const whole = windowOn(page, { left: 0, top: 0, right: page.width, bottom: page.height }, THUMBNAIL)
  // The last row and column may lie partly off the page.
  const window = { ...whole, right: Math.max(1, whole.right - 1), bottom: Math.max(1, whole.bottom - 1) }
  return shoot(page, window, WHITE, (pixels) => pixels.some((pixel) => pixel !== pixels[0]))
}
