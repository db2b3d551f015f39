/** Gives each run its glyphs, undoing what PDFium does to them in order to make lines of text. */
import { asShown, upright } from "../../../layout/frame.ts"
import { type Glyph, glyphOf, type TextStyle } from "../../../layout/content.ts"
import { middleX, middleY } from "../../../layout/geometry.ts"
import { Alphabet, type Letter } from "./alphabet.ts"
import type { Handle } from "../api.ts"
import { across, along, ASCENT, emsAlong } from "./baseline.ts"
import { ligatureOf, mirrored } from "./characters.ts"
import type { LoadedPage } from "../file.ts"
import { isMirrored, type Run } from "./runs.ts"
import { type Place, TextPage } from "./textPage.ts"
import type { Typeface } from "./typeface.ts"

const SPACE = 0x20
const LINE_FEED = 0x0a
/** In ems. */
const SAME_LENGTH = 0.005
/** A glyph that stands for more characters than this is a string of glyphs with no width. */
const MAX_LIGATURE = 32

export const restyle = (run: Run, style: TextStyle): void => {
  run.style = style
  run.glyphs = run.glyphs.map((glyph) => glyphOf(glyph, glyph.text, style))
}

/** In points. */
const advanceOf = ({ baseline }: Run, overhang: Letter["overhang"], place: Place): number => {
  const { turn, stretch, square } = baseline
  if (!square) return 2 * stretch * emsAlong(baseline, middleX(place) - place.x, middleY(place) - place.y)
  const reach = upright(place, turn).right - along(turn, place.x, place.y)
  const endsAtInk = overhang !== undefined && Math.abs(reach / stretch - overhang.ink) < SAME_LENGTH
  return endsAtInk ? overhang.advance * stretch : reach
}

const glyphAt = (place: Place, text: string, overhang: Letter["overhang"], run: Run): Glyph => {
  const { style } = run
  const { turn, size } = style
  if (run.typeface.vertical) {
    const cell = upright(place, turn)
    return glyphOf(asShown({ ...cell, bottom: cell.top + size }, turn), text, style)
  }
  const left = along(turn, place.x, place.y)
  const top = across(turn, place.x, place.y) - (isMirrored(run) ? 1 - ASCENT : ASCENT) * size
  const glyph = {
    left,
    top,
    right: left + Math.max(0, advanceOf(run, overhang, place)),
    bottom: top + size,
    text,
    style,
  }
  return turn === 0 ? glyph : glyphOf(asShown(glyph, turn), text, style)
}

const collect = (text: TextPage, runs: ReadonlyMap<Handle, Run>): Set<Run> => {
  const { api } = text.page
  const alphabets = new Map<Typeface, Alphabet>()
  const reordered = new Set<Run>()
  let run: Run | undefined
  let alphabet: Alphabet | undefined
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
      alphabet = alphabets.get(run.typeface)
      if (alphabet === undefined) alphabets.set(run.typeface, (alphabet = new Alphabet(text, runs, run, index)))
      if (alphabet.em !== 1) run.style = { ...run.style, size: run.baseline.size * alphabet.em }
    }
    if (alphabet === undefined) continue

    const last = text.moveTo(index) ? undefined : run.glyphs.at(-1)
    const letter = alphabet.letter(code, index, run)
    if (letter.direction !== "neutral") isReversed = letter.direction === "right"
    if (isReversed) reordered.add(run)
    const character = isReversed ? mirrored(letter.text) : letter.text
    if (last !== undefined && (pieces?.length ?? 0) < MAX_LIGATURE) {
      pieces = [...(pieces ?? [last.text]), character]
      // The advance of one of its letters says nothing about a ligature's.
      run.glyphs[run.glyphs.length - 1] = glyphAt(text.place, ligatureOf(pieces), undefined, run)
      continue
    }
    pieces = undefined
    if (letter.unmapped && !run.style.unmapped) restyle(run, { ...run.style, unmapped: true })
    run.glyphs.push(glyphAt(text.place, character, letter.overhang, run))
  }
  return reordered
}

export const addGlyphs = (page: LoadedPage, runs: ReadonlyArray<Run>): void => {
  if (runs.length === 0) return
  const text = new TextPage(page)
  const byHandle = new Map<Handle, Run>()
  for (const run of runs) byHandle.set(run.object.handle, run)
  const reordered = collect(text, byHandle)
  text.close()
  for (const { glyphs, style } of reordered) {
    glyphs.sort((a, b) => upright(a, style.turn).left - upright(b, style.turn).left)
  }
}
