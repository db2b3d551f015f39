/** Asks PDFium what a font's codes are, by setting each once in a line of text that is on no page. */
import { hasRightToLeft } from "../../../layout/scripts.ts"
import type { Handle } from "../api.ts"
import type { LoadedPage } from "../file.ts"
import { codeCount, firstCode, firstPosition } from "../internals.ts"
import type { Shape } from "./characters.ts"
import { withTextOf } from "./sheet.ts"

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

const MAX_CODE_BYTES = 4
const STROKE = 1
const LAST_CODE_POINT = 0x10ffff
const REPLACEMENT = 0xfffd

const setCodes = ({ api, memory }: LoadedPage, line: Handle, codes: ReadonlyArray<number>): Uint32Array => {
  const list = memory.struct(codes)
  api.FPDFText_SetCharcodes(line, list, codes.length)
  api.free(list)
  const first = firstCode(memory.heap, line)
  return memory.heap.words.subarray(first, first + codeCount(memory.heap, line))
}

/** Sets the codes in a line, and gives how far each advances, in ems. */
const typeset = (page: LoadedPage, line: Handle, codes: ReadonlyArray<number>): Array<number> => {
  // One more glyph shows where the last one ends.
  const wanted = [...codes, ...codes.slice(-1)]
  const set = setCodes(page, line, wanted)
  // PDFium turns codes into bytes and back, and in a font whose codes vary in length they may not come back the same.
  if (wanted.some((code, index) => set[index] !== code)) {
    setCodes(page, line, Array.from({ length: MAX_CODE_BYTES }, () => wanted).flat()).set(wanted)
    // This makes PDFium measure the line again.
    page.api.FPDFPageObj_Transform(line, 1, 0, 0, 1, 0, 0)
  }
  const { heap } = page.memory
  const positions = heap.floats.subarray(firstPosition(heap, line))
  return codes.map((_, index) => ((positions[index + 1] ?? 0) - (positions[index] ?? 0)) / EM)
}

const spreadOut = ({ api, memory }: LoadedPage, line: Handle): void => {
  const places = Array.from({ length: codeCount(memory.heap, line) - 1 }, (_, index) => (index + 1) * PITCH)
  const list = memory.struct(places)
  memory.heap.floats.set(places, list >>> 2)
  api.FPDFText_SetPositions(line, list, places.length)
  api.free(list)
}

const withLine = <A>({ api, document }: LoadedPage, font: Handle, use: (line: Handle) => A): A => {
  const line = api.FPDFPageObj_CreateTextObj(document, font, EM)
  // PDFium passes over a line with no width, such as a column of glyphs that it cannot draw. A stroke gives it some.
  api.FPDFTextObj_SetTextRenderMode(line, STROKE)
  const result = use(line)
  api.FPDFPageObj_Destroy(line)
  return result
}

/** Any codes will do, since those that a font lacks advance by its default. */
const ANY_CODES = [0x41, 0x42]

export const writesDownwards = (page: LoadedPage, font: Handle): boolean =>
  withLine(page, font, (line) => typeset(page, line, ANY_CODES).some((advance) => advance < 0))

const examine = ({ api, memory }: LoadedPage, text: Handle, specimens: Array<Specimen>): void => {
  const at = memory.scratch
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    if (api.FPDFText_IsGenerated(text, index)) continue
    api.FPDFText_GetCharOrigin(text, index, at, at + 8)
    const x = memory.double(0)
    const y = memory.double(1)
    const specimen = specimens[Math.round((x + y) / PITCH)]
    if (specimen === undefined) continue
    // A code with no character is given as it is, and may have four bytes.
    const character = api.FPDFText_GetUnicode(text, index) >>> 0
    specimen.characters.push(character <= LAST_CODE_POINT ? character : REPLACEMENT)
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

const RIGHT_TO_LEFT_MARK = 0x200f

const isRightToLeft = ({ characters }: Specimen): boolean =>
  characters.includes(RIGHT_TO_LEFT_MARK) || hasRightToLeft(String.fromCharCode(...characters))

export const specimensOf = (page: LoadedPage, font: Handle, codes: ReadonlyArray<number>): Array<Specimen> => {
  const specimens = withLine(page, font, (line) => {
    const advances = typeset(page, line, codes)
    const all = codes.map((code, index) => ({
      code,
      advance: advances[index] ?? 0,
      characters: [],
      unmapped: false,
      shape: NO_INK,
    }))
    spreadOut(page, line)
    withTextOf(page.api, [line], (text) => examine(page, text, all))
    return all
  })
  // Beside right-to-left letters, PDFium mirrors brackets and reverses ligatures.
  return codes.length > 1 && specimens.some(isRightToLeft)
    ? codes.flatMap((code) => specimensOf(page, font, [code]))
    : specimens
}
