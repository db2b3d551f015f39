/** Marks the text that a line strikes out. Other lines underline text, frame it, or merely cross it. */
import { addTo } from "../../../layout/collections.ts"
import { upright } from "../../../layout/frame.ts"
import { boundsOf, type Box, height, middleX, middleY, overlapX, width } from "../../../layout/geometry.ts"
import { type Glyph, glyphOf } from "../../../layout/glyphs/store.ts"
import type { Rule } from "../art.ts"
import { across } from "./baseline.ts"
import type { Run } from "./runs.ts"

/** In ems above the baseline. Small letters are about half an em high. */
const RISE = { least: 0.12, most: 0.48 }
/** In ems. */
const MAX_THICKNESS = 0.2
const MAX_OVERSHOOT = 1
/** Text lies along at least this share of a strike. A chart's grid line meets only a label or two. */
const MIN_COVER = 0.5

/** The index of the first of some ascending numbers that is at least `least`. */
const firstFrom = (numbers: ReadonlyArray<number>, least: number): number => {
  let low = 0
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1
    if (numbers[middle]! < least) low = middle + 1
    else high = middle
  }
  return low
}

/** The lines of ruled paper lie under the text, in a colour of their own. */
const strikes = (rule: Rule, run: Run): boolean => {
  const { turn, size } = run.style
  const line = upright(rule, turn)
  const rise = across(turn, run.baseline.e, run.baseline.f) - middleY(line)
  return (
    rise >= RISE.least * size &&
    rise <= RISE.most * size &&
    height(line) <= Math.min(MAX_THICKNESS * size, width(line) / 2) &&
    overlapX(line, upright(run.bounds, turn)) >= 0 &&
    (rule.order > run.object.order || rule.colour === run.colour) &&
    !run.baseline.oblique
  )
}

/** This bounds the work on a page of countless lines and runs. */
const MAX_COMPARISONS = 5_000_000

/** For each rule that may strike text, the runs that it passes through. */
const crossings = (runs: ReadonlyArray<Run>, rules: ReadonlyArray<Rule>): Map<Rule, Array<Run>> => {
  const crossed = new Map<Rule, Array<Run>>()
  const sorted = rules.toSorted((a, b) => a.top + a.bottom - b.top - b.bottom)
  const levels = sorted.map(middleY)
  let comparisons = 0
  for (const run of runs) {
    // The ink of a comma or a full stop lies below a strike.
    const top = run.bounds.top - RISE.most * run.style.size
    const { bottom } = run.bounds
    for (let index = firstFrom(levels, top); index < levels.length && levels[index]! <= bottom; index++) {
      const rule = sorted[index]!
      if (++comparisons > MAX_COMPARISONS) return crossed
      if (strikes(rule, run)) addTo(crossed, rule, run)
    }
  }
  return crossed
}

/** The glyphs under a rule, if it starts and ends with them. */
const glyphsUnder = (rule: Rule, runs: ReadonlyArray<Run>): Array<Glyph> => {
  const { turn, size } = runs[0]!.style
  const line = upright(rule, turn)
  const isUnder = (box: Box): boolean => line.left <= middleX(box) && middleX(box) <= line.right
  const glyphs = runs.flatMap((run) => run.glyphs.filter((glyph) => isUnder(upright(glyph, turn))))
  const text = upright(boundsOf(glyphs), turn)
  const covered = glyphs.reduce((sum, glyph) => sum + width(upright(glyph, turn)), 0)
  const overshoot = Math.max(text.left - line.left, line.right - text.right)
  return overshoot <= MAX_OVERSHOOT * size && covered >= MIN_COVER * width(line) ? glyphs : []
}

export const markStrikes = (runs: ReadonlyArray<Run>, rules: ReadonlyArray<Rule>): void => {
  const crossed = crossings(runs, rules)
  const struck = new Set([...crossed].flatMap(([rule, own]) => glyphsUnder(rule, own)))
  if (struck.size === 0) return
  for (const run of new Set([...crossed.values()].flat())) {
    const style = { ...run.style, struck: true }
    run.glyphs = run.glyphs.map((glyph) => (struck.has(glyph) ? glyphOf(glyph, glyph.text, style) : glyph))
  }
}
