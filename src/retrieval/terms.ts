/** Cuts text into words, and reduces each to the number that ranking compares. */
import { stemmer } from "stemmer"

/** A hash of a word's stem, whose low bits are a hash of the stem's first letters. */
export type Term = number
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

/** In lower case, without accents. */
export const wordsOf = (text: string): Array<string> => {
  const folded = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").normalize("NFC")
  return (folded.match(RUN) ?? []).flatMap(split)
}

const [FNV_START, FNV_PRIME] = [0x811c9dc5 | 0, 0x01000193]

const hash = (text: string): number => {
  let value = FNV_START
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), FNV_PRIME)
  return value
}

const FAMILY_LETTERS = 5
const FAMILY_BITS = (1 << 20) - 1

/** What related words share where their stems differ, as those of "acquire" and "acquisition" do. */
export const familyOf = (term: Term): number => term & FAMILY_BITS

const stemmed = (word: string): Term => {
  const stem = stemmer(word)
  return (hash(stem) & ~FAMILY_BITS) | familyOf(hash(stem.slice(0, FAMILY_LETTERS)))
}

/** Stemming is the slow step, so recent words are remembered, in a table that never grows. */
const SLOTS = 1 << 15
const recentWords = new Int32Array(SLOTS)
const recentTerms = new Int32Array(SLOTS)
const LONGEST_STEMMED = 40

/** The term of the word whose hash is `key`. The word is cut out of `text` only if it is new. */
const termAt = (key: number, text: string, start: number, end: number): Term => {
  const slot = key & (SLOTS - 1)
  if (recentWords[slot] !== key) {
    const word = text.slice(start, end)
    const term = word.length <= LONGEST_STEMMED && /^[a-z]/.test(word) ? stemmed(word) : hash(word.replaceAll(",", ""))
    recentWords[slot] = key
    recentTerms[slot] = STOP_WORDS.has(word) ? STOP : term
  }
  return recentTerms[slot] ?? STOP
}

export const termOf = (word: string): Term => termAt(hash(word), word, 0, word.length)

const isLetter = (code: number): boolean => code >= 0x61 && code <= 0x7a
const isSeparator = (code: number): boolean => code === 0x2c || code === 0x2e
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39

/** Visits the term of each word. Plain ASCII is hashed in place, since making a string of each word is most of the cost. */
export const forEachTerm = (given: string, visit: (term: Term, isNumber: boolean) => void): void => {
  if (FOREIGN.test(given)) return wordsOf(given).forEach((word) => visit(termOf(word), isDigit(word.charCodeAt(0))))
  const text = `${given.toLowerCase()}  `
  for (let at = 0; at < given.length;) {
    const start = at
    let [key, code] = [FNV_START, text.charCodeAt(at)]
    const isNumber = isDigit(code)
    while (isNumber ? isDigit(code) || (isSeparator(code) && isDigit(text.charCodeAt(at + 1))) : isLetter(code)) {
      key = Math.imul(key ^ code, FNV_PRIME)
      code = text.charCodeAt(++at)
    }
    if (at > start) visit(termAt(key, text, start, at), isNumber)
    else at++
  }
}

export const termsOf = (text: string): Array<Term> => {
  const terms: Array<Term> = []
  forEachTerm(text, (term) => term !== STOP && terms.push(term))
  return terms
}

/** Folds the terms of a phrase into one number. */
export const chain = (phrase: number, term: Term): number => (Math.imul(phrase, 31) + term) | 0

/** A quick test that passes every one of `terms` and few others, to spare a look-up for each word of a document. */
export const sieveOf = (terms: Iterable<Term>): ((term: Term) => boolean) => {
  const marks = new Uint8Array(SLOTS)
  for (const term of terms) marks[term & (SLOTS - 1)] = 1
  return (term) => marks[term & (SLOTS - 1)] === 1
}
