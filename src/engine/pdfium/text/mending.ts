/** Corrects the glyphs of runs that have replacement text, come from OCR, or are cut off by their cell. */
import { asShown, upright } from "../../../layout/frame.ts"
import { boundsOf, type Box, height, overlapY, width } from "../../../layout/geometry.ts"
import { type Glyph, glyphOf } from "../../../layout/glyphs/store.ts"
import { directionOf, DOT, UNKNOWN } from "../letters/characters.ts"
import type { Allowance } from "../limits.ts"
import { tidy } from "../strings.ts"
import { across, along, ASCENT } from "./baseline.ts"
import { isMirrored, type Run } from "./runs.ts"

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

/** In ems: what is kept free before the next cell's text, so that the two read as columns. */
const CELL_GAP = 0.8
const MAX_EDGES = 50

/**
 * A spreadsheet cuts a long cell off where the next one starts. A word that is cut through is kept whole, so the
 * cell's text is squeezed, or that word's tail would mix with the next cell's first letters.
 */
export const fitClippedCells = (runs: ReadonlyArray<Run>): void => {
  const isNextCell = (index: number, edge: number): boolean =>
    runs
      .slice(index + 1, index + 3)
      .some(
        ({ bounds, style }) =>
          overlapY(bounds, runs[index]!.bounds) > 0 && Math.abs(bounds.left - edge) < style.size / 2,
      )
  const cut = runs.filter(
    ({ bounds, object: { clip } }, index) => bounds.right > clip.right && isNextCell(index, clip.right),
  )
  // PDFium drops a clip that cuts nothing, so the edge is applied to the other cells of its column too.
  const edges = [...new Set(cut.map(({ object }) => object.clip.right))].slice(0, MAX_EDGES)
  if (edges.length === 0) return
  runs.forEach((run, index) => {
    const { bounds, style } = run
    const gap = CELL_GAP * style.size
    const edge = edges.find((x) => bounds.left < x - gap && bounds.right > x - gap && isNextCell(index, x))
    if (edge === undefined || style.turn !== 0 || run.length === 0) return
    const { left, right } = boundsOf(run.glyphs)
    const factor = (edge - gap - left) / (right - left)
    if (!(factor < 1 && factor > 0)) return
    const fitted = (x: number): number => left + factor * (x - left)
    run.glyphs = run.glyphs.map((glyph) => ({ ...glyph, left: fitted(glyph.left), right: fitted(glyph.right) }))
  })
}
