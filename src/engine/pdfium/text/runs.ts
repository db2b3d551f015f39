/** Reads what the glyphs of each text object have in common. */
import type { Glyph, Tag, TextStyle } from "../../../layout/content.ts"
import type { Box } from "../../../layout/geometry.ts"
import type { Handle } from "../api.ts"
import { type Baseline, baselineOf } from "./baseline.ts"
import type { Library } from "../library.ts"
import { type Marks, marksReader } from "./marks.ts"
import { boundsOfObject, inkOf, matrixOf, ObjectType, type PageObject } from "../objects.ts"
import { readTypeface, type Typeface } from "./typeface.ts"
import type { Printing } from "../hidden/visibility.ts"

/** A text object. */
export interface Run {
  readonly object: PageObject
  readonly typeface: Typeface
  readonly baseline: Baseline
  readonly bounds: Box
  readonly marks: Marks
  readonly colour: Printing["colour"]
  style: TextStyle
  /** Empty when PDFium takes the object for a second printing of one just before it. */
  glyphs: Array<Glyph>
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
export const isMirrored = ({ baseline: { matrix }, typeface }: Run): boolean =>
  matrix.a * matrix.d > matrix.b * matrix.c && !typeface.isType3

export const readRuns = (
  library: Library,
  objects: ReadonlyArray<PageObject>,
  tagOf: (object: PageObject) => Tag | undefined,
): Array<Run> => {
  const { api, memory } = library
  const typefaces = new Map<Handle, Typeface>()
  const marksOf = marksReader(library)

  const typefaceOf = (object: Handle): Typeface => {
    const font = api.FPDFTextObj_GetFont(object)
    let typeface = typefaces.get(font)
    if (typeface === undefined) typefaces.set(font, (typeface = readTypeface(library, font)))
    return typeface
  }

  let style: TextStyle | undefined
  const runOf = (object: PageObject): Run => {
    const typeface = typefaceOf(object.handle)
    const matrix = matrixOf(library, object)
    api.FPDFTextObj_GetFontSize(object.handle, memory.scratch)
    const baseline = baselineOf(matrix, memory.float(0), typeface.vertical)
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
    return {
      object,
      typeface,
      baseline,
      bounds: boundsOfObject(library, object),
      marks: marksOf(object.handle),
      colour: colourOf(library, object, mode),
      style,
      glyphs: [],
    }
  }

  return objects.filter((object) => object.type === ObjectType.text).map(runOf)
}
