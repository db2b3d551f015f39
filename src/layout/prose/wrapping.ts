/** Tells the line breaks that an author made from those that the margin did. */
import { type Group, groupsOf, most, shareOfPairs } from "../collections.ts"
import { boundsOf, width } from "../geometry.ts"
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

const isLabelled = (line: TextLine): boolean => /^\p{Lu}[^:.,]{1,30}: /u.test(line.text)

/** Prose has lines that fill the column or run on into the next. Verse, addresses and code have neither. */
const isProse = (lines: Passage, columnMargin: number): boolean => {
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

export const passagesOf = (lines: Passage, columnMargin: number): Group<Passage> => {
  if (lines.length === 1) return [lines]
  if (lines.length > 2 && most(lines, endsInPageNumber)) return groupsOf(lines, () => true) as Group<Passage>
  const prose = isProse(lines, columnMargin)
  const margin = boundsOf(lines).right
  const wraps = (line: TextLine, next: TextLine, passage: ReadonlyArray<TextLine>): boolean => {
    if (endsInShortLeader(line) || next.tabbed || (line.tabbed && !hangsFrom(line, next)) || startsWithMark(next))
      return false
    if (isLabelled(next) && isLabelled(passage[0] ?? line) && (passage.length === 1 || endsSentence(line.text)))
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
