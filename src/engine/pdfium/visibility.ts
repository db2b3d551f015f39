/** Judges from geometry and colour whether text can be seen. Pure. */
import { area, type Box, height, holdsMiddleOf, overlapX, overlapY, width } from "../../layout/geometry.ts"
import type { Paint } from "./art.ts"
import { contains } from "./matrix.ts"

/**
 * "ocr" is not seen, but transcribes what is. "doubted" is hidden as far as boxes can tell, which a blend mode, a
 * mask or a pattern may belie, so rendering has the last word.
 */
export type Verdict = "seen" | "ocr" | "doubted" | "hidden"

/** One text object. */
export interface Printing {
  readonly bounds: Box
  readonly clip: Box
  readonly order: number
  /** The em size in points. */
  readonly size: number
  /** 0xRRGGBB. "mixed" is outlined in a second colour, or filled with whatever is drawn next. */
  readonly colour: number | "unpainted" | "mixed"
}

const PAPER = 0xffffff
/** Two colours look alike when no channel differs by more than this, out of 255. */
export const SAME_COLOUR = 8
const MAX_UNREADABLE_SIZE = 1.05
/** A page may be drawn in units larger than points, so the limit above shrinks on a page shorter than this. */
const USUAL_PAGE_LENGTH = 600
/** Images that cover this much of a page, over its text, are a scan of that text. */
const SCAN_SHARE = 0.6
const BANDS = 64
/** Bounds the work on a page of countless shapes. Only the largest are looked at. */
const MAX_PAINTS = 2000

const looksLike = (a: number, b: number): boolean =>
  [16, 8, 0].every((shift) => Math.abs(((a >> shift) & 0xff) - ((b >> shift) & 0xff)) <= SAME_COLOUR)

const meets = (a: Box, b: Box): boolean => overlapX(a, b) >= 0 && overlapY(a, b) >= 0

const isOpaque = ({ ink }: Paint): boolean => ink?.opacity === 1

/** Finds the paints that meet a box, in drawing order. */
const paintFinder = (page: Box, all: ReadonlyArray<Paint>): ((box: Box) => ReadonlyArray<Paint>) => {
  const largest = (): Array<Paint> => all.toSorted((a, b) => area(b.box) - area(a.box)).slice(0, MAX_PAINTS)
  const paints = all.length <= MAX_PAINTS ? all : largest().sort((a, b) => a.order - b.order)
  const bandAt = (y: number): number => Math.min(BANDS - 1, Math.max(0, Math.floor((y / height(page)) * BANDS)))
  // A band also lists the paints of the next, so that one list serves a line of text that straddles the two.
  const bands = Array.from({ length: BANDS }, (): Array<Paint> => [])
  for (const paint of paints) {
    for (let band = bandAt(paint.box.top) - 1; band <= bandAt(paint.box.bottom); band++) bands[band]?.push(paint)
  }
  return (box) => {
    const first = bandAt(box.top)
    const near = bandAt(box.bottom) <= first + 1 ? bands[first] : undefined
    return (near ?? paints).filter((paint) => meets(paint.box, box))
  }
}

/** Judges a printing as a whole where it can, and otherwise gives the judge of each of its glyphs. */
export type Judge = (printing: Printing) => Verdict | ((glyph: Box) => Verdict)

export const judgeOf = (page: Box, paints: ReadonlyArray<Paint>): Judge => {
  const paintsAt = paintFinder(page, paints)
  const unreadable = MAX_UNREADABLE_SIZE * Math.min(1, Math.max(width(page), height(page)) / USUAL_PAGE_LENGTH)
  const images = paints.filter((paint) => paint.kind === "image")
  const isScan = images.reduce((sum, image) => sum + area(image.box), 0) >= SCAN_SHARE * area(page)

  return ({ bounds, clip, order, size, colour }) => {
    if (!meets(bounds, clip)) return "hidden"
    const near = paintsAt(bounds)
    if (colour === "unpainted") {
      return near.some(({ kind }) => kind === "image" || kind === "lettering") ? "ocr" : "doubted"
    }
    const over = near.filter((paint) => paint.order > order)
    if (isScan && over.some(({ kind, box }) => kind === "image" && holdsMiddleOf(box, bounds))) return "ocr"
    if (size <= unreadable && Math.min(width(bounds), height(bounds)) <= 2 * unreadable) return "hidden"

    const covers = over.filter(isOpaque)
    const behind = near.filter((paint) => paint.order < order)
    const blendsWith = (backdrop: Paint | undefined): boolean =>
      colour !== "mixed" &&
      (backdrop === undefined ? looksLike(colour, PAPER) : !!backdrop.ink && looksLike(colour, backdrop.ink.colour))
    if (contains(clip, bounds) && covers.length === 0 && !blendsWith(undefined) && !behind.some(blendsWith)) {
      return "seen"
    }
    return (glyph) => {
      if (!meets(glyph, clip)) return "hidden"
      const isThere = (paint: Paint): boolean => holdsMiddleOf(paint.box, glyph)
      return covers.some(isThere) || blendsWith(behind.findLast(isThere)) ? "doubted" : "seen"
    }
  }
}
