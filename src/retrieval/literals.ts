/** The text of a query that is looked for letter by letter, which finds exact phrases, codes, signs and function words. */
import { termsOf, UNSPACED } from "./terms.ts"
import { synonymsIn } from "./thesaurus.ts"

export interface Literal {
  readonly pattern: RegExp
  /** Enough to outweigh its own words found apart. */
  readonly weight: number
}

const LONGEST = 80
const MOST = 4
/** A mark after a digit stands for inches. */
const QUOTED = /(?<!\d)["“«„「`]([^"“”«»„「」`]{1,2000})["“”»」`]/g
/** Ranges, since a class such as `\p{L}` makes a search several times slower. */
const LETTER = "[0-9a-zà-ɏͰ-ԯ]"
const DASH = "\\-\\u00ad\\u2010-\\u2015\\u2212"
/** Between two words: spaces, a line's end, a hyphen, a cell's edge, or marks of Markdown. */
const BETWEEN_WORDS = `(?:[\\s|*_~#[${DASH}]|<br ?/?>|\\]\\([^()\\s]*\\))`
/** Within a word: a hyphen, which may end a line. */
const WITHIN_WORD = `(?:[${DASH}]\\s*)?`
const PIECE = /(?<gap>\s+)|(?<=\p{L})(?<hyphen>\p{Pd})(?=\p{L})|(?<letter>\p{L})(?=\p{L})|./gsu

const sourceOf = ({ 0: piece, groups = {} }: RegExpExecArray): string => {
  if (groups.gap) return `${BETWEEN_WORDS}+`
  if (groups.hyphen) return `${BETWEEN_WORDS}*`
  if (groups.letter) return piece + (UNSPACED.test(piece) ? "\\s*" : WITHIN_WORD)
  if (/['‘’]/.test(piece)) return "['‘’]"
  if (/[\p{Pd}−]/u.test(piece)) return `\\\\?[${DASH}]\\s*`
  // Markdown may put a backslash before any sign.
  return /[!-/:-@[-`{-~]/.test(piece) ? `\\\\?\\${piece}` : piece
}

/** Matches `text` as whole words, in any case. */
const patternOf = (given: string): RegExp => {
  const text = given.replace(/[ﬀ-ﬆ]/g, (ligature) => ligature.normalize("NFKC")).normalize("NFC")
  const isInWord = (end: string): boolean => /[\p{L}\p{N}]/u.test(end) && !UNSPACED.test(end)
  const [first = "", ...rest] = Array.from(text.matchAll(PIECE), sourceOf)
  // The look behind follows the first letter, so that the engine can skip ahead to that letter.
  const start = isInWord(text.slice(0, 1)) ? `${text[0]}(?<!${LETTER}.)${first.slice(1)}` : first
  return new RegExp(start + rest.join("") + (isInWord(text.slice(-1)) ? `(?!${LETTER})` : ""), "i")
}

const quotedIn = (query: string): Array<string> =>
  Array.from(query.matchAll(QUOTED), ([, text = ""]) => text.trim()).filter((text) => text !== "")

/** The phrases that a search puts in quotation marks, all of which a page must have. */
export const exactPhrasesOf = (query: string): Array<RegExp> => quotedIn(query).map(patternOf)

/** What the prompt quotes, and the whole of a short one. A lone word is left to its stem. */
export const literalsOf = (prompt: string): Array<Literal> =>
  [prompt.trim(), ...quotedIn(prompt)]
    .filter((text) => text !== "" && text.length <= LONGEST && !(/^[a-z]+$/i.test(text) && termsOf(text).length > 0))
    .slice(0, MOST)
    .map((text) => ({ pattern: patternOf(text), weight: 4 * Math.max(1, termsOf(text).length) }))

/** A plural that is to be counted: after "how many", "number of" or "total", or at the start of a field's description. */
const COUNTED =
  /(?:^(?:how much )?|\b(?:how many|number of|count of|num|total) (?:[a-z-]{1,20} ){0,2}?)([a-z]{2,20}[^\W\dsui]s)\b/gi

const NOT_A_YEAR = String.raw`(?<!\b(?:19|20)\d\d)`
const LINKING = "(?:(?:was|is|of|totall?ed|approximately|about|around|over|nearly|some) ){0,3}"

/** For "how many ferries", what finds "12 large ferries" or "ferries of about 1,200" among all that is said of ferries. */
const countOf = (noun: string): Literal => {
  const stems = [noun.slice(0, -1), ...synonymsIn(noun).flat()].map((name) => name.replace(/(?:i?e|y)$/, ""))
  const names = `(?:${stems.join("|")})(?:i?e|y)?`
  const numberFirst = String.raw`\d${NOT_A_YEAR} (?:[a-z-]+ ){0,2}[a-z]*${names}s\b`
  const numberLast = String.raw`\b(?:${names}s?|${noun.replace(/e*s$/, "ed")}) ${LINKING}\d[\d,]{2,}\b${NOT_A_YEAR}`
  return { pattern: new RegExp(`${numberFirst}|${numberLast}`, "i"), weight: 8 }
}

/** For "FAQ", what finds "Frequently Asked Questions". */
const initialsOf = (initials: string): Literal => ({
  pattern: new RegExp(
    String.raw`\b${Array.from(initials, (letter) => `${letter}[A-Za-z]+`).join("[ -](?:(?:of|and|on|for) )?")}`,
  ),
  weight: 2,
})

/** Only their capitals tell these from function words, which have no term. */
const NAMES = [/\b(?:USA?|U\.S|United States)\b/, /\bIT\b/, /\bWHO\b/]

/** Patterns that speak for a page, though they do not make it a hit. */
export const hintsOf = (prompt: string): Array<Literal> => {
  const spelledOut = prompt.replace(/\b([a-z]{2,20}?)s? count\b(?! of\b)/gi, (whole, noun: string) =>
    termsOf(whole).length > 1 ? `number of ${noun}s` : whole,
  )
  const wordsBy = (pattern: RegExp): Array<string> =>
    [...new Set(Array.from(spelledOut.matchAll(pattern), ([, word = ""]) => word))]
      .filter((word) => termsOf(word).length > 0)
      .slice(0, MOST)
  return [
    ...wordsBy(COUNTED).map(countOf),
    ...wordsBy(/\b([A-Z]{3,5})s?\b/g).map(initialsOf),
    ...NAMES.filter((pattern) => pattern.test(prompt)).map((pattern) => ({ pattern, weight: 1 })),
  ]
}
