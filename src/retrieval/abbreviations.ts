/** Finds the abbreviations that a text defines, as in "mean time to repair (MTTR)". */
import { STOP, type Term, termOf, termsOf, wordsOf } from "./terms.ts"

export interface Abbreviation {
  readonly short: ReadonlyArray<Term>
  readonly long: ReadonlyArray<Term>
}

const IN_BRACKETS = /\(["“]?(\p{Lu}[\p{L}&]{0,6}\p{Lu})s?["”]?\)/gu
const REACH = 120

/** The last words of `before` whose initials spell `short`. A function word may give a letter, or be passed over. */
const spelledOut = (short: string, before: string): Array<Term> => {
  const letters = Array.from(wordsOf(short).join(""))
  const long: Array<Term> = []
  for (const word of wordsOf(before).reverse()) {
    const term = termOf(word)
    if (word[0] === letters.at(-1)) letters.pop()
    else if (term !== STOP) break
    if (term !== STOP) long.unshift(term)
    if (letters.length === 0) return long
  }
  return []
}

export const abbreviationsIn = (text: string): Array<Abbreviation> =>
  Array.from(text.matchAll(IN_BRACKETS), ({ 1: short = "", index }) => ({
    short: termsOf(short),
    long: spelledOut(short, text.slice(Math.max(0, index - REACH), index)),
  })).filter(({ short, long }) => short.length > 0 && long.length > 1)
