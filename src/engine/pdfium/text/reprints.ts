/** Finds text that is printed twice, to look bold or shadowed. Pure, but for changing the runs that it is given. */
import { addTo } from "../../../internal/collections.ts"
import { upright } from "../../../layout/frame.ts"
import { area, overlapX, overlapY, sharedArea, width } from "../../../layout/geometry.ts"
import { type Glyph, store } from "../../../layout/glyphs/store.ts"
import { DOUBLE } from "./glyphs.ts"
import type { Run } from "./runs.ts"

/** How many runs may lie between two printings. */
const REPRINT_REACH = 5
/** As a share of its width: a glyph this far after its twin is the next letter. */
const LEAST_STEP = 0.7
/** In ems: how far to the side of a word its shadow may lie. */
const MAX_SHADOW = 0.5
/** In ems: text this far below its twin is the next line. */
const LEAST_LEADING = 0.4

/** How far apart two printings of one glyph may be, as a share of its width and of its size. */
const OVERPRINT = { along: 0.3, across: 0.1 }
/** These bound the work on a page whose text is all in one row, or all in a heap. */
const MAX_ROW_LOOKBACK = 300
const MAX_COMPARISONS = 50_000_000

const repeats = (run: Run, earlier: Run): boolean => {
  const { length, bounds } = run
  if (length !== earlier.length || length === 0 || sharedArea(bounds, earlier.bounds) <= area(bounds) / 2) return false
  const { glyphs, style } = run
  const [a, b] = [upright(glyphs[0]!, style.turn), upright(earlier.glyphs[0]!, style.turn)]
  const reach =
    glyphs.length > 1 ? MAX_SHADOW * style.size : Math.max(LEAST_STEP * width(a), DOUBLE.distance * style.size)
  return (
    Math.abs(a.left - b.left) <= reach &&
    Math.abs(a.top - b.top) + Math.abs(a.bottom - b.bottom) < 2 * LEAST_LEADING * style.size &&
    glyphs.every(({ text }, index) => text === earlier.glyphs[index]?.text)
  )
}

/** Makes each run that repeats one just before it a printing of the first of them, with no glyphs of its own. */
export const foldReprints = (runs: ReadonlyArray<Run>): void => {
  const originals = new Map<Run, Run>()
  for (let index = 1; index < runs.length; index++) {
    let back = Math.max(0, index - REPRINT_REACH)
    while (back < index && !repeats(runs[index]!, runs[back]!)) back++
    if (back < index) originals.set(runs[index]!, originals.get(runs[back]!) ?? runs[back]!)
  }
  for (const [reprint, original] of originals) {
    ;(original.reprints ??= []).push(reprint)
    reprint.glyphs = []
  }
}

const isOverprint = (a: Glyph, b: Glyph): boolean =>
  Math.abs(a.left - b.left) < OVERPRINT.along * (a.right - a.left) &&
  a.text === b.text &&
  Math.abs(a.top - b.top) < OVERPRINT.across * a.style.size &&
  Math.abs(a.bottom - b.bottom) < OVERPRINT.across * a.style.size

/** In ems. The ink of neighbours overlaps by less, even where they are kerned. */
const LEAST_OVERLAP = 0.15

const liesOver = ({ bounds: a, style }: Run, { bounds: b }: Run): boolean =>
  overlapX(a, b) > Math.min(width(a) / 2, width(b) / 2, LEAST_OVERLAP * style.size) && overlapY(a, b) > 0

/** Takes out each glyph that lies on its like in any earlier run of its row, however the two runs are cut. */
export const removeOverprints = (runs: ReadonlyArray<Run>): void => {
  const rows = new Map<number, Array<Run>>()
  // Text is mostly drawn from left to right, so that nothing earlier in its row reaches it.
  const reaches = new Map<number, number>()
  let comparisons = 0
  for (const run of runs) {
    if (run.length === 0) continue
    const level = Math.round(store.top[run.start]!)
    for (let step = -1; step <= 1; step++) {
      if (!(run.bounds.left < (reaches.get(level + step) ?? -Infinity))) continue
      const row = rows.get(level + step)!
      for (let index = Math.max(0, row.length - MAX_ROW_LOOKBACK); index < row.length; index++) {
        const earlier = row[index]!
        if (!liesOver(run, earlier)) continue
        if ((comparisons += run.length * earlier.length + MAX_ROW_LOOKBACK) > MAX_COMPARISONS) return
        const kept = run.glyphs.filter((glyph) => !earlier.glyphs.some((each) => isOverprint(glyph, each)))
        if (kept.length < run.length) run.glyphs = kept
      }
    }
    if (run.length === 0) continue
    addTo(rows, level, run)
    reaches.set(level, Math.max(run.bounds.right, reaches.get(level) ?? -Infinity))
  }
}
