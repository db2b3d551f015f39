/** Words to lines of phrases: the stretches of text that wide gaps and walls set apart. */
import { groupsOf } from "../collections.ts"
import { type Box, boundsOf, middleY } from "../geometry.ts"
import { byLeft, rowsOf, shareRow } from "../rows.ts"
import { LEADER, type Word } from "../word.ts"
import { concatenated, type Group, lastOf } from "./lists.ts"
import { countBefore, passes, type Stroke } from "./ruling.ts"
import {
  endsNumber,
  isBullet,
  isCurrency,
  isDash,
  isFigure,
  isNumber,
  isPeriod,
  leadsFigure,
  trailsFigure,
} from "./wording.ts"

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

/** In characters. */
const MAX_SIGN = 3

export const isLeader = (word: Word): boolean =>
  word.text.length === 1 && word.text === LEADER && word.right - word.left >= MIN_LEADER * word.style.size

export const isInk = (word: Word): boolean => !isLeader(word)

export function textOf(words: ReadonlyArray<Word>): string {
  let text = ""
  for (const word of words) if (isInk(word)) text = text ? `${text} ${word.text}` : word.text
  return text
}

// Every word of a page passes through `phraseOf` and `linesOf`, so they read its fields directly: the helpers for
// boxes meet objects of many shapes, which makes them several times slower.

export function phraseOf(words: Readonly<Group<Word>>): Phrase {
  const hasInk = isInk(words[0]) || words.some(isInk)
  let left = Infinity
  let top = Infinity
  let right = -Infinity
  let bottom = -Infinity
  let size = 0
  for (const word of words) {
    size = Math.max(size, word.style.size)
    if (hasInk && isLeader(word)) continue
    left = Math.min(left, word.left)
    top = Math.min(top, word.top)
    right = Math.max(right, word.right)
    bottom = Math.max(bottom, word.bottom)
  }
  return { left, top, right, bottom, words, size }
}

export const joinPhrases = (phrases: Readonly<Group<Phrase>>): Phrase =>
  phrases.length === 1
    ? phrases[0]
    : phraseOf(concatenated(phrases.map(({ words }) => words)).sort(byLeft) as Group<Word>)

export function lineOf(phrases: ReadonlyArray<Phrase>): Line {
  const { left, top, right, bottom } = boundsOf(phrases)
  return { left, top, right, bottom, phrases, size: phrases.reduce((size, each) => Math.max(size, each.size), 0) }
}

/** `walls` run from left to right. */
export function linesOf(words: ReadonlyArray<Word>, walls: ReadonlyArray<Stroke>): Array<Line> {
  // Most words follow their neighbour in drawing order, which leaves far fewer boxes to sort.
  const stretches: Array<Phrase> = []
  let start = 0
  for (let end = 1; end <= words.length; end++) {
    if (end < words.length && follows(words[end - 1] as Word, words[end] as Word, walls)) continue
    stretches.push(phraseOf(words.slice(start, end) as Group<Word>))
    start = end
  }
  const opensPhrase = (phrase: Phrase, before: Phrase) => areApart(lastOf(before.words), phrase.words[0], walls)
  return rowsOf(stretches).map((row) => lineOf(row.length === 1 ? row : groupsOf(row, opensPhrase).map(joinPhrases)))
}

const follows = (before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean =>
  word.left >= before.left &&
  word.left - before.right <= word.style.size &&
  (word.top === before.top || shareRow(before, word)) &&
  !areApart(before, word, walls)

const areApart = (before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean =>
  standApart(before, word) || (walls.length > 0 && isWalledOff(before, word, walls))

function isWalledOff(before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean {
  for (let index = countBefore(walls, (before.left + before.right) / 2); index < walls.length; index++) {
    const wall = walls[index] as Stroke
    if (wall.at >= (word.left + word.right) / 2) break
    if (passes(wall, middleY(word))) return true
  }
  return false
}

function standApart(before: Word, word: Word): boolean {
  const gap = (word.left - before.right) / Math.max(before.style.size, word.style.size)
  if (gap < NUMBER_GAP && before.text.length > 1 && word.text.length > 1) return false
  if (isLeader(before) || isLeader(word)) return isInk(word)
  // A dollar sign is set at its column's left edge, where it can touch the column before.
  if (word.text === "$" && (isFigure(before.text) || trailsFigure(before.text))) return true
  if (gap < NUMBER_GAP || holdTogether(before.text, word.text, gap)) return false
  if (before.style.monospace && word.style.monospace) return gap > MONOSPACE_GAP
  return gap > TEXT_GAP || (endsNumber(before.text) && (isNumber(word.text) || isCurrency(word.text)))
}

const holdTogether = (before: string, text: string, gap: number): boolean =>
  (gap < SIGN_REACH && text.length <= MAX_SIGN && trailsFigure(text) && isFigure(before) && !isPeriod(before)) ||
  (before.length <= MAX_SIGN && introduces(before, text, gap))

const introduces = (sign: string, text: string, gap: number): boolean =>
  isFigure(text)
    ? leadsFigure(sign)
    : (gap < DASH_REACH && isDash(sign) && !leadsFigure(text)) ||
      (gap < BULLET_REACH && isBullet(sign) && !isBullet(text))
