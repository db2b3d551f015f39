/** Takes garbled text out of a page, and leaves a marker where it was. */
import { groupsOf, lastOf, median } from "../../internal/collections.ts"
import { overlapX, overlapY } from "../geometry.ts"
import { GARBLED, type TextStyle } from "../word.ts"
import { COMMON_LETTERS, isGibberish, MIN_CHARACTERS, MIN_COMMON_SHARE } from "./gibberish.ts"
import { type Glyph, glyphOf, LONG, type Span, store } from "./store.ts"

/** Glyphs in one font that follow each other along a line. */
interface Stretch extends Span {
  readonly font: number
  /** The characters come from OCR, or from a font that does not name them. */
  readonly guessed: boolean
}

const MAX_UNUSUAL_SHARE = 0.15
/** A stretch this long that is not suspect is readable. A shorter one shares the fate of those around it. */
const TELLING_LENGTH = 20
/** In ems. */
const WORD_GAP = 0.15

const LATIN_1_END = 0x100

/** 1 for each code of Latin-1 that matches. Adding these up is much faster than testing each character. */
const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: LATIN_1_END }, (_, code) => Number(pattern.test(String.fromCharCode(code))))

const LETTERS = tableOf(/[a-z]/i)
const COMMON = tableOf(new RegExp(`[${COMMON_LETTERS}]`, "i"))
const UNUSUAL = tableOf(/[^ $%(-~]/)

/** The replacement character, or one for private use. */
const isLost = (code: number): boolean => code === 0xfffd || (code >= 0xe000 && code <= 0xf8ff)

/** Roughly, the script: a block of 128 codes, with all of Chinese, Japanese and Korean as one. */
const blockOf = (code: number): number => Math.min(code, 0x3000) >> 7

/** OCR guesses at fonts too, so all of its text counts as one. */
const fontOf = ({ ocr, font }: TextStyle): number => (ocr ? -1 : font)

const opensStretch = ({ start }: Span): boolean => {
  const [last, next] = [store.at(start - 1), store.at(start)]
  const overlap = next.style.turn % 2 === 0 ? overlapY(last, next) : overlapX(last, next)
  return fontOf(last.style) !== fontOf(next.style) || !(overlap > 0)
}

const isGuessed = ({ start }: Span): boolean => store.styleAt(start).ocr || store.styleAt(start).unmapped

const stretchesOf = (text: Span): Array<Stretch> =>
  groupsOf(store.byStyle(text), opensStretch).map((spans) => {
    const [{ start }] = spans
    return { start, end: lastOf(spans).end, font: fontOf(store.styleAt(start)), guessed: spans.some(isGuessed) }
  })

/** A quick count, which spares nearly all text the full test. */
const isSuspect = ({ start, end, guessed }: Stretch): boolean => {
  const codes = store.code
  let letters = 0
  let common = 0
  let unusual = 0
  for (let index = start, block = 0; index < end; index++) {
    const code = codes[index] === LONG ? store.textAt(index).charCodeAt(0) : codes[index]!
    if (code < LATIN_1_END) {
      letters += LETTERS[code]!
      common += COMMON[code]!
      unusual += UNUSUAL[code]!
    } else {
      if (isLost(code) || blockOf(code) !== block) unusual++
      block = blockOf(code)
    }
  }
  return guessed || unusual > MAX_UNUSUAL_SHARE * (end - start) || common < MIN_COMMON_SHARE * letters
}

/** Garbling goes by font, so a passage is a series of suspect stretches in one font, whatever lies between them. */
const suspectPassages = (stretches: ReadonlyArray<Stretch>): Array<Array<Stretch>> => {
  const passages: Array<Array<Stretch>> = []
  const open = new Map<number, { readonly passage: Array<Stretch>; readonly doubtful: Array<Stretch> }>()
  for (const stretch of stretches) {
    const own = open.get(stretch.font)
    if (!isSuspect(stretch)) {
      if (stretch.end - stretch.start < TELLING_LENGTH) own?.doubtful.push(stretch)
      else open.delete(stretch.font)
    } else if (own) for (const each of [...own.doubtful.splice(0), stretch]) own.passage.push(each)
    else open.set(stretch.font, { passage: (passages[passages.length] = [stretch]), doubtful: [] })
  }
  return passages
}

/** In the order of drawing, with a space at each gap, whichever way the text runs. */
const asDrawn = ({ start, end }: Span): string => {
  const { left, top, right, bottom } = store
  const least = WORD_GAP * store.styleAt(start).size
  let text = store.textAt(start)
  for (let b = start + 1, a = start; b < end; a = b++) {
    const gap = Math.max(left[b]! - right[a]!, left[a]! - right[b]!, top[b]! - bottom[a]!, top[a]! - bottom[b]!)
    text += gap > least ? ` ${store.textAt(b)}` : store.textAt(b)
  }
  return text
}

const isGarbled = (passage: ReadonlyArray<Stretch>): boolean =>
  passage.reduce((length, { start, end }) => length + end - start, 0) >= MIN_CHARACTERS &&
  isGibberish(
    passage.map(asDrawn).join(" "),
    passage.some(({ guessed }) => guessed),
  )

export const withoutGarbledText = (text: Span): { readonly text: Span; readonly garbledCharacters: number } => {
  const stretches = stretchesOf(text)
  const garbled = new Set(suspectPassages(stretches).filter(isGarbled).flat())
  if (garbled.size === 0) return { text, garbledCharacters: 0 }

  const legible = stretches.flatMap((stretch) => (garbled.has(stretch) ? [] : store.list(stretch)))
  const bodySize = median(legible.map(({ style }) => style.size)) || Infinity
  let garbledCharacters = 0
  const kept = groupsOf(stretches, (each, before) => garbled.has(each) !== garbled.has(before)).flatMap(
    (group): Array<Span> => {
      if (!garbled.has(group[0])) return group
      const lost = group.flatMap((stretch) => store.list(stretch)).filter(({ text }) => !text.startsWith(" "))
      garbledCharacters += lost.length
      // Set no larger than the text that is left, so that it is not taken for a heading.
      const quiet = ({ style }: Glyph): TextStyle => ({ ...style, size: Math.min(style.size, bodySize), bold: false })
      return [store.add(lost.slice(0, 1).map((first) => glyphOf(first, GARBLED, quiet(first))))]
    },
  )
  return { text: store.join(kept), garbledCharacters }
}
