/** Words to lines of phrases: the stretches of text that wide gaps and walls set apart. */
import { type Box, boundsOf, middleX, middleY } from "../geometry.ts"
import { rowsOf } from "../rows.ts"
import { LEADER, type Word } from "../word.ts"
import { type Group, splitWhere } from "./lists.ts"
import { passes, type Stroke } from "./ruling.ts"
import { isBullet, isNumber, leadsFigure, trailsFigure } from "./wording.ts"

/** The box leaves out a leader, which fills the gap to the next column. */
export interface Phrase extends Box {
  readonly words: Readonly<Group<Word>>
  readonly size: number
}

export interface Line extends Box {
  readonly phrases: ReadonlyArray<Phrase>
  readonly size: number
}

// Gaps in ems that are wider than a space.
const TEXT_GAP = 0.75
const NUMBER_GAP = 0.42
const MONOSPACE_GAP = 0.95
const BULLET_REACH = 3

const isInk = (word: Word): boolean => word.text !== LEADER

export const textOf = (words: ReadonlyArray<Word>): string =>
  words.reduce((text, word) => (isInk(word) ? (text ? `${text} ${word.text}` : word.text) : text), "")

export const wordsOn = (line: Line): Array<Word> => line.phrases.flatMap((phrase) => phrase.words)

export const isGapped = (line: Line): boolean => line.phrases.length > 1

export function phraseOf(words: Readonly<Group<Word>>): Phrase {
  const ink = words.filter(isInk)
  const { left, top, right, bottom } = boundsOf(ink.length > 0 ? ink : words)
  return { left, top, right, bottom, words, size: words.reduce((size, word) => Math.max(size, word.style.size), 0) }
}

export function lineOf(phrases: ReadonlyArray<Phrase>): Line {
  const { left, top, right, bottom } = boundsOf(phrases)
  return { left, top, right, bottom, phrases, size: phrases.reduce((size, each) => Math.max(size, each.size), 0) }
}

export const linesOf = (words: ReadonlyArray<Word>, walls: ReadonlyArray<Stroke>): Array<Line> =>
  rowsOf(words).map((row) => {
    const y = middleY(row[0] as Word)
    const fences = walls.filter((wall) => passes(wall, y))
    const isFenced = (before: Word, word: Word) => fences.some(({ at }) => middleX(before) < at && at < middleX(word))
    const groups = splitWhere(row, (word, before) => isFenced(before, word) || standApart(before, word))
    return lineOf(groups.map(phraseOf))
  })

function standApart(before: Word, word: Word): boolean {
  if (!isInk(before)) return true
  const gap = (word.left - before.right) / Math.max(before.style.size, word.style.size)
  if (!isInk(word)) return gap > MONOSPACE_GAP * 2
  if (word.text.length === 1 && leadsFigure(word.text) && isNumber(before.text) && gap > NUMBER_GAP / 2) return true
  if (gap < NUMBER_GAP) return false
  if (leadsFigure(before.text) && !leadsFigure(word.text) && !/\p{L}{3}/u.test(word.text)) return false
  if (trailsFigure(word.text) && isNumber(before.text) && gap < BULLET_REACH / 2) return false
  if (isBullet(before.text) && !isBullet(word.text) && gap < BULLET_REACH) return false
  if (before.style.monospace && word.style.monospace) return gap > MONOSPACE_GAP
  return gap > TEXT_GAP || (isNumber(before.text) && isNumber(word.text))
}
