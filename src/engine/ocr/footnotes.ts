/** Reads raised and lowered numbers apart from their line. Tesseract would take them for punctuation, or for a figure's last digit. */
import { groupsOf } from "../../internal/collections.ts"
import { boundsOf, type Box, height, holdsMiddleOf, overlapX } from "../../layout/geometry.ts"
import { lowered, raised } from "../../layout/glyphs/superscripts.ts"
import { confidenceOf } from "./figures.ts"
import { baselineOf, type Line } from "./lines.ts"
import type { ReadWord } from "./tesseract.ts"

export interface Superscript extends Line {
  readonly text: string
}

/** In heights of the line's capitals. Quotation marks and commas are smaller, and letters with a tail are larger. */
const RAISED = { least: 0.45, most: 1, shift: 0.2 }
const LOWERED = { least: 0.52, most: 0.8, shift: 0.15 }
const LEAST_CONFIDENCE = 60
const NUMBERS = /^\(?[1-9]\d{0,2}(,\d\d?)*\)?$/
/** Curly quotes have the shape of these digits, and in a heavy font are up to this tall. */
const QUOTES = { text: /^(?:66?|99?)$/, most: 0.54 }

export const superscriptsOf = (line: Line, read: (line: Line) => ReadonlyArray<ReadWord>): Array<Superscript> => {
  const baseline = baselineOf(line)
  const capital = Math.max(...line.marks.filter(({ bottom }) => Math.abs(bottom - baseline) <= 2).map(height))
  const find = ({ least, most, shift }: typeof RAISED, up: 1 | -1, written: typeof raised): Array<Superscript> => {
    const isShifted = (mark: Box): boolean =>
      height(mark) >= least * capital &&
      height(mark) <= most * capital &&
      up * (baseline - mark.bottom) >= shift * capital &&
      // The rings of a per cent sign lie over its stroke, and the top of a broken digit over its foot.
      !line.marks.some(
        (other) => overlapX(mark, other) > 1 && (height(other) > 1.5 * height(mark) || other.top >= mark.bottom),
      )
    const shifted = line.marks.filter(isShifted).sort((a, b) => a.left - b.left)
    return groupsOf(shifted, (mark, last) => mark.left - last.right > capital / 2).flatMap((marks) => {
      const box = boundsOf(marks)
      const group = { ...box, marks: line.marks.filter((mark) => holdsMiddleOf(box, mark)) }
      const words = read(group)
      const text = words.map(({ text }) => text).join("")
      if (QUOTES.text.test(text) && height(box) <= QUOTES.most * capital) return []
      return confidenceOf(words) >= LEAST_CONFIDENCE && NUMBERS.test(text) ? [{ ...group, text: written(text) }] : []
    })
  }
  return [...find(RAISED, 1, raised), ...find(LOWERED, -1, lowered)]
}

/** Puts each into the word that it follows, before any marks of that word that come after it. */
export const withSuperscripts = <W extends ReadWord & Pick<Box, "left" | "right">>(
  words: ReadonlyArray<W>,
  superscripts: ReadonlyArray<Superscript>,
  { marks }: Line,
): Array<W> =>
  superscripts.reduce(
    (words, { left, right, text }) => {
      const index = Math.max(
        0,
        words.findLastIndex((word) => word.left < left),
      )
      return words.map((word, at) => {
        if (at !== index) return word
        const after = marks.filter((mark) => mark.left >= left && mark.right <= word.right).length
        const end = word.left < left ? Math.max(1, word.text.length - after) : 0
        return {
          ...word,
          text: word.text.slice(0, end) + text + word.text.slice(end),
          right: Math.max(word.right, right),
        }
      })
    },
    [...words],
  )
