/** Phrases to lines: all that stands side by side. */
import { concatenated, type Group, groupsOf, lastOf } from "./collections.ts"
import type { Box } from "./geometry.ts"
import { areApart, joinPhrases, type Phrase, without } from "./phrases.ts"
import { rowsOf } from "./rows.ts"
import type { Stroke } from "./ruling.ts"

export interface Line extends Box {
  readonly phrases: Readonly<Group<Phrase>>
  readonly size: number
}

export function lineOf(phrases: Readonly<Group<Phrase>>): Line {
  let { left, top, right, bottom, size } = phrases[0]
  for (let index = 1; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase
    left = Math.min(left, phrase.left)
    top = Math.min(top, phrase.top)
    right = Math.max(right, phrase.right)
    bottom = Math.max(bottom, phrase.bottom)
    size = Math.max(size, phrase.size)
  }
  return { left, top, right, bottom, phrases, size }
}

/** Neighbours that were drawn out of turn become one phrase, as do a figure and its distant sign. */
export function linesOf(phrases: ReadonlyArray<Phrase>, walls: ReadonlyArray<Stroke> = []): Array<Line> {
  const opensPhrase = (phrase: Phrase, before: Phrase) => areApart(lastOf(before.words), phrase.words[0], walls)
  return rowsOf(phrases).map((row) =>
    lineOf(row.length === 1 ? row : (groupsOf(row, opensPhrase).map(joinPhrases) as Group<Phrase>)),
  )
}

export const phrasesIn = (lines: ReadonlyArray<Line>): Array<Phrase> => concatenated(lines.map((line) => line.phrases))

/** The lines with only the phrases that pass. */
export function keeping(lines: ReadonlyArray<Line>, test: (phrase: Phrase) => boolean): Array<Line> {
  const kept: Array<Line> = []
  for (const line of lines) {
    const phrases = line.phrases.filter(test)
    if (phrases.length === line.phrases.length) kept.push(line)
    else if (phrases.length > 0) kept.push(lineOf(phrases as Group<Phrase>))
  }
  return kept
}

export const linesWithout = (lines: ReadonlyArray<Line>, taken: ReadonlyArray<Phrase>): ReadonlyArray<Line> =>
  taken.length === 0 ? lines : rowsOf(without(phrasesIn(lines), taken)).map(lineOf)
