/**
 * The glyphs of the page being read, in typed arrays that every page reuses. A thread reads one page at a time, and
 * nothing refers to a glyph once the page's words are made.
 *
 * Passes that see every glyph read the arrays. The few lines that need rewriting, for an accent or a superscript, are
 * listed as objects and stored again.
 */
import type { TextStyle } from "../word.ts"
import type { Box } from "../geometry.ts"

/**
 * The box is the glyph's advance along the line, and one em across it: 0.8 above the baseline and 0.2 below. So
 * the glyphs of a word touch, and those of a line share their edges.
 */
export interface Glyph extends Box {
  /** One character, a ligature's several, a space that the file draws, or U+FFFD where no code can be had. */
  readonly text: string
  readonly style: TextStyle
}

export const glyphOf = ({ left, top, right, bottom }: Box, text: string, style: TextStyle): Glyph => ({
  left,
  top,
  right,
  bottom,
  text,
  style,
})

/** The stored glyphs from `start` up to `end`. */
export interface Span {
  readonly start: number
  readonly end: number
}

export const SPACE = 0x20
/** In place of the code of a glyph whose text is not one UTF-16 unit. */
export const LONG = 0xffff

export const codeOf = (text: string): number => (text.length === 1 ? text.charCodeAt(0) : LONG)

/** More than nearly any page has. */
const CAPACITY = 1 << 14
const COLUMNS = ["left", "top", "right", "bottom", "code", "styleId"] as const

class GlyphStore {
  length = 0
  left = new Float64Array(CAPACITY)
  top = new Float64Array(CAPACITY)
  right = new Float64Array(CAPACITY)
  bottom = new Float64Array(CAPACITY)
  code = new Uint16Array(CAPACITY)
  /** An index into `styles`. Neighbours that share a style have the same. */
  styleId = new Uint32Array(CAPACITY)
  styles: Array<TextStyle> = []
  /** By index, for the glyphs whose code is `LONG`. */
  readonly longTexts = new Map<number, string>()

  clear(): void {
    this.length = 0
    this.styles = []
    this.longTexts.clear()
    if (this.code.length > CAPACITY) this.#resize(CAPACITY)
  }

  /** Makes room for so many more. This may replace the arrays. */
  reserve(count: number): void {
    if (this.length + count > this.code.length) this.#resize(2 * (this.length + count))
  }

  idOf(style: TextStyle): number {
    return (this.styles.at(-1) === style ? this.styles.length : this.styles.push(style)) - 1
  }

  textAt(index: number): string {
    const code = this.code[index]!
    return code === LONG ? this.longTexts.get(index)! : String.fromCharCode(code)
  }

  styleAt(index: number): TextStyle {
    return this.styles[this.styleId[index]!]!
  }

  at(index: number): Glyph {
    const box = {
      left: this.left[index]!,
      top: this.top[index]!,
      right: this.right[index]!,
      bottom: this.bottom[index]!,
    }
    return glyphOf(box, this.textAt(index), this.styleAt(index))
  }

  list({ start, end }: Span): Array<Glyph> {
    const list: Array<Glyph> = []
    for (let index = start; index < end; index++) list.push(this.at(index))
    return list
  }

  add(list: ReadonlyArray<Glyph>): Span {
    this.reserve(list.length)
    const start = this.length
    for (const { left, top, right, bottom, text, style } of list) {
      const index = this.length++
      this.left[index] = left
      this.top[index] = top
      this.right[index] = right
      this.bottom[index] = bottom
      this.styleId[index] = this.idOf(style)
      if ((this.code[index] = codeOf(text)) === LONG) this.longTexts.set(index, text)
    }
    return { start, end: this.length }
  }

  /** The spans as one. Their glyphs are copied unless they already lie in a row. */
  join(spans: ReadonlyArray<Span>): Span {
    const rows: Array<{ start: number; end: number }> = []
    for (const { start, end } of spans) {
      const last = rows.at(-1)
      if (last?.end === start) last.end = end
      else if (end > start) rows.push({ start, end })
    }
    if (rows.length === 1) return rows[0]!
    const first = this.length
    for (const { start, end } of rows) {
      this.reserve(end - start)
      for (const column of COLUMNS) this[column].copyWithin(this.length, start, end)
      for (let index = start; index < end; index++, this.length++)
        if (this.code[index] === LONG) this.longTexts.set(this.length, this.textAt(index))
    }
    return { start: first, end: this.length }
  }

  /** Splits a span wherever the style changes. */
  byStyle({ start, end }: Span): Array<Span> {
    const { styleId } = this
    const spans: Array<Span> = []
    for (let first = start, index = start + 1; index <= end; index++)
      if (index === end || styleId[index] !== styleId[first]) spans.push({ start: first, end: (first = index) })
    return spans
  }

  #resize(capacity: number): void {
    for (const column of COLUMNS) {
      const resized = new (this[column].constructor as Float64ArrayConstructor)(capacity)
      resized.set(this[column].subarray(0, this.length))
      Object.assign(this, { [column]: resized })
    }
  }
}

export const store = new GlyphStore()
