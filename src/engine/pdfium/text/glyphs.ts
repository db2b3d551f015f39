/** Gives each run its glyphs. */
import { type Glyph, glyphOf, type TextStyle } from "../../../layout/content.ts"
import { asShown } from "../../../layout/frame.ts"
import type { LoadedPage } from "../file.ts"
import type { Heap } from "../memory.ts"
import { learnLetters } from "./alphabet.ts"
import { across, along, ASCENT } from "./baseline.ts"
import { codeCount, firstCode, firstPosition } from "./codes.ts"
import { isMirrored, type Run } from "./runs.ts"

/** A glyph is printed twice to look bold: this many ems from its like, and within this many glyphs. */
const DOUBLE = { distance: 0.07, reach: 7 }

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

/** The glyphs as they would be if the run were upright. */
const setGlyphs = (heap: Heap, run: Run): void => {
  const { words, floats } = heap
  const { object, typeface, baseline, style, glyphs } = run
  const { matrix, turn, stretch, stepX, stepY } = baseline
  const { size } = style
  const ascent = typeface.vertical ? 1 / 2 : isMirrored(run) ? 1 - ASCENT : ASCENT
  const startLeft = along(turn, matrix.e, matrix.f)
  const startTop = across(turn, matrix.e, matrix.f) - ascent * size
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
    // Spaces that stand alone or follow another only make room, and room is measured from the glyphs around it.
    const isSpace = text === " "
    if (isSpace && (wasSpace || count === 1)) continue
    wasSpace = isSpace
    const position = floats[positions + index] ?? 0
    const left = startLeft + stepLeft * position
    if (left >= furthest + near) furthest = left
    else if (isDouble(glyphs, text, left, near)) continue
    const top = startTop + stepTop * position
    glyphs.push({ left, top, right: left + letter.width * stretch, bottom: top + size, text, style })
    unmapped ||= letter.unmapped
  }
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
