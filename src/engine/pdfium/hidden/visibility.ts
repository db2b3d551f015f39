/** Judges from geometry and colour whether text can be seen. Pure. */
import {
  area,
  type Box,
  contains,
  grown,
  height,
  holdsMiddleOf,
  intersection,
  sharedArea,
  width,
} from "../../../layout/geometry.ts"
import type { Paint } from "../art.ts"

/**
 * "ocr" is not seen, but transcribes what is. A box is given for a glyph that is hidden as far as boxes can tell,
 * which a blend mode, a mask or a pattern may belie: it is seen if rendering puts ink there.
 */
export type Verdict = "seen" | "ocr" | "hidden" | Box

/** One text object. */
export interface Printing {
  readonly bounds: Box
  readonly clip: Box
  readonly order: number
  /** The em size in points. */
  readonly size: number
  /** Whether it is part of a figure or page that is shown at less than its own size. */
  readonly shrunk: boolean
  /** A mask, a blend mode or the shape of its clip may keep it from showing. */
  readonly mayNotShow: boolean
  /** 0xRRGGBB. "mixed" is outlined in a second colour, or filled with whatever is drawn next. */
  readonly colour: number | "unpainted" | "mixed"
}

const PAPER = 0xffffff
const BLACK = 0
/** Two colours look alike when no channel differs by more than this, out of 255. */
const SAME_COLOUR = 12
/** In points. The labels of a shrunken figure are meant to be read, with a glass if need be. */
const MAX_UNREADABLE_SIZE = { asSet: 2.05, shrunk: 1.05 }
/** A page may be drawn in units larger than points, so the limit above shrinks on a page shorter than this. */
const USUAL_PAGE_LENGTH = 600
/** Images that cover this much of a page, over its text, are a scan of that text. */
export const SCAN_SHARE = 0.6
/** When a bar covers this much of a glyph, the tip that sticks out cannot be read. */
const MOST_OF_GLYPH = 0.8
/** In points: ink shows through this much of a bar's smoothed edge. */
const SOFT_EDGE = 0.5
const BANDS = 64
/** These bound the work on a page of countless shapes, or shapes and glyphs. Only the largest are looked at. */
const MAX_PAINTS = 2000
const MAX_PAINTS_TIMES_GLYPHS = 50_000_000

const NO_PAINTS: ReadonlyArray<Paint> = []

const isClose = (a: number, b: number): boolean => Math.abs((a & 0xff) - (b & 0xff)) <= SAME_COLOUR

export const looksLike = (a: number, b: number): boolean =>
  isClose(a, b) && isClose(a >> 8, b >> 8) && isClose(a >> 16, b >> 16)

const blendsIn = (colour: number | "mixed", backdrop: Paint | undefined): boolean => {
  const behind = backdrop === undefined || backdrop.mayBeBlank ? PAPER : backdrop.ink?.colour
  return colour !== "mixed" && behind !== undefined && looksLike(colour, behind)
}

const meets = (a: Box, b: Box): boolean =>
  a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom

export const isOpaque = ({ ink }: Paint): boolean => ink?.opacity === 1

/** Only rendering tells whether an image or a shading lets anything through. */
const mayCover = (paint: Paint): boolean => (paint.ink === undefined ? paint.opaqueShare !== 0 : isOpaque(paint))

const coveredPart = (glyph: Box, cover: Box): Box =>
  sharedArea(glyph, cover) > MOST_OF_GLYPH * area(glyph) ? intersection(glyph, grown(cover, -SOFT_EDGE)) : glyph

/** Finds the paints that meet a box, in drawing order. */
const paintFinder = (page: Box, all: ReadonlyArray<Paint>, glyphs: number): ((box: Box) => ReadonlyArray<Paint>) => {
  const most = Math.min(MAX_PAINTS, MAX_PAINTS_TIMES_GLYPHS / glyphs)
  const largest = (): Array<Paint> => all.toSorted((a, b) => area(b.box) - area(a.box)).slice(0, most)
  const paints = all.length <= most ? all : largest().sort((a, b) => a.order - b.order)
  const bandHeight = height(page) / BANDS
  const bandAt = (y: number): number => Math.min(BANDS - 1, Math.max(0, Math.floor(y / bandHeight)))
  // A band also lists the paints of the next, so that one list serves a line of text that straddles the two.
  const bands: Array<Array<Paint> | undefined> = []
  for (const paint of paints) {
    const last = bandAt(paint.box.bottom)
    for (let band = Math.max(0, bandAt(paint.box.top) - 1); band <= last; band++) (bands[band] ??= []).push(paint)
  }
  return (box) => {
    const first = bandAt(box.top)
    const near = bandAt(box.bottom) <= first + 1 ? bands[first] : paints
    return near?.filter((paint) => meets(paint.box, box)) ?? NO_PAINTS
  }
}

/** The last place in drawing order from which images still cover most of the page, or -1. */
const startOfScan = (page: Box, paints: ReadonlyArray<Paint>): number => {
  let covered = 0
  const first = paints.findLast(
    ({ kind, box, opaqueShare = 1 }) =>
      kind === "image" && (covered += opaqueShare * area(box)) >= SCAN_SHARE * area(page),
  )
  return first?.order ?? -1
}

/** Judges a printing as a whole where it can, and otherwise gives the judge of each of its glyphs. */
export type Judge = (printing: Printing) => Exclude<Verdict, Box> | ((glyph: Box) => Verdict)

export const judgeOf = (page: Box, paints: ReadonlyArray<Paint>, glyphs: number): Judge => {
  const paintsAt = paintFinder(page, paints, glyphs)
  const unit = Math.min(1, Math.max(width(page), height(page)) / USUAL_PAGE_LENGTH)
  const scanStart = startOfScan(page, paints)

  return ({ bounds, clip, order, size, shrunk, mayNotShow, colour }) => {
    if (size === 0 || !meets(bounds, clip)) return "hidden"
    const near = paintsAt(bounds)
    if (colour === "unpainted") {
      return near.some(({ kind }) => kind === "image" || kind === "lettering") ? "ocr" : (glyph) => glyph
    }
    const isScanOver = (paint: Paint) =>
      paint.kind === "image" && paint.order > order && holdsMiddleOf(paint.box, bounds)
    if (order < scanStart && near.some(isScanOver)) return "ocr"
    const unreadable = unit * (shrunk ? MAX_UNREADABLE_SIZE.shrunk : MAX_UNREADABLE_SIZE.asSet)
    if (size <= unreadable && Math.min(width(bounds), height(bounds)) <= 2 * unreadable) return "hidden"

    const mayHide = (paint: Paint): boolean => (paint.order > order ? mayCover(paint) : blendsIn(colour, paint))
    if (!mayNotShow && contains(clip, bounds) && !blendsIn(colour, undefined) && !near.some(mayHide)) return "seen"
    return (glyph) => {
      if (!meets(glyph, clip)) return "hidden"
      const here = near.filter((paint) => holdsMiddleOf(paint.box, glyph))
      const cover = here.findLast((paint) => paint.order > order && mayCover(paint))
      if (cover) return coveredPart(glyph, cover.box)
      const backdrop = here.findLast((paint) => paint.order < order)
      return mayNotShow || blendsIn(colour, backdrop) ? glyph : "seen"
    }
  }
}

/** A larger shape's bounds are more likely those of a frame around the scan. */
const MAX_BAR_SHARE = 0.25

/** Tells which places of a scan lie under a black bar. Rendering cannot, since an OCR layer is never drawn. */
export const blackoutsOf = (page: Box, paints: ReadonlyArray<Paint>, glyphs: number): ((glyph: Box) => boolean) => {
  const isBar = (paint: Paint): boolean =>
    paint.kind === "shape" && isOpaque(paint) && blendsIn(BLACK, paint) && area(paint.box) < MAX_BAR_SHARE * area(page)
  if (!paints.some(isBar)) return () => false
  const paintsAt = paintFinder(page, paints, glyphs)
  return (glyph) => {
    const here = paintsAt(glyph).filter((paint) => holdsMiddleOf(paint.box, glyph))
    const top = here.findLast(({ kind }) => kind !== "annotation")
    return top !== undefined && isBar(top) && here.some(({ kind }) => kind === "image")
  }
}
