/** Decides which gaps between glyphs are spaces. */
import { median } from "../../internal/collections.ts"
import { hasRightToLeft, hasUnspaced } from "../scripts.ts"
import { SPACE, type Span, store } from "./store.ts"

// All in ems.
/** Wider than kerning, and narrower than the space of a tightly justified line. */
const WORD_GAP = 0.11
/** The space after a stop or comma is kerned tighter still. No narrower gap is a space. */
export const LEAST_GAP = 0.06
/** Room is left between an f, which leans over, and a closing bracket. */
const ITALIC_GAP = 0.18
/** Chinese and Japanese are justified by spreading their characters. */
const UNSPACED_GAP = 0.4
/** Their stops and brackets may be set half as wide as other characters, with the other half left as a gap. */
const GAP_BY_HALF_WIDTH_STOP = 0.6
const WIDEST_TRACKING = 0.7
/** The room that a grid leaves between two characters. */
const GRID = { least: 0.02, most: 0.15 }

/** As a share of the usual space in its line. */
const NARROWEST_SPACE = 0.75
const FEWEST_SPACES = 3

const FEWEST_TRACKED_GAPS = 3
/** A piece is not letter-spaced once its tight pairs lead by this many. */
const TIGHT_START = 4

/** A listing may spread each token of a fixed-pitch font over a wider grid, so that no two characters touch. */
const isOnGrid = ({ start, end }: Span): boolean => {
  for (let index = start; index < end; index++) {
    const { monospace, size } = store.styleAt(index)
    if (!monospace || (index > start && store.left[index]! - store.right[index - 1]! < GRID.least * size)) return false
  }
  // Capitals that stand apart are more likely a letter-spaced heading.
  return end - start > FEWEST_TRACKED_GAPS && store.list({ start, end }).some(({ text }) => /\p{Ll}/u.test(text))
}

/** The even spacing between the letters of a letter-spaced piece, in points; 0 for any other. */
const letterSpacingOf = (piece: Span): number => {
  const { left, right, code } = store
  const gaps: Array<number> = []
  let tight = 0
  for (let index = piece.start + 1; index < piece.end; index++) {
    if (code[index] === SPACE || code[index - 1] === SPACE) continue
    const gap = left[index]! - right[index - 1]!
    const { size } = store.styleAt(index)
    if (gap > (WORD_GAP / 2) * size && gap < WIDEST_TRACKING * size) gaps.push(gap)
    else if (++tight > gaps.length + TIGHT_START) return 0
  }
  if (gaps.length < FEWEST_TRACKED_GAPS || gaps.length < 2 * tight) return 0
  // Single digits and symbols in a row are a formula or a scale.
  return store.list(piece).filter(({ text }) => /\p{L}/u.test(text)).length * 3 > gaps.length * 2 ? median(gaps) : 0
}

/** The room between two characters of a piece that is no part of a space, in points. */
export const trackingOf = (piece: Span): number =>
  Math.max(letterSpacingOf(piece), isOnGrid(piece) ? GRID.most * store.styleAt(piece.start).size : 0)

const rightToLeftGaps = new WeakMap<Span, number>()

/** A space in Arabic may be narrower than kerning is in Latin, so a line's own gaps say how wide its spaces are. */
const rightToLeftGapOf = (piece: Span): number => {
  if (!rightToLeftGaps.has(piece)) {
    const inked = store.list(piece).filter(({ text }) => text !== " ")
    const gaps = inked.map(({ left, style }, index) => (left - (inked[index - 1]?.right ?? left)) / style.size)
    const wide = gaps.filter((gap) => gap > LEAST_GAP)
    rightToLeftGaps.set(piece, wide.length < FEWEST_SPACES ? WORD_GAP : NARROWEST_SPACE * median(wide))
  }
  return rightToLeftGaps.get(piece)!
}

/** Whether a gap of so many ems, over the least and with no space drawn in it, parts two characters of a piece. */
export const partsWords = (gap: number, before: string, after: string, piece: Span): boolean => {
  if (gap <= WORD_GAP && hasRightToLeft(before + after)) return gap > rightToLeftGapOf(piece)
  if (gap <= WORD_GAP) return (before === "." || before === ",") && /\p{L}/u.test(after)
  if (gap <= ITALIC_GAP && before === "f" && after === ")") return false
  if (!hasUnspaced(before) || !hasUnspaced(after)) return true
  return gap > (/[、。，．）」』]/.test(before) || /[（「『]/.test(after) ? GAP_BY_HALF_WIDTH_STOP : UNSPACED_GAP)
}
