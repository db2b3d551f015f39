/** Words to phrases: the stretches of a line that wide gaps and walls set apart. Later steps work on these. */
import { gather, type Group, groupsOf, lastOf, sorted } from "../internal/collections.ts"
import { type Box, byLeft, shareRow } from "./geometry.ts"
import { isBracketedMark, isBullet } from "./markers.ts"
import { countBefore, passes, type Stroke } from "./ruling.ts"
import { hasRightToLeft } from "./scripts.ts"
import { LEADER, type Word } from "./word.ts"
import { endsNumber, isCurrency, isDash, isNumber, isNumeric, isPeriod, leadsFigure, trailsFigure } from "./wording.ts"

/** Its top, bottom and size are those of its longest word. Its box and text leave out a leader. */
export interface Phrase extends Box {
  readonly words: Readonly<Group<Word>>
  readonly text: string
  readonly size: number
  /** A number, or a mark that stands for a missing one. */
  readonly figure: boolean
  /** A figure that is no year, and so is unlikely to be a heading. */
  readonly datum: boolean
  readonly bold: boolean
  readonly monospace: boolean
  /** Its text says all: it has one size, and no link, strike, leader, form value, turned or right-to-left text. */
  readonly plain: boolean
  /** Where the file puts it, by its structure tree or else its drawing order: evidence, but often wrong. */
  rank: number
  /** The first and last column that it stands in, once a table has placed it. */
  readonly first: number
  readonly last: number
}

/** A whole turned phrase as one word, where it lies among upright text, so that it can be a cell of a table there. */
export interface StandIn extends Word {
  /** The words that it stands for, in their own frame. */
  readonly words: ReadonlyArray<Word>
}

export const isStandIn = (word: Word): word is StandIn => "words" in word

// In ems.
/** Wider than a space between two numbers, between two words, and in a typewriter's font. */
const NUMBER_GAP = 0.42
const TEXT_GAP = 0.75
const MONOSPACE_GAP = 0.95
/** How far a closing sign stands from its figure, a dash or a bullet from its item, and a footnote's mark from its text. */
const SIGN_REACH = 5
const DASH_REACH = 1.5
const BULLET_REACH = 3
export const MARK_REACH = 1.5
/** Shorter dots stand for a missing value. */
const MIN_LEADER = 2

/** Against the size of the text that it marks. */
const MARK_SIZE = 0.8

/** A heading is at least this many times the size of its text. */
export const HEADING_SIZE = 1.15

export const standsOut = (heading: Phrase, text: Phrase): boolean =>
  heading.bold === text.bold ? heading.size > HEADING_SIZE * text.size : heading.bold

export const isLeader = (word: Word): boolean =>
  word.text === LEADER && word.right - word.left >= MIN_LEADER * word.style.size

export const endsInLeader = ({ words }: Phrase): boolean => isLeader(lastOf(words))

/** A number that is no year. */
export const isAmount = ({ datum, text }: Phrase): boolean => datum && /\d/.test(text)

export function phraseOf(words: Readonly<Group<Word>>, rank = 0): Phrase {
  let longest = words[0]
  const { size } = longest.style
  let left = Infinity
  let right = -Infinity
  let text = ""
  let hasBold = false
  let hasRegular = false
  let monospace = true
  let plain = true
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word
    const { style } = word
    if (word.text === LEADER && isLeader(word)) {
      plain = false
      continue
    }
    text = text === "" ? word.text : `${text} ${word.text}`
    if (word.left < left) left = word.left
    if (word.right > right) right = word.right
    if (word.text.length > longest.text.length) longest = word
    if (style.bold) hasBold = true
    else if (word.text.length > 1) hasRegular = true
    if (!style.monospace) monospace = false
    if (style.size !== size || word.url !== undefined || word.struck || isStandIn(word)) plain = false
  }
  const figure = text === "" || isNumeric(text)
  return {
    left: text === "" ? longest.left : left,
    top: longest.top,
    right: text === "" ? longest.right : right,
    bottom: longest.bottom,
    words,
    text,
    size: longest.style.size,
    figure,
    datum: figure && !isPeriod(text),
    bold: hasBold && !hasRegular,
    monospace,
    plain: plain && !hasRightToLeft(text),
    rank,
    first: 0,
    last: 0,
  }
}

/** In the order in which the words are drawn. `walls` run from left to right. */
export function phrasesOf(words: ReadonlyArray<Word>, walls: ReadonlyArray<Stroke> = []): Array<Phrase> {
  const phrases: Array<Phrase> = []
  let start = 0
  for (let end = 1; end <= words.length; end++) {
    const before = words[end - 1] as Word
    const word = words[end]
    if (word !== undefined && word.left >= before.left) {
      // Every word of a page comes by here, and nearly all are settled without a call.
      const gap = word.left - before.right
      const isSpace = word.top === before.top && gap < NUMBER_GAP * word.style.size && word.text !== "$"
      if (isSpace && walls.length === 0 && word.text !== LEADER && before.text !== LEADER) continue
      if (gap <= word.style.size && shareRow(before, word) && !areApart(before, word, walls)) continue
    }
    phrases.push(phraseOf(words.slice(start, end) as Group<Word>, start))
    start = end
  }
  return phrases
}

export const wordsOfAll = (phrases: ReadonlyArray<Phrase>): Array<Word> => gather(phrases, ({ words }) => words)

export const textOfAll = (phrases: ReadonlyArray<Phrase>): string =>
  phrases.reduce((all, { text }) => (all === "" || text === "" ? all + text : `${all} ${text}`), "")

export function joinPhrases(phrases: Readonly<Group<Phrase>>): Phrase {
  if (phrases.length === 1) return phrases[0]
  const joined = phraseOf(sorted(wordsOfAll(phrases), byLeft) as Group<Word>, phrases[0].rank)
  // Beside a tall neighbour, two lines of a cell can pass for one.
  return phrases.every((phrase) => shareRow(phrase, phrases[0])) ? joined : { ...joined, plain: false }
}

export const splitPhrase = (phrase: Phrase, opens: (word: Word, before: Word) => boolean): Array<Phrase> => {
  const parts = groupsOf(phrase.words, opens)
  return parts.length === 1 ? [phrase] : parts.map((words) => phraseOf(words, phrase.rank))
}

/** The phrases that are not among those taken, however these were split or joined since. */
export function without(phrases: ReadonlyArray<Phrase>, taken: ReadonlyArray<Phrase>): ReadonlyArray<Phrase> {
  if (taken.length === 0 || phrases.length === 0) return phrases
  const gone = new Set(wordsOfAll(taken))
  return phrases.filter(({ words }) => !gone.has(words[0]))
}

export const areApart = (before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean =>
  standApart(before, word) || (walls.length > 0 && isWalledOff(before, word, walls))

export function isWalledOff(before: Word, word: Word, walls: ReadonlyArray<Stroke>): boolean {
  for (let index = countBefore(walls, (before.left + before.right) / 2); index < walls.length; index++) {
    const wall = walls[index] as Stroke
    if (wall.at >= (word.left + word.right) / 2) break
    if (passes(wall, (word.top + word.bottom) / 2)) return true
  }
  return false
}

function standApart(before: Word, word: Word): boolean {
  const gap = (word.left - before.right) / Math.max(before.style.size, word.style.size)
  if (isLeader(before) || isLeader(word)) return !isLeader(word)
  // A dollar sign is set at its column's left edge, where it can touch the column before.
  if (word.text === "$" && (isNumeric(before.text) || trailsFigure(before.text))) return true
  if (gap < NUMBER_GAP || isSmallMark(word, before) || holdTogether(before.text, word.text, gap)) return false
  if (before.style.monospace && word.style.monospace) return gap > MONOSPACE_GAP
  return gap > TEXT_GAP || (endsNumber(before.text) && (isNumber(word.text) || isCurrency(word.text)))
}

/** A footnote's mark in small type, after what it marks. A bare number has to be raised too. */
export const isSmallMark = (word: Word, before: Word): boolean =>
  word.style.size < MARK_SIZE * before.style.size &&
  word.left - before.right < MARK_REACH * before.style.size &&
  (isBracketedMark(word.text) ||
    (/^\d\d?(?:,\d\d?)*$/.test(word.text) && word.bottom < before.bottom - before.style.size / 5)) &&
  !word.style.ocr

function holdTogether(before: string, text: string, gap: number): boolean {
  if (gap < SIGN_REACH && trailsFigure(text)) return isNumeric(before) && !isPeriod(before)
  if (leadsFigure(before)) return isNumeric(text)
  if (gap >= BULLET_REACH || isNumeric(text)) return false
  return isBullet(before) ? !isBullet(text) : gap < DASH_REACH && isDash(before) && !leadsFigure(text)
}
