/** Gathers a column's lines into paragraphs, and tells the breaks that an author made from those that the margin did. */
import { count, groupsOf, median } from "../collections.ts"
import { boundsOf, middleX, width } from "../geometry.ts"
import { endsSentence, hasUnspaced, startsInLowerCase } from "../scripts.ts"
import type { Line } from "./lines.ts"

/** The lines that an author's one line was wrapped into. */
export type Passage = [Line, ...Array<Line>]
export type Paragraph = [Passage, ...Array<Passage>]

// All in ems.
/** White between lines that exceeds the column's usual by this much parts paragraphs. */
const EXTRA_LEADING = 0.3
/** Double spacing leaves less white than this. */
const WIDEST_LEADING = 1.6
/** Leading to go by where a column has too few lines to show its own. */
const USUAL_LEADING = 0.45
const INDENT = 0.7
/** Shorter lines are kept as they are unless their text plainly runs on. */
const PROSE_WIDTH = 16
/** The room for a space, and for error in estimating a word's width. */
const SLACK = 1.5

const SIZE_CHANGE = 0.07
const OCR_SIZE_CHANGE = 0.4

export const sameSize = (a: Line, b: Line): boolean =>
  Math.abs(a.size - b.size) <= (a.ocr ? OCR_SIZE_CHANGE : SIZE_CHANGE) * Math.max(a.size, b.size)

const endsInHyphen = (line: Line): boolean => /\p{L}[-‐]/u.test(line.text.slice(-2))

/** Whether the next line's first word would not have fitted on this one. */
export const isFull = (line: Line, next: Line, margin: number): boolean => {
  const space = next.text.indexOf(" ")
  const characters = hasUnspaced(next.text.charAt(0)) ? 1 : space < 0 ? next.text.length : space
  return line.right + (width(next) * characters) / next.text.length + SLACK * line.size > margin
}

/** Whether the text itself shows that a sentence goes on from one line to the next. */
export const runsOn = (line: Line, next: Line): boolean =>
  next.marker === undefined && startsInLowerCase(next.text) && !endsSentence(line.text)

const leadingOf = (line: Line, previous: Line): number =>
  (line.top - previous.bottom) / Math.min(line.size, previous.size)

/** The usual white between the lines of a paragraph, taken from lines that fill the column. */
const usualLeading = (lines: ReadonlyArray<Line>, margin: number): number => {
  const leadings: Array<number> = []
  lines.forEach((line, index) => {
    const previous = lines[index - 1]
    if (previous && !line.marker && !previous.tabbed && isFull(previous, line, margin) && !endsSentence(previous.text))
      leadings.push(leadingOf(line, previous))
  })
  return leadings.length === 0 ? USUAL_LEADING : Math.min(Math.max(median(leadings), 0.1), WIDEST_LEADING)
}

const startsParagraph = (
  line: Line,
  previous: Line,
  lines: ReadonlyArray<Line>,
  margin: number,
  usual: number,
): boolean => {
  const leading = leadingOf(line, previous)
  if (!sameSize(line, previous) || leading > WIDEST_LEADING + EXTRA_LEADING) return true
  const full = isFull(previous, line, margin)
  if (full && runsOn(previous, line) && leading < usual + 1) return false
  if (leading > usual + EXTRA_LEADING * (line.ocr ? 2 : 1)) return true
  if (line.monospace && previous.monospace && !full) return false
  const ended = !full || endsSentence(previous.text)
  const indent = (line.left - previous.left) / line.size
  const [first = previous] = lines
  if (line.marker) return line.marker.kind === "bullet" || ended || first.marker !== undefined
  if (line.bold !== previous.bold && (line.bold ? ended : lines.every((each) => each.bold) && !runsOn(previous, line)))
    return true
  if (line.monospace !== previous.monospace && ended) return true
  if (line.tag && previous.tag && line.tag.block !== previous.tag.block)
    if (full ? ended : line.tag.role !== previous.tag.role || first.marker) return true
  if (first.marker) return ended && (indent < -INDENT || (!full && line.left < first.left + INDENT * line.size))
  const centred = Math.abs(middleX(line) - middleX(previous)) < line.size / 2 && !full
  if (centred || !endsSentence(previous.text)) return false
  return indent > INDENT ? lines.length > 1 || !full : indent < -INDENT && lines.length > 1
}

const passagesOf = (lines: Passage, columnMargin: number): Paragraph => {
  const bounds = boundsOf(lines)
  const filled = count(lines, (line) => line.right > bounds.right - 4 * line.size)
  const isWide = width(bounds) > PROSE_WIDTH * lines[0].size
  const isProse =
    isWide && ((filled >= 3 && filled * 3 > lines.length * 2) || bounds.right > columnMargin - width(bounds) / 5)
  const wraps = (line: Line, next: Line): boolean => {
    if (next.tabbed || (line.tabbed && !runsOn(line, next))) return false
    if (endsInHyphen(line) && startsInLowerCase(next.text)) return true
    if (!isFull(line, next, bounds.right)) return isWide && runsOn(line, next) && width(line) > 0.8 * width(bounds)
    return (
      isProse ||
      runsOn(line, next) ||
      (hasUnspaced(line.text.slice(-1)) && isFull(line, next, columnMargin) && !endsSentence(line.text))
    )
  }
  const [first = lines, ...rest] = groupsOf(lines, (line, previous) => !wraps(previous, line))
  return [first, ...rest]
}

export const paragraphsOf = (lines: ReadonlyArray<Line>): Array<Paragraph> => {
  const margin = boundsOf(lines).right
  const usual = usualLeading(lines, margin)
  return groupsOf(lines, (line, previous, group) => startsParagraph(line, previous, group, margin, usual)).map(
    (group) => passagesOf(group, margin),
  )
}
