/** Writes a fraction that is set over a bar on the line that it belongs to, as in `(a + b)/2`. */
import { type Comment, doubtAt } from "../../../layout/content.ts"
import type { Size } from "../../../layout/frame.ts"
import {
  boundsOf,
  type Box,
  holdsMiddleOf,
  middleX,
  middleY,
  overlapX,
  overlapY,
  sharedArea,
  width,
} from "../../../layout/geometry.ts"
import { type Glyph, glyphOf, store } from "../../../layout/glyphs/store.ts"
import { asOneLine } from "../../../layout/glyphs/words.ts"
import type { Rule } from "../art.ts"
import type { Crossings } from "./crossings.ts"
import type { Run } from "./runs.ts"

// All in ems.
/** From the bar to the middle of a glyph above or below it. */
const REACH = { least: 0.2, most: 1.05 }
/** A bar is as long as the wider part, and both parts are centred on it. A table's rule spans its column. */
const MAX_SLACK = 1
const MAX_OFF_CENTRE = 0.25
/** This keeps the 2 of two and a quarter from fusing with the 1. */
const MARGIN = 0.15
/** In points. */
const SEAM = 0.5
/** This bounds the work on a page of countless bars. */
const MAX_BARS = 300

/** What needs no brackets: a number, a letter or a word. */
const TERM = /^(?:[$€£]?[\d.,]+%?|\p{L}|[A-Za-z]{3,})$/u

const isInked = ({ text }: Glyph): boolean => text !== " "

const fitsBetween = (bar: Box, parts: ReadonlyArray<Box>, size: number): boolean => {
  const isCentred = (box: Box): boolean => Math.abs(middleX(box) - middleX(bar)) <= MAX_OFF_CENTRE * size
  const slack = width(bar) - Math.max(...parts.map(width))
  return parts.every(isCentred) && slack <= MAX_SLACK * size && slack >= -MAX_OFF_CENTRE * size
}

/** Gives whether the rule was a fraction's bar. `line` is a run beside it. */
const writeFraction = (bar: Rule, line: Run, runs: ReadonlyArray<Run>, page: Size): boolean => {
  const { size } = line.style
  const level = middleY(bar)
  const band = (from: number, to: number): Box => ({ ...bar, top: level + from * size, bottom: level + to * size })
  const around = band(-REACH.most, REACH.most)
  const near = runs.filter((run) => run.style.turn === 0 && sharedArea(run.bounds, around) > 0)
  const within = (box: Box): Array<Glyph> =>
    near.flatMap((run) => run.glyphs.filter((each) => holdsMiddleOf(box, each)))
  const parts = [within(band(-REACH.most, -REACH.least)), within(band(REACH.least, REACH.most))]
  const boxes = parts.map((glyphs) => boundsOf(glyphs.filter(isInked)))
  if (!fitsBetween(bar, boxes, size)) return false
  // No text lies under a bar, and none runs on past its ends.
  const wider = within({ ...around, left: bar.left - MAX_OFF_CENTRE * size, right: bar.right + MAX_OFF_CENTRE * size })
  const taken = new Set(parts.flat())
  const isOnAxis = (glyph: Glyph): boolean => Math.abs(middleY(glyph) - level) < REACH.least * size
  const isInTheWay = (glyph: Glyph): boolean => !isOnAxis(glyph) || holdsMiddleOf(around, glyph)
  if (wider.some((glyph) => isInked(glyph) && !taken.has(glyph) && isInTheWay(glyph))) return false

  const text = parts
    .map((glyphs) => asOneLine(store.add(glyphs), page))
    .map((part) => (TERM.test(part) ? part : `(${part})`))
    .join("/")
  const { top, bottom } = line.glyphs[0]!
  const margin = Math.min(MARGIN * size, width(bar) / 3)
  const fraction = glyphOf({ left: bar.left + margin, top, right: bar.right, bottom }, text, line.style)
  const place = parts[0]![0]
  for (const run of near)
    run.glyphs = run.glyphs.flatMap((glyph) => (glyph === place ? fraction : taken.has(glyph) ? [] : glyph))
  return true
}

/** A table's rules meet others. */
const standsFree = (rule: Rule, rules: ReadonlyArray<Rule>): boolean =>
  !rules.some((other) => other !== rule && Math.min(overlapX(other, rule), overlapY(other, rule)) > -SEAM)

/** Gives the rules that were bars. */
export const writeFractions = (
  crossings: Crossings,
  runs: ReadonlyArray<Run>,
  rules: ReadonlyArray<Rule>,
  page: Size,
): Set<Rule> => {
  const bars = new Set<Rule>()
  for (const [rule, beside] of [...crossings].slice(0, MAX_BARS)) {
    const line = beside.find(({ style, length }) => style.turn === 0 && !style.ocr && length > 0)
    if (line && rules.includes(rule) && standsFree(rule, rules) && writeFraction(rule, line, runs, page)) bars.add(rule)
  }
  return bars
}

/** A page with more holds tables. */
const MAX_RULES = 40
/** In ems. An underline lies closer beneath its baseline. */
const MIN_DROP = 0.2
/** In ems. A longer rule parts two rows of a table. */
const MAX_LONE_BAR = 25

const lettersOf = (runs: ReadonlyArray<Run>): string =>
  runs.flatMap(({ glyphs }) => glyphs.filter(isInked).map(({ text }) => text.toLowerCase())).join("")

/** A typed signature starts with "/s/", or has the same name under its line. */
const isSignature = (above: ReadonlyArray<Run>, below: ReadonlyArray<Run>): boolean =>
  lettersOf(above).startsWith("/s/") || lettersOf(above) === lettersOf(below)

/**
 * With no text beside it, a fraction looks like a sum under a column of figures, so it is not written out. Its page
 * gets a picture instead.
 */
export const loneFractions = (
  runs: ReadonlyArray<Run>,
  rules: ReadonlyArray<Rule>,
  written: Set<Rule>,
): Array<Comment> =>
  (rules.length > MAX_RULES ? [] : rules).flatMap((rule) => {
    if (written.has(rule) || !standsFree(rule, rules)) return []
    const level = middleY(rule)
    const near = runs.filter(
      ({ bounds, length, style }) => length > 0 && Math.abs(middleY(bounds) - level) <= REACH.most * style.size,
    )
    const above = near.filter(({ baseline, style }) => level - baseline.f >= MIN_DROP * style.size)
    const below = near.filter(({ bounds }) => bounds.top > level)
    if (above.length === 0 || below.length === 0 || isSignature(above, below)) return []
    const parts = [above, below].map((part) => boundsOf(part.map(({ bounds }) => bounds)))
    const { size } = above[0]!.style
    const isFraction =
      width(rule) <= MAX_LONE_BAR * size && below[0]!.style.size === size && fitsBetween(rule, parts, size)
    return isFraction ? doubtAt(rule) : []
  })
