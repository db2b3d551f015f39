/** Decides which character a glyph is, from the code that PDFium gives and the shape of its ink. Pure. */
import { hasRightToLeft } from "../../../layout/scripts.ts"
import { symbolFor } from "./symbols.ts"

export const UNKNOWN = "\uFFFD"

/** The bounds of a glyph's ink in ems, from its origin, with heights above the baseline. */
export interface Shape {
  readonly start: number
  readonly end: number
  readonly low: number
  readonly high: number
}

export interface Evidence {
  readonly code: number
  /** The font does not say which character this is, so `code` is only its place in the font. */
  readonly unmapped: boolean
  readonly shape: Shape
  readonly font: { readonly name: string; readonly isType3: boolean }
}

/** PDFium gives a glyph with no ink a sliver of a box. */
const MIN_INK = 0.015
const BAR = { maxThickness: 0.11, lowest: 0.15, highest: 0.45 }
export const DOT = { maxSide: 0.2, maxLift: 0.04 }
const MIN_LENGTH = { hyphen: 0.18, minus: 0.4, emDash: 0.85 }
const NOT_TEXT = /[\p{Cc}\p{Noncharacter_Code_Point}]/u
/** The codes that maths fonts are known to give their minus sign: letters, digits and codes with no meaning. */
const MAY_HIDE_MINUS = /[\p{Cc}\p{Co}\p{Script=Latin}\d\uFFFD]/u

/** TeX's bitmap fonts name no characters, and keep these at control codes. Ligatures have a place in two encodings. */
const TEX_LIGATURES = new Map(
  ["ff", "fi", "fl", "ffi", "ffl"].flatMap((text, index) => [
    [0x0b + index, text],
    [0x1b + index, text],
  ]),
)
const TEX_QUOTES = new Map([
  [0x10, "“"],
  [0x11, "”"],
])
const TEX_EN_DASHES = new Set([0x15, 0x7b])
const LIGATURE = { minWidthPerLetter: 0.22, minHeight: 0.6, maxDepth: 0.05 }
const MIN_QUOTE_HEIGHT = 0.3

export const hasInk = ({ low, high }: Shape): boolean => high - low > MIN_INK

const isBar = (shape: Shape): boolean =>
  hasInk(shape) && shape.high - shape.low <= BAR.maxThickness && shape.low >= BAR.lowest && shape.high <= BAR.highest

const isDot = ({ start, end, low, high }: Shape): boolean =>
  end - start <= DOT.maxSide && high <= DOT.maxSide && Math.abs(low) <= DOT.maxLift

/** TeX's maths fonts keep Greek letters at the same codes, so the shape must fit too. */
const texCharacter = (code: number, { start, end, low, high }: Shape): string | undefined => {
  if (low >= MIN_QUOTE_HEIGHT) return TEX_QUOTES.get(code)
  const text = TEX_LIGATURES.get(code)
  const fits = high >= LIGATURE.minHeight && low >= -LIGATURE.maxDepth
  return text && fits && end - start >= text.length * LIGATURE.minWidthPerLetter ? text : undefined
}

const dashOf = ({ code, shape, font }: Evidence): string | undefined => {
  const length = shape.end - shape.start
  if (!isBar(shape) || length < MIN_LENGTH.hyphen) return undefined
  if (length < MIN_LENGTH.minus) return "-"
  if (length >= MIN_LENGTH.emDash) return "—"
  return font.isType3 && TEX_EN_DASHES.has(code) ? "–" : "−"
}

export const characterOf = (evidence: Evidence): string => {
  const { code, unmapped, shape, font } = evidence
  const symbol = symbolFor(font.name, code, unmapped)
  if (symbol !== undefined) return symbol
  const text = String.fromCodePoint(code)
  const dash = text !== "-" && (unmapped || MAY_HIDE_MINUS.test(text)) ? dashOf(evidence) : undefined
  if (dash !== undefined) return dash
  if (!NOT_TEXT.test(text)) return text
  if (!hasInk(shape)) return " "
  if (isDot(shape)) return "."
  return (font.isType3 ? texCharacter(code, shape) : undefined) ?? UNKNOWN
}

const LETTER = /\p{L}/u

export type Direction = "left" | "right" | "neutral"

export const directionOf = (text: string): Direction =>
  !LETTER.test(text) ? "neutral" : hasRightToLeft(text) ? "right" : "left"

/** What the common presentation forms expand to: lam-alef, Allah, and a Hebrew letter with its points. */
const EXPANDED_FORM = /^(?:\u0644[\u0622\u0623\u0625\u0627]|\u0627\u0644\u0644\u0647|[\u05D0-\u05F2]\p{M}+)$/u

/**
 * The text of one glyph that stands for several characters. PDFium reverses right-to-left letters one by one, even
 * within a ligature, but expands a presentation form after that, in the right order.
 */
export const ligatureOf = (pieces: ReadonlyArray<string>): string => {
  const text = pieces.join("")
  return (hasRightToLeft(text) && !EXPANDED_FORM.test(text) ? pieces.toReversed().join("") : text).toWellFormed()
}
