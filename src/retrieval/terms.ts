/** Cuts text into words, and reduces each to the number that ranking compares. */
import { stemmer } from "stemmer"

/** A hash of a word's stem. That of a number is negative. */
export type Term = number
const SIGN = 1 << 31
/** The term of every English function word. */
export const STOP: Term = 0

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before between both but by can could did do does each for from
  had has have how i if in into is it its mainly many me more most mostly much my no not of on or other our out over
  primarily roughly s should so some such t than that the their them then there these they this those to under up us was
  we were what when where which while who why will with would you your`.split(/\s+/),
)

/** Words of these scripts run together or take particles, so each two neighbouring characters stand for a word. */
const PAIRED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`
/** These have no spaces either, but two of their letters say too little. */
const SEGMENTED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
/** Scripts in which a word may start at any character. */
export const UNSPACED = new RegExp(`[${PAIRED}${SEGMENTED}]`, "u")
const IS_SEGMENTED = new RegExp(`[${SEGMENTED}]`, "u")
const RUN = new RegExp(
  String.raw`\p{N}+(?:[.,]\p{N}+)*|\p{sc=Han}+|\p{sc=Hiragana}+|[\p{sc=Katakana}ー]+|\p{sc=Hangul}+|[${SEGMENTED}]+|[[\p{L}\p{M}]--[${PAIRED}${SEGMENTED}]]+`,
  "gv",
)
/** Latin, Greek and Cyrillic accents, and the vowel points of Hebrew and Arabic. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05bd\u05c1\u05c2]|[\u064b-\u065f]/g
const ARABIC_ARTICLE = /^(?:[وبكف]?ال|لل)(?=...)/
/** Anything but ASCII and the common punctuation and signs. */
const FOREIGN = /[^ -~\n\u2010-\u2023£§©®°€]/

let segmenter: Intl.Segmenter | undefined

const split = (run: string): Array<string> | string => {
  if (!UNSPACED.test(run)) return run.replace(ARABIC_ARTICLE, "")
  if (IS_SEGMENTED.test(run)) {
    segmenter ??= new Intl.Segmenter("und", { granularity: "word" })
    // Decomposition parts this Thai vowel in two, which the segmenter's dictionary does not know.
    return Array.from(segmenter.segment(run.replaceAll("\u0e4d\u0e32", "\u0e33")), ({ segment }) => segment)
  }
  const characters = Array.from(run)
  return characters.length === 1 ? run : characters.slice(1).map((character, index) => characters[index] + character)
}

export const withoutAccents = (text: string): string =>
  FOREIGN.test(text) ? text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC") : text

/** In lower case, without accents. */
export const wordsOf = (text: string): Array<string> =>
  (withoutAccents(text).toLowerCase().match(RUN) ?? []).flatMap(split)

const FNV_START = 0x811c9dc5 | 0
const mix = (key: number, code: number): number => Math.imul(key ^ code, 0x01000193)

const hash = (text: string): number => {
  let value = FNV_START
  for (let index = 0; index < text.length; index++) value = mix(value, text.charCodeAt(index))
  return value
}

/** Stemming is the slow step, so recent words are remembered, in a table that never grows. */
const SLOTS = 1 << 15
/** A word's hash, and beside it its term. */
const recent = new Int32Array(2 * SLOTS)
const slotOf = (key: number): number => 2 * (key & (SLOTS - 1))
const LONGEST_STEMMED = 40

const remember = (key: number, word: string): void => {
  const isStemmed = word.length <= LONGEST_STEMMED && /^[a-z]/.test(word)
  const term = hash(isStemmed ? stemmer(word) : word.replaceAll(",", ""))
  recent[slotOf(key)] = key
  recent[slotOf(key) + 1] = STOP_WORDS.has(word) ? STOP : /^\d/.test(word) ? term | SIGN : term & ~SIGN
}

export const termOf = (word: string): Term => {
  const key = hash(word)
  if (recent[slotOf(key)] !== key) remember(key, word)
  return recent[slotOf(key) + 1] ?? STOP
}

/** The bit 0x20 puts a letter in lower case, and digits and separators have it already. */
const LOWER = 0x20
const isLetter = (byte: number): boolean => (byte | LOWER) >= 0x61 && (byte | LOWER) <= 0x7a
const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39
const isSeparator = (byte: number): boolean => byte === 0x2c || byte === 0x2e
const bytes = Buffer.alloc(1 << 16)

/**
 * Adds the terms of `text` to `terms`, and gives the number of function words that it left out. Plain ASCII is hashed as
 * bytes, since making a string of each word would be most of the cost of a search.
 */
export const addTerms = (text: string, terms: Array<Term>): number => {
  if (3 * text.length >= bytes.length || FOREIGN.test(text)) {
    const [before, words] = [terms.length, wordsOf(text)]
    for (const term of words.map(termOf)) if (term !== STOP) terms.push(term)
    return words.length - (terms.length - before)
  }
  const length = bytes.write(text)
  bytes[length] = 0
  let stops = 0
  for (let at = 0; at < length; at++) {
    const start = at
    let key = FNV_START
    let byte = bytes[at] ?? 0
    const isNumber = isDigit(byte)
    while (isNumber ? isDigit(byte) || (isSeparator(byte) && isDigit(bytes[at + 1] ?? 0)) : isLetter(byte)) {
      key = mix(key, byte | LOWER)
      byte = bytes[++at] ?? 0
    }
    if (at === start) continue
    if (recent[slotOf(key)] !== key) remember(key, bytes.toString("latin1", start, at).toLowerCase())
    const term = recent[slotOf(key) + 1] ?? STOP
    if (term === STOP) stops++
    else terms.push(term)
    // A number may follow a word directly, or a word a number.
    if (byte !== 0x20) at--
  }
  return stops
}

export const termsOf = (text: string): Array<Term> => {
  const terms: Array<Term> = []
  addTerms(text, terms)
  return terms
}

/** One text has another's terms in a row if its key includes the other's. */
export const keyOf = (text: string): string => `,${termsOf(text).join()},`
