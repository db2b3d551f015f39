/** Tells writing in any language from what a wrong character map, a wrong encoding or bad OCR makes of it. */
import { countPairs } from "../../internal/collections.ts"

/** Shorter words are bullets, symbols and variables, which say nothing either way. */
const MIN_WORD = 3
export const MIN_CHARACTERS = 16

interface Sample {
  readonly words: ReadonlyArray<string>
  /** The words, with a space between them. */
  readonly text: string
  /** How many characters the words have. */
  readonly size: number
  readonly guessed: boolean
}

const matches = (text: string, pattern: RegExp): string => text.match(pattern)?.join("") ?? ""
const variety = (items: Iterable<unknown>): number => new Set(items).size

/** A sign that more than a share of the sample is certain characters. Leaders and borders have little variety. */
const tooManyOf =
  (pattern: RegExp, maxShare: number, leastVariety = 1) =>
  ({ text, size }: Sample): boolean => {
    const found = matches(text, pattern)
    return found.length > maxShare * size && variety(found) >= leastVariety
  }

/** Characters that stand for nothing: the replacement character, private use, controls, and unassigned codes. */
const isMostlyLost = tooManyOf(/[\uFFFD\p{Co}\p{Cc}\p{Cn}]/gu, 0.3)
/** Another encoding, read as Windows-1252, gives runs from the upper half of that table. */
const isMisdecoded = tooManyOf(/[\u0080-\u00FF€‚ƒ„†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]{3,}/g, 0.5, 6)
/** A subset font numbers its glyphs from "!" as they first appear, so the commonest letters become these. */
const hasFirstCodes = tooManyOf(/[!"#$%&']/g, 0.15, 6)
const hasSpelledWords = tooManyOf(/[a-z]{3,}/g, 0.1)
/** A large font's glyph numbers, read as characters, fall among the rare letters that follow Europe's alphabets. */
const hasRareLatin = tooManyOf(/[\u0180-\u024F]/g, 0.4)

const isGlyphNumbers = (sample: Sample): boolean =>
  (hasFirstCodes(sample) && !hasSpelledWords(sample)) || (sample.guessed && hasRareLatin(sample))

/** Each entry is a set of scripts that one word may mix. Latin and Greek turn up inside words of every script. */
const SCRIPTS = [
  "Han Hiragana Katakana Hangul Bopomofo",
  ..."Cyrillic Armenian Hebrew Arabic Syriac Thaana Nko Devanagari Bengali Gurmukhi Gujarati Oriya Tamil".split(" "),
  ..."Telugu Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Georgian Ethiopic Cherokee Khmer Mongolian".split(" "),
  ..."Canadian_Aboriginal Runic Balinese Tai_Tham Braille Glagolitic Coptic Tifinagh Yi".split(" "),
]
const MAX_SCRIPT_CHANGES_SHARE = 0.12

let scriptRun: RegExp | undefined

const classOf = (scripts: string): string => `[${scripts.replace(/(\w+) ?/g, "\\p{sc=$1}")}]+`

const isScriptSalad = ({ words, size }: Sample): boolean => {
  scriptRun ??= new RegExp(SCRIPTS.map((scripts) => `(${classOf(scripts)})`).join("|"), "gu")
  const scriptsIn = (word: string) => Array.from(word.matchAll(scriptRun!), (run) => run.indexOf(run[0], 1))
  const changes = words.reduce((sum, word) => sum + countPairs(scriptsIn(word), (a, b) => a !== b), 0)
  return changes > MAX_SCRIPT_CHANGES_SHARE * size
}

/** These make up about 55% to 80% of the letters of a language in the Latin alphabet, and 38% of a shuffled one. */
export const COMMON_LETTERS = "aeioulnrst"
export const MIN_COMMON_SHARE = 0.47
const USUAL_COMMON_SHARE = 0.62
const COMMON = new RegExp(`[${COMMON_LETTERS}]`, "g")
const MIN_VOWEL_SHARE = 0.31
/** By how many standard deviations a sample must fall short. */
const CERTAINTY = { guessed: 3, declared: 4.5 }
const PROSE = { letterShare: 0.7, letterVariety: 12, shortestMean: 4.5, longestMean: 12, lengthVariety: 5 }

/** Codes, keys, sequences and formulas have odd letters too, but not the words of prose. */
const isShapedLikeProse = ({ words, size, guessed }: Sample, letters: string): boolean => {
  const mean = size / words.length
  if (letters.length < PROSE.letterShare * size || variety(letters) < PROSE.letterVariety) return false
  if (mean < PROSE.shortestMean) return false
  return guessed || (mean <= PROSE.longestMean && variety(words.map((word) => word.length)) >= PROSE.lengthVariety)
}

const hasShuffledLetters = (sample: Sample): boolean => {
  const letters = matches(sample.text.normalize("NFD").toLowerCase(), /[a-z]+/g)
  const deviation = Math.sqrt((USUAL_COMMON_SHARE * (1 - USUAL_COMMON_SHARE)) / letters.length)
  const certainty = sample.guessed ? CERTAINTY.guessed : CERTAINTY.declared
  const limit = Math.min(MIN_COMMON_SHARE, USUAL_COMMON_SHARE - certainty * deviation)
  return (
    matches(letters, COMMON).length < limit * letters.length &&
    matches(letters, /[aeiouy]/g).length < MIN_VOWEL_SHARE * letters.length &&
    isShapedLikeProse(sample, letters)
  )
}

/** A capital inside a word that does not start a hump of camelCase, or a digit between small letters. */
const RAGGED = /\p{Ll}\p{Lu}(?!\p{Ll}{2})|(?<!\p{Ll})\p{Ll}\p{Lu}|\p{L}\d\p{Ll}/u
const HEXADECIMAL = /^[\da-fx\p{P}]+$/iu
const MIN_SPELLED_WORDS = 8
const MAX_RAGGED_SHARE = 0.3

const hasRaggedWords = ({ words, guessed }: Sample): boolean => {
  if (!guessed) return false
  const spelled = words.filter((word) => word.length > MIN_WORD && /\p{L}{2}/u.test(word) && !HEXADECIMAL.test(word))
  const ragged = spelled.filter((word) => RAGGED.test(word))
  return spelled.length >= MIN_SPELLED_WORDS && ragged.length > MAX_RAGGED_SHARE * spelled.length
}

const SIGNS = [isMostlyLost, isMisdecoded, isGlyphNumbers, hasShuffledLetters, hasRaggedWords, isScriptSalad]

/**
 * `guessed` says that the characters come from OCR, or from a font that does not name them. Less is then needed to
 * condemn them.
 */
export const isGibberish = (text: string, guessed = false): boolean => {
  const words = text.split(/\s+/).filter((word) => word.length >= MIN_WORD)
  const size = words.reduce((sum, word) => sum + word.length, 0)
  const sample = { words, text: words.join(" "), size, guessed }
  return size >= MIN_CHARACTERS && SIGNS.some((sign) => sign(sample))
}
