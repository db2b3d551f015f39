/** What is known of a font, kept for each file: PDFium keeps a font, at one handle, until its file is closed. */
import type { Handle } from "../api.ts"
import type { Shape } from "./characters.ts"

/** What one code of a font comes to. */
export interface Letter {
  readonly text: string
  /** What stands for the text in the store of glyphs. */
  readonly code: number
  /** The text is a guess. */
  readonly unmapped: boolean
  /** In nominal ems. */
  readonly width: number
}

export interface Typeface {
  readonly handle: Handle
  readonly name: string
  readonly bold: boolean
  readonly monospace: boolean
  readonly vertical: boolean
  readonly embedded: boolean
  /** Its glyphs are drawings in units of its own, so its nominal size may be anything. */
  readonly isType3: boolean
  /** The shapes of the glyphs met so far that it calls small Latin letters. */
  readonly smallLetters: Array<Shape>
  /** What each code that has been met comes to. */
  readonly letters: Array<Letter | undefined>
}
