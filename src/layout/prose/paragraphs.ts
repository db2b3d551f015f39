/** Gathers a column's lines into paragraphs. */
import { type Group, groupsOf, lastOf, mapPairs, median } from "../collections.ts"
import { boundsOf, middleX } from "../geometry.ts"
import { endsSentence } from "../scripts.ts"
import type { TextLine } from "./lines.ts"
import { isFull, isLong, type Passage, passagesOf, runsOn } from "./wrapping.ts"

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
