/** Finds the footnotes at the foot of a column, so that they need not interrupt a sentence that goes on in the next. */
import type { Box } from "../geometry.ts"
import type { TextLine } from "./lines.ts"

/** Footnotes are at most this share of the size of the text above them. */
const SMALLER = 0.95
/** They end below this share of the page's height. */
const FOOT_OF_PAGE = 0.75

export const startsWithMark = (line: TextLine): boolean => /^[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍ*∗†‡]/.test(line.text)

/** The index of the first line of footnotes, or the number of lines when there are none. */
export const footnotesStart = (
  lines: ReadonlyArray<TextLine>,
  rules: ReadonlyArray<Box>,
  pageHeight: number,
): number => {
  const last = lines.at(-1)
  if (last === undefined || last.ocr || last.bottom < FOOT_OF_PAGE * pageHeight) return lines.length
  const start = lines.findLastIndex((line) => last.size < SMALLER * line.size) + 1
  const above = lines[start - 1]
  const first = lines[start]
  if (above === undefined || first === undefined) return lines.length
  const isRuledOff = rules.some(
    (rule) =>
      rule.top > above.bottom && rule.bottom < first.bottom && Math.abs(rule.left - above.left) < 2 * above.size,
  )
  const isNote = (line: TextLine): boolean => startsWithMark(line) || (isRuledOff && /^\d/.test(line.text))
  return lines.slice(start).some(isNote) ? start : lines.length
}
