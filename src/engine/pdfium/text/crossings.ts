/** Finds the rules that lie at the height of a run's small letters: strikes through it, and fraction bars beside it. */
import { addTo, groupsOf, lastOf } from "../../../internal/collections.ts"
import { upright } from "../../../layout/frame.ts"
import { height, middleY, overlapX, width } from "../../../layout/geometry.ts"
import type { Rule } from "../art.ts"
import { across } from "./baseline.ts"
import type { Run } from "./runs.ts"

/** In ems above the baseline. Small letters are about half an em high. */
const RISE = { least: 0.12, most: 0.48 }
/** In ems. */
const MAX_THICKNESS = 0.45
const MAX_GAP = 1
/** This bounds the work on a page of countless lines and runs. */
const MAX_COMPARISONS = 5_000_000

export type Crossings = ReadonlyMap<Rule, ReadonlyArray<Run>>

/** The index of the first of some ascending numbers that is at least `least`. */
const firstFrom = (numbers: Float64Array, least: number): number => {
  let low = 0
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1
    if (numbers[middle]! < least) low = middle + 1
    else high = middle
  }
  return low
}

const crosses = (rule: Rule, { style: { turn, size }, baseline, bounds }: Run): boolean => {
  const line = upright(rule, turn)
  const rise = across(turn, baseline.e, baseline.f) - middleY(line)
  return (
    rise >= RISE.least * size &&
    rise <= RISE.most * size &&
    height(line) <= Math.min(MAX_THICKNESS * size, width(line) / 2) &&
    overlapX(line, upright(bounds, turn)) >= -MAX_GAP * size &&
    !baseline.oblique
  )
}

/** In points. */
const DASH = { maxLength: 12, maxGap: 6 }

/** A dashed or dotted line is often drawn piece by piece. This gives each such line as one rule. */
export const dashedLinesAmong = (rules: ReadonlyArray<Rule>): Array<Rule> =>
  groupsOf(rules, (rule, previous) => {
    const gap = rule.left - previous.right
    const isLevel = Math.abs(middleY(rule) - middleY(previous)) < height(rule) / 2
    return !(gap > 0 && gap <= DASH.maxGap && width(previous) <= DASH.maxLength && isLevel)
  }).flatMap((dashes) => (dashes.length > 2 ? { ...dashes[0], right: lastOf(dashes).right } : []))

export const crossingsOf = (runs: ReadonlyArray<Run>, rules: ReadonlyArray<Rule>): Crossings => {
  const crossings = new Map<Rule, Array<Run>>()
  if (rules.length === 0) return crossings
  const sorted = rules.toSorted((a, b) => a.top + a.bottom - b.top - b.bottom)
  const levels = new Float64Array(sorted.map(middleY))
  let comparisons = 0
  for (const run of runs) {
    if (run.length === 0) continue
    // The ink of a comma lies below such a rule, and that of an equals sign may lie above it.
    const slack = (RISE.most / 2) * run.style.size
    const last = run.bounds.bottom + slack
    for (
      let index = firstFrom(levels, run.bounds.top - slack);
      index < levels.length && levels[index]! <= last;
      index++
    ) {
      if (++comparisons > MAX_COMPARISONS) return crossings
      if (!crosses(sorted[index]!, run)) continue
      addTo(crossings, sorted[index]!, run)
      // Each of its glyphs will be looked at.
      comparisons += run.length
    }
  }
  return crossings
}
