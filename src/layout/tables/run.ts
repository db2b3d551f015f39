/** A run is some lines whose phrases have been put in columns. These are the terms in which it is described. */
import { count, lastOf, share } from "../../internal/collections.ts"
import { type Extent, overlapX } from "../geometry.ts"
import { gapBetween, type Line, type Lines } from "../lines.ts"
import type { Phrase } from "../phrases.ts"
import { floorsBetween, type Stroke, type Strokes } from "../ruling.ts"

export type Columns = ReadonlyArray<Extent>

export interface Run {
  readonly columns: Columns
  readonly floors: Strokes
  readonly lines: Lines
}

export type Span = Pick<Phrase, "first" | "last">

// In ems.
/** The usual most room between the lines of one cell. */
export const LEADING = 0.5
/** Lines that overlap by this much belong to cells that are centred beside one another. A skewed scan overlaps more. */
const INTERLEAVED = { print: 0.15, scan: 0.35 }
/** The share of the columns that a rule under a whole row runs beneath. */
const RULED_ROW = 0.7

export const shareColumns = (a: Span, b: Span): boolean => a.first <= b.last && b.first <= a.last

/** The column that a text covers most of, or lies nearest to. */
export function homeOf(text: Extent, columns: Columns): number {
  let home = 0
  for (let index = 1; index < columns.length && (columns[index - 1] as Extent).right < text.right; index++)
    if (overlapX(text, columns[index] as Extent) > overlapX(text, columns[home] as Extent)) home = index
  return home
}

/** How far two stretches are from sharing their left edge, their right edge or their centre. */
export const offsetOf = ({ left, right }: Extent, to: Extent): number =>
  Math.min(Math.abs(left - to.left), Math.abs(right - to.right), Math.abs(left + right - to.left - to.right) / 2)

/** The text in the first column, which names the row. */
export const stubOf = ({ phrases }: Line): Phrase | undefined => (phrases[0].first === 0 ? phrases[0] : undefined)

/** The texts in the other columns. */
export const valuesOf = ({ phrases }: Line): Array<Phrase> => phrases.filter(({ first }) => first > 0)

export const hasValues = ({ phrases }: Line): boolean => lastOf(phrases).first > 0

export const isWhole = (line: Line): boolean => line.phrases[0].first === 0 && hasValues(line)

/** Half of its values or more are figures other than years. */
export const isData = (line: Line): boolean => hasValues(line) && share(valuesOf(line), ({ datum }) => datum) >= 1 / 2

export const interleave = (above: Line, line: Line): boolean =>
  gapBetween(above, line) < -(line.phrases[0].words[0].style.ocr ? INTERLEAVED.scan : INTERLEAVED.print)

const underlies = (floor: Stroke, { left, right }: Extent): boolean =>
  Math.min(floor.to, right) - Math.max(floor.from, left) > (right - left) / 2

/** The columns that a rule runs beneath. Both ends are -1 if there are none. */
export const spanOver = (floor: Stroke, columns: Columns): Span => ({
  first: columns.findIndex((column) => underlies(floor, column)),
  last: columns.findLastIndex((column) => underlies(floor, column)),
})

/** How many rules run from the first column to the last. */
export const rulesAcross = ({ columns, floors }: Run): number =>
  count(floors, (floor) => underlies(floor, columns[0] as Extent) && underlies(floor, columns.at(-1) as Extent))

/** Whether rules between two lines run under the first column and most others. */
export function isRuledBetween({ columns, floors }: Run, above: Line, below: Line): boolean {
  const between = floorsBetween(floors, above, below)
  const isRuled = (column: Extent) => between.some((floor) => underlies(floor, column))
  return between.length > 0 && isRuled(columns[0] as Extent) && share(columns, isRuled) >= RULED_ROW
}
