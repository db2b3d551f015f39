/** Reads what the glyphs of each text object have in common. */
import type { Glyph, Tag, TextStyle } from "../../../layout/content.ts"
import type { Box } from "../../../layout/geometry.ts"
import type { Handle } from "../api.ts"
import { Baseline } from "./baseline.ts"
import type { LoadedPage } from "../file.ts"
import type { Library } from "../library.ts"
import { type Marks, marksReader } from "./marks.ts"
import { boundsOfObject, inkOf, matrixOf, ObjectType, type PageObject } from "../objects.ts"
import { readTypeface, type Typeface } from "./typeface.ts"
import type { Printing } from "../hidden/visibility.ts"

/** A text object. It is a class for the same reason as `Glyph`. */
export class Run {
  readonly object: PageObject
  readonly typeface: Typeface
  readonly baseline: Baseline
  readonly bounds: Box
  readonly marks: Marks
  readonly colour: Printing["colour"]
  style: TextStyle
  /** Empty for a second printing of an earlier run. */
  glyphs: Array<Glyph> = Array.of() // Not a literal, either.
  /** The later printings of the same text, such as that over its own shadow. */
  reprints: ReadonlyArray<Run> | undefined

  constructor(
    object: PageObject,
    typeface: Typeface,
    baseline: Baseline,
    bounds: Box,
    marks: Marks,
    colour: Printing["colour"],
    style: TextStyle,
  ) {
    this.object = object
    this.typeface = typeface
    this.baseline = baseline
    this.bounds = bounds
    this.marks = marks
    this.colour = colour
    this.style = style
  }
}

const MAX_UNSEEN_OPACITY = 0.04
const Mode = { fill: 0, stroke: 1, both: 2, neither: 3 } as const

const colourOf = (library: Library, { handle, container }: PageObject, mode: number): Run["colour"] => {
  if (mode > Mode.neither) return "mixed"
  if (mode === Mode.neither || container.opacity <= MAX_UNSEEN_OPACITY) return "unpainted"
  const ink = inkOf(library, handle, mode === Mode.stroke ? "stroke" : "fill")
  if (mode === Mode.both) {
    const outline = inkOf(library, handle, "stroke")
    if (outline.colour !== ink.colour || outline.opacity !== ink.opacity) return "mixed"
  }
  return ink.opacity <= MAX_UNSEEN_OPACITY ? "unpainted" : ink.colour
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
    // Some files draw each letter as an object. Sharing a style lets later passes skip from one change to the next.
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
        tag,
      }
    }
    const bounds = boundsOfObject(page, object)
    return new Run(object, typeface, baseline, bounds, marksOf(object.handle), colourOf(page, object, mode), style)
  }

  return objects.filter((object) => object.type === ObjectType.text).map(runOf)
}
