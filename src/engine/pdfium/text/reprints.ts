/** Finds text that is printed twice, to look bold or shadowed. Pure, but for changing the runs that it is given. */
import { upright } from "../../../layout/frame.ts"
import { area, sharedArea, width } from "../../../layout/geometry.ts"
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

const repeats = (run: Run, earlier: Run): boolean => {
  const { glyphs, bounds, style } = run
  // Most runs lie after or below the ones before them.
  if (earlier.bounds.right <= bounds.left || earlier.glyphs.length !== glyphs.length) return false
  const [first, twin] = [glyphs[0], earlier.glyphs[0]]
  if (!first || !twin || sharedArea(bounds, earlier.bounds) <= area(bounds) / 2) return false
  const [a, b] = [upright(first, style.turn), upright(twin, style.turn)]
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
  runs.forEach((run, index) => {
    for (let back = Math.max(0, index - REPRINT_REACH); back < index; back++) {
      const earlier = runs[back]
      if (earlier === undefined || !repeats(run, earlier)) continue
      originals.set(run, originals.get(earlier) ?? earlier)
      return
    }
  })
  for (const [original, pairs] of Map.groupBy(originals, ([, first]) => first))
    original.reprints = pairs.map(([run]) => run)
  for (const run of originals.keys()) run.glyphs = []
}
