/** What has a place in the reading order: phrases, and the tables and charts that they flow around. */
import { groupsOf, lastOf, most } from "../collections.ts"
import { type Box, overlapX, shareRow } from "../geometry.ts"
import { isLetterBullet, isMarker } from "../markers.ts"
import { joinPhrases, type Phrase } from "../phrases.ts"
import type { Table } from "../tables/table.ts"
import type { Chart } from "./charts.ts"

/** What is written as a whole. */
export type Inset = Table | Chart

export interface PlacedInset extends Box, Pick<Phrase, "rank" | "size"> {
  readonly inset: Inset
}

export type Item = Phrase | PlacedInset

export const isPhrase = (item: Item): item is Phrase => "words" in item

/** In ems: no gutter is narrower than this, or runs between a marker and a text so near. */
const NARROWEST_GUTTER = 0.7
const MARKER_REACH = 3

const standsAlone = (phrase: Phrase, previous: Phrase, run: ReadonlyArray<Phrase>): boolean => {
  if (phrase.left < lastOf(previous.words).left || !shareRow(phrase, previous)) return true
  const gap = (phrase.words[0].left - lastOf(previous.words).right) / phrase.size
  if (gap < NARROWEST_GUTTER) return false
  const isAfterOneWord = gap < MARKER_REACH && run.length === 1 && previous.words.length === 1 && !isMarker(phrase.text)
  return !(isAfterOneWord && (isMarker(previous.text) || isLetterBullet(previous.words[0], phrase.words[0])))
}

/** Joins the phrases that only a table would part, and ranks them. They come in drawing order. */
export const rankedPhrases = (drawn: ReadonlyArray<Phrase>): Array<Phrase> => {
  const phrases = groupsOf(drawn, standsAlone).map(joinPhrases)
  if (most(phrases, ({ words }) => words[0].style.tag !== undefined)) {
    const blockOf = ({ words }: Phrase): number => words[0].style.tag?.block ?? Number.MAX_SAFE_INTEGER
    phrases.sort((a, b) => blockOf(a) - blockOf(b))
  }
  phrases.forEach((phrase, rank) => (phrase.rank = rank))
  return phrases
}

/** An inset takes its rank from the text above it. */
export const placedInset = (inset: Inset, phrases: ReadonlyArray<Phrase>, size: number): PlacedInset => {
  const { left, top, right, bottom } = inset
  let above: Phrase | undefined
  for (const phrase of phrases)
    if (phrase.top < top && phrase.top > (above?.top ?? -Infinity) && overlapX(phrase, inset) > 0) above = phrase
  return { left, top, right, bottom, rank: (above?.rank ?? -1) + 0.5, size, inset }
}

/** Flips an item's place, so that a right-to-left page can be ordered like any other. Its words stay as they are. */
export const mirrored = <I extends Item>(item: I): I => ({ ...item, left: -item.right, right: -item.left })
