/** The text of a prompt that is looked for letter by letter, which finds codes, signs and function words. */
import { termsOf, UNSPACED } from "./terms.ts"

export interface Literal {
  readonly pattern: RegExp
  /** Enough to outweigh its own words found apart. */
  readonly weight: number
}

const LONGEST = 80
const MOST = 4
const QUOTED = /["“«„「`]([^"“”«»„「」`\n]{2,80})["“”»」`]/g
/** Ranges, since a class such as `\p{L}` makes a search several times slower. */
const LETTER = "[0-9a-zà-ɏͰ-ԯ]"

/** Markdown may put a backslash before a sign, and a line break or a cell's edge between words. */
const escaped = (text: string): string =>
  text
    .replace(/[!-/:-@[-`{-~’]/g, (sign) => ("'’".includes(sign) ? "['’]" : `\\\\?\\${sign}`))
    .replace(/\s+/g, "[\\s|]+")

const patternOf = (text: string): RegExp => {
  const isInWord = (end: string): boolean => /[\p{L}\p{N}]/u.test(end) && !UNSPACED.test(end)
  const before = isInWord(text.slice(0, 1)) ? `(?<!${LETTER})` : ""
  const after = isInWord(text.slice(-1)) ? `(?!${LETTER})` : ""
  return new RegExp(before + escaped(text) + after, "i")
}

/** What the prompt quotes, and the whole of a short one. A lone word is left to its stem. */
export const literalsOf = (prompt: string): Array<Literal> =>
  [prompt, ...Array.from(prompt.matchAll(QUOTED), ([, text = ""]) => text)]
    .map((text) => text.trim())
    .filter((text) => text !== "" && text.length <= LONGEST && !(/^[a-z]+$/i.test(text) && termsOf(text).length > 0))
    .slice(0, MOST)
    .map((text) => ({ pattern: patternOf(text), weight: 4 * Math.max(1, termsOf(text).length) }))
