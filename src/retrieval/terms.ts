/** Cuts text into the terms that ranking compares. */
import { stemmer } from "stemmer"

/** English function words, and words that speak of the task or the file rather than of its subject. */
const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before between both but by can could did do does each for from
  give had has have how i if in into is it its list many me more most much my no not of on one or other our out over
  please s should show so some such t tell than that the their them then there these they this those to under up us was
  we were what when where which while who why will with would you your
  according analyse analysis analyze answer brief briefly content contents describe doc document documents explain
  file files gist key main overview page pages paper pdf pdfs points question read report review say says summarise
  summarize summary takeaways text tl dr tldr`.split(/\s+/),
)

/** Scripts written without spaces have their words found by the segmenter, which is too slow to run on all text. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const WORD = /[\p{L}\p{M}]+|\p{N}+(?:[.,]\p{N}+)*/gu
let segmenter: Intl.Segmenter | undefined

const segment = (run: string): Array<string> =>
  Array.from((segmenter ??= new Intl.Segmenter("und", { granularity: "word" })).segment(run), (part) => part.segment)

export const wordsOf = (text: string): Array<string> => {
  const runs = text.normalize("NFKC").toLowerCase().match(WORD) ?? []
  return UNSPACED.test(text) ? runs.flatMap((run) => (UNSPACED.test(run) ? segment(run) : run)) : runs
}

/** The stem without accents, or nothing for a stop word. */
export const termOf = (word: string): string | undefined =>
  STOP_WORDS.has(word) ? undefined : stemmer(word.normalize("NFD").replace(/[\u0300-\u036f]/g, ""))

export const termsOf = (text: string): Array<string> => wordsOf(text).flatMap((word) => termOf(word) ?? [])
