/** Gathers a column's lines into paragraphs, and tells the line breaks that an author made from the margin's. */
import { type Group, groupsOf, lastOf, mapPairs, median, most, shareOfPairs } from "../../internal/collections.ts"
import { boundsOf, middleX, width } from "../geometry.ts"
import { wordsOfAll } from "../phrases.ts"
import { endsSentence, hasUnspaced, startsInLowerCase } from "../scripts.ts"
import type { TextLine } from "./lines.ts"

/** The lines that an author's one line was wrapped into. */
export type Passage = Group<TextLine>

// In ems.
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

export type Paragraph = Group<Passage>

// All in ems.
/** White between lines that exceeds the column's usual by this much parts paragraphs. */
const EXTRA_LEADING = 0.3
/** Bounds on the usual white between lines. Where no line wraps, more could as well part one-line paragraphs. */
const USUAL_LEADING = { least: 0.1, most: 1.6, unwrapped: 0.6 }
/** Tall symbols can push a line this much further down, in the middle of a sentence. */
const STRETCH = 1
const INDENT = 0.7

/** Sizes that differ by no more than this share are the same. An OCR layer's are only estimates. */
const SIZE_CHANGE = { print: 0.07, ocr: 0.4 }

/** A shorter line is a label, and says nothing about wrapping. */
export const isLong = (line: TextLine): boolean => width(line) > (PROSE_WIDTH / 2) * line.size

export const startsWithMark = ({ text }: TextLine): boolean => /^[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍ*∗†‡]/.test(text)

const endsInHyphen = (line: TextLine): boolean => /\p{L}[-‐]/u.test(line.text.slice(-2))

/** Whether the next line's first word would not have fitted on this one. */
export const isFull = (line: TextLine, next: TextLine, margin: number): boolean => {
  const space = next.text.indexOf(" ")
  const characters = hasUnspaced(next.text.charAt(0)) ? 1 : space < 0 ? next.text.length : space
  return line.right + (width(next) * characters) / next.text.length + SLACK * line.size > margin
}

/** Whether the text itself shows that a sentence goes on from one line to the next. */
export const runsOn = (line: TextLine, next: TextLine): boolean =>
  next.marker === undefined && startsInLowerCase(next.text) && !endsSentence(line.text)

/** Whether the next line hangs under the text of a line with one tab, as in a footnote or a glossary. */
const hangsFrom = ({ phrases, text, size, right }: TextLine, next: TextLine): boolean => {
  const [, afterTab = text, ...more] = text.split("  ")
  if (more.length > 0 || !afterTab.includes(" ") || right - next.left < PROSE_WIDTH * size) return false
  return wordsOfAll(phrases)
    .slice(1)
    .some(({ left }) => Math.abs(left - next.left) < size / 2)
}

const endsInPageNumber = ({ text }: TextLine): boolean => /, [\d–-]+n?$/.test(text.slice(-12))

const endsInShortLeader = ({ text }: TextLine): boolean => /\. \. \d+$/.test(text.slice(-8))

const opensWithLabel = (line: TextLine): boolean => /^\p{Lu}[^:.,]{1,30}: /u.test(line.text)

/** Prose has lines that fill the column or run on into the next. Verse, addresses and code have neither. */
const isWrappedProse = (lines: Passage, columnMargin: number): boolean => {
  const bounds = boundsOf(lines)
  const { size, text } = lines[0]
  if (shareOfPairs(lines, runsOn) >= RUNNING_SHARE) return true
  const reachesMargin = bounds.right > columnMargin - width(bounds) * RAGGEDNESS
  const isWide = width(bounds) > PROSE_WIDTH * size * (hasUnspaced(text) ? 0.5 : 1)
  // Lines that are centred or set flush right have room to spare on the left.
  const roomOnLeft = (line: TextLine): number => Math.max(0, line.left - bounds.left - DEEPEST_INDENT * size)
  const fullShare = shareOfPairs(lines, (line, next) => isFull(line, next, bounds.right + roomOnLeft(line)))
  return isWide && (reachesMargin || lines.length > 2) && fullShare >= FULL_SHARE
}

const passagesOf = (lines: Passage, columnMargin: number): Group<Passage> => {
  if (lines.length === 1) return [lines]
  if (lines.length > 2 && most(lines, endsInPageNumber)) return groupsOf(lines, () => true) as Group<Passage>
  const prose = isWrappedProse(lines, columnMargin)
  const margin = boundsOf(lines).right
  const wraps = (line: TextLine, next: TextLine, passage: ReadonlyArray<TextLine>): boolean => {
    if (endsInShortLeader(line) || next.tabbed || (line.tabbed && !hangsFrom(line, next)) || startsWithMark(next))
      return false
    if (opensWithLabel(next) && opensWithLabel(passage[0] ?? line) && (passage.length === 1 || endsSentence(line.text)))
      return false
    if (endsInHyphen(line) && (prose || startsInLowerCase(next.text))) return true
    if (isFull(line, next, margin)) return prose || runsOn(line, next)
    // The margin may have moved in, beside a figure.
    const nearMargin = Math.min(Math.max(line.right, next.right), passage.at(-2)?.right ?? margin)
    const nearlyFull = line.right > nearMargin - width(line) * RAGGEDNESS || isFull(line, next, nearMargin)
    return prose && nearlyFull && !endsSentence(line.text) && isLong(line)
  }
  return groupsOf(lines, (line, previous, passage) => !wraps(previous, line, passage)) as Group<Passage>
}

export const sameSize = (a: TextLine, b: TextLine): boolean =>
  Math.abs(a.size - b.size) <= (a.style.ocr ? SIZE_CHANGE.ocr : SIZE_CHANGE.print) * Math.max(a.size, b.size)

const leadingOf = (above: TextLine, line: TextLine): number =>
  (line.top - above.bottom) / Math.min(line.size, above.size)

/** The usual white between the lines of a paragraph, taken from lines that fill the column if there are any. */
function usualLeading(lines: ReadonlyArray<TextLine>, margin: number): number {
  const all = mapPairs(lines, leadingOf)
  const wrapped = all.filter((_, index) => {
    const above = lines[index] as TextLine
    const line = lines[index + 1] as TextLine
    return !line.marker && !above.tabbed && isLong(above) && isFull(above, line, margin) && !endsSentence(above.text)
  })
  const usual = wrapped.length > 0 ? median(wrapped) : Math.min(median(all), USUAL_LEADING.unwrapped)
  return Math.min(Math.max(usual, USUAL_LEADING.least), USUAL_LEADING.most)
}

/** A numbered title, or one in small letters that is flush under one in capitals. */
const isSubtitle = (line: TextLine, above: TextLine): boolean =>
  /^\d+(?:\.\d+)+ +\p{Lu}/u.test(line.text) ||
  (/^\p{Lu}\p{Ll}/u.test(line.text) &&
    /^\P{Ll}*\p{Lu}{3}\P{Ll}*$/u.test(above.text) &&
    Math.abs(line.left - above.left) < 1)

function startsParagraph(line: TextLine, soFar: Readonly<Group<TextLine>>, margin: number, usual: number): boolean {
  const first = soFar[0]
  const above = lastOf(soFar)
  const leading = leadingOf(above, line)
  if (!sameSize(line, above) || leading > USUAL_LEADING.most + EXTRA_LEADING) return true
  const full = isFull(above, line, margin)
  if (full && leading < usual + STRETCH && runsOn(above, line)) return false
  if (leading > usual + EXTRA_LEADING * (line.style.ocr ? 2 : 1)) return true
  // Code has dashes and indents of its own.
  if (line.monospace && above.monospace && !full) return false
  const ended = !full || endsSentence(above.text)
  if (line.marker) return line.marker.kind === "bullet" || ended || first.marker !== undefined

  // A change of type.
  if (ended && (line.monospace !== above.monospace || (line.bold && (!above.bold || isSubtitle(line, above)))))
    return true
  if (!line.bold && soFar.every(({ bold }) => bold) && !runsOn(above, line)) return true
  // Some files tag every line as a paragraph, so a new tag counts only with a second sign.
  const { tag } = line.style
  const before = above.style.tag
  if (tag && before && tag.block !== before.block && (full ? ended : tag.role !== before.role || first.marker))
    return true
  // The end of a list item, a first line's indent, or the return from a hanging indent.
  const indent = (line.left - above.left) / line.size
  if (first.marker) return ended && (indent < -INDENT || (!full && line.left < first.left + INDENT * line.size))
  if ((!full && Math.abs(middleX(line) - middleX(above)) < line.size / 2) || !endsSentence(above.text)) return false
  return indent > INDENT ? soFar.length > 1 || !full : indent < -INDENT && soFar.length > 1
}

export function paragraphsOf(lines: ReadonlyArray<TextLine>): Array<Paragraph> {
  const margin = boundsOf(lines).right
  const usual = usualLeading(lines, margin)
  const groups = groupsOf(lines, (line, _, soFar) => startsParagraph(line, soFar, margin, usual))
  return groups.map((group) => passagesOf(group, margin))
}
