/** What each code of a font comes to on one page. It is worked out at the code's first use, and then looked up. */
import type { Handle } from "../api.ts"
import { characterOf, type Direction, directionOf, type Shape, UNKNOWN } from "./characters.ts"
import type { Run } from "./runs.ts"
import type { TextPage } from "./textPage.ts"
import { declaredAdvance } from "./typeface.ts"

export interface Letter {
  readonly text: string
  readonly direction: Direction
  readonly unmapped: boolean
  /** For a glyph whose ink reaches past its advance, as an italic f does: both lengths, in nominal ems. */
  readonly overhang: { readonly ink: number; readonly advance: number } | undefined
}

/** PDFium's code for a hyphen that ends a line. */
const LINE_END_HYPHEN = 2
/** Unlike glyphs may have these codes, so what one of them comes to is not remembered. */
const SHARED_CODES = new Set([0, LINE_END_HYPHEN, 0xfffd])
/** In the scripts after Cyrillic, one code may stand for glyphs of several widths. */
const LAST_SINGLE_FORM = 0x52f
const MAX_OVERHANG = 0.3

const SAMPLE = { characters: 400, tallShare: 0.8 }
/** The height of tall letters, and the width of wide ones, in a usual font. */
const USUAL = { height: 0.7, width: 0.6 }
const PLAUSIBLE_EM = { min: 0.15, max: 1.6 }

const upperValue = (values: ReadonlyArray<number>): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * SAMPLE.tallShare)] ?? 0

/** How many nominal ems make a true one, judged from the size of the glyphs. */
const trueEm = (shapes: ReadonlyArray<Shape>): number => {
  const height = upperValue(shapes.map(({ low, high }) => high - low))
  const width = upperValue(shapes.map(({ start, end }) => end - start))
  const em = Math.max(height / USUAL.height, width / USUAL.width)
  return em > 0 && (em < PLAUSIBLE_EM.min || em > PLAUSIBLE_EM.max) ? em : 1
}

export class Alphabet {
  /** How many nominal ems make a true one: 1, but for some Type 3 fonts. */
  readonly em: number
  readonly #text: TextPage
  readonly #letters = new Map<number, Letter>()

  /** `first` is the index of the font's first character. */
  constructor(text: TextPage, runs: ReadonlyMap<Handle, Run>, { typeface }: Run, first: number) {
    this.#text = text
    const { api } = text.page
    const shapes: Array<Shape> = []
    const end = typeface.isType3 ? Math.min(text.count, first + SAMPLE.characters) : first
    for (let index = first; index < end; index++) {
      const run = runs.get(api.FPDFText_GetTextObject(text.handle, index))
      const isSample = run?.typeface === typeface && !api.FPDFText_IsGenerated(text.handle, index)
      if (isSample) shapes.push(text.shape(index, run))
    }
    this.em = trueEm(shapes)
  }

  letter(code: number, index: number, run: Run): Letter {
    const known = this.#letters.get(code)
    if (known !== undefined) return known
    if (code === LINE_END_HYPHEN && this.#text.page.api.FPDFText_IsHyphen(this.#text.handle, index)) {
      return { text: "-", direction: "neutral", unmapped: false, overhang: undefined }
    }
    const letter = this.#study(code, index, run)
    if (!SHARED_CODES.has(code)) this.#letters.set(code, letter)
    return letter
  }

  #study(code: number, index: number, run: Run): Letter {
    const { page, handle } = this.#text
    const unmapped = page.api.FPDFText_HasUnicodeMapError(handle, index) === 1
    const shape = this.#text.shape(index, run, this.em)
    const text = characterOf({ code, unmapped, shape, font: run.typeface })
    const ink = shape.end * this.em
    const advance = unmapped || code > LAST_SINGLE_FORM ? 0 : declaredAdvance(page, run.typeface.handle, code)
    const overhangs = advance > 0 && advance < ink && ink - advance <= MAX_OVERHANG
    const isGuess = unmapped && (text === UNKNOWN || text.codePointAt(0) === code)
    return { text, direction: directionOf(text), unmapped: isGuess, overhang: overhangs ? { ink, advance } : undefined }
  }
}
