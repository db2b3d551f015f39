/** The header of a table without a grid: where it ends, and how its lines stack into tiers. */
import { count, distinct, gather } from "../collections.ts"
import { middleX } from "../geometry.ts"
import type { Line, Lines } from "../lines.ts"
import { isAmount, type Phrase, textOfAll } from "../phrases.ts"
import { floorsBetween, passes } from "../ruling.ts"
import { isMeasured, isPeriod, startsLower } from "../wording.ts"
import { leadsInto } from "./rows.ts"
import {
  hasValues,
  interleave,
  isData,
  isRuledBetween,
  isWhole,
  type Run,
  shareColumns,
  stubOf,
  valuesOf,
} from "./run.ts"
import { withSpans } from "./spans.ts"
import { type Cell, mergeAcross, rowOf } from "./table.ts"

const MAX_HEADER_LINES = 12
/** More lines than this with both a stub and values are rows, under a rule and without one. */
const MAX_WHOLE_LINES = { ruled: 4, unruled: 2 }
/** Headings can be figures, but not in more lines than this. */
const MAX_FIGURE_LINES = 2

/** Whether a row with a label and a number starts at a line. A wrapped label may start half a line above its numbers. */
function opensRecord(line: Line, above: Line | undefined, next: Line | undefined): boolean {
  const values = valuesOf(line)
  if (stubOf(line) || (above && !hasValues(above) && interleave(above, line)))
    return isData(line) || values.some(isAmount)
  if (!above) return false
  // The first rows of a group have only their own labels, in the second column.
  const [label, ...amounts] = values
  const areAmounts = amounts.every(isAmount) && (amounts.length > 1 || isMeasured(amounts[0]?.text ?? ""))
  return (label?.first === 1 && !label.figure && areAmounts) || (next !== undefined && leadsInto(line, next))
}

/** How many of the lines are the header. */
export function headerLengthOf(run: Run): number {
  const top = run.lines.slice(0, MAX_HEADER_LINES + 1)
  const fits = (end: number, limit: number) =>
    end >= 0 && count(top.slice(0, end), isWhole) <= limit && count(top.slice(0, end), isData) <= MAX_FIGURE_LINES
  const record = top.findIndex((line, index) => opensRecord(line, top[index - 1], top[index + 1]))
  // A line after the last with a heading in it is the label of the first section.
  const trimmed = (end: number) => top.slice(0, end).findLastIndex(hasValues) + 1

  const ruled = top.findIndex((line, index) => {
    const above = top[index - 1]
    if (!above || !isRuledBetween(run, above, line)) return false
    const own = gather(top.slice(0, index), valuesOf).filter(({ first, last }) => first === last)
    const isFirstRow = index === record && isWhole(above) && valuesOf(line).every(({ datum }) => datum)
    return isFirstRow || distinct(own, ({ first }) => first) > (run.columns.length - 1) / 2
  })
  // Headings can be figures, but not all of a line's, under another that has named the columns already.
  const isNamed = top.slice(0, record).some(({ phrases }) => phrases.length >= Math.max(3, run.columns.length - 1))
  const isRow = isNamed && top[record]?.phrases.every(({ first, figure }) => first === 0 || figure)
  if (fits(ruled, MAX_WHOLE_LINES.ruled) && (record < 0 || ruled <= record + (isRow ? 0 : 1)))
    return isSectionLabel(top[ruled - 1] as Line, run.lines.slice(ruled)) ? trimmed(ruled) : ruled

  const firstPlain = top.findIndex((line) => !line.phrases.every(({ bold }) => bold))
  const ends = [record, firstPlain > 0 && record < 0 ? firstPlain : -1, top.findIndex(stubOf)]
  return trimmed(ends.find((end) => fits(end, MAX_WHOLE_LINES.unruled)) ?? 0)
}

/** A line over the header's rule labels the first section if it ends in a colon, or is set as later labels are. */
function isSectionLabel({ phrases: [label] }: Line, body: Lines): boolean {
  const isAlike = ({ phrases: [other, more] }: Line) =>
    !more &&
    other.bold === label.bold &&
    Math.abs(other.left - label.left) < 1 &&
    Math.abs(other.size - label.size) < 0.1
  return (
    label.text.endsWith(":") || (/^\p{Lu}\D*[^,)]$/u.test(label.text) && isWhole(body[0] as Line) && body.some(isAlike))
  )
}

interface Heading {
  first: number
  last: number
  readonly tier: number
  readonly phrases: Array<Phrase>
  /** Its last line so far. */
  foot: Line
}

/** The header's rows. Lines over the same columns make one heading, a tier below any that spans it. */
export function headerRows(lines: Lines, run: Run): Array<Array<Cell>> {
  const headings: Array<Heading> = []
  lines.forEach((line, index) => {
    const next = lines[index + 1]
    const level = next && interleave(line, next) ? line.phrases.concat(next.phrases) : line.phrases
    for (const phrase of withSpans(lines, index, run)) {
      const { first, last } = phrase
      const over = headings.filter((heading) => shareColumns(heading, phrase))
      const nearest = over.at(-1)
      const isRuledOff =
        nearest && floorsBetween(run.floors, nearest.foot, line).some((floor) => passes(floor, middleX(phrase)))
      if (nearest && !isRuledOff && carriesOn(phrase, nearest, over, level)) {
        nearest.first = Math.min(first, nearest.first)
        nearest.last = Math.max(last, nearest.last)
        nearest.phrases.push(phrase)
        nearest.foot = line
      } else {
        const tier = over.reduce((deepest, heading) => Math.max(deepest, heading.tier + 1), 0)
        headings.push({ first, last, tier, phrases: [phrase], foot: line })
      }
    }
  })
  const rows: Array<Array<Cell>> = []
  for (const { tier, first, phrases } of headings) (rows[tier] ??= rowOf([], run.columns.length))[first] = phrases
  for (const heading of headings) if (heading.first > 0) mergeAcross(rows[heading.tier] ?? [], heading)
  return rows
}

/** Whether a phrase is a further line of the last heading `over` it. `level` has it and the phrases beside it. */
function carriesOn(phrase: Phrase, heading: Heading, over: ReadonlyArray<Heading>, level: Cell): boolean {
  if (startsLower(phrase.text) && count(level, (each) => shareColumns(each, heading)) === 1) return true
  const isAsWide = phrase.first <= heading.first && heading.last <= phrase.last
  const isUnderPeriod = phrase.last > phrase.first && isPeriod(textOfAll(heading.phrases))
  return isAsWide && !isUnderPeriod && count(over, ({ foot }) => foot === heading.foot) === 1
}
