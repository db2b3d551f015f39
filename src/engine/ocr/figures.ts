/**
 * Checks a figure against its marks, since no dictionary helps Tesseract there. Above all, it drops a decimal point
 * that is set tight, which makes 929 of 92.9.
 */
import { median } from "../../internal/collections.ts"
import { type Box, height, width } from "../../layout/geometry.ts"
import type { ReadWord } from "./tesseract.ts"

export const confidenceOf = (words: ReadonlyArray<ReadWord>): number =>
  words.reduce((sum, { text, confidence }) => sum + confidence * text.length, 0) /
  (words.reduce((sum, { text }) => sum + text.length, 0) || 1)

export const isFigure = (text: string): boolean => /^[-($€£<>+]*\d[\d.,:–-]*[%).,]*$/.test(text)

/** With one decimal point at most, and thousands in threes. */
const isWellFormed = (text: string): boolean =>
  text
    .split(/[^\d.,]|[.,]$/)
    .every((number) => /^(\d*([.,]\d+)?|\d{1,3}([.,])\d{3}(\3\d{3})*((?!\3)[.,]\d+)?)$/.test(number))

/** Each character with the points and commas after it. */
const charactersOf = (text: string): Array<string> => text.match(/[^.,:][.,:]*/g) ?? []

/** In heights of a digit. */
const SPACE = 0.33
const DIGIT_WIDTH = 0.72

/** Where a figure has a mark for each of its digits, the small marks between those are its points and commas. */
export const withSeparators = (word: ReadWord, all: ReadonlyArray<Box>): ReadWord => {
  if (!isFigure(word.text)) return word
  const tallest = Math.max(...all.map(height))
  const baseline = median(all.filter((mark) => height(mark) > 0.6 * tallest).map(({ bottom }) => bottom))
  // What lies wholly under the line is the edge of a rule or of shading.
  const marks = all.filter(({ top }) => top < baseline)
  // Tesseract closes up the day and the year of a date.
  const hasSpace = marks.some((mark, at) => at > 0 && mark.left - marks[at - 1]!.right > SPACE * tallest)
  if (hasSpace && /^\d\d?,\d{4}/.test(word.text)) return { ...word, text: word.text.replace(",", ", ") }

  const isSeparator = (mark: Box): boolean =>
    mark.top > baseline - 0.35 * tallest && mark.bottom > baseline - 0.1 * tallest && width(mark) < 0.4 * tallest
  // Digits that touch are one mark.
  const digitsIn = (mark: Box): number =>
    isSeparator(mark) ? 0 : Math.max(1, Math.round(width(mark) / (DIGIT_WIDTH * tallest)))
  const characters = charactersOf(word.text)
  // A per cent sign is up to three marks.
  const extra = marks.reduce((sum, mark) => sum + digitsIn(mark), 0) - characters.length
  if (extra < 0 || extra > (word.text.includes("%") ? 2 : 0)) return word
  let at = -1
  for (const mark of marks) {
    at += digitsIn(mark)
    if (!isSeparator(mark) || !/^\d/.test(characters[at] ?? "") || !/^\d/.test(characters[at + 1] ?? "")) continue
    const hangs = mark.bottom - baseline > 0.08 * tallest && height(mark) > width(mark)
    characters[at] = characters[at]![0] + (hangs || characters[at]![1] === "," ? "," : ".")
  }
  const text = characters.join("")
  return isWellFormed(text) ? { ...word, text } : word
}
