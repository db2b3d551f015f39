/** Gives each run its glyphs, undoing what PDFium does to them in order to make lines of text. */
import type { Glyph, TextStyle } from "../../layout/content.ts"
import { type Box, middleX, middleY } from "../../layout/geometry.ts"
import { Alphabet, type Letter } from "./alphabet.ts"
import type { Handle } from "./api.ts"
import { across, along, ASCENT, emsAlong, onPage, upright } from "./baseline.ts"
import { ligatureOf, mirrored } from "./characters.ts"
import type { LoadedPage } from "./file.ts"
import type { Run } from "./runs.ts"
import type { Point } from "./shapes.ts"
import { TextPage } from "./textPage.ts"
import type { Typeface } from "./typeface.ts"

const SPACE = 0x20
const LINE_FEED = 0x0a
/** In ems. */
const SAME_LENGTH = 0.005
/** A glyph that stands for more characters than this is a string of glyphs with no width. */
const MAX_LIGATURE = 32

export const glyphOf = ({ left, top, right, bottom }: Box, text: string, style: TextStyle): Glyph => ({
  left,
  top,
  right,
  bottom,
  text,
  style,
})

export const restyle = (run: Run, style: TextStyle): void => {
  run.style = style
  run.glyphs = run.glyphs.map((glyph) => glyphOf(glyph, glyph.text, style))
}

/** In nominal ems. */
const advanceOf = ({ baseline }: Run, { overhang }: Letter, { x, y }: Point, cell: Box): number => {
  const { turn, stretch, square } = baseline
  if (!square) return 2 * emsAlong(baseline, middleX(cell) - x, middleY(cell) - y)
  const reach = (upright(turn, cell).right - along(turn, x, y)) / stretch
  return overhang !== undefined && Math.abs(reach - overhang.ink) < SAME_LENGTH ? overhang.advance : reach
}

const boxOf = (run: Run, letter: Letter, origin: Point, cell: Box): Box => {
  const { turn, stretch } = run.baseline
  const { size } = run.style
  if (run.typeface.vertical) {
    const { left, top, right } = upright(turn, cell)
    return onPage(turn, { left, top, right, bottom: top + size })
  }
  const left = along(turn, origin.x, origin.y)
  const top = across(turn, origin.x, origin.y) - ASCENT * size
  const advance = Math.max(0, advanceOf(run, letter, origin, cell) * stretch)
  return onPage(turn, { left, top, right: left + advance, bottom: top + size })
}

const isSameBox = (a: Box, b: Box): boolean =>
  a.left === b.left && a.right === b.right && a.top === b.top && a.bottom === b.bottom

const collect = (text: TextPage, runs: ReadonlyMap<Handle, Run>): Set<Run> => {
  const { api } = text.page
  const alphabets = new Map<Typeface, Alphabet>()
  const reordered = new Set<Run>()
  let run: Run | undefined
  let alphabet: Alphabet | undefined
  let lastCell: Box | undefined
  let pieces: Array<string> | undefined
  // PDFium reverses and mirrors whatever follows a right-to-left letter, up to the next left-to-right one.
  let isReversed = false

  for (let index = 0; index < text.count; index++) {
    const code = api.FPDFText_GetUnicode(text.handle, index)
    if (code <= SPACE && api.FPDFText_IsGenerated(text.handle, index)) {
      if (code === LINE_FEED) isReversed = false
      continue
    }
    const object = api.FPDFText_GetTextObject(text.handle, index)
    if (object !== run?.object.handle) {
      run = runs.get(object)
      if (run === undefined) continue
      alphabet = alphabets.get(run.typeface) ?? new Alphabet(text, runs, run, index)
      alphabets.set(run.typeface, alphabet)
      if (alphabet.em !== 1) run.style = { ...run.style, size: run.baseline.size * alphabet.em }
      lastCell = undefined
    }
    if (alphabet === undefined) continue

    const letter = alphabet.letter(code, index, run)
    if (letter.direction !== "neutral") isReversed = letter.direction === "right"
    if (isReversed) reordered.add(run)
    const character = isReversed ? mirrored(letter.text) : letter.text
    const cell = text.cell(index)
    const last = lastCell !== undefined && isSameBox(cell, lastCell) ? run.glyphs.at(-1) : undefined
    lastCell = cell
    if (last !== undefined && (pieces?.length ?? 0) < MAX_LIGATURE) {
      pieces = [...(pieces ?? [last.text]), character]
      run.glyphs[run.glyphs.length - 1] = glyphOf(last, ligatureOf(pieces), run.style)
      continue
    }
    pieces = undefined
    run.glyphs.push(glyphOf(boxOf(run, letter, text.origin(index), cell), character, run.style))
    if (letter.unmapped) run.unmapped++
  }
  return reordered
}

export const addGlyphs = (page: LoadedPage, runs: ReadonlyArray<Run>): void => {
  if (runs.length === 0) return
  const text = new TextPage(page)
  const reordered = collect(text, new Map(runs.map((run) => [run.object.handle, run])))
  text.close()
  for (const { glyphs, style } of reordered) {
    glyphs.sort((a, b) => upright(style.turn, a).left - upright(style.turn, b).left)
  }
}
