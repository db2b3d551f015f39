/**
 * Takes more care over figures, where no dictionary helps Tesseract. Above all, it often drops a decimal point that is
 * set tight, which makes 929 of 92.9.
 */
import { median } from "../../layout/collections.ts"
import { type Box, height, width } from "../../layout/geometry.ts"
import type { ReadWord } from "./tesseract.ts"

const textOf = (words: ReadonlyArray<ReadWord>): string => words.map(({ text }) => text).join(" ")

export const confidenceOf = (words: ReadonlyArray<ReadWord>): number =>
  words.reduce((sum, { text, confidence }) => sum + confidence * text.length, 0) /
  (words.reduce((sum, { text }) => sum + text.length, 0) || 1)

export const isFigure = (text: string): boolean => /^[-($€£<>+]*\d[\d.,:–-]*[%).,]*$/.test(text)

/** A point among the last three digits of a figure with its thousands marked is a speck. */
const withoutSpecks = (text: string): string =>
  text.replace(/(?<=\d,)(?:\d\.\d\d|\d\d\.\d)(?![\d.])/g, (group) => group.replace(".", ""))

/** A figure has one decimal point, so a change that gives it a second is wrong. */
const addsSecondPoint = (before: string, after: string): boolean =>
  /\d\.\d+\.\d/.test(after) && !/\d\.\d+\.\d/.test(before)

/** Each character with the points and commas after it. */
const charactersOf = (text: string): Array<string> => text.match(/[^.,:][.,:]*/g) ?? []

/** Where a figure has a mark for each of its digits, the small marks between those are its points and commas. */
export const withSeparators = (word: ReadWord, marks: ReadonlyArray<Box>): ReadWord => {
  if (!isFigure(word.text)) return word
  const characters = charactersOf(word.text)
  const tallest = Math.max(...marks.map(height))
  const baseline = median(marks.filter((mark) => height(mark) > 0.6 * tallest).map(({ bottom }) => bottom))
  const isSeparator = (mark: Box): boolean =>
    mark.top > baseline - 0.35 * tallest && mark.bottom > baseline - 0.1 * tallest && width(mark) < 0.4 * tallest
  // A per cent sign is up to three marks.
  const extra = marks.filter((mark) => !isSeparator(mark)).length - characters.length
  if (extra < 0 || extra > (word.text.includes("%") ? 2 : 0)) return word
  let at = -1
  for (const mark of marks) {
    if (!isSeparator(mark)) at++
    else if (/^\d/.test(characters[at] ?? "") && /^\d/.test(characters[at + 1] ?? "")) {
      const hangs = mark.bottom - baseline > 0.1 * tallest && height(mark) > width(mark)
      characters[at] = characters[at]![0] + (hangs || characters[at]![1] === "," ? "," : ".")
    }
  }
  const text = withoutSpecks(characters.join(""))
  return addsSecondPoint(word.text, text) ? word : { ...word, text }
}

const SURE = 90
const SHORT = 4

/** Whether a line is mostly figures, or too short to tell, and may have been misread. */
export const deservesSecondLook = (words: ReadonlyArray<ReadWord>, markCount: number): boolean => {
  const text = words.map(({ text }) => text).join("")
  const digits = text.replace(/\D/g, "").length
  if (words.length === 0) return markCount <= SHORT
  if (words.some(({ confidence }) => confidence < SURE)) return markCount <= SHORT || 2 * digits >= text.length
  return 2 * digits >= text.length && markCount !== text.length && !/[.,%]/.test(text)
}

/** Tesseract drops separators far more often than it invents them, so one that either reading has is kept. */
export const betterOf = (first: ReadonlyArray<ReadWord>, second: ReadonlyArray<ReadWord>): ReadonlyArray<ReadWord> => {
  const [one, other] = [charactersOf(textOf(first)), charactersOf(textOf(second))]
  if (one.length !== other.length || one.some((character, at) => character[0] !== other[at]![0]))
    return confidenceOf(second) > confidenceOf(first) ? second : first
  const text = one.map((character, at) =>
    character[1] === undefined || character[1] === ":"
      ? other[at]![1] === undefined
        ? character
        : other[at]!.replace(":", character[1] ?? ".")
      : character,
  )
  if (addsSecondPoint(textOf(first), text.join(""))) return first
  const confidence = Math.max(confidenceOf(first), confidenceOf(second))
  return text
    .join("")
    .split(" ")
    .filter(Boolean)
    .map((text) => ({ text: withoutSpecks(text), confidence }))
}
