/** Joins words into phrases: the stretches of a line that no gutter or tab stop could run through. */
import { groupsOf, most } from "../collections.ts"
import { type Box, boundsOf } from "../geometry.ts"
import { isLetterBullet, isMarker } from "../prose/markers.ts"
import { shareRow } from "../rows.ts"
import type { Table } from "../tables/table.ts"
import type { Word } from "../word.ts"
import type { Chart } from "./charts.ts"

/** Something with a place in the reading order. */
interface Placed extends Box {
  /** Where the file puts it, by its structure tree or else its drawing order: evidence, but often wrong. */
  readonly rank: number
  readonly size: number
}

export interface Phrase extends Placed {
  readonly words: ReadonlyArray<Word>
  /** Holds the value of a form field. */
  readonly answered: boolean
}

/** What text flows around, and is written as a whole. */
export type Inset = Table | Chart

export interface PlacedInset extends Placed {
  readonly inset: Inset
}

export type Item = Phrase | PlacedInset

export const isPhrase = (item: Item): item is Phrase => "words" in item

/** In ems. */
const PHRASE_GAP = 0.7
const MARKER_REACH = 3

const startsPhrase = (word: Word, previous: Word, phrase: ReadonlyArray<Word>): boolean => {
  if (word.left < previous.left || (word.top !== previous.top && !shareRow(word, previous))) return true
  const gap = (word.left - previous.right) / word.style.size
  return (
    gap >= PHRASE_GAP &&
    !(phrase.length === 1 && gap < MARKER_REACH && (isMarker(previous.text) || isLetterBullet(previous, word)))
  )
}

/** The word that shows best how a phrase or line is set. */
const longestOf = (words: readonly [Word, ...ReadonlyArray<Word>]): Word =>
  words.reduce((longest, word) => (word.text.length > longest.text.length ? word : longest))

export const phraseOf = (words: readonly [Word, ...ReadonlyArray<Word>], rank: number): Phrase => {
  const { left, right } = boundsOf(words)
  const { top, bottom, style } = longestOf(words)
  return { left, top, right, bottom, rank, size: style.size, words, answered: false }
}

export const phrasesOf = (words: ReadonlyArray<Word>): Array<Phrase> => {
  const groups = groupsOf(words, startsPhrase)
  if (most(groups, ([word]) => word.style.tag !== undefined)) {
    const blockOf = ([word]: readonly [Word, ...ReadonlyArray<Word>]): number => word.style.tag?.block ?? words.length
    groups.sort((a, b) => blockOf(a) - blockOf(b))
  }
  return groups.map(phraseOf)
}

/** Flips an item's place, so that a right-to-left page can be ordered like any other. Its words stay as they are. */
export const mirrored = <I extends Item>(item: I): I => ({ ...item, left: -item.right, right: -item.left })
