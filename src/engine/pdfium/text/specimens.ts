/** Asks PDFium what a font's codes are, by setting each once in a line of text that is on no page. */
import { hasRightToLeft } from "../../../layout/scripts.ts"
import type { Handle } from "../api.ts"
import type { LoadedPage } from "../file.ts"
import type { Shape } from "./characters.ts"
import { codeCount, firstCode, firstPosition } from "./codes.ts"
import { withTextOf } from "./sheet.ts"
import type { Typeface } from "./typeface.ts"

export interface Specimen {
  /** The font's own code. */
  readonly code: number
  /** In ems. */
  readonly advance: number
  /** The code points that it stands for. None for a space that follows another, which PDFium passes over. */
  readonly characters: Array<number>
  /** The font does not say which character this is. */
  unmapped: boolean
  shape: Shape
}

/** Fonts are measured in thousandths of an em, so at this size no length is rounded. */
const EM = 1000
/** So far apart that a character's place tells its code, though vertical writing moves it by up to an em. */
const PITCH = 4 * EM
const NO_INK: Shape = { start: 0, end: 0, low: 0, high: 0 }

const UNKNOWN_SPECIMEN = {
  advance: 0.5,
  characters: [0xfffd],
  unmapped: true,
  shape: { start: 0, end: 0.5, low: 0, high: 0.7 },
}

/**
 * Sets the codes, notes how far each advances, and then spreads them out. PDFium turns codes into bytes and back, and
 * in a font whose codes vary in length they may not come back the same. The result is then undefined.
 */
const typeset = (
  { api, memory }: LoadedPage,
  line: Handle,
  codes: ReadonlyArray<number>,
): Array<Specimen> | undefined => {
  // One more glyph shows where the last one ends.
  const wanted = [...codes, ...codes.slice(-1)]
  const list = memory.struct(wanted)
  api.FPDFText_SetCharcodes(line, list, wanted.length)
  const { heap } = memory
  const set = heap.words.subarray(firstCode(heap, line))
  const isFaithful = codeCount(heap, line) === wanted.length && wanted.every((code, index) => set[index] === code)
  const positions = heap.floats.subarray(firstPosition(heap, line))
  const specimens = codes.map((code, index) => {
    const advance = ((positions[index + 1] ?? 0) - (positions[index] ?? 0)) / EM
    return { code, advance, characters: [], unmapped: false, shape: NO_INK }
  })
  for (let index = 0; index < codes.length; index++) heap.floats[(list >>> 2) + index] = (index + 1) * PITCH
  api.FPDFText_SetPositions(line, list, codes.length)
  api.free(list)
  return isFaithful ? specimens : undefined
}

const examine = ({ api, memory }: LoadedPage, text: Handle, specimens: Array<Specimen>): void => {
  const at = memory.scratch
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    if (api.FPDFText_IsGenerated(text, index)) continue
    api.FPDFText_GetCharOrigin(text, index, at, at + 8)
    const x = memory.double(0)
    const y = memory.double(1)
    const specimen = specimens[Math.round((x + y) / PITCH)]
    if (specimen === undefined) continue
    specimen.characters.push(api.FPDFText_GetUnicode(text, index))
    specimen.unmapped = api.FPDFText_HasUnicodeMapError(text, index) === 1
    api.FPDFText_GetCharBox(text, index, at, at + 8, at + 16, at + 24)
    specimen.shape = {
      start: (memory.double(0) - x) / EM,
      end: (memory.double(1) - x) / EM,
      low: (memory.double(2) - y) / EM,
      high: (memory.double(3) - y) / EM,
    }
  }
}

const isRightToLeft = ({ characters }: Specimen): boolean => hasRightToLeft(String.fromCharCode(...characters))

export const specimensOf = (page: LoadedPage, typeface: Typeface, codes: ReadonlyArray<number>): Array<Specimen> => {
  const { api } = page
  const line = api.FPDFPageObj_CreateTextObj(page.document, typeface.handle, EM)
  const specimens = typeset(page, line, codes)
  if (specimens) withTextOf(api, [line], (text) => examine(page, text, specimens))
  api.FPDFPageObj_Destroy(line)
  if (codes.length === 1) return specimens ?? codes.map((code) => ({ code, ...UNKNOWN_SPECIMEN }))
  // Beside right-to-left letters, PDFium mirrors brackets and reverses ligatures.
  return specimens && !specimens.some(isRightToLeft)
    ? specimens
    : codes.flatMap((code) => specimensOf(page, typeface, [code]))
}
