/** Gives each run its glyphs. */
import { Glyph, glyphOf, type TextStyle } from "../../../layout/content.ts"
import { asShown } from "../../../layout/frame.ts"
import type { LoadedPage } from "../file.ts"
import type { Heap } from "../memory.ts"
import { learnLetters } from "./alphabet.ts"
import { across, along, ASCENT } from "./baseline.ts"
import { codeCount, firstCode, firstPosition } from "../internals.ts"
import { isMirrored, type Run } from "./runs.ts"

/** A glyph is printed twice to look bold: this many ems from its like, and within this many glyphs. */
export const DOUBLE = { distance: 0.07, reach: 7 }

/** TeX sets one beside each change of font in Japanese. */
const NON_JOINER = "\u200c"

export const restyle = (run: Run, style: TextStyle): void => {
  run.style = style
  run.glyphs = run.glyphs.map((glyph) => glyphOf(glyph, glyph.text, style))
}

export const glyphCount = (runs: ReadonlyArray<Run>): number => runs.reduce((sum, run) => sum + run.glyphs.length, 0)

export const glyphsOf = (runs: ReadonlyArray<Run>): Array<Glyph> => {
  // A list that grows by the glyph is copied many times over.
  const all: Array<Glyph> = []
  all.length = glyphCount(runs)
  let end = 0
  runs.forEach(({ glyphs }) => glyphs.forEach((glyph) => (all[end++] = glyph)))
  return all
}

const isDouble = (glyphs: ReadonlyArray<Glyph>, text: string, left: number, distance: number): boolean =>
  glyphs.slice(-DOUBLE.reach).some((glyph) => glyph.text === text && Math.abs(glyph.left - left) < distance)

/**
 * Whether a glyph that is alone in its run only makes room, which is measured from the glyphs around it. The words of
 * an OCR layer are placed too roughly for that, so its spaces count.
 */
const isFiller = ({ text }: Glyph, { colour }: Run): boolean =>
  text === " " ? colour !== "unpainted" : text === NON_JOINER

/** The glyphs as they would be if the run were upright. */
const setGlyphs = (heap: Heap, run: Run): void => {
  const { words, floats } = heap
  const { object, typeface, baseline, style, glyphs } = run
  const { e, f, turn, stretch, stepX, stepY } = baseline
  const { size } = style
  const ascent = typeface.vertical ? 1 / 2 : isMirrored(run) ? 1 - ASCENT : ASCENT
  const startLeft = along(turn, e, f)
  const startTop = across(turn, e, f) - ascent * size
  const stepLeft = along(turn, stepX, stepY)
  const stepTop = across(turn, stepX, stepY)
  const near = DOUBLE.distance * size
  const codes = firstCode(heap, object.handle)
  const positions = firstPosition(heap, object.handle)
  let furthest = -Infinity
  let wasSpace = false
  let unmapped = false
  for (let index = 0, count = codeCount(heap, object.handle); index < count; index++) {
    const letter = typeface.letters[words[codes + index] ?? 0]
    if (letter === undefined) continue
    const { text } = letter
    const isSpace = text === " "
    if (isSpace && wasSpace) continue
    wasSpace = isSpace
    const position = floats[positions + index] ?? 0
    const left = startLeft + stepLeft * position
    if (left >= furthest + near) furthest = left
    else if (isDouble(glyphs, text, left, near)) continue
    const top = startTop + stepTop * position
    glyphs.push(new Glyph(left, top, left + letter.width * stretch, top + size, text, style))
    unmapped ||= letter.unmapped
  }
  if (glyphs.length === 1 && glyphs.every((glyph) => isFiller(glyph, run))) run.glyphs = []
  if (unmapped) restyle(run, { ...style, unmapped })
}

export const addGlyphs = (page: LoadedPage, runs: ReadonlyArray<Run>): void => {
  learnLetters(page, runs)
  const { heap } = page.memory
  for (const run of runs) {
    setGlyphs(heap, run)
    const { turn } = run.baseline
    if (turn !== 0) run.glyphs = run.glyphs.map((glyph) => glyphOf(asShown(glyph, turn), glyph.text, glyph.style))
  }
}
