/** Finds a page's running head and foot. */
import { count, lastOf, most } from "./collections.ts"
import { boundsOf, height, overlapX, overlapY, width } from "./geometry.ts"
import type { Line } from "./lines.ts"
import { isMeasured } from "./wording.ts"

/** The share of the page's height, at each end, that they lie within. */
const MARGIN = 0.11
/** In ems: the least white between them and the body, and the most room that they take. */
const CLEARANCE = 0.9
const TALLEST = 2.6
/** In ems: how much even gaps may differ, and the greatest height and least width of a line of prose. */
const EVEN = 0.1
const LINE = { height: 1.5, width: 8 }
/** In ems: the most room between the rows of a table that reaches into a margin. */
const ROW_GAP = 3.2

export interface Margins {
  readonly head: ReadonlyArray<Line>
  readonly body: ReadonlyArray<Line>
  readonly foot: ReadonlyArray<Line>
}

/** Whether three lines are at even steps. In double spacing, every line is as clear of the next as a head is. */
const areDoubleSpaced = (first: Line, second: Line, third: Line | undefined, em: number): boolean =>
  third !== undefined &&
  height(second) < LINE.height * em &&
  width(second) > LINE.width * em &&
  Math.abs(overlapY(first, second) - overlapY(second, third)) < EVEN * em

const isInColumnsOf = ({ phrases }: Line, inner: Line): boolean =>
  Math.min(phrases.length, inner.phrases.length) > 2 &&
  phrases.every((phrase) => count(inner.phrases, (cell) => overlapX(phrase, cell) > 0) <= 1) &&
  most(inner.phrases, (cell) => phrases.some((phrase) => overlapX(phrase, cell) > 0))

/** How many lines stand apart at one end of the page. `inwards` starts from that end. */
function countApart(inwards: ReadonlyArray<Line>, pageHeight: number, em: number): number {
  for (const [index, line] of inwards.entries()) {
    const band = boundsOf(inwards.slice(0, index + 1))
    if (
      height(band) > TALLEST * Math.max(em, Math.min(line.size, 1.5 * em)) ||
      Math.min(band.bottom, pageHeight - band.top) > MARGIN * pageHeight
    )
      break
    if (line.phrases.length > 1 && lastOf(line.phrases).figure && isMeasured(lastOf(line.phrases).text)) break
    const inner = inwards[index + 1]
    if (inner === undefined) return index + 1
    if (-overlapY(band, inner) <= CLEARANCE * em) continue
    const isRow = -overlapY(line, inner) < ROW_GAP * em && isInColumnsOf(line, inner)
    return isRow || areDoubleSpaced(line, inner, inwards[index + 2], em) ? 0 : index + 1
  }
  return 0
}

export function marginsOf(lines: ReadonlyArray<Line>, pageHeight: number, em: number): Margins {
  const half = lines.findLastIndex((line) => line.top < pageHeight / 2) + 1
  const start = Math.min(half, countApart(lines, pageHeight, em))
  const end = Math.max(half, lines.length - countApart(lines.toReversed(), pageHeight, em))
  return { head: lines.slice(0, start), body: lines.slice(start, end), foot: lines.slice(end) }
}
