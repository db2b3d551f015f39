/** Turns what Tesseract makes of a line into words with their place and size. */
import type { OcrWord } from "../../domain/ocr.ts"
import { count, groupsOf, tally } from "../../layout/collections.ts"
import { boundsOf, type Box, height, middleY, width } from "../../layout/geometry.ts"
import { hasRightToLeft, hasUnspaced } from "../../layout/scripts.ts"
import { betterOf, confidenceOf, deservesSecondLook, withSeparators } from "./figures.ts"
import { superscriptsOf, withSuperscripts } from "./footnotes.ts"
import { widened } from "./image.ts"
import { baselineOf, type Line, LOWEST_LETTER } from "./lines.ts"
import type { Sheet } from "./sheet.ts"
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

/** Tesseract puts spaces into Chinese and Japanese, which have none. */
const withoutFalseSpaces = (words: ReadonlyArray<PlacedWord>, line: Line): Array<PlacedWord> =>
  groupsOf(
    words,
    (word, last) =>
      !hasUnspaced(last.text.at(-1)!) || !hasUnspaced(word.text[0]!) || word.left - last.right > height(line) / 2,
  ).map((group) => ({
    ...group[0],
    text: group.map(({ text }) => text).join(""),
    right: group.at(-1)!.right,
    confidence: confidenceOf(group),
  }))

const fitted = (read: ReadonlyArray<ReadWord>, line: Line): Array<PlacedWord> => {
  if (read.length === 0) return []
  const words = count(read, ({ text }) => hasRightToLeft(text)) * 2 > read.length ? read.toReversed() : read
  const byWord = marksByWord(words, line)
  if (byWord === undefined)
    return [
      {
        text: words.map(({ text }) => text).join(" "),
        confidence: confidenceOf(words),
        left: line.left,
        right: line.right,
      },
    ]
  return byWord.map((marks, index) => {
    const { left, right } = boundsOf(marks)
    const word = index === 0 ? withTrueStart(words[0]!, marks, line) : words[index]!
    return { ...withSeparators(word, marks), left, right }
  })
}

/** A second look at a line sees it this much wider, which parts what is set tight. */
const WIDER = 1.35

export const readingOf = (sheet: Sheet, whole: Line, readLine: ReadLine): Reading => {
  const superscripts = superscriptsOf(whole, (part) => readLine(sheet.cut(part)))
  const taken = new Set(superscripts.flatMap(({ marks }) => marks))
  const marks = whole.marks.filter((mark) => !taken.has(mark))
  const line = taken.size === 0 ? whole : { ...boundsOf(marks), marks }
  const image = sheet.cut(line, superscripts)
  const first = readLine(image)
  const read = deservesSecondLook(first, line.marks.length) ? betterOf(first, readLine(widened(image, WIDER))) : first
  const words = withSuperscripts(withoutFalseSpaces(fitted(read, line), line), superscripts, line)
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
