/** Reads raised numbers apart from their line. Tesseract would take them for quotation marks, or for a figure's last digit. */
import { groupsOf } from "../../layout/collections.ts"
import { boundsOf, type Box, height, overlapX } from "../../layout/geometry.ts"
import { raised } from "../../layout/glyphs/superscripts.ts"
import { baselineOf, type Line } from "./lines.ts"
import type { ReadWord } from "./tesseract.ts"

export interface Superscript extends Line {
  readonly text: string
}

/** In heights of the line's capitals. Quotation marks are lower than these. */
const SIZE = { least: 0.45, most: 0.8 }
const LEAST_RISE = 0.28
const LEAST_CONFIDENCE = 70

export const superscriptsOf = (line: Line, read: (line: Line) => ReadonlyArray<ReadWord>): Array<Superscript> => {
  const baseline = baselineOf(line)
  const capital = Math.max(...line.marks.filter(({ bottom }) => Math.abs(bottom - baseline) <= 2).map(height))
  const isRaised = (mark: Box): boolean =>
    height(mark) >= SIZE.least * capital &&
    height(mark) <= SIZE.most * capital &&
    baseline - mark.bottom >= LEAST_RISE * capital &&
    // The rings of a per cent sign lie over its stroke.
    !line.marks.some((other) => height(other) > height(mark) && overlapX(mark, other) > 1)
  const marks = line.marks.filter(isRaised).sort((a, b) => a.left - b.left)
  return groupsOf(marks, (mark, last) => mark.left - last.right > capital / 3).flatMap((marks) => {
    const group = { ...boundsOf(marks), marks }
    const [word, ...more] = read(group)
    const isNumber =
      word && more.length === 0 && word.confidence >= LEAST_CONFIDENCE && /^[1-9]\d{0,2}$/.test(word.text)
    return isNumber ? [{ ...group, text: raised(word.text) }] : []
  })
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
