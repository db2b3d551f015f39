/** Corrects the glyphs of runs that have replacement text, come from OCR, or lie at a slant. */
import { asShown, upright } from "../../../layout/frame.ts"
import { type Glyph, glyphOf } from "../../../layout/glyphs/store.ts"
import { boundsOf, type Box, height, overlapY, width } from "../../../layout/geometry.ts"
import type { Allowance } from "../limits.ts"
import { across, along, ASCENT } from "./baseline.ts"
import { directionOf, DOT, UNKNOWN } from "./characters.ts"
import { isMirrored, type Run } from "./runs.ts"
import type { Point } from "../shapes.ts"
import { tidy } from "../strings.ts"

/** In ems. */
const SAME_BASELINE = 0.3

/** How much of the gap after an OCR word may be the word's own: a share of its width, and of its size. */
const OCR_SHORTFALL = { ofWidth: 0.25, ofSize: 0.4 }

/** The share of its width by which an OCR word may run over the next. */
const OCR_OVERRUN = 0.8

const HALF_TURNED = [2, 3, 0, 1] as const

/** The pieces share the line in proportion to their lengths. */
const spread = (text: string, line: Box, { style }: Run): Array<Glyph> => {
  const words = text.split(/([\s\p{Cc}])|(?<=\.)(?=\.)/u).filter(Boolean)
  const unit = width(line) / text.length
  let left = line.left
  return (directionOf(text) === "right" ? words.toReversed() : words).map((word) => {
    const box = { ...line, left, right: left + unit * word.length }
    left = box.right
    return glyphOf(asShown(box, style.turn), tidy(word) || " ", style)
  })
}

/** Puts the text that the file gives for some runs in the place of their glyphs, along the first line they take up. */
export const applyReplacements = (runs: ReadonlyArray<Run>, allowance: Allowance): void => {
  const replaced = runs.filter((run) => run.marks.replacement !== undefined)
  for (const [replacement, members] of Map.groupBy(replaced, (run) => run.marks.replacement)) {
    const [first] = members
    if (replacement === undefined || first === undefined) continue
    if (!allowance.characters.spend(replacement.text.length)) return
    const { turn, size } = first.style
    const { e: x, f: y } = first.baseline
    const top = across(turn, x, y) - ASCENT * size
    const start = { left: along(turn, x, y), top, right: along(turn, x, y), bottom: top + size }
    const inks = members.map((run) => upright(run.bounds, turn)).filter((ink) => overlapY(ink, start) > 0)
    const { left, right } = boundsOf([start, ...inks])
    // InDesign gives the dots of a leader the text U+FFFD.
    const areDots = inks.length > 0 && height(boundsOf(inks)) <= DOT.maxSide * size
    const text = areDots ? replacement.text.replaceAll(UNKNOWN, ".") : replacement.text
    for (const run of members) run.glyphs = []
    first.style = { ...first.style, unmapped: false }
    first.glyphs = spread(text, { ...start, left, right }, first)
  }
}

/**
 * OCR starts each word in its place, but often sets it too narrow, which opens gaps like those between columns, or
 * too wide, which shuffles its letters with those of the next.
 */
export const fitOcrWords = (runs: ReadonlyArray<Run>): void => {
  const words = runs.filter(({ style, length }) => style.ocr && length > 0)
  words.forEach((run, index) => {
    const next = words[index + 1]?.glyphs[0]
    if (next === undefined || run.glyphs.findIndex(({ text }) => text === " ") !== run.glyphs.length - 1) return
    const { turn, size } = run.style
    const [word, after] = [upright(boundsOf(run.glyphs), turn), upright(next, turn)]
    const gap = after.left - word.right
    const shortfall = OCR_SHORTFALL.ofWidth * width(word) + OCR_SHORTFALL.ofSize * size
    if (gap <= -OCR_OVERRUN * width(word) || gap > shortfall || width(word) === 0 || overlapY(word, after) < size / 2)
      return
    const fitted = (x: number): number => x + (gap * (x - word.left)) / width(word)
    run.glyphs = run.glyphs.map((glyph) => {
      const { left, top, right, bottom } = upright(glyph, turn)
      return glyphOf(asShown({ left: fitted(left), top, right: fitted(right), bottom }, turn), glyph.text, run.style)
    })
  })
}

/** OCR writes a right-to-left word in reading order, and mirrors it so that each letter falls in its place. */
export const unmirrorOcrWords = (runs: ReadonlyArray<Run>): void => {
  const words = runs.filter((run) => run.style.ocr && isMirrored(run))
  if (!words.some(({ glyphs }) => glyphs.some(({ text }) => directionOf(text) === "right"))) return
  for (const run of words) run.restyle({ turn: HALF_TURNED[run.style.turn] })
}

/** Swings slanted text about its start onto the nearest axis, where its glyphs touch and so make words. */
export const straighten = (runs: ReadonlyArray<Run>): void => {
  let pivot: Point | undefined
  for (const run of runs) {
    if (!run.baseline.oblique || run.typeface.vertical) continue
    const { baseline } = run
    const { turn, stretch } = baseline
    const { size } = run.style
    const [cos, sin] = [baseline.a / stretch, baseline.b / stretch]
    const isOnLine = ({ x, y }: Point) =>
      Math.abs((baseline.f - y) * cos - (baseline.e - x) * sin) < SAME_BASELINE * size
    if (pivot === undefined || !isOnLine(pivot)) pivot = { x: baseline.e, y: baseline.f }
    const start = along(turn, pivot.x, pivot.y)
    const top = across(turn, pivot.x, pivot.y) - ASCENT * size
    run.glyphs = run.glyphs.map((glyph) => {
      const box = upright(glyph, turn)
      const left = start + (box.left - start) / along(turn, cos, sin)
      return glyphOf(asShown({ left, top, right: left + width(box), bottom: top + size }, turn), glyph.text, run.style)
    })
  }
}
