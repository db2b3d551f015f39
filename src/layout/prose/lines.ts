/** Reads the phrases on one row of a column as a line of text. */
import { type Group, lastOf, median } from "../collections.ts"
import { width } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { isLetterBullet, type Marker, markerOf } from "../markers.ts"
import { isFilledField } from "../overlays/forms.ts"
import { isLeader, type Phrase, wordsOfAll } from "../phrases.ts"
import { hasRightToLeft, isRightToLeft } from "../scripts.ts"
import type { Tag, Word } from "../word.ts"
import { reordered } from "./bidi.ts"

/** A stretch of a line that has one address to link to, and is struck out or not. */
export interface Stretch {
  /** With the space that follows it. */
  readonly text: string
  readonly url: string | undefined
  readonly struck: boolean
}

export interface TextLine extends Line {
  /** In reading order. Two spaces stand for a tab. */
  readonly text: string
  /** Absent when the text says all. */
  readonly spans: ReadonlyArray<Stretch> | undefined
  readonly marker: Marker | undefined
  readonly bold: boolean
  readonly monospace: boolean
  readonly ocr: boolean
  readonly tag: Tag | undefined
  /** Made of parts that stand well apart, as a label and its value or a contents entry and its page do. */
  readonly tabbed: boolean
}

/** In ems: wider than any space in justified text, and narrower than any space at all. */
const TAB = 2
const TOUCHING = 0.05

/** The stroke that stretches an Arabic word to fill a line, and keeps it from being found. */
const KASHIDA = /(?<=[\u0620-\u063f\u0641-\u06d3])\u0640+(?=[\u0620-\u063f\u0641-\u06d3])/g

/** A word that is struck out only in part comes as several that touch. */
const spaceBetween = (word: Word, next: Word): string => {
  const gap = Math.abs(next.left - word.right) / next.style.size
  return gap > TAB ? "  " : gap < TOUCHING && !word.struck !== !next.struck ? "" : " "
}

/** That of the largest word, which is the true size of small capitals; a lone symbol or a stray OCR box is ignored. */
const typeSizeOf = (words: ReadonlyArray<Word>, { size }: Phrase): number => {
  const sizes = words.filter(({ text }) => /^[\p{L}\p{N}]./u.test(text)).map(({ style }) => style.size)
  return (words[0]?.style.ocr ? median(sizes) : sizes.reduce((a, b) => Math.max(a, b), 0)) || size
}

const spansOf = (words: ReadonlyArray<Word>, onRightToLeftPage: boolean): Array<Stretch> => {
  const seen: Array<{ -readonly [Key in keyof Stretch]: Stretch[Key] }> = []
  words.forEach((word, index) => {
    const { url, struck = false } = word
    const next = words[index + 1]
    const text = next ? word.text + spaceBetween(word, next) : word.text
    const last = seen.at(-1)
    if (last && last.url === url && last.struck === struck) last.text += text
    else seen.push({ text, url, struck })
  })
  if (!seen.some(({ text }) => hasRightToLeft(text))) return seen
  const whole = seen.map(({ text }) => text).join("")
  const letters = whole.match(/\p{L}/gu) ?? []
  const rightToLeft = (onRightToLeftPage && hasRightToLeft(`${letters[0]}${letters.at(-1)}`)) || isRightToLeft(whole)
  return (rightToLeft ? seen.toReversed() : seen).map((span, index) => ({
    ...span,
    text: reordered(span.text.trimEnd().replace(KASHIDA, ""), rightToLeft) + (index + 1 < seen.length ? " " : ""),
  }))
}

const markerOfLine = (text: string, { words }: Phrase): Marker | undefined =>
  words.length > 1 && isLetterBullet(words[0], words[1] as Word) && text.startsWith(words[0].text)
    ? { kind: "bullet", text: words[0].text }
    : markerOf(text)

/** `row` is in reading order, which on a right-to-left page is from the right. */
export function textLineOf(row: Readonly<Group<Phrase>>, rightToLeft: boolean): TextLine {
  let main = row[0]
  let { text, right, plain, bold, monospace } = main
  let tabbed = row.length > 1 && /^\d{1,4}$/.test(text)
  for (let index = 1; index < row.length; index++) {
    const phrase = row[index] as Phrase
    const isTab = phrase.left - right > TAB * phrase.size
    bold = text.length === 1 ? phrase.bold : bold && (phrase.bold || phrase.text.length === 1)
    text += (isTab ? "  " : " ") + phrase.text
    tabbed ||= isTab
    plain &&= phrase.plain && phrase.size === main.size && !rightToLeft
    monospace &&= phrase.monospace
    right = Math.max(right, phrase.right)
    if (width(phrase) > width(main)) main = phrase
  }
  let { size } = main
  let spans: Array<Stretch> | undefined
  if (!plain) {
    const words = wordsOfAll(rightToLeft ? row.toReversed() : row)
    spans = spansOf(words, rightToLeft)
    text = spans.map((span) => span.text).join("")
    size = typeSizeOf(words, main)
    tabbed ||= words.some((word) => isLeader(word) || isFilledField(word))
  }
  const { ocr, tag } = lastOf(main.words).style
  const { top, bottom } = main
  const marker = markerOfLine(text, row[0])
  return {
    left: row[0].left,
    top,
    right,
    bottom,
    phrases: row,
    size,
    text,
    spans,
    marker,
    bold,
    monospace,
    ocr,
    tag,
    tabbed,
  }
}
