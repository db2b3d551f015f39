/** Builds pages from text and positions. Every character is half an em wide, or a whole em if it is CJK. */
import type { PageContent } from "../../src/layout/content.ts"
import type { TextStyle, Turn } from "../../src/layout/word.ts"
import { asShown } from "../../src/layout/frame.ts"
import type { Box } from "../../src/layout/geometry.ts"
import { type Glyph, store } from "../../src/layout/glyphs/store.ts"
import { wordsFromGlyphs } from "../../src/layout/glyphs/words.ts"
import { layOut } from "../../src/layout/page.ts"
import type { Word } from "../../src/layout/word.ts"

export const box = (left: number, top: number, right: number, bottom: number): Box => ({ left, top, right, bottom })

export const styleOf = (style: Partial<TextStyle> = {}): TextStyle => ({
  size: 10,
  font: 0,
  unmapped: false,
  bold: false,
  monospace: false,
  turn: 0,
  ocr: false,
  tag: undefined,
  ...style,
})

export interface Setting extends Partial<TextStyle> {
  /** Extra room after each character, in points. */
  readonly tracking?: number
}

/** One line of glyphs with drawn spaces, from left to right. */
export const text = (content: string, left: number, top: number, { tracking = 0, ...rest }: Setting = {}): Glyph[] => {
  const style = styleOf(rest)
  let x = left
  return Array.from(content, (character) => {
    const advance = character >= "\u2e80" && character < "\ud800" ? style.size : style.size / 2
    const glyph = { ...box(x, top, x + advance, top + style.size), text: character, style }
    x += advance + tracking
    return glyph
  })
}

/** Lines under one another, 1.2 em apart. An empty string leaves a blank line. */
export const lines = (contents: readonly string[], left: number, top: number, setting: Setting = {}): Glyph[] =>
  contents.flatMap((content, index) => text(content, left, top + index * 1.2 * (setting.size ?? 10), setting))

export const words = (content: string, left: number, top: number, setting: Setting = {}): Word[] => [
  ...page({ glyphs: text(content, left, top, setting) }).words,
]

export type Parts = Partial<PageContent> & { readonly glyphs?: readonly Glyph[] }

/** A Letter page that holds only what is given. */
export const page = ({ glyphs = [], ...parts }: Parts = {}): PageContent => {
  const art = { rules: [], fills: [], drawings: [], images: [], links: [], fields: [], comments: [] }
  const content = { width: 612, height: 792, ...art, hiddenCharacters: 0, garbledCharacters: 0, ...parts }
  store.clear()
  return { words: wordsFromGlyphs(store.add(glyphs), content), ...content }
}

/** The rules of a full grid with these edges. */
export const grid = (xs: readonly number[], ys: readonly number[]): Box[] => [
  ...xs.map((x) => box(x - 0.25, Math.min(...ys), x + 0.25, Math.max(...ys))),
  ...ys.map((y) => box(Math.min(...xs), y - 0.25, Math.max(...xs), y + 0.25)),
]

/** A repeatable source of random choices (the Park-Miller generator). */
export const seeded = (seed: number) => {
  const modulus = 2 ** 31 - 1
  let state = ((seed + 1) * 2_654_435) % modulus
  const next = () => (state = (state * 48_271) % modulus) / modulus
  /** A whole number from `low` to `high`, both included. */
  const between = (low: number, high: number) => low + Math.floor(next() * (high - low + 1))
  const pick = <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)] as T
  return { next, between, pick }
}

/** Upright glyphs as they lie when their text runs in the direction `turn` on a Letter page. */
export const turned = (glyphs: readonly Glyph[], turn: Turn): Glyph[] =>
  glyphs.map((glyph) => ({ ...glyph, ...asShown(glyph, turn, page()), style: { ...glyph.style, turn } }))

/** Right-to-left letters and spaces, given in reading order, on a line that ends at `right`. */
export const fromRight = (content: string, right: number, top: number): Glyph[] =>
  text(Array.from(content).reverse().join(""), right - 5 * content.length, top)

/** The Markdown of a page that holds these glyphs, drawn in this order. */
export const markdown = (glyphs: ReadonlyArray<readonly Glyph[]>, parts: Partial<PageContent> = {}): string =>
  layOut(page({ glyphs: glyphs.flat(), ...parts })).markdown
