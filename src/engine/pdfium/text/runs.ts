/** Reads what the glyphs of each text object have in common. */
import type { Tag, TextStyle } from "../../../layout/word.ts"
import type { Box } from "../../../layout/geometry.ts"
import { Kind, KINDS } from "../../../layout/glyphs/characters.ts"
import { type Glyph, LONG, SPACE, type Span, store } from "../../../layout/glyphs/store.ts"
import type { Handle } from "../api.ts"
import type { LoadedPage } from "../file.ts"
import type { Printing } from "../hidden/visibility.ts"
import type { Typeface } from "../letters/font.ts"
import { readTypeface } from "../letters/typeface.ts"
import type { Library } from "../library.ts"
import { inkOf, matrixOf, ObjectType, type PageObject } from "../objects.ts"
import { Baseline } from "./baseline.ts"
import { type Marks, marksReader } from "./marks.ts"

/** A text object, or several that were joined, with the span of its glyphs. */
export class Run implements Span {
  start = 0
  end = 0
  /** The later printings of the same text, such as that over its own shadow. They have no glyphs of their own. */
  reprints: Array<Run> | undefined
  #glyphs: ReadonlyArray<Glyph> | undefined

  declare readonly object: PageObject
  declare readonly bounds: Box
  declare readonly typeface: Typeface
  declare readonly baseline: Baseline
  declare readonly marks: Marks
  declare readonly colour: Printing["colour"]
  declare readonly isFaint: boolean
  /** It is drawn through a soft mask, or blended with what lies beneath. */
  declare readonly isMasked: boolean
  declare style: TextStyle

  constructor(object: PageObject, typeface: Typeface, baseline: Baseline, marks: Marks, look: Look, style: TextStyle) {
    this.object = object
    this.bounds = object.bounds
    this.typeface = typeface
    this.baseline = baseline
    this.marks = marks
    this.colour = look.colour
    this.isFaint = look.isFaint
    this.isMasked = look.isMasked
    this.style = style
  }

  get length(): number {
    return this.end - this.start
  }

  /** As in "XXXX". A row of dots or underscores does not count. */
  get isOneGlyphRepeated(): boolean {
    const code = store.code[this.start]!
    for (let index = this.start + 1; index < this.end; index++)
      if (store.code[index] !== code && store.code[index] !== SPACE) return false
    return (
      this.length > 1 &&
      store.code[this.start + 1] === code &&
      code !== SPACE &&
      code !== LONG &&
      KINDS[code] !== Kind.filler
    )
  }

  /** As objects, which are made on first use. Only the few runs that need mending should be asked. */
  get glyphs(): ReadonlyArray<Glyph> {
    return (this.#glyphs ??= store.list(this))
  }

  set glyphs(glyphs: ReadonlyArray<Glyph>) {
    ;({ start: this.start, end: this.end } = store.add(glyphs))
    this.#glyphs = glyphs
  }

  /** Takes these stored glyphs for its own, and gives them a style. */
  place(start: number, end: number, style: TextStyle): void {
    this.start = start
    this.end = end
    this.style = style
    this.#glyphs = undefined
    if (end > start) store.styleId.fill(store.idOf(style), start, end)
  }

  restyle(change: Partial<TextStyle>): void {
    this.place(this.start, this.end, { ...this.style, ...change })
  }
}

export const glyphCount = (runs: ReadonlyArray<Run>): number => runs.reduce((sum, run) => sum + run.length, 0)

const MAX_UNSEEN_OPACITY = 0.04
/** Faint ink is this translucent, or pale in every channel. White is not faint: it is used on dark shading. */
const FAINT = { opacity: 0.6, minLevel: 0x99, maxLevel: 0xf4 }
const Mode = { fill: 0, stroke: 1, both: 2, neither: 3 } as const

type Look = Pick<Run, "colour" | "isFaint" | "isMasked">
const MIXED: Look = { colour: "mixed", isFaint: false, isMasked: false }
const UNPAINTED: Look = { colour: "unpainted", isFaint: false, isMasked: false }

const lookOf = (library: Library, { handle, container }: PageObject, mode: number): Look => {
  if (mode > Mode.neither) return MIXED
  if (mode === Mode.neither || container.opacity <= MAX_UNSEEN_OPACITY) return UNPAINTED
  const { colour, opacity } = inkOf(library, handle, mode === Mode.stroke ? "stroke" : "fill")
  if (mode === Mode.both) {
    const outline = inkOf(library, handle, "stroke")
    if (outline.colour !== colour || outline.opacity !== opacity) return MIXED
  }
  if (opacity <= MAX_UNSEEN_OPACITY) return UNPAINTED
  const level = Math.min(colour >> 16, (colour >> 8) & 0xff, colour & 0xff)
  const isPale = level >= FAINT.minLevel && level <= FAINT.maxLevel
  // PDFium counts translucent ink as transparency too.
  const isMasked = opacity === 1 && library.api.FPDFPageObj_HasTransparency(handle) !== 0
  return { colour, isFaint: isPale || opacity * container.opacity <= FAINT.opacity, isMasked }
}

/** Type 3 fonts often flip their glyphs back, so their matrix does not tell. */
export const isMirrored = ({ baseline, typeface }: Run): boolean => baseline.flipped && !typeface.isType3

export const readRuns = (
  page: LoadedPage,
  objects: ReadonlyArray<PageObject>,
  tagOf: (object: PageObject) => Tag | undefined,
): Array<Run> => {
  const { api, memory } = page
  // What the codes of a Type 3 font come to depends on how the page uses it.
  const pageOnly = new Map<Handle, Typeface>()
  const marksOf = marksReader(page)

  const typefaceOf = (object: Handle): Typeface => {
    const font = api.FPDFTextObj_GetFont(object)
    let typeface = page.typefaces.get(font) ?? pageOnly.get(font)
    if (typeface === undefined) {
      typeface = readTypeface(page, font)
      const known = typeface.isType3 ? pageOnly : page.typefaces
      known.set(font, typeface)
    }
    return typeface
  }

  let style: TextStyle | undefined
  const runOf = (object: PageObject): Run => {
    const typeface = typefaceOf(object.handle)
    const matrix = matrixOf(page, object)
    api.FPDFTextObj_GetFontSize(object.handle, memory.scratch)
    const baseline = new Baseline(matrix, memory.float(0), typeface.vertical)
    const mode = api.FPDFTextObj_GetTextRenderMode(object.handle)
    const tag = tagOf(object)
    const bold = typeface.bold || mode === Mode.both
    const { size, turn } = baseline
    // Sharing a style lets later passes skip from one change to the next.
    if (
      style?.font !== typeface.handle ||
      style.size !== size ||
      style.turn !== turn ||
      style.bold !== bold ||
      style.tag !== tag
    ) {
      style = {
        size,
        font: typeface.handle,
        unmapped: false,
        bold,
        monospace: typeface.monospace,
        turn,
        ocr: false,
        struck: false,
        tag,
      }
    }
    return new Run(object, typeface, baseline, marksOf(object.handle), lookOf(page, object, mode), style)
  }

  return objects.filter((object) => object.type === ObjectType.text).map(runOf)
}
