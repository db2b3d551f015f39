/** Finds the abbreviations that a text defines, as in "mean time to repair (MTTR)". */
import { keyOf, STOP, termOf, termsOf, wordsOf } from "./terms.ts"

export interface Abbreviation {
  readonly short: string
  readonly long: string
}

const IN_BRACKETS = /\(["“]?(\p{Lu}[\p{L}&]{0,6}\p{Lu})s?["”]?\)/gu
const REACH = 120

/** The last words of `before` whose initials spell `short`. A function word may give a letter, or be passed over. */
const longFormOf = (short: string, before: string): string => {
  const letters = Array.from(wordsOf(short).join(""))
  const words = wordsOf(before)
  for (const [index, word] of [...words.entries()].reverse()) {
    if (word[0] === letters.at(-1)) letters.pop()
    else if (termOf(word) !== STOP) break
    if (letters.length === 0) return words.slice(index).join(" ")
  }
  return ""
}

export const abbreviationsIn = (text: string): Array<Abbreviation> =>
  Array.from(text.matchAll(IN_BRACKETS), ({ 1: short = "", index }) => ({
    short,
    long: longFormOf(short, text.slice(Math.max(0, index - REACH), index)),
  })).filter(({ short, long }) => termsOf(short).length > 0 && termsOf(long).length > 1)

/** The long form of each abbreviation that `text` uses, and the short form of each that it spells out. */
export const otherFormsIn = (text: string, abbreviations: ReadonlyArray<Abbreviation>): Array<string> => {
  const said = keyOf(text)
  return abbreviations.flatMap(({ short, long }) =>
    said.includes(keyOf(short)) ? long : said.includes(keyOf(long)) ? short : [],
  )
}
