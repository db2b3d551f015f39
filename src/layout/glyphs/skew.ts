/** Levels the lines of a page that was scanned askew. */
import { median } from "../collections.ts"
import { Glyph } from "../content.ts"
import { middleX, middleY, width } from "../geometry.ts"
import type { Run } from "./runs.ts"

/** In ems: a shorter run says more about its letters' shapes than about its slope. */
const TELLING_LENGTH = 8
const LEAST_SLOPE = 0.002

const slopesOf = (run: Run): Array<number> => {
  const first = run[0]
  const last = run.at(-1)
  return first && last && last.left - first.left > TELLING_LENGTH * Math.max(first.style.size, width(first))
    ? [(middleY(last) - middleY(first)) / (middleX(last) - middleX(first))]
    : []
}

export const levelled = (runs: ReadonlyArray<Run>): ReadonlyArray<Run> => {
  const slope = median(runs.filter(([first]) => first?.style.ocr).flatMap(slopesOf))
  if (Math.abs(slope) < LEAST_SLOPE) return runs
  return runs.map((run) =>
    run.map(
      ({ left, top, right, bottom, text, style }) =>
        new Glyph(left, top - slope * left, right, bottom - slope * left, text, style),
    ),
  )
}
