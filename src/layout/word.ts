import type { TextStyle } from "./content.ts"
import type { Box } from "./geometry.ts"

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

/** The text of a row of dots that leads the eye to the next column, however long the row is. */
export const LEADER = "…"

/** The text of a row of underscores to write on, however long the row is. */
export const BLANK = "___"

/** The text that stands for a stretch of garbled text. */
export const GARBLED = "[garbled]"
