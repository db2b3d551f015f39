/** Stores the glyphs of each run. */
import { addTo } from "../../../internal/collections.ts"
import { asShown } from "../../../layout/frame.ts"
import { glyphOf, LONG, SPACE, store } from "../../../layout/glyphs/store.ts"
import type { LoadedPage } from "../file.ts"
import { codeCount, firstCode, firstPosition, originAt } from "../internals.ts"
import { learnLetters } from "../letters/alphabet.ts"
import type { Letter, Typeface } from "../letters/font.ts"
import type { Heap } from "../memory.ts"
import { across, along, ASCENT } from "./baseline.ts"
import { isMirrored, type Run } from "./runs.ts"

/** A glyph is printed twice to look bold: this many ems from its like, and within this many glyphs. */
export const DOUBLE = { distance: 0.07, reach: 7 }

/** TeX sets one beside each change of font in Japanese. */
const NON_JOINER = 0x200c

/** Holds the place of a letter that is about to be learned. */
const PENDING: Letter = { text: "", code: 0, unmapped: false, width: 0 }

const isDouble = (start: number, end: number, text: string, left: number, distance: number): boolean => {
  for (let index = Math.max(start, end - DOUBLE.reach); index < end; index++)
    if (Math.abs(store.left[index]! - left) < distance && store.textAt(index) === text) return true
  return false
}

/**
 * Whether a glyph that is alone in its run only makes room, which is measured from the glyphs around it. The words of
 * an OCR layer are placed too roughly for that, so its spaces count.
 */
const isFiller = (code: number | undefined, { colour }: Run): boolean =>
  code === SPACE ? colour !== "unpainted" : code === NON_JOINER

/** Stores the glyphs as they would be if the run were upright, unless it has codes that are not known yet. */
const setGlyphs = (heap: Heap, run: Run, unknown: Map<Typeface, Array<number>>): boolean => {
  const { words, floats } = heap
  const { object, typeface, baseline } = run
  const { handles } = object
  const { e, f, turn, stretch, stepX, stepY } = baseline
  const { size } = run.style
  const { letters } = typeface
  const ascent = typeface.vertical ? 1 / 2 : isMirrored(run) ? 1 - ASCENT : ASCENT
  const stepLeft = along(turn, stepX, stepY)
  const stepTop = across(turn, stepX, stepY)
  // The objects of a run differ only in the x of their origin, in their container.
  const { a, b } = object.container.matrix
  const shiftLeft = along(turn, a, b)
  const shiftTop = across(turn, a, b)
  const firstX = floats[originAt(object.handle)]!
  const startLeft = along(turn, e, f)
  const startTop = across(turn, e, f) - ascent * size
  const near = DOUBLE.distance * size

  store.reserve(object.codes)
  const { left: lefts, top: tops, right: rights, bottom: bottoms, code: codes, length: start } = store
  let end = start
  let furthest = -Infinity
  let unmapped = false
  let isKnown = true
  for (let member = 0; member < handles.length; member++) {
    const handle = handles[member]!
    const shift = floats[originAt(handle)]! - firstX
    const first = firstCode(heap, handle)
    const positions = firstPosition(heap, handle)
    for (let index = 0, count = codeCount(heap, handle); index < count; index++) {
      const letter = letters[words[first + index]!]
      if (letter === undefined) {
        letters[words[first + index]!] = PENDING
        addTo(unknown, typeface, words[first + index]!)
      }
      if (letter === undefined || letter === PENDING) isKnown = false
      if (letter === undefined || !isKnown) continue
      const { code } = letter
      if (code === SPACE && end > start && codes[end - 1] === SPACE) continue
      const position = index === 0 ? 0 : floats[positions + index]!
      const left = startLeft + shiftLeft * shift + stepLeft * position
      if (left >= furthest + near) furthest = left
      else if (isDouble(start, end, letter.text, left, near)) continue
      const top = startTop + shiftTop * shift + stepTop * position
      lefts[end] = left
      tops[end] = top
      rights[end] = left + letter.width * stretch
      bottoms[end] = top + size
      if (code === LONG) store.longTexts.set(end, letter.text)
      if (letter.unmapped) unmapped = true
      codes[end++] = code
    }
  }
  if (!isKnown) return false
  if (end === start + 1 && isFiller(codes[start], run)) end = start
  store.length = end
  run.place(start, end, unmapped ? { ...run.style, unmapped } : run.style)
  return true
}

export const addGlyphs = (page: LoadedPage, runs: ReadonlyArray<Run>): void => {
  const unknown = new Map<Typeface, Array<number>>()
  store.clear()
  const waiting = runs.filter((run) => !setGlyphs(page.memory.heap, run, unknown))
  for (const [typeface, codes] of unknown) learnLetters(page, typeface, codes, runs)
  for (const run of waiting) setGlyphs(page.memory.heap, run, unknown)
  for (const run of runs) {
    const { turn } = run.baseline
    if (turn !== 0) run.glyphs = run.glyphs.map((glyph) => glyphOf(asShown(glyph, turn), glyph.text, glyph.style))
  }
}
