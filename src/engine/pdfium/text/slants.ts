/** Swings slanted text about its start onto the nearest axis, where its glyphs touch and so make words. */
import { groupsOf } from "../../../internal/collections.ts"
import { asShown, type Size, upright } from "../../../layout/frame.ts"
import { boundsOf, overlapX, overlapY, width } from "../../../layout/geometry.ts"
import { glyphOf, store } from "../../../layout/glyphs/store.ts"
import { asOneLine } from "../../../layout/glyphs/words.ts"
import { hasRightToLeft } from "../../../layout/scripts.ts"
import { across, along, ASCENT } from "./baseline.ts"
import type { Run } from "./runs.ts"

/** In ems. */
const SAME_BASELINE = 0.3
/** In ems: what is kept free between labels, so that they read as columns. */
const LABEL_GAP = 1.2

type Line = readonly [Run, ...ReadonlyArray<Run>]

/** Gathers runs that follow one another along a baseline, whatever its angle. */
export const linesOf = (runs: ReadonlyArray<Run>): Array<Line> =>
  groupsOf(runs, ({ baseline: { a, b, e, f, stretch }, style }, _, line) => {
    const start = line[0]!.baseline
    return !(Math.abs((f - start.f) * a - (e - start.e) * b) < SAME_BASELINE * style.size * stretch)
  })

export const straighten = (line: Line): void => {
  const { e: x, f: y } = line[0].baseline
  for (const run of line) {
    const { a, b, turn, stretch, oblique } = run.baseline
    if (!oblique) continue
    const start = along(turn, x, y)
    const top = across(turn, x, y) - ASCENT * run.style.size
    run.glyphs = run.glyphs.map((glyph) => {
      const box = upright(glyph, turn)
      const left = start + ((box.left - start) * stretch) / along(turn, a, b)
      const straight = { left, top, right: left + width(box), bottom: top + run.style.size }
      return glyphOf(asShown(straight, turn), glyph.text, glyph.style)
    })
  }
}

/** Column headings and axis labels are slanted because they are too long, so once level they would run together. */
export const straightenSlants = (runs: ReadonlyArray<Run>, page: Size): void => {
  const lines = linesOf(runs.filter((run) => run.baseline.oblique && !run.typeface.vertical && run.length > 0))
  lines.forEach(straighten)
  const boxes = lines.map((line) => boundsOf(line.flatMap((run) => run.glyphs)))
  lines.forEach((line, index) => {
    const [box, { style }] = [boxes[index]!, line[0]]
    const pitches = [boxes[index - 1], boxes[index + 1]].flatMap((other) =>
      other && overlapY(box, other) > style.size / 2 && overlapX(box, other) > -style.size
        ? Math.abs(other.left - box.left)
        : [],
    )
    const text = pitches.length > 0 && style.turn === 0 ? asOneLine(store.join(line), page) : ""
    if (text === "" || hasRightToLeft(text)) return
    const right = Math.min(
      box.right,
      box.left + Math.max(style.size / 2, Math.min(...pitches) - LABEL_GAP * style.size),
    )
    for (const run of line) run.glyphs = run === line[0] ? [glyphOf({ ...box, right }, text, style)] : []
  })
}
