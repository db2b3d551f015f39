/** Phrases to lines: all that stands side by side. */
import { gather, type Group, groupsOf, lastOf } from "../internal/collections.ts"
import { boundsOf, type Box, rowsOf } from "./geometry.ts"
import { areApart, joinPhrases, type Phrase, splitPhrase, without } from "./phrases.ts"
import type { Stroke } from "./ruling.ts"
import type { Word } from "./word.ts"

export interface Line extends Box {
  readonly phrases: Readonly<Group<Phrase>>
  readonly size: number
}

export type Lines = ReadonlyArray<Line>

/** There must be a phrase. */
export function lineOf(phrases: ReadonlyArray<Phrase>): Line {
  const { left, top, right, bottom } = boundsOf(phrases)
  const size = phrases.reduce((largest, phrase) => Math.max(largest, phrase.size), -Infinity)
  return { left, top, right, bottom, phrases: phrases as Group<Phrase>, size }
}

/** Neighbours that were drawn out of turn become one phrase, as do a figure and its distant sign. */
export function linesOf(phrases: ReadonlyArray<Phrase>, walls: ReadonlyArray<Stroke> = []): Array<Line> {
  const opensPhrase = (phrase: Phrase, before: Phrase) => areApart(lastOf(before.words), phrase.words[0], walls)
  return rowsOf(phrases).map((row) => lineOf(row.length === 1 ? row : groupsOf(row, opensPhrase).map(joinPhrases)))
}

export const phrasesIn = (lines: Lines): Array<Phrase> => gather(lines, (line) => line.phrases)

export const splitLine = (line: Line, opensPhrase: (word: Word, before: Word) => boolean): Line =>
  lineOf(gather(line.phrases, (phrase) => splitPhrase(phrase, opensPhrase)))

/** The lines with only the phrases that pass. */
export const keeping = (lines: Lines, test: (phrase: Phrase) => boolean): Array<Line> =>
  gather(lines, (line) => {
    const phrases = line.phrases.filter(test)
    return phrases.length === 0 ? [] : [phrases.length === line.phrases.length ? line : lineOf(phrases)]
  })

export const linesWithout = (lines: Lines, taken: ReadonlyArray<Phrase>): Lines =>
  taken.length === 0 ? lines : rowsOf(without(phrasesIn(lines), taken)).map(lineOf)

/** The white between two lines, in ems. It is negative if they overlap. */
export const gapBetween = (above: Line, line: Line): number =>
  (Math.max(above.top, line.top) - Math.min(above.bottom, line.bottom)) / line.size
