/** Turns what fonts draw into the characters that a person would type. */
import { middleX, width } from "../geometry.ts"
import { hasRightToLeft } from "../scripts.ts"
import { codeOf, type Glyph, glyphOf } from "./store.ts"

/** Control codes, direction overrides, zero-width spaces, tag characters and non-characters. */
const UNPRINTED =
  /[\p{Cc}\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff\u{e0000}-\u{e007f}]/gu
/** Ligatures, the joining forms of Arabic, the vertical forms of CJK, and radicals that stand in for ideographs. */
const PRESENTATION_FORMS = /[\u2f00-\u2fd5\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc]/g

/** Accents that take room of their own, and the combining marks that they stand for when drawn over a letter. */
const COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
const ACCENTS = new Map(Array.from("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", (accent, index) => [accent, COMBINING.charAt(index)]))

export const DOTS = ".…·․・"

/** Text on one line, with nothing in it that a terminal would act on or a reader could not see. */
export const plainText = (text: string): string =>
  text
    .replace(/[^\S\ufeff]+/g, " ")
    .replace(UNPRINTED, "")
    .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC").trimStart())

/** An ordinary character needs no rewriting, nor does a filler unless it is one of a row. */
export const Kind = { special: 0, ordinary: 1, filler: 2 } as const

/** Each pair is the first and last of a range: nearly every glyph of Latin, Greek, Cyrillic and CJK text. */
const ORDINARY = " _a~¡§©¬®®°³µ·¹ɏΆҁ‐‧‰⁞₠₿℀↴↶⯿、〩ぁゖ゠ヿ一鿿가힣！ﾟ"

/** By UTF-16 unit. */
export const KINDS = new Uint8Array(1 << 16)
for (let at = 0; at < ORDINARY.length; at += 2)
  KINDS.fill(Kind.ordinary, ORDINARY.charCodeAt(at), ORDINARY.charCodeAt(at + 1) + 1)
for (const filler of `${DOTS}_`) KINDS[filler.charCodeAt(0)] = Kind.filler

const isOrdinary = ({ text }: Glyph): boolean => KINDS[codeOf(text)] !== Kind.special

const withText = (glyph: Glyph, text: string): Glyph => glyphOf(glyph, text, glyph.style)

const typed = (glyph: Glyph): Glyph => {
  if (isOrdinary(glyph)) return glyph
  // A soft hyphen that takes room is a hyphen that shows.
  return withText(glyph, glyph.text === "\u00ad" && width(glyph) > 0 ? "-" : plainText(glyph.text))
}

export const isMark = (glyph: Glyph): boolean => !isOrdinary(glyph) && /^[\p{Mn}\p{Me}]+$/u.test(glyph.text)

/** In ems. The box of a vowel mark runs from wherever the pen stood to the right end of its ink, which is this wide. */
const VOWEL_WIDTH = 0.15

const middleOfMark = (mark: Glyph, base: Glyph): number => {
  if (hasRightToLeft(mark.text)) return mark.right - Math.min(width(mark), VOWEL_WIDTH * mark.style.size) / 2
  // A mark with no width is drawn once its letter is, where the pen has come to rest.
  return width(mark) > 0 ? middleX(mark) : mark.left - width(base) / 4
}

/** How far the middle of a mark is from the middle of a glyph that could bear it, in half widths of that glyph. */
const offset = (mark: Glyph, base: Glyph | undefined): number => {
  if (base === undefined || base.text === " " || ACCENTS.has(base.text)) return Infinity
  return Math.abs(middleOfMark(mark, base) - middleX(base)) / Math.max(width(base) / 2, Number.EPSILON)
}

/** How many marks may lie between one and the letter that bears it. */
const MOST_MARKS = 4

/** Word processors leave one between a mark and its letter. */
const isEmptySpace = (glyph: Glyph): boolean => glyph.text === " " && width(glyph) === 0

const bearing = (base: Glyph, mark: string): Glyph => withText(base, (base.text.replace("ı", "i") + mark).normalize())

/** The scripts of South and South-East Asia, from Devanagari to Myanmar, and Khmer. */
export const isBrahmic = ({ text }: Glyph): boolean => {
  const code = text.charCodeAt(0)
  return code >= 0x900 && (code < 0x10a0 || (code >= 0x1780 && code < 0x1800))
}

/** Their marks are drawn after their letter and where the next one starts, so drawing order tells more than place. */
export const withBrahmicMarksOnLetters = (drawn: ReadonlyArray<Glyph>): Array<Glyph> => {
  const glyphs: Array<Glyph> = []
  for (const glyph of drawn) {
    const base = glyphs.at(-1)
    if (base && isBrahmic(base) && isBrahmic(glyph) && isMark(glyph) && glyph.left >= base.left)
      glyphs[glyphs.length - 1] = bearing({ ...base, right: Math.max(base.right, glyph.right) }, glyph.text)
    else glyphs.push(glyph)
  }
  return glyphs
}

const withAccentsOnLetters = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> => {
  const glyphs: Array<Glyph> = []
  let carried = ""
  piece.forEach((glyph, index) => {
    const combining = isMark(glyph)
    const mark = combining ? glyph.text : ACCENTS.get(glyph.text)
    const previous = glyphs.at(-1)
    if (mark !== undefined) {
      const next = piece.slice(index + 1, index + 1 + MOST_MARKS).find((each) => !isMark(each) && !isEmptySpace(each))
      const [back, ahead] = [offset(glyph, previous), offset(glyph, next)]
      if (Math.min(back, ahead) < (combining ? Infinity : 1)) {
        if (previous && back <= ahead) glyphs[glyphs.length - 1] = bearing(previous, carried + mark)
        carried = back <= ahead ? "" : carried + mark
        return
      }
    }
    if (carried !== "" && isEmptySpace(glyph)) return
    glyphs.push(carried === "" ? glyph : bearing(glyph, carried))
    carried = ""
  })
  return glyphs
}

/** The several letters of a right-to-left glyph, in the left-to-right order of the glyphs around it. */
const asSeen = (glyph: Glyph): Glyph =>
  glyph.text.length > 1 && hasRightToLeft(glyph.text)
    ? withText(glyph, Array.from(glyph.text).reverse().join(""))
    : glyph

export const withPlainCharacters = (piece: ReadonlyArray<Glyph>): ReadonlyArray<Glyph> =>
  piece.every(isOrdinary) ? piece : withAccentsOnLetters(piece.map(typed).filter(({ text }) => text !== "")).map(asSeen)
