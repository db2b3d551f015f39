/** Gathers glyphs into pieces: stretches of one line with no wide gap, each from left to right. */
import { countPairs, gather, groupsOf } from "../../internal/collections.ts"
import { boundsOf, type Box, byLeft, overlapX, rowsOf, shareRow, width } from "../geometry.ts"
import { isBrahmic, isMark, Kind, KINDS, withBrahmicMarksOnLetters } from "./characters.ts"
import { type Glyph, glyphOf, LONG, SPACE, type Span, store } from "./store.ts"
import { SCRIPT_SIZE } from "./superscripts.ts"

export interface Piece extends Box, Span {
  readonly size: number
  /** Its glyphs are of one size, and hold no accent, row of dots or other thing that needs rewriting. */
  readonly isPlain: boolean
  readonly isInOrder: boolean
}

/** In ems: the widest gap within a piece. */
const REACH = 1
/** In ems: pieces of a line that are drawn apart but lie this close may be parts of one word. */
const TOUCH = 0.15
/** Text this many times the size of its neighbour is not on the same line, though it is beside it. */
const SIZE_LEAP = 2.2
/** When more than this share of the smaller piece's glyphs land on other glyphs, it is printed over them. */
const OVERPRINT = 0.5
/** In ems: of two glyphs that start this close, the one that is drawn first is read first. */
const SAME_PLACE = 0.05
/** Fewer dots or underscores in a row are no leader or blank. */
const FEWEST_FILLERS = 3
const LATIN_LIGATURE = /^[a-z]+$/i

const CURRENCY = new Set("$€£¥")
/** How many glyphs back a sign may land. */
const FIGURE_END = 4

const alike = (a: number, b: number): boolean => a < b * SIZE_LEAP && b < a * SIZE_LEAP

const follows = (previous: Glyph, glyph: Glyph): boolean =>
  overlapX(previous, glyph) > -REACH * glyph.style.size &&
  shareRow(previous, glyph) &&
  alike(glyph.style.size, previous.style.size)

/** The end of what the file draws in one go from `start`, in either direction. */
const endOfPiece = (start: number, limit: number): number => {
  const { left, top, right, styleId } = store
  let reach = REACH * store.styleAt(start).size
  let end = start + 1
  for (; end < limit; end++) {
    if (top[end] === top[end - 1] && styleId[end] === styleId[end - 1]) {
      if (!(left[end]! - right[end - 1]! < reach && left[end - 1]! - right[end]! < reach)) break
    } else if (follows(store.at(end - 1), store.at(end))) reach = REACH * store.styleAt(end).size
    else break
  }
  return end
}

export const pieceOf = ({ start, end }: Span): Piece => {
  const { left: lefts, top: tops, right: rights, bottom: bottoms, code, styleId } = store
  const { size } = store.styleAt(end - 1)
  const id = styleId[end - 1]
  let left = lefts[start]!
  let top = tops[start]!
  let right = rights[start]!
  let bottom = bottoms[start]!
  let isPlain = true
  let isInOrder = true
  for (let index = start, fillers = 0; index < end; index++) {
    if (index > start && lefts[index]! < lefts[index - 1]! - SAME_PLACE * size) isInOrder = false
    if (lefts[index]! < left) left = lefts[index]!
    if (tops[index]! < top) top = tops[index]!
    if (rights[index]! > right) right = rights[index]!
    if (bottoms[index]! > bottom) bottom = bottoms[index]!
    if (styleId[index] !== id && store.styleAt(index).size !== size) isPlain = false
    const unit = code[index]!
    const kind = KINDS[unit]
    if (kind === Kind.filler) isPlain &&= ++fillers < FEWEST_FILLERS
    else if (kind === Kind.special) isPlain &&= unit === LONG && LATIN_LIGATURE.test(store.textAt(index))
    else if (unit !== SPACE) fillers = 0
  }
  return { left, top, right, bottom, start, end, size, isPlain, isInOrder }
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
    ? glyphOf({ ...next, left: initial.left, right: next.left }, initial.text, next.style)
    : undefined
}

/** In a table too narrow for its text, the next column's currency sign is printed on top of a figure. */
const clearOfFigure = (glyph: Glyph, index: number, glyphs: ReadonlyArray<Glyph>): Glyph => {
  if (!CURRENCY.has(glyph.text)) return glyph
  const before = glyphs.slice(Math.max(0, index - FIGURE_END), index)
  if (!before.some((other) => /\d/.test(other.text) && overlapX(other, glyph) > width(glyph) / 3)) return glyph
  const left = boundsOf(before).right + TOUCH * glyph.style.size
  return { ...glyph, left, right: left + width(glyph) }
}

/** Text with no usable position is still text. */
const atOrigin = (glyph: Glyph): Glyph => ({ ...glyph, left: 0, top: 0, right: 0, bottom: 0 })

const fromLeftToRight = (drawn: Piece): Piece => {
  if (!Number.isFinite(drawn.left + drawn.top + drawn.right + drawn.bottom))
    return pieceOf(store.add(store.list(drawn).map(atOrigin)))
  if (drawn.isInOrder && drawn.isPlain) return drawn
  const glyphs = store.list(drawn)
  const marked = glyphs.some(isBrahmic) ? withBrahmicMarksOnLetters(glyphs) : glyphs
  return drawn.isInOrder && marked === glyphs ? drawn : pieceOf(store.add(marked.map(clearOfFigure).sort(byLeft)))
}

const drawnPieces = (text: Span): Array<Piece> => {
  const pieces: Array<Piece> = []
  let dropCap: Glyph | undefined
  for (let start = text.start, end = start; start < text.end; start = end) {
    end = endOfPiece(start, text.end)
    const span = dropCap ? store.add([dropCap, ...store.list({ start, end })]) : { start, end }
    dropCap = span.end - span.start === 1 && end < text.end ? asDropCap(store.at(start), store.at(end)) : undefined
    if (!dropCap) pieces.push(fromLeftToRight(pieceOf(span)))
  }
  return pieces
}

/** Accents, joined letters and a superscript over a subscript may overlap. Latin letters, digits and sums do not. */
const clash = (a: Glyph, b: Glyph, lineSize: number): boolean =>
  Math.max(a.style.size, b.style.size) > SCRIPT_SIZE * lineSize &&
  width(a) * width(b) > 0 &&
  /^[a-z\d∑∏∫]+$/i.test(a.text + b.text)

const isOverprinted = (merged: ReadonlyArray<Glyph>, pieces: ReadonlyArray<Piece>): boolean => {
  const inked = merged.filter((glyph) => glyph.text !== " " && !isMark(glyph))
  const lineSize = inked.reduce((largest, { style }) => Math.max(largest, style.size), 0)
  const collide = (a: Glyph, b: Glyph): boolean => overlapX(a, b) > Math.min(width(a), width(b)) / 2
  if (countPairs(inked, (a, b) => collide(a, b) && clash(a, b, lineSize)) > 0) return true
  const collisions = countPairs(inked, collide)
  const longest = pieces.reduce((length, { start, end }) => Math.max(length, end - start), 0)
  return collisions > 1 && collisions > OVERPRINT * (merged.length - longest)
}

/** A space that ends one piece may land within a word of another, between letters that touch. */
const withoutStraySpaces = (sorted: ReadonlyArray<Glyph>): Array<Glyph> => {
  const glyphs: Array<Glyph> = []
  let inked = -1
  for (const glyph of sorted) {
    if (glyph.text !== " " && inked >= 0 && glyph.left <= glyphs[inked]!.right) glyphs.length = inked + 1
    if (glyph.text !== " ") inked = glyphs.length
    glyphs.push(glyph)
  }
  return glyphs
}

/** The sets of pieces that are drawn apart but touch, each from left to right. */
const touchingAmong = (pieces: ReadonlyArray<Piece>): Array<Array<Piece>> => {
  let right = 0
  const standsApart = (piece: Piece, last: Piece, set: ReadonlyArray<Piece>): boolean => {
    right = set.length === 1 ? last.right : Math.max(right, last.right)
    return !(piece.left - right < TOUCH * piece.size && alike(piece.size, last.size) && shareRow(piece, last))
  }
  return gather(rowsOf(pieces), (row) => groupsOf(row, standsApart)).filter((set) => set.length > 1)
}

/** The pieces of text that all runs from left to right, in the order in which the file draws them. */
export const piecesOf = (text: Span): Array<Piece> => {
  const pieces = drawnPieces(text)
  const fused = new Map<Piece, Array<Piece>>()
  // An OCR layer has its words whole, and boxes too rough to tell what touches.
  for (const set of touchingAmong(pieces.filter(({ start }) => !store.styleAt(start).ocr))) {
    const merged = withoutStraySpaces(set.flatMap((piece) => store.list(piece)).sort(byLeft))
    if (isOverprinted(merged, set)) continue
    // Footnote marks are often drawn after all the text, so they do not say when the whole is read.
    const size = set.reduce((largest, piece) => Math.max(largest, piece.size), 0)
    const first = set.find((piece) => piece.size >= SCRIPT_SIZE * size)
    for (const piece of set) fused.set(piece, piece === first ? [pieceOf(store.add(merged))] : [])
  }
  return fused.size === 0 ? pieces : pieces.flatMap((piece) => fused.get(piece) ?? piece)
}
