/** Matching by parts of words, for languages that have no stemmer here and for OCR, which runs words together. */
import { plainText } from "../domain/markdown.ts"
import { perDocument } from "./analysis.ts"
import { wordsOf } from "./terms.ts"

/** A word without what may be its ending. A short root must start a word, unless its script has prefixes. */
export const rootOf = (word: string): string => {
  if (/^[\p{sc=Hebrew}\p{sc=Arabic}]/u.test(word)) return word.slice(0, Math.max(3, word.length - 2))
  const root = word.slice(0, Math.max(4, Math.min(word.length - 2, Math.ceil(word.length * 0.75))))
  return word.length < 5 ? ` ${root}` : root
}

/** What to try for a word that is nowhere: a compound's two ends, or a Hebrew word without its prefix. */
export const fragmentsOf = (word: string): Array<string> => {
  if (/^[בהוכלמש].../.test(word)) return [rootOf(word.slice(1))]
  return word.length >= 9 ? [word.slice(0, 5), word.slice(-6, -1)] : []
}

/** Each page's words, each after a space. */
export const spellingsOf = perDocument((pages) =>
  pages.map(({ markdown }) => ["", ...wordsOf(plainText(markdown))].join(" ")),
)
