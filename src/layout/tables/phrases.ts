/** Words to lines of phrases: the stretches of text that wide gaps and walls set apart. */
import { groupsOf } from "../collections.ts"
import { type Box, boundsOf, middleX, middleY } from "../geometry.ts"
import { rowsOf } from "../rows.ts"
import { LEADER, type Word } from "../word.ts"
import type { Group } from "./lists.ts"
import { passes, type Stroke } from "./ruling.ts"
import { isBullet, isCurrency, isDash, isFigure, isNumber, isPeriod, leadsFigure, trailsFigure } from "./wording.ts"

/** The box leaves out a leader, which fills the gap to the next column. */
export interface Phrase extends Box {
  readonly words: Readonly<Group<Word>>
  readonly size: number
}

export interface Line extends Box {
  readonly phrases: ReadonlyArray<Phrase>
  readonly size: number
}

// In ems.
/** Wider than a space between two numbers, between two words, and in a typewriter's font. */
const NUMBER_GAP = 0.42
const TEXT_GAP = 0.75
const MONOSPACE_GAP = 0.95
/** How far a closing sign stands from its figure, and a dash or a bullet from its list item. */
const SIGN_REACH = 5
const DASH_REACH = 1.5
const BULLET_REACH = 3
/** Shorter dots stand for a missing value. */
const MIN_LEADER = 2

export const isLeader = (word: Word): boolean =>
  word.text === LEADER && word.right - word.left >= MIN_LEADER * word.style.size

const isInk = (word: Word): boolean => !isLeader(word)

export const textOf = (words: ReadonlyArray<Word>): string =>
  words.reduce((text, word) => (isLeader(word) ? text : text ? `${text} ${word.text}` : word.text), "")

export function phraseOf(words: Readonly<Group<Word>>): Phrase {
  const { left, top, right, bottom } = boundsOf(words.some(isLeader) && words.some(isInk) ? words.filter(isInk) : words)
  return { left, top, right, bottom, words, size: words.reduce((size, word) => Math.max(size, word.style.size), 0) }
}

export const joinPhrases = ([first, ...rest]: Readonly<Group<Phrase>>): Phrase =>
  rest.length === 0 ? first : phraseOf([...first.words, ...rest.flatMap((phrase) => phrase.words)])

export function lineOf(phrases: ReadonlyArray<Phrase>): Line {
  const { left, top, right, bottom } = boundsOf(phrases)
  return { left, top, right, bottom, phrases, size: phrases.reduce((size, each) => Math.max(size, each.size), 0) }
}

export const linesOf = (words: ReadonlyArray<Word>, walls: ReadonlyArray<Stroke>): Array<Line> =>
  rowsOf(words).map((row) => {
    const y = middleY(row[0] as Word)
    const fences = walls.filter((wall) => passes(wall, y))
    const isFenced = (before: Word, word: Word) => fences.some(({ at }) => middleX(before) < at && at < middleX(word))
    const groups = groupsOf(row, (word, before) => standApart(before, word) || isFenced(before, word))
    return lineOf(groups.map(phraseOf))
  })

function standApart(before: Word, word: Word): boolean {
  if (isLeader(before) || isLeader(word)) return isInk(word)
  // A dollar sign is set at its column's left edge, where it can touch the column before.
  if (word.text === "$" && (isFigure(before.text) || trailsFigure(before.text))) return true
  const gap = (word.left - before.right) / Math.max(before.style.size, word.style.size)
  if (gap < NUMBER_GAP || holdTogether(before.text, word.text, gap)) return false
  if (before.style.monospace && word.style.monospace) return gap > MONOSPACE_GAP
  return gap > TEXT_GAP || (isNumber(before.text) && (isNumber(word.text) || isCurrency(word.text)))
}

const holdTogether = (before: string, text: string, gap: number): boolean =>
  (leadsFigure(before) && isFigure(text)) ||
  (gap < SIGN_REACH && trailsFigure(text) && isFigure(before) && !isPeriod(before)) ||
  (gap < DASH_REACH && isDash(before) && !isFigure(text) && !leadsFigure(text)) ||
  (gap < BULLET_REACH && isBullet(before) && !isFigure(text) && !isBullet(text))
