/** Gathers a column's lines into paragraphs. */
import { groupsOf, median } from "../collections.ts"
import { boundsOf, middleX } from "../geometry.ts"
import type { Inset } from "../order/items.ts"
import { endsSentence } from "../scripts.ts"
import type { TextLine } from "./lines.ts"
import { isFull, isLong, type Passage, passagesOf, runsOn } from "./wrapping.ts"

export type Paragraph = [Passage, ...Array<Passage>]

export type Block = Paragraph | Inset

export const isParagraph = (block: Block): block is Paragraph => Array.isArray(block)

export const lastPassage = (paragraph: Paragraph): Passage => paragraph.at(-1) ?? paragraph[0]

// All in ems.
/** White between lines that exceeds the column's usual by this much parts paragraphs. */
const EXTRA_LEADING = 0.3
/** Double spacing leaves less white than this. */
const WIDEST_LEADING = 1.6
/** Where no line wraps, wider leading could as well be the space between one-line paragraphs. */
const WIDEST_UNWRAPPED_LEADING = 0.6
/** Tall symbols can push a line this much further down, in the middle of a sentence. */
const STRETCH = 1
const TIGHTEST_LEADING = 0.1
const INDENT = 0.7

const SIZE_CHANGE = 0.07
const OCR_SIZE_CHANGE = 0.4

export const sameSize = (a: TextLine, b: TextLine): boolean =>
  Math.abs(a.size - b.size) <= (a.ocr ? OCR_SIZE_CHANGE : SIZE_CHANGE) * Math.max(a.size, b.size)

const leadingOf = (line: TextLine, previous: TextLine): number =>
  (line.top - previous.bottom) / Math.min(line.size, previous.size)

/** The usual white between the lines of a paragraph, taken from lines that fill the column if there are any. */
const usualLeading = (lines: ReadonlyArray<TextLine>, margin: number): number => {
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
  return Math.min(Math.max(usual, TIGHTEST_LEADING), WIDEST_LEADING)
}

/** Where a line meets the paragraph so far. */
interface Joint {
  readonly line: TextLine
  readonly previous: TextLine
  readonly above: ReadonlyArray<TextLine>
  /** The previous line reaches the margin. */
  readonly full: boolean
  /** The previous line stops short, or ends a sentence. */
  readonly ended: boolean
}

/** A numbered title, or one in small letters that is flush under one in capitals. */
const isSubtitle = (line: TextLine, previous: TextLine): boolean =>
  /^\d+(?:\.\d+)+ +\p{Lu}/u.test(line.text) ||
  (/^\p{Lu}\p{Ll}/u.test(line.text) &&
    /^\P{Ll}*\p{Lu}{3}\P{Ll}*$/u.test(previous.text) &&
    Math.abs(line.left - previous.left) < 1)

const changesType = ({ line, previous, above, ended }: Joint): boolean => {
  if (line.monospace !== previous.monospace && ended) return true
  if (line.bold === previous.bold) return line.bold && ended && isSubtitle(line, previous)
  return line.bold ? ended : above.every(({ bold }) => bold) && !runsOn(previous, line)
}

/** Some files tag every line as a paragraph, so a new tag counts only with a second sign. */
const changesTag = ({ line, previous, above, full, ended }: Joint): boolean => {
  if (!line.tag || !previous.tag || line.tag.block === previous.tag.block) return false
  return full ? ended : line.tag.role !== previous.tag.role || above[0]?.marker !== undefined
}

/** A first line's indent, the return from a hanging indent, or the end of a list item. */
const changesIndent = ({ line, previous, above, full, ended }: Joint): boolean => {
  const indent = (line.left - previous.left) / line.size
  const [first = previous] = above
  if (first.marker) return ended && (indent < -INDENT || (!full && line.left < first.left + INDENT * line.size))
  const centred = !full && Math.abs(middleX(line) - middleX(previous)) < line.size / 2
  if (centred || !endsSentence(previous.text)) return false
  return indent > INDENT ? above.length > 1 || !full : indent < -INDENT && above.length > 1
}

const startsParagraph = (joint: Joint, usual: number): boolean => {
  const { line, previous, above, full, ended } = joint
  const leading = leadingOf(line, previous)
  if (!sameSize(line, previous) || leading > WIDEST_LEADING + EXTRA_LEADING) return true
  if (full && leading < usual + STRETCH && runsOn(previous, line)) return false
  if (leading > usual + EXTRA_LEADING * (line.ocr ? 2 : 1)) return true
  // Code has dashes and indents of its own.
  if (line.monospace && previous.monospace && !full) return false
  if (line.marker) return line.marker.kind === "bullet" || ended || above[0]?.marker !== undefined
  return changesType(joint) || changesTag(joint) || changesIndent(joint)
}

export const paragraphsOf = (lines: ReadonlyArray<TextLine>): Array<Paragraph> => {
  if (lines.length === 0) return []
  const margin = boundsOf(lines).right
  const usual = usualLeading(lines, margin)
  return groupsOf(lines, (line, previous, above) => {
    const full = isFull(previous, line, margin)
    return startsParagraph({ line, previous, above, full, ended: !full || endsSentence(previous.text) }, usual)
  }).map((group) => passagesOf(group, margin))
}
