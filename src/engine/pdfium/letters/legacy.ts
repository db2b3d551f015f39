/** Tells the fonts that record Latin letters for another script, as was usual in South Asia before Unicode. Pure. */
import { median } from "../../../internal/collections.ts"
import { hasInk, type Shape } from "./characters.ts"

/** For when the font is not embedded, or a page shows too few of its letters. */
const LEGACY_NAME =
  /kruti|devlys|chanakya|shusha|shivaji|preeti|kantipur|sutonny|bamini|anmol.?lipi|gurbani.?akhar|nudi|shree.?(dev|tam|tel|guj|kan|mal|ben)|(dv|ml|kn|tl|gj)b?w?-tt|limon|akruti/i
const UNICODE_NAME = /uni|omj/i

/** In a Latin font these stand on the baseline, and are equally tall. */
export const SMALL_LETTERS = /^[acemnorsuvwx]$/
const FEWEST_LETTERS = 6
/** In ems. */
const MAX_DEVIATION = 0.2
/** A flourished font has a few exceptions. */
const MAX_ODD_SHARE = 0.3

export const hasLegacyName = (name: string): boolean => LEGACY_NAME.test(name) && !UNICODE_NAME.test(name)

/** `shapes` are those of the glyphs that the font calls small letters. */
export const haveForeignShapes = (shapes: ReadonlyArray<Shape>): boolean => {
  const inked = shapes.filter(hasInk)
  const usual = median(inked.map(({ high }) => high))
  const odd = inked.filter(({ low, high }) => Math.abs(low) > MAX_DEVIATION || Math.abs(high - usual) > MAX_DEVIATION)
  return inked.length >= FEWEST_LETTERS && odd.length > MAX_ODD_SHARE * inked.length
}
