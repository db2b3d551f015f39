/** What is on a page, as plain data: the engine fills it in, and layout reads nothing else. */
import type { Box } from "./geometry.ts"
import type { Word } from "./word.ts"

/** A filled upright rectangle too thick to be a rule: a shaded cell, a band, a chart's bar. */
export interface Fill extends Box {
  /** 0xRRGGBB */
  readonly colour: number
}

/** Any other painted path or shading: curves, slanted lines, polygons. */
export interface Drawing extends Box {
  readonly segments: number
}

export interface Link extends Box {
  readonly url: string
}

export interface Field extends Box {
  /** The field's tooltip or name, for when no printed label is near. */
  readonly name: string
  /** A check box or radio button holds a boolean. */
  readonly value: string | boolean
}

export interface Comment extends Box {
  readonly kind: "note" | "typed" | "highlight" | "underline" | "strikeout" | "stamp" | "mark" | "watermark"
  readonly author: string
  readonly text: string
  /** The stretches of page text that it marks. */
  readonly marks: ReadonlyArray<Box>
}

/** A drawn comment with no text adds nothing to the Markdown, but gets the page a picture. */
export const doubtAt = (box: Box): Comment => ({ ...box, kind: "mark", author: "", text: "", marks: [] })

export interface PageContent {
  readonly width: number
  readonly height: number
  /** The text a person can see, plus a scan's OCR layer. The words of each direction are in drawing order. */
  readonly words: ReadonlyArray<Word>
  /** Horizontal and vertical lines, however they were drawn: stroked, as a rectangle's edges, or as thin fills. */
  readonly rules: ReadonlyArray<Box>
  readonly fills: ReadonlyArray<Fill>
  readonly drawings: ReadonlyArray<Drawing>
  readonly images: ReadonlyArray<Box>
  readonly links: ReadonlyArray<Link>
  readonly fields: ReadonlyArray<Field>
  readonly comments: ReadonlyArray<Comment>
  /** How many characters were left out of `words` because no one can see them. */
  readonly hiddenCharacters: number
  /** How many were left out because they are garbled. The word `GARBLED` stands where they were. */
  readonly garbledCharacters: number
}
