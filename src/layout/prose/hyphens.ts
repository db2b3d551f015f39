/** Tells a hyphen that only breaks a word at the end of a line from one that is part of its spelling. */
import { hasUnspaced, startsInLowerCase } from "../scripts.ts"
import { CONJUNCTION, ENDING, FIRST_PARTS, JOINERS, LAST_PARTS, PREFIXES } from "../wordLists.ts"

/** Shorter parts, such as "in" and "put", are words by chance. */
const TELLING_LENGTH = 4

/** Whether the page has this word or compound, in lower case. */
export type Vocabulary = (word: string) => boolean

const LETTER = /\p{L}/u

/** Also answers for half of a compound, asked as `first-` or `-last`. The text is fetched only if it is needed. */
export const vocabularyOf = (texts: () => ReadonlyArray<string>): Vocabulary => {
  let text: string | undefined
  const answers = new Map<string, boolean>()
  const occurs = (word: string): boolean => {
    // The halves of a broken word are no evidence.
    text ??= texts()
      .join("\n")
      .toLowerCase()
      .replace(/[-‐]\n/g, "ˉ")
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      const opens = word.startsWith("-") || !LETTER.test(text.charAt(at - 1))
      if (opens && (word.endsWith("-") || !LETTER.test(text.charAt(at + word.length)))) return true
    }
    return false
  }
  return (word) => {
    const answer = answers.get(word) ?? occurs(word)
    answers.set(word, answer)
    return answer
  }
}

const isCompound = (first: string, last: string, inChain: boolean, has: Vocabulary): boolean => {
  if (has(first + last)) return false
  if (first.length === 1 || has(`${first}-${last}`)) return true
  if (ENDING.test(last)) return false
  const isWord = (part: string): boolean => part.length >= TELLING_LENGTH && has(part)
  if (FIRST_PARTS.has(first)) return last.length >= TELLING_LENGTH || LAST_PARTS.has(last) || inChain
  if (LAST_PARTS.has(last) && (last.length >= TELLING_LENGTH ? first.length >= 3 : isWord(first))) return true
  const areTelling = Math.min(first.length, last.length) >= TELLING_LENGTH
  if (inChain) return areTelling || [first, last].some((part) => JOINERS.has(part) || has(part))
  if (PREFIXES.has(first) || last.length < TELLING_LENGTH) return false
  return isWord(first) || (isWord(last) && (first.length >= TELLING_LENGTH || has(`${first}-`) || has(`-${last}`)))
}

/** Longer than any word, and so as much of a line as needs to be looked at. */
const LONGEST_WORD = 60

/** The end of one line, made ready for the next line to follow it directly. */
export const leadingInto = (line: string, next: string, has: Vocabulary): string => {
  const end = line.charAt(line.length - 1)
  if (end !== "-" && end !== "‐") {
    const runsOn =
      hasUnspaced(end) || hasUnspaced(next.charAt(0))
        ? !/[\uac00-\ud7a3]/.test(end + next.charAt(0))
        : /[—–/]/.test(end) && /\S/.test(line.charAt(line.length - 2))
    return runsOn ? line : `${line} `
  }
  const word = line.slice(Math.max(line.lastIndexOf(" ") + 1, line.length - LONGEST_WORD), -1)
  if (word === "" || word.endsWith("-") || CONJUNCTION.test(next)) return `${line} `
  const [first] = /\p{L}+$/u.exec(word) ?? []
  const [, last, hyphenAfter] = /^(\p{L}+)(-?)/u.exec(next) ?? []
  if (first === undefined || last === undefined || /[/@]|\p{L}{2}\.\p{L}/u.test(word)) return line
  const inCapitals = first === first.toUpperCase()
  const changesCase = inCapitals ? last !== last.toUpperCase() : !startsInLowerCase(last)
  const keeps = changesCase
    ? !has((first + last).toLowerCase())
    : isCompound(first.toLowerCase(), last.toLowerCase(), word.includes("-") || hyphenAfter === "-", has)
  return keeps ? line : line.slice(0, -1)
}
