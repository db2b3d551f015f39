/** Glyphs to words. Nothing after this sees a glyph. */
import { gather } from "../../internal/collections.ts"
import { asShown, type Size, upright } from "../frame.ts"
import { makeWord, movedWord, type Word } from "../word.ts"
import { withPlainCharacters } from "./characters.ts"
import { PARTING, withShortLeaders } from "./leaders.ts"
import { withLigatures } from "./ligatures.ts"
import { type Piece, piecesOf } from "./pieces.ts"
import { levelled } from "./skew.ts"
import { LEAST_GAP, partsWords, trackingOf } from "./spacing.ts"
import { glyphOf, SPACE, type Span, store } from "./store.ts"
import { withSuperscripts } from "./superscripts.ts"
import { withVerticalLines } from "./vertical.ts"
import { withVowelsAsSpoken } from "./vowels.ts"

/** In ems. A drawn space with less room than this lies on top of a word, and does not part it. */
const NO_ROOM = 0.03
const LAST_LATIN_1 = 0xff
const PARTING_CODE = PARTING.charCodeAt(0)

const rewritten = (piece: Piece): Span =>
  piece.isPlain
    ? piece
    : store.add(
        withShortLeaders(withSuperscripts(withPlainCharacters(withLigatures(withVowelsAsSpoken(store.list(piece)))))),
      )

const withoutSpaces = (start: number, end: number): string => {
  let text = ""
  for (let index = start; index < end; index++) if (store.code[index] !== SPACE) text += store.textAt(index)
  return text
}

/** `latin1` has a character for each stored glyph from `offset`, so most words are a slice of it. */
const addWords = (piece: Span, latin1: string, offset: number, words: Array<Word>): void => {
  const { left: lefts, top, right: rights, bottom, code, styleId, styles } = store
  const tracking = trackingOf(piece)
  for (let first = piece.start; first < piece.end;) {
    if (code[first] === SPACE || code[first] === PARTING_CODE) {
      first++
      continue
    }
    const style = styles[styleId[first]!]!
    let right = rights[first]!
    let isSlice = code[first]! <= LAST_LATIN_1
    let last = first
    for (let index = first + 1; index < piece.end && code[index] !== PARTING_CODE; index++) {
      if (code[index] === SPACE) continue
      const { size, ocr, struck } = styles[styleId[index]!]!
      const gap = lefts[index]! - right
      const extra = gap - tracking
      const isSpaced = index > last + 1
      if (isSpaced && (ocr || Math.abs(gap) > NO_ROOM * size)) break
      const isWide = !isSpaced && extra > LEAST_GAP * size
      if (isWide && partsWords(extra / size, store.textAt(last), store.textAt(index), piece)) break
      if (struck !== style.struck) break
      if (isSpaced || code[index]! > LAST_LATIN_1) isSlice = false
      if (rights[index]! > right) right = rights[index]!
      last = index
    }
    const text = isSlice ? latin1.slice(first - offset, last + 1 - offset) : withoutSpaces(first, last + 1)
    const box = { left: lefts[first]!, top: top[first]!, right, bottom: bottom[first]! }
    words.push(makeWord(box, text, style, undefined, style.struck))
    first = last + 1
  }
}

/** For text that all runs from left to right. */
const uprightWords = (text: Span): Array<Word> => {
  const spans = levelled(piecesOf(text)).map(rewritten)
  // From the first glyph that is needed, since a page may ask for the words of many short lines.
  const offset = spans.reduce((least, { start }) => Math.min(least, start), store.length)
  const latin1 = Buffer.from(store.code.subarray(offset, store.length)).toString("latin1")
  const words: Array<Word> = []
  for (const span of spans) addWords(span, latin1, offset, words)
  return words
}

/** The words as they lie on the page, one direction after another, in the order in which the file draws their lines. */
export const wordsFromGlyphs = (text: Span, page: Size): Array<Word> => {
  const byTurn = Map.groupBy(store.byStyle(withVerticalLines(text)), ({ start }) => store.styleAt(start).turn)
  return gather([...byTurn], ([turn, spans]) => {
    const own = store.join(spans)
    if (turn === 0) return uprightWords(own)
    const glyphs = store.list(own).map((glyph) => glyphOf(upright(glyph, turn, page), glyph.text, glyph.style))
    return uprightWords(store.add(glyphs)).map((word) => movedWord(word, asShown(word, turn, page)))
  })
}

/** The words of a few glyphs, as one line. */
export const asOneLine = (text: Span, page: Size): string =>
  wordsFromGlyphs(text, page)
    .map((word) => word.text)
    .join(" ")
