/** Marks the text that a line strikes out. Other lines underline text, frame it, or merely cross it. */
import { upright } from "../../../layout/frame.ts"
import { boundsOf, type Box, grown, holdsMiddleOf, middleX, sharedArea, width } from "../../../layout/geometry.ts"
import { type Glyph, glyphOf } from "../../../layout/glyphs/store.ts"
import type { Rule } from "../art.ts"
import type { Crossings } from "./crossings.ts"
import type { Run } from "./runs.ts"

/** In ems. */
const MAX_OVERSHOOT = 1
/** Text lies along at least this share of a strike. A chart's grid line meets only a label or two. */
const MIN_COVER = 0.5
const MIN_ROW_SPAN = 0.75

/** Several times as many as a page has lines. This bounds the work. */
const MAX_MARKS = 500

const strike = (run: Run, isStruck: (glyph: Glyph) => boolean): void => {
  const style = { ...run.style, struck: true }
  run.glyphs = run.glyphs.map((glyph) => (isStruck(glyph) ? glyphOf(glyph, glyph.text, style) : glyph))
}

/** The glyphs under a rule, if it starts and ends with them. */
const glyphsUnder = (rule: Rule, crossed: ReadonlyArray<Run>): Array<Glyph> => {
  // The lines of ruled paper lie under the text, in a colour of their own.
  const runs = crossed.filter(({ object, colour }) => rule.order > object.order || rule.colour === colour)
  if (runs.length === 0) return []
  const { turn, size } = runs[0]!.style
  const line = upright(rule, turn)
  const isUnder = (box: Box): boolean => line.left <= middleX(box) && middleX(box) <= line.right
  const glyphs = runs.flatMap((run) => run.glyphs.filter((glyph) => isUnder(upright(glyph, turn))))
  const text = upright(boundsOf(glyphs), turn)
  const covered = glyphs.reduce((sum, glyph) => sum + width(upright(glyph, turn)), 0)
  const overshoot = Math.max(text.left - line.left, line.right - text.right)
  const fitsText = overshoot <= MAX_OVERSHOOT * size && covered >= MIN_COVER * width(line)
  // A line through a table's row also crosses the gaps between its cells. Unlike a grid line, it is drawn over the text.
  const fitsRow = width(text) >= MIN_ROW_SPAN * width(line) && runs.every(({ object }) => rule.order > object.order)
  return fitsText || fitsRow ? glyphs : []
}

export const markStrikes = (crossings: Crossings): void => {
  const struck = new Set([...crossings].flatMap(([rule, runs]) => glyphsUnder(rule, runs)))
  if (struck.size === 0) return
  for (const run of new Set([...crossings.values()].flat())) strike(run, (glyph) => struck.has(glyph))
}

/** `marks` are the stretches of text that strike-out annotations cover. */
export const markStrikeouts = (runs: ReadonlyArray<Run>, marks: ReadonlyArray<Box>): void => {
  const some = marks.slice(0, MAX_MARKS)
  for (const run of marks.length === 0 ? [] : runs) {
    const own = some.filter((mark) => sharedArea(mark, run.bounds) > 0)
    if (own.length > 0) strike(run, (glyph) => own.some((mark) => holdsMiddleOf(mark, glyph)))
  }
}

const OVERSTRIKE = /^[Xx/\-–—]$/

/** Typewriters and some word processors strike text out by printing a row of X, slashes or dashes over it. */
export const markOverstrikes = (runs: ReadonlyArray<Run>): void => {
  const rows = runs.filter((run) => run.isOneGlyphRepeated && OVERSTRIKE.test(run.glyphs[0]!.text))
  for (const row of rows.slice(0, MAX_MARKS)) {
    const box = boundsOf(row.glyphs)
    const under = runs.filter((run) => run.object.order < row.object.order && sharedArea(run.bounds, row.bounds) > 0)
    const covered = under.flatMap((run) => run.glyphs.filter((glyph) => holdsMiddleOf(box, glyph)))
    if (covered.reduce((sum, glyph) => sum + width(glyph), 0) < MIN_COVER * width(box)) continue
    markStrikeouts(under, [grown(box, width(row.glyphs[0]!) / 4)])
    row.glyphs = []
  }
}
