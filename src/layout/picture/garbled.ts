/** Takes garbled text out of a page, and leaves a marker where it was. */
import { type Glyph, glyphOf, type PageContent } from "../content.ts"
import { overlapX, overlapY } from "../geometry.ts"
import { COMMON_LETTERS, isGibberish, MIN_COMMON_SHARE } from "./gibberish.ts"
import { isLost, textOf } from "./text.ts"

const GARBLED_MARKER = "[garbled]"

export interface LegibleContent {
  readonly content: PageContent
  /** How many characters were taken out. */
  readonly garbledCharacters: number
}

/** Glyphs in one font that follow each other along a line. */
interface Stretch {
  readonly start: number
  readonly end: number
  /** The characters come from OCR, or from a font that does not name them. */
  readonly guessed: boolean
  /** By a quick count, which spares nearly all text the full test. */
  readonly suspect: boolean
}

const MAX_UNUSUAL_SHARE = 0.15
/** A stretch this long that is not suspect is readable. A shorter one shares the fate of those around it. */
const TELLING_LENGTH = 20

const LATIN_1_END = 0x100

/** 1 for each code of Latin-1 that matches. Adding these up is much faster than testing each character. */
const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: LATIN_1_END }, (_, code) => Number(pattern.test(String.fromCharCode(code))))

const LETTERS = tableOf(/[a-z]/i)
const COMMON = tableOf(new RegExp(`[${COMMON_LETTERS}]`, "i"))
const UNUSUAL = tableOf(/[^ $%(-~]/)

/** Roughly, the script: a block of 128 codes, with all of Chinese, Japanese and Korean as one. */
const blockOf = (code: number): number => Math.min(code, 0x3000) >> 7

/** OCR guesses at fonts too, so all of its text counts as one. */
const sourceOf = ({ style }: Glyph): number => (style.ocr ? -1 : style.font)

const isGuessed = ({ style }: Glyph): boolean => style.ocr || style.unmapped

const continues = (last: Glyph, next: Glyph): boolean =>
  sourceOf(last) === sourceOf(next) && (next.style.turn % 2 === 0 ? overlapY(last, next) : overlapX(last, next)) > 0

const stretchFrom = (glyphs: ReadonlyArray<Glyph>, start: number, first: Glyph): Stretch => {
  let last = first
  let guessed = isGuessed(first)
  let letters = 0
  let common = 0
  let unusual = 0
  let block = 0
  let end = start
  for (; end < glyphs.length; end++) {
    const glyph = glyphs[end] ?? last
    if (glyph.style !== last.style) {
      if (!continues(last, glyph)) break
      guessed ||= isGuessed(glyph)
    }
    last = glyph
    const code = glyph.text.charCodeAt(0)
    if (code < LATIN_1_END) {
      letters += LETTERS[code] ?? 0
      common += COMMON[code] ?? 0
      unusual += UNUSUAL[code] ?? 0
    } else {
      if (isLost(code) || blockOf(code) !== block) unusual++
      block = blockOf(code)
    }
  }
  const suspect = guessed || unusual > MAX_UNUSUAL_SHARE * (end - start) || common < MIN_COMMON_SHARE * letters
  return { start, end, guessed, suspect }
}

/** Garbling goes by font, so a passage is a series of suspect stretches in one font, whatever lies between them. */
const suspectPassages = (glyphs: ReadonlyArray<Glyph>): Array<Array<Stretch>> => {
  const passages: Array<Array<Stretch>> = []
  const open = new Map<number, Array<Stretch>>()
  for (let start = 0, first = glyphs[0]; first !== undefined; first = glyphs[start]) {
    const stretch = stretchFrom(glyphs, start, first)
    const font = sourceOf(first)
    if (stretch.suspect && !open.has(font)) {
      const passage: Array<Stretch> = []
      passages.push(passage)
      open.set(font, passage)
    }
    if (stretch.suspect || stretch.end - start < TELLING_LENGTH) open.get(font)?.push(stretch)
    else open.delete(font)
    start = stretch.end
  }
  return passages.map((passage) => passage.slice(0, passage.findLastIndex((stretch) => stretch.suspect) + 1))
}

/** Set no larger than the text that is left, so that it is not taken for a heading. */
const markerAt = (glyph: Glyph, bodySize: number): Glyph =>
  glyphOf(glyph, GARBLED_MARKER, { ...glyph.style, size: Math.min(glyph.style.size, bodySize), bold: false })

export const withoutGarbledText = (content: PageContent): LegibleContent => {
  const { glyphs } = content
  const garbled = suspectPassages(glyphs).filter((passage) =>
    isGibberish(
      passage.map(({ start, end }) => textOf(glyphs.slice(start, end))).join(" "),
      passage.some((stretch) => stretch.guessed),
    ),
  )
  if (garbled.length === 0) return { content, garbledCharacters: 0 }

  const isGarbled = new Uint8Array(glyphs.length)
  for (const { start, end } of garbled.flat()) isGarbled.fill(1, start, end)
  const sizes = Float32Array.from(
    glyphs.filter((_, index) => !isGarbled[index]),
    (glyph) => glyph.style.size,
  ).sort()
  const bodySize = sizes[sizes.length >> 1] ?? Infinity
  const kept: Array<Glyph> = []
  let garbledCharacters = 0
  for (const [index, glyph] of glyphs.entries()) {
    if (!isGarbled[index]) kept.push(glyph)
    else if (glyph.text !== " ") {
      garbledCharacters++
      if (kept.at(-1)?.text !== GARBLED_MARKER) kept.push(markerAt(glyph, bodySize))
    }
  }
  return { content: { ...content, glyphs: kept }, garbledCharacters }
}
