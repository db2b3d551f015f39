/** Gathers a column's lines into paragraphs, and tells the breaks that an author made from those that the margin did. */
import { groupsOf, median, most } from "../collections.ts"
import { boundsOf, middleX, width } from "../geometry.ts"
import { endsSentence, hasUnspaced, startsInLowerCase } from "../scripts.ts"
import type { Table } from "../tables/table.ts"
import { startsWithMark } from "./footnotes.ts"
import type { Line } from "./lines.ts"

/** The lines that an author's one line was wrapped into. */
export type Passage = [Line, ...Array<Line>]
export type Paragraph = [Passage, ...Array<Passage>]

export type Block = Paragraph | Table

export const isParagraph = (block: Block): block is Paragraph => Array.isArray(block)

export const lastPassage = (paragraph: Paragraph): Passage => paragraph.at(-1) ?? paragraph[0]

// All in ems.
/** White between lines that exceeds the column's usual by this much parts paragraphs. */
const EXTRA_LEADING = 0.3
/** Double spacing leaves less white than this. */
const WIDEST_LEADING = 1.6
/** Where no line wraps, wider leading could as well be the space between one-line paragraphs. */
const WIDEST_UNWRAPPED_LEADING = 0.6
const INDENT = 0.7
const DEEPEST_INDENT = 4
/** Shorter lines are kept as they are unless their text plainly runs on. */
const PROSE_WIDTH = 16
/** The room for a space, and for error in estimating a word's width. */
const SLACK = 1.5

/** The share of its width by which a ragged line may fall short. */
const RAGGEDNESS = 0.25
/** The least share of a prose paragraph's lines that run on into the next, or else that are full. */
const RUNNING_SHARE = 0.34
const FULL_SHARE = 0.66

const SIZE_CHANGE = 0.07
const OCR_SIZE_CHANGE = 0.4

export const sameSize = (a: Line, b: Line): boolean =>
  Math.abs(a.size - b.size) <= (a.ocr ? OCR_SIZE_CHANGE : SIZE_CHANGE) * Math.max(a.size, b.size)

/** A shorter line is a label, and says nothing about wrapping. */
export const isLong = (line: Line): boolean => width(line) > (PROSE_WIDTH / 2) * line.size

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

/** The usual white between the lines of a paragraph, taken from lines that fill the column if there are any. */
const usualLeading = (lines: ReadonlyArray<Line>, margin: number): number => {
  const all: Array<number> = []
  const wrapped: Array<number> = []
  lines.forEach((line, index) => {
    const previous = lines[index - 1]
    if (previous === undefined) return
    all.push(leadingOf(line, previous))
    if (
      !line.marker &&
      !previous.tabbed &&
      isLong(previous) &&
      isFull(previous, line, margin) &&
      !endsSentence(previous.text)
    )
      wrapped.push(leadingOf(line, previous))
  })
  const usual = wrapped.length > 0 ? median(wrapped) : Math.min(median(all), WIDEST_UNWRAPPED_LEADING)
  return Math.min(Math.max(usual, 0.1), WIDEST_LEADING)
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

const isLabelled = (line: Line): boolean => /^\p{Lu}[^:.,]{1,30}: /u.test(line.text)

/** Prose has lines that fill the column or run on into the next. Verse, addresses and code have neither. */
const isProse = (lines: Passage, columnMargin: number): boolean => {
  const bounds = boundsOf(lines)
  const { size, text } = lines[0]
  const joints = lines.length - 1
  const share = (test: (line: Line, next: Line) => boolean): number =>
    lines.filter((next, index) => index > 0 && test(lines[index - 1] ?? next, next)).length / joints
  if (share(runsOn) >= RUNNING_SHARE) return true
  const reachesMargin = bounds.right > columnMargin - width(bounds) * RAGGEDNESS
  const isWide = width(bounds) > PROSE_WIDTH * size * (hasUnspaced(text) ? 0.5 : 1)
  // Lines that are centred or set flush right have room to spare on the left.
  const roomOnLeft = (line: Line): number => Math.max(0, line.left - bounds.left - DEEPEST_INDENT * size)
  const fullShare = share((line, next) => isFull(line, next, bounds.right + roomOnLeft(line)))
  return isWide && (reachesMargin || joints > 1) && fullShare >= FULL_SHARE
}

const passagesOf = (lines: Passage, columnMargin: number): Paragraph => {
  if (lines.length === 1) return [lines]
  const isIndex = lines.length > 2 && most(lines, ({ text }) => /, [\d–-]+n?$/.test(text.slice(-12)))
  const prose = isProse(lines, columnMargin)
  const margin = boundsOf(lines).right
  const wraps = (line: Line, next: Line, passage: ReadonlyArray<Line>): boolean => {
    if (isIndex || next.tabbed || line.tabbed || startsWithMark(next)) return false
    if (isLabelled(next) && isLabelled(passage[0] ?? line) && (passage.length === 1 || endsSentence(line.text)))
      return false
    if (endsInHyphen(line) && (prose || startsInLowerCase(next.text))) return true
    if (isFull(line, next, margin)) return prose || runsOn(line, next)
    // The margin may have moved in, beside a figure.
    const nearMargin = Math.min(Math.max(line.right, next.right), passage.at(-2)?.right ?? margin)
    const nearlyFull = line.right > nearMargin - width(line) * RAGGEDNESS || isFull(line, next, nearMargin)
    return prose && nearlyFull && !endsSentence(line.text) && isLong(line)
  }
  const [first = lines, ...rest] = groupsOf(lines, (line, previous, passage) => !wraps(previous, line, passage))
  return [first, ...rest]
}

export const paragraphsOf = (lines: ReadonlyArray<Line>): Array<Paragraph> => {
  const margin = boundsOf(lines).right
  const usual = usualLeading(lines, margin)
  return groupsOf(lines, (line, previous, group) => startsParagraph(line, previous, group, margin, usual)).map(
    (group) => passagesOf(group, margin),
  )
}
