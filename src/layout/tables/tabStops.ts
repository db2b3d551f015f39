/** Parts the cells of a row that are so full that they touch, by where the cells of other rows start. */
import { type Group, share } from "../collections.ts"
import { type Line, lineOf } from "../lines.ts"
import { isMarker } from "../markers.ts"
import { type Phrase, splitPhrase } from "../phrases.ts"
import type { Word } from "../word.ts"

/** In points. Text that is set at one tab stop agrees far better than this. */
const TOLERANCE = 0.25
/** The share of the phrases across a stop that must have a word that starts at it. */
const AGREEING = 0.8

const startsAt = (x: number) => (word: Word) => Math.abs(word.left - x) < TOLERANCE

export function cutAtTabStops(lines: ReadonlyArray<Line>): ReadonlyArray<Line> {
  const starts = new Map<number, number>()
  const long: Array<Phrase> = []
  for (const { phrases } of lines)
    for (const phrase of phrases.length > 1 ? phrases : []) {
      const x = Math.round(phrase.left * 10) / 10
      if (phrase !== phrases[0] && !phrase.figure) starts.set(x, (starts.get(x) ?? 0) + 1)
      if (phrase.words.length > 1 && !phrase.monospace && !phrase.figure) long.push(phrase)
    }
  const stops: Array<number> = []
  for (const [x, uses] of starts) {
    const across = uses > 1 ? long.filter(({ left, right }) => left < x - TOLERANCE && x < right) : []
    if (across.length > 1 && share(across, ({ words }) => words.some(startsAt(x))) >= AGREEING) stops.push(x)
  }
  if (stops.length === 0) return lines
  const opensCell = (word: Word, before: Word) => !isMarker(before.text) && stops.some((x) => startsAt(x)(word))
  return lines.map(({ phrases }) =>
    lineOf(phrases.flatMap((phrase) => splitPhrase(phrase, opensCell)) as Group<Phrase>),
  )
}
