/** Finds the columns that a heading spans: by its underline, by the headings under it, or by its centre. */
import { groupsOf, lastOf } from "../collections.ts"
import { type Extent, middleX, overlapX, width } from "../geometry.ts"
import type { Line, Lines } from "../lines.ts"
import type { Phrase } from "../phrases.ts"
import { floorsBetween, passes } from "../ruling.ts"
import { isBracketed, startsLower } from "../wording.ts"
import { type Columns, interleave, offsetOf, type Run, shareColumns, type Span, spanOver, valuesOf } from "./run.ts"

/** How far off centre a heading may be, as a share of the width that it heads. */
const OFF_CENTRE = 0.15

/** The phrases of one line of a header, each over all the columns that it heads. */
export function withSpans(header: Lines, index: number, { columns, floors }: Run): ReadonlyArray<Phrase> {
  const line = header[index] as Line
  if (header.length === 1) return line.phrases
  const below = header.slice(index + 1)
  const headings = valuesOf(line)
  // Headings that are alike tell no groups apart, and are the first lines of single columns.
  const areDistinct = new Set(headings.map(({ text }) => text)).size === headings.length
  const shares = areDistinct ? (repeatedShares(headings, header) ?? centredShares(line, below[0], columns)) : undefined

  const underlined = (heading: Phrase): Span | undefined => {
    const next = below.find(({ phrases }) => phrases.some((other) => shareColumns(other, heading))) ?? below.at(-1)
    const underline = floorsBetween(floors, line, next ?? line).find((floor) =>
      line.phrases.every((other) => passes(floor, middleX(other)) === (other === heading)),
    )
    const { first, last } = underline ? spanOver(underline, columns) : heading
    const span = { first: Math.max(1, first), last }
    return underline && last > 0 && isCentred(heading, span, columns) ? span : undefined
  }
  return line.phrases.map((phrase) => {
    if (phrase.first === 0) return phrase
    const span = underlined(phrase) ?? shares?.[headings.indexOf(phrase)] ?? groupUnder(phrase, line, below[0], columns)
    return span ? { ...phrase, first: span.first, last: span.last } : phrase
  })
}

const holds = (outer: Span, inner: Span): boolean => outer.first <= inner.first && inner.last <= outer.last

const offCentre = (heading: Phrase, { first, last }: Span, columns: Columns): number =>
  Math.abs(middleX(heading) - ((columns[first]?.left ?? 0) + (columns[last]?.right ?? 0)) / 2)

function isCentred(heading: Phrase, span: Span, columns: Columns): boolean {
  const spanned = (columns[span.last]?.right ?? 0) - (columns[span.first]?.left ?? 0)
  return offCentre(heading, span, columns) < OFF_CENTRE * spanned + heading.size
}

/** Where "Shares" and "Amount" come three times, each of three years heads a pair, whichever of the two it is over. */
function repeatedShares(headings: ReadonlyArray<Phrase>, header: Lines): Array<Span> | undefined {
  for (const values of headings.length > 1 ? header.map(valuesOf) : []) {
    const period = Math.floor(values.length / headings.length)
    if (period < 2 || values.slice(0, period).some(({ text }, index) => text !== values[period + index]?.text)) continue
    const spans = headings.map((_, group) => ({
      first: (values[group * period] as Phrase).first,
      last: (values[(group + 1) * period - 1] as Phrase).last,
    }))
    if (spans.every((span, group) => holds(span, headings[group] as Phrase))) return spans
  }
  return undefined
}

/** Headings share out the columns of values, equally if they can, when each is then centred on two or more. */
function centredShares(line: Line, next: Line | undefined, columns: Columns): Array<Span> | undefined {
  if (!next || interleave(line, next)) return undefined
  const headings = valuesOf(line)
  const each = (columns.length - 1) / headings.length
  const equal = headings.map((_, index) => ({ first: 1 + index * each, last: (index + 1) * each }))
  let last = 0
  const nearest = headings.map((heading, index) => {
    const first = ++last
    const off = (end: number) => offCentre(heading, { first, last: end }, columns)
    const after = headings[index + 1]
    while (last + 1 < (after?.first ?? columns.length) && (!after || off(last + 1) < off(last))) last++
    return { first, last }
  })
  // The first line of one column's heading can be centred on several by chance, above all if any share will do.
  const fits = (spans: ReadonlyArray<Span>) =>
    headings.every((heading, index) => {
      const span = spans[index] as Span
      const under = next.phrases.find(({ first, last }) => first === heading.first && last === heading.last)
      const isInLine = under && spans !== equal && offsetOf(heading, under) < heading.size / 2
      const readsOn = under && (isInLine || headings.length === 1 || startsLower(under.text))
      return span.last > span.first && isCentred(heading, span, columns) && !readsOn
    })
  return (Number.isInteger(each) ? [equal, nearest] : [nearest]).find(fits)
}

const yearOf = ({ text }: Phrase): number => Number(/^(?:\D*|.*, ?)((?:19|20)\d\d)\D*$/.exec(text)?.[1])

/** A heading spans the years in sequence that it is centred on, or else the two headings that it stands between. */
function groupUnder(heading: Phrase, line: Line, next: Line | undefined, columns: Columns): Span | undefined {
  const under = next ? valuesOf(next) : []
  const after = under.findIndex(({ left }) => left > middleX(heading))
  const isClear = (other: Extent) => overlapX(heading, other) < width(heading) / 3
  const flanks = under.slice(Math.max(0, after - 1), after + 1).filter(isClear)
  const years = groupsOf(under, (year, before, series) => {
    const step = yearOf(year) - yearOf(before)
    return Math.abs(step) !== 1 || step * (yearOf(before) - yearOf(series[0])) < 0
  }).find((series) => series.length > 1 && series.some((year) => shareColumns(year, heading)))
  const [left, right] = years ? [years[0], lastOf(years)] : flanks
  if (!left || !right || (!years && right.last > left.first + 1)) return undefined
  const span = { first: left.first, last: right.last }
  const isAlone = line.phrases.every((other) => other === heading || !shareColumns(other, span))
  // A note of the unit may stand at the end of its years.
  const isOver = isCentred(heading, span, columns) || (years && isBracketed(heading.text))
  return isAlone && holds(span, heading) && isOver ? span : undefined
}
