/** Reads a page's image: finds which way is up, reads each line, and keeps what is legible. */
import { count } from "../../layout/collections.ts"
import { height, width } from "../../layout/geometry.ts"
import { turnedBack } from "./image.ts"
import { isLong, type Line, LOWEST_LETTER } from "./lines.ts"
import type { GreyImage, Recognition } from "../../domain/ocr.ts"
import { type Sheet, sheetOf } from "./sheet.ts"
import type { ReadLine, ReadWord } from "./tesseract.ts"
import { confidenceOf, dashesOf, isLegible, placed, type Reading, readingOf } from "./words.ts"

/** So many of the longest lines are read to judge a page by. */
const SAMPLE = 4
const SECOND_SAMPLE = 12
/** Print gives 85 to 96; handwriting and text that is the wrong way up, under 45. */
const SURE = 80
/** The characters that must be legible before a page is taken to be turned. */
const LEAST_PROOF = 12
/** A line with this many marks that cannot be read is writing, and no part of a drawing. */
const MARKS_OF_WRITING = 6

interface View {
  readonly turn: 0 | 1 | 2 | 3
  readonly sheet: Sheet
  /** Longest first. */
  readonly long: ReadonlyArray<Line>
  readonly read: (line: Line) => Reading
}

const viewOf = (image: GreyImage, turn: View["turn"], readLine: ReadLine): View => {
  const sheet = sheetOf(turnedBack(image, turn))
  const long = sheet.lines.filter(isLong).sort((a, b) => letterCount(b) - letterCount(a))
  const readings = new Map<Line, Reading>()
  const read = (line: Line): Reading => {
    if (!readings.has(line)) readings.set(line, readingOf(sheet, line, readLine))
    return readings.get(line)!
  }
  return { turn, sheet, long, read }
}

const letterCount = (line: Line): number => count(line.marks, (mark) => height(mark) > 0.4 * height(line))
const wordsOf = (readings: ReadonlyArray<Reading>): Array<ReadWord> => readings.flatMap(({ words }) => words)
const sampleOf = ({ long, read }: View): Array<Reading> => long.slice(0, SAMPLE).map(read)

/** The characters in lines that were read with confidence. Single words can look right either way up. */
const proofOf = (readings: ReadonlyArray<Reading>): number =>
  wordsOf(readings.filter(({ words }) => confidenceOf(words) >= SURE)).reduce((sum, { text }) => sum + text.length, 0)

const uprightView = (image: GreyImage, readLine: ReadLine): View => {
  let best = viewOf(image, 0, readLine)
  const isSure = (view: View): boolean =>
    proofOf(sampleOf(view)) >= LEAST_PROOF &&
    count(sampleOf(view), ({ words }) => confidenceOf(words) >= SURE) * 2 >= sampleOf(view).length
  for (const turn of [3, 1, 2] as const) {
    if (isSure(best) || best.sheet.lines.length === 0) break
    const view = viewOf(image, turn, readLine)
    if (isSure(view) && proofOf(sampleOf(view)) >= 2 * proofOf(sampleOf(best)) + LEAST_PROOF) best = view
  }
  return best
}

export const recognise = (image: GreyImage, readLine: ReadLine): Recognition => {
  const view = uprightView(image, readLine)
  const { turn, sheet, long, read } = view
  // Reading costs seconds, so a page of handwriting or another script is given up after a sample from all over it.
  const step = Math.ceil(long.length / SECOND_SAMPLE)
  const isHopeless =
    long.length > SECOND_SAMPLE &&
    !long.some((line, at) => (at < SAMPLE || at % step === 0) && isLegible(read(line), true))
  const isCandidate = (line: Line): boolean =>
    height(line) > LOWEST_LETTER && (isLong(line) || height(line) > sheet.letter / 2)
  const lines = isHopeless ? [] : sheet.lines.filter(isCandidate)
  const isPrint = count(lines, (line) => confidenceOf(read(line).words) >= SURE) * 2 > lines.length
  const legibleWithin = (line: Line): Array<Reading> =>
    sheet
      .within(line)
      .filter(isCandidate)
      .flatMap((part) => (isLong(part) ? legibleIn(part) : legibleWithin(part)))
  const legibleIn = (line: Line): Array<Reading> =>
    isLegible(read(line), isPrint) ? [read(line)] : legibleWithin(line)
  const byLine = new Map(lines.map((line) => [line, legibleIn(line)]))
  const kept = [...byLine.values()].flat()
  const lost = long.filter(
    (line) => letterCount(line) >= MARKS_OF_WRITING && width(line) > 5 * height(line) && !byLine.get(line)?.length,
  )
  const words = placed([...kept, ...(isPrint ? dashesOf(sheet, kept) : [])])
  return { words, rules: sheet.rules, turn, illegible: lost.length > kept.length / 20 }
}
