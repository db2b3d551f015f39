/** Reads the phrases on one row of a column as a line of text. */
import { type Group, groupsOf, lastOf, median } from "../../internal/collections.ts"
import { width } from "../geometry.ts"
import type { Line } from "../lines.ts"
import { type Marker, markerOf } from "../markers.ts"
import { isFilledField } from "../overlays/forms.ts"
import { isLeader, type Phrase, wordsOfAll } from "../phrases.ts"
import { hasRightToLeft, isRightToLeft } from "../scripts.ts"
import type { TextStyle, Word } from "../word.ts"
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
  readonly stretches: ReadonlyArray<Stretch>
  readonly marker: Marker | undefined
  readonly bold: boolean
  readonly monospace: boolean
  readonly style: TextStyle
  /** Made of parts that stand well apart, as a label and its value or a contents entry and its page do. */
  readonly tabbed: boolean
}

/** In ems: wider than any space in justified text, and narrower than any space at all. */
const TAB = 2
const TOUCHING = 0.05

/** The stroke that stretches an Arabic word to fill a line, and keeps it from being found. */
const KASHIDA = /(?<=[\u0620-\u063f\u0641-\u06d3])\u0640+(?=[\u0620-\u063f\u0641-\u06d3])/g

/** A word that is struck out only in part comes as several that touch. */
const spaceBetween = (word: Word, next: Word | undefined): string => {
  if (!next) return ""
  const gap = Math.abs(next.left - word.right) / next.style.size
  return gap > TAB ? "  " : gap < TOUCHING && !word.struck !== !next.struck ? "" : " "
}

/** That of the largest word, which is the true size of small capitals; a lone symbol or a stray OCR box is ignored. */
const typeSizeOf = (words: ReadonlyArray<Word>, { size }: Phrase): number => {
  const sizes = words.filter(({ text }) => /^[\p{L}\p{N}]./u.test(text)).map(({ style }) => style.size)
  return (words[0]?.style.ocr ? median(sizes) : sizes.reduce((a, b) => Math.max(a, b), 0)) || size
}

/** Joins the neighbours that are alike. */
export const merged = (stretches: ReadonlyArray<Stretch>): Array<Stretch> =>
  groupsOf(stretches, (stretch, before) => stretch.url !== before.url || stretch.struck !== before.struck).map(
    (group) => ({ text: group.map(({ text }) => text).join(""), url: group[0].url, struck: group[0].struck }),
  )

function stretchesOf(words: ReadonlyArray<Word>, onRightToLeftPage: boolean): Array<Stretch> {
  const textAt = (index: number) => (words[index] as Word).text + spaceBetween(words[index] as Word, words[index + 1])
  const seen = merged(words.map(({ url, struck = false }, index) => ({ text: textAt(index), url, struck })))
  if (!seen.some(({ text }) => hasRightToLeft(text))) return seen
  const whole = seen.map(({ text }) => text).join("")
  const letters = whole.match(/\p{L}/gu) ?? []
  const rightToLeft = (onRightToLeftPage && hasRightToLeft(`${letters[0]}${letters.at(-1)}`)) || isRightToLeft(whole)
  return (rightToLeft ? seen.toReversed() : seen).map((stretch, index) => ({
    ...stretch,
    text: reordered(stretch.text.trimEnd().replace(KASHIDA, ""), rightToLeft) + (index + 1 < seen.length ? " " : ""),
  }))
}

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
  const words = plain ? [] : wordsOfAll(rightToLeft ? row.toReversed() : row)
  const stretches = plain ? [{ text, url: undefined, struck: false }] : stretchesOf(words, rightToLeft)
  if (!plain) text = stretches.map((stretch) => stretch.text).join("")
  tabbed ||= words.some((word) => isLeader(word) || isFilledField(word))
  const size = plain ? main.size : typeSizeOf(words, main)
  const { style } = lastOf(main.words)
  const { top, bottom } = main
  const { left } = row[0]
  const marker = markerOf(text, row[0].words)
  return { left, top, right, bottom, phrases: row, size, text, stretches, marker, bold, monospace, style, tabbed }
}
