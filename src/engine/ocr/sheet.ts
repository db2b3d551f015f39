/** Prepares an image for reading: levels it, and finds its rules and its lines of text. */
import type { GreyImage } from "../../domain/ocr.ts"
import { count, median } from "../../internal/collections.ts"
import { type Box, grown, height, holdsMiddleOf, intersection, width } from "../../layout/geometry.ts"
import { blackOnWhite, levelled } from "./image.ts"
import { baselineOf, isRunningText, type Line, linesOf, LOWEST_LETTER, slopeOf, withoutLeaders } from "./lines.ts"
import { inkOf, marksOf, Pixel } from "./marks.ts"
import { isPieceOfRule, isRuled, takeRules } from "./rules.ts"

export interface Sheet {
  readonly lines: ReadonlyArray<Line>
  readonly rules: ReadonlyArray<Box>
  /** The height of a usual letter, in pixels. */
  readonly letter: number
  /** It has many lines of running text, as a slide has not. */
  readonly isDense: boolean
  /** A line as black on white, with nothing in the boxes that are `without`. */
  readonly cut: (line: Line, margin: Margin, without: ReadonlyArray<Box>) => GreyImage
  /** The lines within one that an icon or a drawing has joined together. */
  readonly within: (line: Line) => ReadonlyArray<Line>
}

/** As a share of the image's longer side. */
const TALLEST_LETTER = 0.2
const FEWEST_LETTERS_FOR_SLOPE = 30
/** In lines of running text. */
const DENSE = 12
/** More marks than the finest print has: the rest are the dots of a halftone, and the smallest go. */
const MAX_MARKS = 30_000

/**
 * Around a line that is cut out, in heights of its capitals; `below` counts from the baseline. There is none before it,
 * where Tesseract would read a blank as a 1 or a quotation mark.
 */
export interface Margin {
  readonly above: number
  readonly below: number
  readonly after: number
}

const isLetterLike = (mark: Box): boolean => height(mark) > LOWEST_LETTER && width(mark) < 4 * height(mark)

/** In heights of a usual letter. */
const LARGE = 2.5
/** More than the holes in a few letters that touch. */
const MOST_ENCLOSED = 4

/** A ring, box or arrow around other marks would take them all into one line. */
const isOutline = (mark: Box, marks: ReadonlyArray<Box>): boolean =>
  count(marks, (other) => holdsMiddleOf(mark, other) && height(other) < height(mark) / 2) >
  Math.max(MOST_ENCLOSED, (1.5 * width(mark)) / height(mark))

export const sheetOf = (given: GreyImage, isLevel = false): Sheet => {
  const mask = inkOf(given)
  const all = marksOf(mask, Pixel.ink)
  const letters = all.filter(isLetterLike)
  const slope = isLevel || letters.length < FEWEST_LETTERS_FOR_SLOPE ? 0 : slopeOf(letters, given)
  if (slope !== 0) return sheetOf(levelled(given, slope), true)

  const letter = Math.max(median(letters.map(height)), 2 * LOWEST_LETTER)
  const tallest = TALLEST_LETTER * Math.max(given.width, given.height)
  const isDrawing = (mark: Box): boolean =>
    height(mark) > tallest || (height(mark) > LARGE * letter && isOutline(mark, letters))
  const rules = takeRules(
    mask,
    all.filter((mark) => isRuled(mark, letter) || isDrawing(mark)),
    letter,
  )
  const marks = (rules.length === 0 ? all : marksOf(mask, Pixel.ink))
    .filter((mark) => width(mark) + height(mark) > 3 && !isDrawing(mark))
    .sort((a, b) => height(b) - height(a))
    .slice(0, MAX_MARKS)
  const whole = { left: 0, top: 0, right: given.width, bottom: given.height }

  const cut: Sheet["cut"] = (line, { above, below, after }, without) => {
    const box = intersection({ ...grown(line, 2), left: line.left - 1, right: line.right + 1 }, whole)
    const baseline = baselineOf(line)
    const ascent = baseline - line.top
    const top = Math.max(0, Math.round(above * ascent) - 2)
    const bottom = Math.max(0, Math.round(baseline + below * ascent) - box.bottom)
    const right = Math.round(after * ascent)
    const isIn = (x: number, y: number, { left, top, right, bottom }: Box): boolean =>
      left - 1 <= x && x <= right && top - 1 <= y && y < bottom + 1
    const isRule = (x: number, y: number): boolean => mask.data[y * mask.width + x] === Pixel.rule
    const isErased = (x: number, y: number): boolean => isRule(x, y) || without.some((box) => isIn(x, y, box))
    return blackOnWhite(given, box, { top, bottom, right }, without.length === 0 ? isRule : isErased)
  }
  const within: Sheet["within"] = (line) =>
    linesOf(
      line.marks.filter((mark) => height(mark) < 0.6 * height(line)),
      mask,
    ).filter((part) => height(part) < 0.7 * height(line))
  const lines = linesOf(marks, mask)
    .flatMap((line) => withoutLeaders(line, mask))
    .filter((line) => !isPieceOfRule(line, rules))
  return { lines, rules, letter, isDense: count(lines, isRunningText) >= DENSE, cut, within }
}
