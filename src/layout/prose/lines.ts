/** Joins the phrases on one row of a column into a line of text. */
import { groupsOf, median } from "../collections.ts"
import type { Tag } from "../content.ts"
import { type Box, boundsOf, width } from "../geometry.ts"
import type { Phrase } from "../order/phrases.ts"
import { hasRightToLeft, isRightToLeft } from "../scripts.ts"
import { LEADER, type Word } from "../word.ts"
import { reordered } from "./bidi.ts"
import { isLetterBullet, type Marker, markerOf } from "./markers.ts"

/** A stretch of text in reading order, with the address that it links to. */
export interface Span {
  readonly text: string
  readonly url: string | undefined
}

export interface Line extends Box {
  readonly text: string
  readonly spans: ReadonlyArray<Span>
  readonly words: ReadonlyArray<Word>
  readonly marker: Marker | undefined
  readonly size: number
  readonly bold: boolean
  readonly monospace: boolean
  readonly ocr: boolean
  readonly tag: Tag | undefined
  /** Made of parts that stand well apart, as a label and its value or a contents entry and its page do. */
  readonly tabbed: boolean
}

/** In ems: wider than any space in justified text. */
const TAB = 2

/** The stroke that stretches an Arabic word to fill a line, and keeps it from being found. */
const KASHIDA = /(?<=[\u0620-\u063f\u0641-\u06d3])\u0640+(?=[\u0620-\u063f\u0641-\u06d3])/g

/** Two spaces stand for a tab. */
const joined = (words: ReadonlyArray<Word>): string => {
  let text = ""
  let previous: Word | undefined
  for (const word of words) {
    if (previous) text += Math.abs(word.left - previous.right) > TAB * word.style.size ? "  " : " "
    text += word.text
    previous = word
  }
  return text
}

/** That of the largest word, which is the true size of small capitals; a lone symbol or a stray OCR box is ignored. */
const sizeOf = (words: ReadonlyArray<Word>, { size }: Phrase): number => {
  if (words.every(({ style }) => style.size === size)) return size
  const sizes = words.filter(({ text }) => /^[\p{L}\p{N}]./u.test(text)).map(({ style }) => style.size)
  return (words[0]?.style.ocr ? median(sizes) : sizes.reduce((a, b) => Math.max(a, b), 0)) || size
}

const spansOf = (words: ReadonlyArray<Word>, onRightToLeftPage: boolean): Array<Span> => {
  const seen = words.some((word) => word.url !== undefined)
    ? groupsOf(words, (word, previous) => word.url !== previous.url).map((group) => ({
        text: joined(group),
        url: group[0].url,
      }))
    : [{ text: joined(words), url: undefined }]
  if (!seen.some(({ text }) => hasRightToLeft(text))) return seen
  const letters = joined(words).match(/\p{L}/gu) ?? []
  const isAtAnEnd = hasRightToLeft(`${letters[0]}${letters.at(-1)}`)
  const rightToLeft = (onRightToLeftPage && isAtAnEnd) || isRightToLeft(joined(words))
  const read = seen.map(({ text, url }) => ({ text: reordered(text.replace(KASHIDA, ""), rightToLeft), url }))
  return rightToLeft ? read.reverse() : read
}

const isLineNumber = (phrase: Phrase | undefined): boolean => /^\d{1,4}$/.test(joined(phrase?.words ?? []))

/** `row` is in reading order, which on a right-to-left page is from the right. */
export const lineOf = (row: ReadonlyArray<Phrase>, rightToLeft: boolean): Line => {
  const main = row.reduce((widest, phrase) => (width(phrase) > width(widest) ? phrase : widest))
  const words = row.length === 1 ? main.words : (rightToLeft ? row.toReversed() : row).flatMap((phrase) => phrase.words)
  const spans = spansOf(words, rightToLeft)
  const text = spans.map((span) => span.text).join(" ")
  const [first, second] = words
  const marker: Marker | undefined =
    first && second && isLetterBullet(first, second) && text.startsWith(first.text)
      ? { kind: "bullet", text: first.text }
      : markerOf(text)
  const style = main.words.at(-1)?.style
  const { left, right } = boundsOf(row)
  return {
    left,
    top: main.top,
    right,
    bottom: main.bottom,
    text,
    spans,
    words,
    marker,
    size: sizeOf(words, main),
    bold: words.every((word) => word.style.bold || word.text.length === 1) && words.some((word) => word.style.bold),
    monospace: words.every((word) => word.style.monospace),
    ocr: style?.ocr ?? false,
    tag: style?.tag,
    tabbed:
      (row.length > 1 && isLineNumber(row[0])) ||
      row.some(
        (phrase, index) => phrase.answered || phrase.left - (row[index - 1]?.right ?? Infinity) > TAB * main.size,
      ) ||
      words.some((word) => word.text === LEADER && width(word) > TAB * main.size),
  }
}
