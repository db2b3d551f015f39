/** Turns a prompt into the things to look for. */
import { type Abbreviation, otherFormsIn } from "./abbreviations.ts"
import { STOP, type Term, termOf, termsOf, wordsOf } from "./terms.ts"

/** One term, or several in a row. */
export interface Phrase {
  readonly terms: ReadonlyArray<Term>
  readonly weight: number
}

const WEIGHT = { pair: 0.5, variant: 0.5, shortForm: 2, longForm: 1, outsideQuestion: 0.5, form: 0.4 }
const QUARTERS = ["first", "second", "third", "fourth"]
const YEAR = /\b(?:19|20)\d\d\b/g
const END_LENGTH = 16_000
const MOST_VARIED_WORDS = 50
/** A prompt with more parts is pasted text, not a list of questions. */
const MOST_SUBQUESTIONS = 24

/** Words that speak of the task or the file. They count only as part of a phrase, or when there is nothing else. */
const TASK_TERMS = new Set(
  termsOf(`according analyse analysis analyze answer brief briefly content describe doc document explain file gist give
  key list main one overview page paper pdf please point question read report review say show summarise summarize summary
  takeaway tell text tl dr tldr`),
)
/**
 * Words for the file, the form of an answer or the frame of a question, and lone letters. A page seldom prints them with
 * the fact, but they may be the subject.
 */
const FORM_TERMS = new Set(
  termsOf(`amount count date deck name number percent percentage presentation slide thing total url chart diagram figure
  graph picture appear based compare contain enumerate given identify illustrate include mention provide versus vs
  different kind major primary two three come find get go got know look need put see take use want anything someone
  something he her him his she across against during through via within whether whom whose being doing done having might
  must ever every here just like often only really still too very yet b c d e f g h j k l m n o p q r u v w x y z`),
)

/** A prompt's two ends, if it is very long: its question is at one of them, and the middle is pasted material. */
export const trimmed = (prompt: string): string =>
  prompt.length <= 2 * END_LENGTH ? prompt : `${prompt.slice(0, END_LENGTH)}\n${prompt.slice(-END_LENGTH)}`

export const hasSubject = (prompt: string): boolean => termsOf(trimmed(prompt)).some((term) => !TASK_TERMS.has(term))

export const asksForSummary = (prompt: string): boolean =>
  /summar|overview|tl;?dr|\bgist\b|(?:key|main) (?:point|takeaway)|zusammenfass|\bfasse\b|\br[eé]sum[aeio]|riassum|кратк|резюм|总结|總結|概括|要約|요약|لخص|สรุป/i.test(
    trimmed(prompt),
  )

export const subjectWords = (prompt: string): Array<string> =>
  [...new Set(wordsOf(prompt))].filter((word) => termOf(word) !== STOP && !TASK_TERMS.has(termOf(word)))

const sentencesOf = (prompt: string): Array<string> => prompt.split(/(?<=[?!\n]|[^.\s]{4}\.)\s/)

/** The things that a prompt asks for, if there are several: its questions, its lines, and the items of its lists. */
export const subquestionsOf = (prompt: string): Array<string> => {
  const lines = trimmed(prompt).split("\n")
  const parts = lines
    .flatMap((line) => sentencesOf(line).filter((sentence) => sentence.includes("?") || !line.includes("?")))
    .flatMap((sentence) => {
      const items = sentence.split(/[,;] |[、，；]/)
      return items.length > 2
        ? items.flatMap((item) => item.split(/: | and /))
        : sentence.split(/; |, and | and (?=how |wh(?:at|o|en|ere|y) )/)
    })
    .filter(hasSubject)
  return parts.length > 1 && parts.length <= MOST_SUBQUESTIONS ? parts : []
}

/** "cashflow" for "cash flow", and the other way round. */
const variantsOf = (words: ReadonlyArray<string>): Array<Array<Term>> =>
  words
    .flatMap((word, index) => {
      if (!/^[a-z]{3,20}$/.test(word)) return []
      const cuts = Array.from({ length: Math.max(0, word.length - 5) }, (_, cut) => cut + 3)
      const next = words[index + 1]
      return [...cuts.map((cut) => [word.slice(0, cut), word.slice(cut)]), ...(next ? [[word + next]] : [])]
    })
    .map((parts) => parts.map(termOf))
    .filter((terms) => !terms.includes(STOP))

/** A document may write its dates out, and there the "FY" of "FY2023" would pass for a rare word. */
export const withPlainDates = (text: string): string =>
  text
    .replace(/\b[a-z]{2}(?=(?:19|20)\d\d\b)/gi, "")
    .replace(/\bfy ?'?(\d\d)\b/gi, "$& 20$1")
    .replace(/\bq([1-4])\b/gi, (short, number) => `${short} ${QUARTERS[Number(number) - 1]} quarter`)

export const phrasesOf = (prompt: string, abbreviations: ReadonlyArray<Abbreviation>): Array<Phrase> => {
  const phrases = new Map<string, Phrase>()
  const add = (phrase: Phrase): void => {
    const key = phrase.terms.join()
    if (phrase.weight > (phrases.get(key)?.weight ?? 0)) phrases.set(key, phrase)
  }

  const onlyTask = !hasSubject(prompt)
  const asks = prompt.includes("?")
  // Several years name one period, and would otherwise outvote the subject on any page that has a column for each.
  const years = new Set(termsOf(withPlainDates(prompt).match(YEAR)?.join(" ") ?? ""))
  const shareOf = (term: Term): number => (years.has(term) ? 1 / years.size : FORM_TERMS.has(term) ? WEIGHT.form : 1)
  for (const sentence of sentencesOf(prompt)) {
    // Beside a question, other sentences mostly say how to answer.
    const weight = asks && !sentence.includes("?") ? WEIGHT.outsideQuestion : 1
    let previous: Term | undefined
    for (const term of termsOf(withPlainDates(sentence))) {
      if (onlyTask || !TASK_TERMS.has(term)) add({ terms: [term], weight: weight * shareOf(term) })
      if (previous !== undefined) add({ terms: [previous, term], weight: weight * WEIGHT.pair })
      previous = term
    }
  }

  for (const terms of otherFormsIn(prompt, abbreviations).map(termsOf))
    add({ terms, weight: terms.length > 1 ? WEIGHT.longForm : WEIGHT.shortForm })
  for (const terms of variantsOf(subjectWords(prompt).slice(0, MOST_VARIED_WORDS)))
    add({ terms, weight: WEIGHT.variant })
  return [...phrases.values()]
}
