/** Reads the image of a page: finds which way is up, reads each line, and keeps what is legible. */
import type { GreyImage, Recognition } from "../../domain/ocr.ts"
import { count } from "../../internal/collections.ts"
import { height, middleX, width } from "../../layout/geometry.ts"
import { confidenceOf, isFigure } from "./figures.ts"
import { mirrored, turnedBack } from "./image.ts"
import { isLong, letterCount, type Line, LOWEST_LETTER, partOf } from "./lines.ts"
import { type Sheet, sheetOf } from "./sheet.ts"
import type { ReadLine } from "./tesseract.ts"
import { dashesOf, placed, type Reading, readingOf, SURE } from "./words.ts"

const JUNK = 35
/** Which way is up is judged by so many of the longest lines, which must give so many sure characters. */
const ORIENTATION = { lines: 4, characters: 12 }
/** A page is given up if none of so many lines of all its sizes is legible. */
const LAST_SAMPLE = 12
/**
 * The dots of a halftone make hundreds of long, low lines, which would take minutes. After a few that were junk, a
 * long line is read only if a piece of its middle, so many heights wide, is not.
 */
const PROBE = { after: 3, width: 8 }
/** A line of this size that cannot be read is writing, and no part of a drawing. The width is in its heights. */
const WRITING = { letters: 6, width: 5 }
/** A page is said to have illegible writing if it has more than one such line to this many legible ones. */
const LINES_PER_LOSS = 20

/** The least confidence in a line: on a page that is mostly sure print, and on any other, where much is junk. */
const LEAST_CONFIDENCE = {
  figure: { print: 20, other: 85 },
  short: { print: 60, other: 90 },
  long: { print: 45, other: 65 },
}
const SHORT = 3

/** The image, turned one way. */
interface View {
  readonly turn: 0 | 1 | 2 | 3
  readonly sheet: Sheet
  /** Longest first. */
  readonly long: ReadonlyArray<Line>
  /** Reads a line only once. */
  readonly read: (line: Line) => Reading
}

const isJunk = ({ words }: Reading): boolean => confidenceOf(words) < JUNK

const middleOf = (line: Line): Line => {
  const reach = (PROBE.width * height(line)) / 2
  return partOf(line, Math.round(middleX(line) - reach), Math.round(middleX(line) + reach))
}

/** `junk` counts the long lines that were read in vain. */
const viewOf = (image: GreyImage, turn: View["turn"], readLine: ReadLine, junk = 0): View => {
  const sheet = sheetOf(image)
  const long = sheet.lines.filter(isLong).sort((a, b) => letterCount(b) - letterCount(a))
  const readings = new Map<Line, Reading>()
  const readAnew = (line: Line): Reading => {
    const isCostly = width(line) > 2 * PROBE.width * height(line)
    const probe = isCostly && junk >= PROBE.after ? readingOf(sheet, middleOf(line), readLine) : undefined
    if (probe && isJunk(probe)) return { ...probe, words: [] }
    const reading = readingOf(sheet, line, readLine)
    if (isCostly && isJunk(reading)) junk++
    return reading
  }
  const read = (line: Line): Reading => {
    if (!readings.has(line)) readings.set(line, readAnew(line))
    return readings.get(line)!
  }
  return { turn, sheet, long, read }
}

const isSure = ({ words }: Reading): boolean => confidenceOf(words) >= SURE

const lettersRead = (readings: ReadonlyArray<Reading>): number =>
  readings.flatMap(({ words }) => words).reduce((sum, { text }) => sum + text.replace(/[^\p{L}\p{N}]/gu, "").length, 0)

const isLegible = (reading: Reading, page: "print" | "other"): boolean => {
  const { words } = reading
  const length = lettersRead([reading])
  const kind =
    words.length <= 2 && words.some(({ text }) => isFigure(text)) ? "figure" : length > SHORT ? "long" : "short"
  if (page === "other" && kind === "short" && length < 2) return false
  return confidenceOf(words) >= LEAST_CONFIDENCE[kind][page]
}

/** A stamp up the margin does not turn a page: half of the longest lines must agree. */
const uprightView = (image: GreyImage, readLine: ReadLine): View => {
  const sampleOf = ({ long, read }: View): Array<Reading> => long.slice(0, ORIENTATION.lines).map(read)
  const proofOf = (view: View): number => lettersRead(sampleOf(view).filter(isSure))
  const convinces = (view: View, least: number): boolean =>
    proofOf(view) >= least && 2 * count(sampleOf(view), isSure) >= sampleOf(view).length

  const given = viewOf(image, 0, readLine)
  if (given.sheet.lines.length === 0 || convinces(given, ORIENTATION.characters)) return given
  const isBetter = (view: View): boolean => convinces(view, ORIENTATION.characters + 2 * proofOf(given))
  const tried = [given]
  for (const turn of [3, 1, 2] as const) {
    const view = viewOf(turnedBack(image, turn), turn, readLine)
    if (isBetter(view)) return view
    tried.push(view)
  }
  // Film can be scanned from the back. That is rare, so its lines are probed from the start.
  for (const { turn } of tried.filter(({ sheet }) => sheet.isDense)) {
    const view = viewOf(mirrored(turnedBack(image, turn)), turn, readLine, PROBE.after)
    if (isBetter(view)) return view
  }
  return given
}

/** Reading costs seconds, so a page of handwriting or another script is given up early. */
const isHopeless = ({ long, read }: View): boolean => {
  const step = Math.ceil(long.length / LAST_SAMPLE)
  const bySize = long.toSorted((a, b) => height(b) - height(a)).filter((_, index) => index % step === 0)
  return step > 1 && ![...long.slice(0, ORIENTATION.lines), ...bySize].some((line) => isLegible(read(line), "other"))
}

const isWriting = (line: Line): boolean =>
  letterCount(line) >= WRITING.letters && width(line) > WRITING.width * height(line)

export const recognise = (image: GreyImage, readLine: ReadLine): Recognition => {
  const view = uprightView(image, readLine)
  const { turn, sheet, long, read } = view
  if (isHopeless(view)) return { words: [], illegible: long.some(isWriting) }

  const mayBeText = (line: Line): boolean =>
    height(line) > LOWEST_LETTER && (isLong(line) || height(line) > sheet.letter / 2)
  const lines = sheet.lines.filter(mayBeText)
  const all = lines.map(read)
  const page =
    2 * lettersRead(all.filter(isSure)) > lettersRead(all) && 3 * count(all, isSure) > all.length ? "print" : "other"

  const legibleWithin = (line: Line): Array<Reading> =>
    sheet
      .within(line)
      .filter(mayBeText)
      .flatMap((part) => (isLong(part) ? legibleIn(part) : legibleWithin(part)))
  const legibleIn = (line: Line): Array<Reading> => (isLegible(read(line), page) ? [read(line)] : legibleWithin(line))
  const byLine = lines.map(legibleIn)
  const kept = byLine.flat()
  const lost = lines.filter((line, index) => byLine[index]!.length === 0 && isWriting(line))

  const words = placed(page === "print" ? [...kept, ...dashesOf(sheet, kept)] : kept)
  return { words, rules: sheet.rules, turn, illegible: lost.length * LINES_PER_LOSS > kept.length }
}
