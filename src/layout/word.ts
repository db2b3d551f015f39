/** Words, and how they are set. */
import type { Box } from "./geometry.ts"

/** Quarter turns clockwise from left-to-right. Vertical writing, which advances down the page, is 1. */
export type Turn = 0 | 1 | 2 | 3

/** Shared by all the glyphs of one text object. */
export interface TextStyle {
  /** The em size in points, as shown. */
  readonly size: number
  /** The same for all the text in one font, within a page. */
  readonly font: number
  /** The font does not say which characters some of these glyphs are, so their text is a guess. */
  readonly unmapped: boolean
  readonly bold: boolean
  readonly monospace: boolean
  readonly turn: Turn
  /** Text that transcribes a scan, and lies unpainted over it or painted beneath it. */
  readonly ocr: boolean
  /** A line is drawn through the text. */
  readonly struck?: boolean
  readonly tag: Tag | undefined
}

/** Where a tagged PDF's structure tree puts some text. */
export interface Tag {
  readonly role: "heading" | "paragraph" | "item" | "cell" | "figure" | "other"
  /** The place of the enclosing block element in the tree's reading order, within this page. */
  readonly block: number
  /** 1 to 6 for a heading, else 0. */
  readonly level: number
}

/** Glyphs with no space between them, or one form value. Its box is one em high: 0.8 above the baseline and 0.2 below. */
export interface Word extends Box {
  /** As seen from left to right: right-to-left text is put in reading order line by line, later. */
  readonly text: string
  readonly style: TextStyle
  readonly url?: string | undefined
  /** A line is drawn through it. A word is split where such a line starts or ends. */
  readonly struck?: boolean
}

/** All words have this one shape, which keeps the loops over them fast. */
export const makeWord = (box: Box, text: string, style: TextStyle, url?: string, struck = false): Word => ({
  left: box.left,
  top: box.top,
  right: box.right,
  bottom: box.bottom,
  text,
  style,
  url,
  struck,
})

export const movedWord = ({ text, style, url, struck }: Word, box: Box): Word => makeWord(box, text, style, url, struck)

/** With a space after each word. */
export const characterCount = (words: ReadonlyArray<Word>): number =>
  words.reduce((sum, { text }) => sum + text.length + 1, 0)

/** The text of a row of dots that leads the eye to the next column, however long the row is. */
export const LEADER = "…"

/** The text of a row of underscores to write on, however long the row is. */
export const BLANK = "___"

/** The text that stands for a stretch of garbled text. */
export const GARBLED = "[garbled]"
