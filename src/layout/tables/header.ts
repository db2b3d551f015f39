/** The header of a table without a grid: where it ends, how its lines stack into tiers, and what each heading spans. */
import { count, countPairs, distinct, gather, groupsOf } from "../../internal/collections.ts"
import { middleX, overlapX, width } from "../geometry.ts"
import type { Line, Lines } from "../lines.ts"
import { isAmount, type Phrase, textOfAll } from "../phrases.ts"
import { floorsBetween, passes } from "../ruling.ts"
import { isBracketed, isMeasured, isPeriod, opensMidSentence } from "../wording.ts"
import { leadsInto } from "./rows.ts"
import {
  type Columns,
  hasValues,
  interleave,
  isData,
  isRuledBetween,
  isWhole,
  LEADING,
  offsetOf,
  type Run,
  shareColumns,
  type Span,
  spanOver,
  stubOf,
  valuesOf,
} from "./run.ts"
import { type Cell, mergeAcross, rowOf } from "./table.ts"

const MAX_HEADER_LINES = 12
/** More lines than this with both a stub and values are rows, under a rule and without one. */
const MAX_WHOLE_LINES = { ruled: 4, unruled: 2 }
/** Headings can be figures, but not in more lines than this. */
const MAX_FIGURE_LINES = 2

/** How far off centre a heading may be, as a share of the width that it heads. */
const OFF_CENTRE = 0.15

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
function isSectionLabel({ phrases, left, size }: Line, body: Lines): boolean {
  const { text, bold } = phrases[0]
  const isAlike = (line: Line) =>
    !hasValues(line) && line.phrases[0].bold === bold && Math.abs(line.left - left) + Math.abs(line.size - size) < 1
  return text.endsWith(":") || (/^\p{Lu}\D*[^,)]$/u.test(text) && isWhole(body[0] as Line) && body.some(isAlike))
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
  if (opensMidSentence(phrase.text) && count(level, (each) => shareColumns(each, heading)) === 1) return true
  const isAsWide = phrase.first <= heading.first && heading.last <= phrase.last
  const isUnderPeriod = phrase.last > phrase.first && isPeriod(textOfAll(heading.phrases))
  return isAsWide && !isUnderPeriod && count(over, ({ foot }) => foot === heading.foot) === 1
}

/** The phrases of one line of a header, each over all the columns that it heads. */
function withSpans(header: Lines, index: number, { columns, floors }: Run): ReadonlyArray<Phrase> {
  const line = header[index] as Line
  if (header.length === 1) return line.phrases
  const below = header.slice(index + 1)
  const under = gather(below.filter((next) => !interleave(line, next)).slice(0, 1), valuesOf)
  const headings = valuesOf(line)
  // Headings that are alike tell no groups apart, and are the first lines of single columns.
  const isTier = areDistinct(headings)
  const shares = isTier ? (repeatedShares(headings, header) ?? centredShares(line, below[0], columns)) : undefined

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
    const span = underlined(phrase) ?? shares?.[headings.indexOf(phrase)] ?? groupUnder(phrase, line, under, columns)
    return span ? { ...phrase, first: span.first, last: span.last } : phrase
  })
}

const areDistinct = (headings: Cell): boolean => new Set(headings.map(({ text }) => text)).size === headings.length

const holds = (outer: Span, inner: Span): boolean => outer.first <= inner.first && inner.last <= outer.last

const offCentre = (heading: Phrase, { first, last }: Span, columns: Columns): number =>
  Math.abs(middleX(heading) - ((columns[first]?.left ?? 0) + (columns[last]?.right ?? 0)) / 2)

function isCentred(heading: Phrase, span: Span, columns: Columns): boolean {
  const spanned = (columns[span.last]?.right ?? 0) - (columns[span.first]?.left ?? 0)
  return offCentre(heading, span, columns) < OFF_CENTRE * spanned + heading.size
}

/** Where "Shares" and "Amount" come three times, each of three years heads a pair, whichever of the two it is over. */
function repeatedShares(headings: ReadonlyArray<Phrase>, header: Lines): Array<Span> | undefined {
  // Columns that no heading spans may come last or first.
  const tiers = gather(header.map(valuesOf), (values) => [values, values.slice(values.length % headings.length)])
  for (const values of headings.length > 1 ? tiers : []) {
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
      const readsOn = under && (isInLine || headings.length === 1 || opensMidSentence(under.text))
      return span.last > span.first && isCentred(heading, span, columns) && !readsOn
    })
  return (Number.isInteger(each) ? [equal, nearest] : [nearest]).find(fits)
}

const yearOf = ({ text }: Phrase): number => Number(/^(?:\D*|.*, ?)((?:19|20)\d\d)\D*$/.exec(text)?.[1])

/** A heading spans the years in sequence under it, or the two headings that it stands between, or else the widest set around its middle. */
function groupUnder(heading: Phrase, line: Line, under: Cell, columns: Columns): Span | undefined {
  const years = groupsOf(under, (year, before, series) => {
    const step = yearOf(year) - yearOf(before)
    return Math.abs(step) !== 1 || step * (yearOf(before) - yearOf(series[0])) < 0
  }).find((series) => series.length > 1 && series.some((year) => shareColumns(year, heading)))
  let group = years ?? middleOf(heading, under)
  const isSettled = years !== undefined || group.length === 2
  for (let start = isSettled ? -1 : under.indexOf(group[0] as Phrase) - 1; start >= 0; start--) {
    const wider = under.slice(start, start + group.length + 2)
    if (wider.length < group.length + 2 || !areOneSet(wider, heading, line)) break
    group = wider
  }
  const span = { first: group[0]?.first ?? 0, last: group.at(-1)?.last ?? 0 }
  const isAlone = line.phrases.every((other) => other === heading || !shareColumns(other, span))
  // A note of the unit may stand at the end of its years.
  const isOver = isCentred(heading, span, columns) || (years && isBracketed(heading.text))
  return group.length > 1 && isAlone && holds(span, heading) && isOver ? span : undefined
}

/** The two headings that `heading` stands between, or else those under it, unless it is set as their first line. */
function middleOf(heading: Phrase, under: Cell): Cell {
  const after = under.findIndex(({ left }) => left > middleX(heading))
  const isClear = (text: Phrase) => overlapX(heading, text) < width(heading) / 3
  const flanks = under.slice(Math.max(0, after - 1), after + 1).filter(isClear)
  if (flanks[1]?.last === (flanks[0]?.first ?? 0) + 1) return flanks
  const own = under.filter((text) => shareColumns(text, heading))
  const { bottom, size } = heading
  // A heading that spans columns is centred, so one that is only flush may stand further above its second line.
  const leadingOver = (text: Phrase) => (Math.abs(middleX(text) - middleX(heading)) < size / 4 ? 1 : 1.5) * LEADING
  const wraps = (text: Phrase) => offsetOf(heading, text) < size / 4 && text.top - bottom < leadingOver(text) * size
  return own.some((text) => wraps(text) || opensMidSentence(text.text)) ? [] : own
}

/** Neighbours of one kind, with different names and no nearer heading, that the file draws with no heading between. */
function areOneSet(texts: Cell, heading: Phrase, line: Line): boolean {
  const away = (text: Phrase, from: Phrase) => Math.abs(middleX(text) - middleX(from))
  const isNearer = (other: Phrase) => texts.some((text) => away(text, other) < away(text, heading))
  const breaks = ({ last, figure, rank }: Phrase, next: Phrase) =>
    next.first > last + 1 || next.figure !== figure || rank < heading.rank !== next.rank < heading.rank
  return areDistinct(texts) && countPairs(texts, breaks) === 0 && !valuesOf(line).some(isNearer)
}
