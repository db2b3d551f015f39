/** Gathers marks into lines of text. A wide gap or a rule ends a line, so that each cell of a table is one. */
import type { GreyImage } from "../../domain/ocr.ts"
import { count, groupsOf, median } from "../../internal/collections.ts"
import { type Box, grown, height, middleX, middleY, overlapX, overlapY, width } from "../../layout/geometry.ts"
import { Pixel } from "./marks.ts"

export interface Line extends Box {
  readonly marks: ReadonlyArray<Box>
}

type Growing = { -readonly [Side in keyof Box]: number } & { marks: Array<Box>; tallest: number }

/** In pixels. Nothing lower can be read. */
export const LOWEST_LETTER = 5
/** In heights of the line. */
const LETTER_GAP = 0.8
const WORD_GAP = 1.1
/** How far outside a line its dots, accents and commas may lie. */
const ACCENT_GAP = 0.25
const SMALLEST_DOT = 0.06
/** Marks of one line differ in height by no more than a bracket and an x. */
const MAX_HEIGHT_RATIO = 2.1
/** A line with so many marks has its full height, and a piece this many times as tall spans two lines. */
const SETTLED_MARKS = 6
const TWO_LINES = 1.45

/** In heights of a line's tallest mark, which may have neither an ascender nor a descender. */
const MAX_SPREAD = 1.7

const absorb = (line: Growing, other: Growing, inHeight = true): void => {
  line.left = Math.min(line.left, other.left)
  line.right = Math.max(line.right, other.right)
  for (const mark of other.marks) line.marks.push(mark)
  if (!inHeight) return
  line.tallest = Math.max(line.tallest, other.tallest)
  line.top = Math.min(line.top, other.top)
  line.bottom = Math.max(line.bottom, other.bottom)
}

/** Specks of a photo would otherwise make a line ever taller, until it had taken in the text around it. */
const staysLow = (line: Growing, other: Growing): boolean =>
  Math.max(line.bottom, other.bottom) - Math.min(line.top, other.top) <=
  MAX_SPREAD * Math.max(line.tallest, other.tallest)

const lineOf = (mark: Box): Growing => {
  const { left, top, right, bottom } = mark
  return { left, top, right, bottom, marks: [mark], tallest: height(mark) }
}

const isRuleBetween = ({ data, width: stride }: GreyImage, a: Box, b: Box): boolean => {
  const row = Math.floor(middleY(height(a) < height(b) ? a : b)) * stride
  return data.subarray(row + Math.min(a.right, b.right), row + Math.max(a.left, b.left)).includes(Pixel.rule)
}

/** Chains of neighbouring marks of like height: words, or several. */
const chainsOf = (marks: ReadonlyArray<Box>, mask: GreyImage): Array<Growing> => {
  const chains: Array<Growing> = []
  let open: Array<Growing> = []
  for (const mark of marks.toSorted((a, b) => a.left - b.left)) {
    open = open.filter((chain) => mark.left - chain.right < LETTER_GAP * height(chain))
    const chain = open.find((chain) => {
      const last = chain.marks.at(-1)!
      const [low, high] = [Math.min(height(last), height(mark)), Math.max(height(last), height(mark))]
      return (
        overlapY(last, mark) > 0.7 * low &&
        high < 1.7 * low &&
        staysLow(chain, lineOf(mark)) &&
        !isRuleBetween(mask, chain, mark)
      )
    })
    if (chain) absorb(chain, lineOf(mark))
    else open.push(chains[chains.push(lineOf(mark)) - 1]!)
  }
  return chains
}

/** How well a smaller piece fits a line, where more is better; or nothing, if it is no part of it. */
const fitOf = (line: Growing, piece: Growing): number | undefined => {
  const [size, own, gap, shared] = [height(line), height(piece), -overlapX(line, piece), overlapY(line, piece)]
  if (gap > WORD_GAP * Math.max(size, Math.min(own, 1.5 * size))) return undefined
  if (Math.max(own, width(piece)) < SMALLEST_DOT * size && gap > 0) return undefined
  const isSmall = own < size / 2 && piece.marks.length <= 3
  const fits = isSmall
    ? shared > (gap < size / 4 ? -ACCENT_GAP * size : 0)
    : shared > 0.55 * Math.min(size, own) && own < MAX_HEIGHT_RATIO * size && (own > size / 2.5 || gap < 0)
  return fits && staysLow(line, piece) ? shared / own - Math.max(0, gap) / size : undefined
}

/** In pixels: the side of the squares by which lines are looked up. A halftone has tens of thousands of pieces. */
const CELL = 64

const cellsOf = ({ left, top, right, bottom }: Box): Array<number> => {
  const cells: Array<number> = []
  for (let row = Math.floor(top / CELL); row * CELL <= bottom; row++)
    for (let column = Math.floor(left / CELL); column * CELL <= right; column++) cells.push(row * 1024 + column)
  return cells
}

/** Longer pieces say more about where a line runs, so they take in the shorter. */
const joinPieces = (pieces: ReadonlyArray<Growing>, mask: GreyImage): Array<Growing> => {
  const lines: Array<Growing> = []
  const near = new Map<number, Set<Growing>>()
  const weightOf = (piece: Line): number => (height(piece) < LOWEST_LETTER ? 0 : piece.marks.length * height(piece))
  for (const piece of pieces.toSorted((a, b) => weightOf(b) - weightOf(a))) {
    let [best, bestFit] = [piece, -Infinity]
    for (const cell of cellsOf(piece))
      for (const line of near.get(cell) ?? []) {
        const fit = fitOf(line, piece) ?? -Infinity
        if (fit > bestFit && !isRuleBetween(mask, line, piece)) [best, bestFit] = [line, fit]
      }
    if (best === piece) lines.push(piece)
    // Letters of two lines that touch are one tall mark, which must not make either line taller.
    else absorb(best, piece, best.marks.length < SETTLED_MARKS || height(piece) < TWO_LINES * height(best))
    const reach = grown({ ...best, left: piece.left, right: piece.right }, 2 * height(best))
    for (const cell of cellsOf(reach)) near.set(cell, (near.get(cell) ?? new Set()).add(best))
  }
  return lines
}

export const linesOf = (marks: ReadonlyArray<Box>, mask: GreyImage): Array<Line> => {
  let lines = chainsOf(marks, mask)
  for (let before = Infinity; lines.length < before;) [before, lines] = [lines.length, joinPieces(lines, mask)]
  return lines
}

/** Four dots are still an ellipsis at the end of a sentence. */
const SHORTEST_LEADER = 5

/** The line, or its parts either side of a row of dots, which Tesseract would read as letters. */
export const withoutLeaders = (line: Line, mask: GreyImage): Array<Line> => {
  const isDot = (mark: Box): boolean => Math.max(width(mark), height(mark)) < 0.3 * height(line)
  const stretches = groupsOf(
    line.marks.toSorted((a, b) => a.left - b.left),
    (mark, last) => !isDot(mark) || !isDot(last) || Math.abs(mark.bottom - last.bottom) > 2,
  )
  const kept = stretches.filter(({ length }) => length < SHORTEST_LEADER).flat()
  return kept.length === line.marks.length ? [line] : linesOf(kept, mask)
}

export const partOf = (line: Line, left: number, right: number): Line => ({
  ...line,
  left,
  right,
  marks: line.marks.filter((mark) => left <= mark.left && mark.right <= right),
})

export const baselineOf = ({ marks, ...line }: Line): number =>
  median(marks.filter((mark) => height(mark) > 0.4 * height(line)).map(({ bottom }) => bottom)) || line.bottom

const MAX_SLOPE = 0.09
const SLOPE_STEP = 0.001
/** A slope counts if it lines up the letters this much better than none. */
const CLEAR_GAIN = 1.1

/** The slope along which the feet of the most letters line up. */
export const slopeOf = (letters: ReadonlyArray<Box>, image: GreyImage): number => {
  const margin = Math.ceil(MAX_SLOPE * image.width) + 2
  const rows = new Float32Array(image.height + 2 * margin)
  const sharpness = (slope: number): number => {
    rows.fill(0)
    for (const letter of letters) {
      const row = Math.round(letter.bottom - slope * middleX(letter)) + margin
      rows[row]!++
      rows[row + 1]!++
    }
    return rows.reduce((sum, count) => sum + count * count, 0)
  }
  let [best, bestSharpness] = [0, CLEAR_GAIN * sharpness(0)]
  for (let slope = -MAX_SLOPE; slope <= MAX_SLOPE; slope += SLOPE_STEP) {
    const own = sharpness(slope)
    if (own > bestSharpness) [best, bestSharpness] = [slope, own]
  }
  return best
}

export const letterCount = (line: Line): number =>
  count(line.marks, (mark) => height(mark) > Math.max(LOWEST_LETTER, 0.4 * height(line)))

export const isRunningText = (line: Line): boolean => line.marks.length > 20

export const isLong = (line: Line): boolean => line.marks.length >= 3 && width(line) > 2.5 * height(line)
