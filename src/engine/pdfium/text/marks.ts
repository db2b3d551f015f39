/** Reads the marked content that a text object lies in. */
import { asBuffer } from "../../../internal/bytes.ts"
import type { Handle } from "../api.ts"
import { isMarked } from "../internals.ts"
import type { Library } from "../library.ts"

/** Text that the file gives in place of what the glyphs say. One may span several objects. */
export interface Replacement {
  readonly text: string
}

export interface Marks {
  readonly replacement: Replacement | undefined
  /** Names the optional-content layers that the object is in. Empty for none. */
  readonly layers: string
}

const MAX_DEPTH = 64
const UNKNOWN = 0
const STRING = 3
const UNMARKED: Marks = { replacement: undefined, layers: "" }

const BYTE_ORDER_MARKS = { feff: "utf-16be", fffe: "utf-16le", efbbbf: "utf-8" }
/** The codes from 0x80 of PDF's own encoding. Its other letters are those of Latin-1. */
const PDF_DOC = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\uFFFD€"

const DECODERS = Object.entries(BYTE_ORDER_MARKS).map(([mark, name]) => ({ mark, decoder: new TextDecoder(name) }))

const decode = (bytes: Uint8Array): string => {
  const start = asBuffer(bytes).toString("hex", 0, 3)
  return (
    DECODERS.find(({ mark }) => start.startsWith(mark))?.decoder.decode(bytes) ??
    asBuffer(bytes)
      .toString("latin1")
      .replaceAll(/[\x80-\xa0]/g, (code) => PDF_DOC.charAt(code.charCodeAt(0) - 0x80))
  )
}

export const marksReader = ({ api, memory }: Library): ((object: Handle) => Marks) => {
  const known = new Map<Handle, Marks>()
  const actualText = memory.constant("ActualText")
  const layerName = memory.constant("Name")
  const memberLayers = memory.constant("OCGs")

  const parameter = (mark: Handle, key: number): string | undefined =>
    api.FPDFPageObjMark_GetParamValueType(mark, key) === STRING
      ? decode(memory.bytes(memory.sized((...out) => api.FPDFPageObjMark_GetParamBlobValue(mark, key, ...out))))
      : undefined

  const within = (outer: Marks, mark: Handle): Marks => {
    const text = parameter(mark, actualText)
    // A rule that combines layers has no name.
    const isRule = api.FPDFPageObjMark_GetParamValueType(mark, memberLayers) !== UNKNOWN
    const layer = isRule ? String(mark) : parameter(mark, layerName)
    if (text === undefined && layer === undefined) return outer
    return {
      replacement: outer.replacement ?? (text ? { text } : undefined),
      layers: layer === undefined ? outer.layers : `${outer.layers}/${layer}`,
    }
  }

  return (object) => {
    let marks = UNMARKED
    if (!isMarked(memory.heap, object)) return marks
    for (let index = 0, count = Math.min(MAX_DEPTH, api.FPDFPageObj_CountMarks(object)); index < count; index++) {
      const mark = api.FPDFPageObj_GetMark(object, index)
      marks = known.get(mark) ?? within(marks, mark)
      known.set(mark, marks)
    }
    return marks
  }
}
