/** Words to lines of phrases: the stretches of text that wide gaps and walls set apart. */
import { groupsOf } from "../collections.ts"
import { type Box, boundsOf, middleX, middleY } from "../geometry.ts"
import { byLeft, rowsOf, shareRow } from "../rows.ts"
import { LEADER, type Word } from "../word.ts"
import { type Group, lastOf } from "./lists.ts"
import { countBefore, passes, type Stroke } from "./ruling.ts"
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
  let size = 0
  for (const { style } of words) size = Math.max(size, style.size)
  return { left, top, right, bottom, words, size }
}

export const joinPhrases = (phrases: Readonly<Group<Phrase>>): Phrase =>
  phrases.length === 1 ? phrases[0] : phraseOf(phrases.flatMap((phrase) => phrase.words).sort(byLeft) as Group<Word>)

export function lineOf(phrases: ReadonlyArray<Phrase>): Line {
  const { left, top, right, bottom } = boundsOf(phrases)
  return { left, top, right, bottom, phrases, size: phrases.reduce((size, each) => Math.max(size, each.size), 0) }
}

/** `walls` run from left to right. */
export function linesOf(words: ReadonlyArray<Word>, walls: ReadonlyArray<Stroke>): Array<Line> {
  const areApart = (before: Word, word: Word) => standApart(before, word) || isWalledOff(before, word, walls)
  // Most words follow their neighbour in drawing order, which leaves far fewer boxes to sort.
  const stretches = groupsOf(
    words,
    (word, before) =>
      word.left < before.left ||
      word.left - before.right > word.style.size ||
      !shareRow(before, word) ||
      areApart(before, word),
  )
  return rowsOf(stretches.map(phraseOf)).map((row) => {
    const phrases = groupsOf(row, (phrase, before) => areApart(lastOf(before.words), phrase.words[0]))
    return lineOf(phrases.map(joinPhrases))
  })
}

function isWalledOff(before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean {
  for (let index = countBefore(walls, middleX(before)); index < walls.length; index++) {
    const wall = walls[index] as Stroke
    if (wall.at >= middleX(word)) break
    if (passes(wall, middleY(word))) return true
  }
  return false
}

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
