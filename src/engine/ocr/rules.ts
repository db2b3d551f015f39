/** Takes the lines of tables, boxes and underlining out of a mask, which frees the letters that touch them. */
import type { GreyImage } from "../../domain/ocr.ts"
import { type Box, height, overlapX, overlapY, width } from "../../layout/geometry.ts"
import { type Mark, marksOf, paint, Pixel } from "./marks.ts"

/** In heights of a usual letter. */
const SHORTEST_ACROSS = 3
const SHORTEST_DOWN = 1.8
/** An upright line is this many times taller than wide. A capital I is about 8. */
const THIN = 16

const longestRun = ({ runs }: Mark): number =>
  runs.reduce((longest, value, index) => (index % 2 === 1 && value > longest ? value : longest), 0)

/** A table's grid, a box, a line or an underlined word. Large letters have long strokes too, so proportions decide. */
export const isRuled = (mark: Mark, letter: number): boolean =>
  height(mark) > Math.max(THIN * width(mark), SHORTEST_DOWN * letter) ||
  (width(mark) > SHORTEST_ACROSS * letter &&
    longestRun(mark) >
      Math.max(SHORTEST_ACROSS * letter, 1.5 * height(mark), Math.min(3 * height(mark), 0.9 * width(mark))))

/** In pixels. */
const NEAR = 4

/** A faint upright rule falls into strokes, which would be read as 1. They line up with a rule, or end at one. */
export const isPieceOfRule = (stroke: Box, rules: ReadonlyArray<Box>): boolean =>
  width(stroke) <= Math.max(NEAR, height(stroke) / 6) &&
  rules.some((rule) => overlapX(rule, stroke) > -NEAR && (height(rule) > width(rule) || overlapY(rule, stroke) > -NEAR))

/** In pixels. Where two rules cross there is no edge, and so a gap of their thickness in the mask. */
const CROSSING = 6

/** A mask of the long runs of frame pixels, which follow each other at `step`. */
const longRuns = (mask: GreyImage, step: number, least: number): GreyImage => {
  const { data } = mask
  const found = new Uint8Array(data.length)
  const endOf = (start: number): number => {
    while (data[start] === Pixel.frame) start += step
    return start
  }
  for (let start = data.indexOf(Pixel.frame); start >= 0; start = data.indexOf(Pixel.frame, start + 1)) {
    if (data[start - step] === Pixel.frame || found[start] === Pixel.rule) continue
    let end = endOf(start)
    if (end - start < (least * step) / 2) continue
    for (let gap = 1; gap <= CROSSING; gap++) {
      const next = end + gap * step
      if (endOf(next) - next >= (least * step) / 2) [end, gap] = [endOf(next), 0]
    }
    if (end - start >= least * step) for (let at = start; at < end; at += step) found[at] = Pixel.rule
  }
  return { ...mask, data: found }
}

/** Marks the rules of these frames in the mask, with their ragged edges, and gives their boxes. */
export const takeRules = (mask: GreyImage, frames: ReadonlyArray<Mark>, letter: number): Array<Box> => {
  if (frames.length === 0) return []
  for (const frame of frames) paint(mask, frame, Pixel.frame)
  const across = marksOf(longRuns(mask, 1, SHORTEST_ACROSS * letter), Pixel.rule)
  const down = marksOf(longRuns(mask, mask.width, SHORTEST_DOWN * letter), Pixel.rule)
  for (const frame of frames) paint(mask, frame, Pixel.ink)

  const rules = [...across, ...down]
  for (const { runs } of rules)
    for (let index = 0; index < runs.length; index += 2)
      for (const start of [runs[index]! - mask.width, runs[index]!, runs[index]! + mask.width])
        mask.data.fill(Pixel.rule, start - 1, start + runs[index + 1]! + 1)
  return rules.map(({ left, top, right, bottom }) => ({ left, top, right, bottom }))
}
