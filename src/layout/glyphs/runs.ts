/** Gathers glyphs into runs: stretches of one line with no wide gap, each from left to right. */
import { type Glyph, glyphOf } from "../content.ts"
import { boundsOf, type Box, overlapX, width } from "../geometry.ts"
import { byLeft, rowsOf, shareRow } from "../rows.ts"
import { isBrahmic, isMark, withBrahmicMarksOnLetters } from "./characters.ts"

export type Run = ReadonlyArray<Glyph>

/** In ems: the widest gap within a run. */
const REACH = 1
/** In ems: pieces of a line that are drawn apart but lie this close may be parts of one word. */
const TOUCH = 0.15
/** Text this many times the size of its neighbour is not on the same line, though it is beside it. */
const SIZE_LEAP = 2.2
/** When more than this share of the smaller piece's glyphs land on other glyphs, it is printed over them. */
const OVERPRINT = 0.5

/** A superscript or subscript is at most this share of the size of its line. */
export const SCRIPT_SIZE = 0.9
const CURRENCY = new Set("$€£¥")
/** How many glyphs back a sign may land. */
const FIGURE_END = 4

interface Piece extends Box {
  glyphs: Array<Glyph>
  readonly size: number
}

const alike = (a: number, b: number): boolean => a < b * SIZE_LEAP && b < a * SIZE_LEAP

const follows = (previous: Glyph, glyph: Glyph): boolean => {
  const { size } = glyph.style
  if (glyph.top === previous.top && size === previous.style.size)
    return glyph.left - previous.right < REACH * size && previous.left - glyph.right < REACH * size
  return overlapX(previous, glyph) > -REACH * size && shareRow(previous, glyph) && alike(size, previous.style.size)
}

/** A large initial letter, moved down to size at the start of the line that it begins. */
const asDropCap = (initial: Glyph, next: Glyph): Glyph | undefined => {
  const { size } = next.style
  const hangsBeside =
    initial.bottom > next.bottom + size / 2 &&
    next.top > initial.top - size / 2 &&
    next.top < initial.top + initial.style.size / 2 &&
    Math.abs(next.left - initial.right) < size
  return hangsBeside && /^\p{Lu}\p{L}/u.test(initial.text + next.text)
    ? {
        left: initial.left,
        top: next.top,
        right: next.left,
        bottom: next.bottom,
        text: initial.text,
        style: next.style,
      }
    : undefined
}

/** In a table too narrow for its text, the next column's currency sign is printed on top of a figure. */
const clearOfFigure = (glyph: Glyph, index: number, glyphs: Run): Glyph => {
  if (!CURRENCY.has(glyph.text)) return glyph
  const before = glyphs.slice(Math.max(0, index - FIGURE_END), index)
  if (!before.some((other) => /\d/.test(other.text) && overlapX(other, glyph) > width(glyph) / 3)) return glyph
  const left = boundsOf(before).right + TOUCH * glyph.style.size
  return glyphOf({ left, top: glyph.top, right: left + width(glyph), bottom: glyph.bottom }, glyph.text, glyph.style)
}

const pieceOf = (glyphs: Array<Glyph>, size: number): Piece => {
  // Written out, since `boundsOf` sees boxes of every shape and is several times slower on glyphs.
  let left = Infinity
  let top = Infinity
  let right = -Infinity
  let bottom = -Infinity
  let lastLeft = -Infinity
  let inOrder = true
  for (const glyph of glyphs) {
    inOrder &&= glyph.left >= lastLeft
    lastLeft = glyph.left
    left = Math.min(left, glyph.left)
    top = Math.min(top, glyph.top)
    right = Math.max(right, glyph.right)
    bottom = Math.max(bottom, glyph.bottom)
  }
  return Number.isFinite(left + top + right + bottom)
    ? { left, top, right, bottom, size, glyphs: inOrder ? glyphs : glyphs.map(clearOfFigure).sort(byLeft) }
    : pieceOf(glyphs.map(atOrigin), size)
}

/** The stretches that the file draws in one go, in either direction. */
const piecesOf = (glyphs: Run): Array<Piece> => {
  const pieces: Array<Piece> = []
  let start = 0
  let dropCap: Glyph | undefined
  for (let end = 1; end <= glyphs.length; end++) {
    const last = glyphs[end - 1]
    const next = glyphs[end]
    if (last === undefined || (next !== undefined && follows(last, next))) continue
    const piece = glyphs.slice(start, end)
    if (dropCap) piece.unshift(dropCap)
    dropCap = piece.length === 1 && next ? asDropCap(last, next) : undefined
    if (!dropCap)
      pieces.push(pieceOf(piece.some(isBrahmic) ? withBrahmicMarksOnLetters(piece) : piece, last.style.size))
    start = end
  }
  return pieces
}

/** Text with no usable position is still text. */
const atOrigin = (glyph: Glyph): Glyph => glyphOf({ left: 0, top: 0, right: 0, bottom: 0 }, glyph.text, glyph.style)

/** Accents, joined letters and a superscript over a subscript may overlap. Latin letters, digits and sums do not. */
const clash = (a: Glyph, b: Glyph, lineSize: number): boolean =>
  Math.max(a.style.size, b.style.size) > SCRIPT_SIZE * lineSize &&
  width(a) * width(b) > 0 &&
  /^[a-z\d∑∏∫]+$/i.test(a.text + b.text)

const isOverprinted = (merged: Run, pieces: ReadonlyArray<Piece>): boolean => {
  const inked = merged.filter((glyph) => glyph.text !== " " && !isMark(glyph))
  const lineSize = inked.reduce((largest, { style }) => Math.max(largest, style.size), 0)
  let collisions = 0
  let previous: Glyph | undefined
  for (const glyph of inked) {
    if (previous !== undefined && overlapX(previous, glyph) > Math.min(width(previous), width(glyph)) / 2) {
      if (clash(previous, glyph, lineSize)) return true
      collisions++
    }
    previous = glyph
  }
  const longest = pieces.reduce((length, piece) => Math.max(length, piece.glyphs.length), 0)
  return collisions > 1 && collisions > OVERPRINT * (merged.length - longest)
}

/** Moves the glyphs of pieces that touch into the first of them. */
const fuse = (pieces: ReadonlyArray<Piece>): void => {
  if (pieces.length < 2) return
  const merged: Array<Glyph> = []
  for (const piece of pieces) for (const glyph of piece.glyphs) merged.push(glyph)
  merged.sort(byLeft)
  if (isOverprinted(merged, pieces)) return
  pieces.forEach((piece, index) => (piece.glyphs = index === 0 ? merged : []))
}

/** The runs, in the order in which the file draws them. */
export const runsOf = (glyphs: Run): Array<Run> => {
  const pieces = piecesOf(glyphs)
  // An OCR layer has its words whole, and boxes too rough to tell what touches.
  for (const row of rowsOf(pieces.filter((piece) => piece.glyphs[0]?.style.ocr === false))) {
    let touching: Array<Piece> = []
    let right = -Infinity
    for (const piece of row) {
      const last = touching.at(-1)
      if (last && !(piece.left - right < TOUCH * piece.size && alike(piece.size, last.size) && shareRow(piece, last))) {
        fuse(touching)
        touching = []
        right = -Infinity
      }
      touching.push(piece)
      right = Math.max(right, piece.right)
    }
    fuse(touching)
  }
  return pieces.map((piece) => piece.glyphs).filter((run) => run.length > 0)
}
