/** Turns what Tesseract makes of a line into words with their place and size. */
import type { OcrWord } from "../../domain/ocr.ts"
import { count, groupsOf, tally } from "../../internal/collections.ts"
import { boundsOf, type Box, height, middleY, width } from "../../layout/geometry.ts"
import { hasRightToLeft, hasUnspaced } from "../../layout/scripts.ts"
import { confidenceOf, withSeparators } from "./figures.ts"
import { superscriptsOf, withSuperscripts } from "./footnotes.ts"
import { stretched } from "./image.ts"
import { baselineOf, isRunningText, type Line, LOWEST_LETTER, partOf } from "./lines.ts"
import type { Margin, Sheet } from "./sheet.ts"
import type { ReadLine, ReadWord } from "./tesseract.ts"

type PlacedWord = ReadWord & Pick<Box, "left" | "right">

export interface Reading {
  readonly words: ReadonlyArray<PlacedWord>
  readonly baseline: number
  /** The font size, in pixels. */
  readonly size: number
}

/** In ems. */
const ASCENDER = 0.72
const X_HEIGHT = 0.5

/** Roughly, in ems. */
const advanceOf = (text: string): number =>
  0.55 * text.length -
  0.27 * (text.match(/[ijlftrI.,:;'’‘!|()-]/g)?.length ?? 0) +
  0.2 * (text.match(/[A-HK-Zmw%]/g)?.length ?? 0)

/** How much a gap of one line height counts against a word of the wrong width. */
const GAP_WEIGHT = 6

/**
 * The marks of each word. Tesseract's own boxes can be wrong by whole words, so the line is parted at wide gaps in the
 * way that best suits the words' lengths. Gives nothing where it has too few marks.
 */
const marksByWord = (words: ReadonlyArray<ReadWord>, line: Line): Array<Array<Box>> | undefined => {
  const marks = line.marks.toSorted((a, b) => a.left - b.left)
  let right = line.left
  const gaps = marks.map((mark, at) => {
    const gap = { at, start: right, end: mark.left }
    right = Math.max(right, mark.right)
    return gap
  })
  const widest = gaps
    .slice(1)
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, 2 * words.length)
  const breaks = [gaps[0]!, ...widest.sort((a, b) => a.at - b.at), { at: marks.length, start: right, end: right }]
  if (marks.length < words.length) return undefined
  const spaces = widest
    .map(({ start, end }) => end - start)
    .sort((a, b) => b - a)
    .slice(0, words.length - 1)
  const em =
    (width(line) - spaces.reduce((sum, space) => sum + space, 0)) / advanceOf(words.map(({ text }) => text).join(""))

  // For each break, the cheapest way to end the words so far there.
  let ways = breaks.map((_, index) => ({ cost: index === 0 ? 0 : Infinity, ends: [0] }))
  for (const { text } of words) {
    const expected = em * advanceOf(text)
    ways = breaks.map(({ at, start, end }, index) => {
      const costs = ways
        .slice(0, index)
        .map(({ cost }, from) => cost + Math.abs(start - breaks[from]!.end - expected) / height(line))
      const least = Math.min(...costs)
      return {
        cost: least - (GAP_WEIGHT * (end - start)) / height(line),
        ends: [...(ways[costs.indexOf(least)]?.ends ?? []), at],
      }
    })
  }
  const { ends } = ways.at(-1)!
  return words.map((_, index) => marks.slice(ends[index], ends[index + 1]))
}

/** Tesseract knows no bullet, and sees a quotation mark in the blank before some capitals. */
const withTrueStart = (word: ReadWord, [first, ...rest]: ReadonlyArray<Box>, line: Line): ReadWord => {
  if (first === undefined) return word
  const isRound = rest.length <= 1 && Math.abs(width(first) - height(first)) < 0.3 * height(first)
  if (isRound && /^[®©»«°¢*e]$/.test(word.text) && height(first) < 0.7 * height(line))
    return { text: "•", confidence: 90 }
  return /^[‘']./.test(word.text) && first.bottom > middleY(line) ? { ...word, text: word.text.slice(1) } : word
}

/** In heights of the line. Tesseract puts spaces into Chinese and Japanese, which have none, and for a figure's comma. */
const leastSpaceBetween = (before: string, after: string): number =>
  hasUnspaced(before.at(-1)!) && hasUnspaced(after[0]!)
    ? 0.5
    : /\d$/.test(before) && /^\d/.test(after)
      ? 0.15
      : -Infinity

const joinWords = (words: ReadonlyArray<ReadWord>, by: string): ReadWord => ({
  text: words.map(({ text }) => text).join(by),
  confidence: confidenceOf(words),
})

const fitted = (read: ReadonlyArray<ReadWord>, line: Line): Array<PlacedWord> => {
  if (read.length === 0) return []
  const words = count(read, ({ text }) => hasRightToLeft(text)) * 2 > read.length ? read.toReversed() : read
  const byWord = marksByWord(words, line)
  if (byWord === undefined) return [{ ...joinWords(words, " "), left: line.left, right: line.right }]
  return groupsOf(
    byWord.map((marks, index) => ({ ...words[index]!, ...boundsOf(marks), marks })),
    (word, last) => word.left - last.right > leastSpaceBetween(last.text, word.text) * height(line),
  ).map((parts, index) => {
    const marks = parts.flatMap(({ marks }) => marks)
    const { left, right } = boundsOf(marks)
    const word = joinWords(parts, "")
    return { ...withSeparators(index === 0 ? withTrueStart(word, marks, line) : word, marks), left, right }
  })
}

/** How a line is shown to Tesseract, which scales it to a fixed height and then takes time by its width. */
interface Look extends Margin {
  readonly width: number
}

/** Sentences are read well when they are small and narrow, but lone figures are not. */
const NARROW: Look = { width: 0.74, above: 0.39, below: 0.61, after: 0.2 }
const FULL: Look = { width: 1, above: 0.23, below: 0.41, after: 0 }
const WIDE: Look = { ...FULL, width: 1.25 }
/** In marks. */
const SHORT = 4
/** Tesseract's confidence in print is 85 to 96; in handwriting and in text that is the wrong way up, under 45. */
const CERTAIN = { word: 85, narrowFigure: 95 }
export const SURE = 80
/** The share of its characters that a second reading must keep. */
const LEAST_KEPT = 0.6

/** Reads a line, and then again, wider, each stretch of words that is in doubt. The surer reading is kept. */
const surestReading = (
  line: Line,
  isNarrow: boolean,
  read: (line: Line, look: Look) => Array<ReadWord>,
): Array<PlacedWord> => {
  const [firstLook, secondLook] = isNarrow ? [NARROW, FULL] : [FULL, WIDE]
  const isShort = line.marks.length <= SHORT
  const first = fitted(read(line, firstLook), line)
  if (first.length === 0 && isShort) return fitted(read(line, secondLook), line)
  // Condensed or worn type cannot be read narrow, and there Tesseract is also sure of wrong words.
  if (isNarrow && confidenceOf(first) < SURE) return surestReading(line, false, read)
  const isDoubtful = ({ text, confidence }: ReadWord): boolean =>
    /\d/.test(text)
      ? confidence < (isNarrow ? CERTAIN.narrowFigure : CERTAIN.word)
      : confidence < CERTAIN.word && (isNarrow || isShort)
  return groupsOf(first, (word, last) => isDoubtful(word) !== isDoubtful(last)).flatMap((words) => {
    if (!isDoubtful(words[0])) return words
    const part = partOf(line, words[0].left, Math.max(...words.map(({ right }) => right)))
    // All the marks of the line say where its baseline is.
    const second = fitted(read({ ...part, marks: line.marks }, secondLook), part)
    // Tesseract leaves out a word that it doubts, and is then sure of the rest.
    const isWhole = joinWords(second, "").text.length >= LEAST_KEPT * joinWords(words, "").text.length
    return isWhole && confidenceOf(second) > confidenceOf(words) ? second : words
  })
}

export const readingOf = (sheet: Sheet, whole: Line, readLine: ReadLine): Reading => {
  const read = (line: Line, look: Look, without: ReadonlyArray<Box> = []): Array<ReadWord> =>
    readLine(stretched(sheet.cut(line, look, without), look.width))
  const superscripts = superscriptsOf(whole, (part) => read(part, FULL))
  const taken = new Set(superscripts.flatMap(({ marks }) => marks))
  const marks = whole.marks.filter((mark) => !taken.has(mark))
  const line = taken.size === 0 ? whole : { ...boundsOf(marks), marks }
  const isNarrow = sheet.isDense && isRunningText(line)
  const plain = surestReading(line, isNarrow, (part, look) => read(part, look, superscripts))
  const words = withSuperscripts(plain, superscripts, line)
  const baseline = baselineOf(line)
  const ascents = line.marks.filter((mark) => Math.abs(mark.bottom - baseline) < 0.12 * height(line)).map(height)
  const isLow = words.every(({ text }) => /^[acegmnopqrsuvwxyz.,]+$/.test(text))
  const size = (ascents.length > 0 ? Math.max(...ascents) : baseline - line.top) / (isLow ? X_HEIGHT : ASCENDER)
  // These on their own are what is left of a rule.
  return { words: words.filter(({ text }) => !/^[|_~\\]+$/.test(text)), baseline, size: Math.max(size, LOWEST_LETTER) }
}

/** A dash that stands for an empty cell is too low to be read. It is known by its place: in a row of text, and a column of figures. */
export const dashesOf = ({ lines, letter }: Sheet, readings: ReadonlyArray<Reading>): Array<Reading> => {
  const figures = readings.flatMap(({ words }) => words).filter(({ text }) => /\d/.test(text))
  const isInTable = (dash: Line): boolean =>
    figures.some(({ left, right }) => left < dash.right + letter && dash.left - letter < right) &&
    readings.some(({ baseline, size }) => dash.bottom <= baseline && dash.top > baseline - size / 2)
  return lines
    .filter((line) => line.marks.length <= 2 && height(line) <= LOWEST_LETTER)
    .filter(
      (line) =>
        width(line) >= Math.max(1.5 * height(line), 0.3 * letter) && width(line) < 3 * letter && isInTable(line),
    )
    .map((line) => ({
      words: [{ text: "-", left: line.left, right: line.right, confidence: 100 }],
      baseline: middleY(line) + 0.4 * letter,
      size: letter / 0.6,
    }))
}

/** Sizes that differ by no more than this ratio are one size, measured twice. */
const SAME_SIZE = 1.15

/** Layout takes text as it is seen from left to right. */
const asSeen = (text: string): string =>
  hasRightToLeft(text) ? (text.match(/\p{N}+|\P{M}\p{M}*/gu) ?? []).reverse().join("") : text

export const placed = (readings: ReadonlyArray<Reading>): Array<OcrWord> => {
  const usual: Array<number> = []
  const snapped = (size: number): number | undefined =>
    usual.find((other) => size < other * SAME_SIZE && other < size * SAME_SIZE)
  for (const [size] of tally(
    readings,
    ({ size }) => size,
    ({ words }) => words.length,
  ))
    if (!snapped(size)) usual.push(size)
  return readings
    .toSorted((a, b) => a.baseline - b.baseline)
    .flatMap(({ words, baseline, size: measured }) => {
      const size = snapped(measured) ?? measured
      const [top, bottom] = [baseline - 0.8 * size, baseline + 0.2 * size]
      return words.map(({ text, left, right }) => ({ text: asSeen(text), left, top, right, bottom }))
    })
}
