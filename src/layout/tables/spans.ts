/** Finds the columns that a heading spans: by its underline, by the headings under it, or by its centre. */
import { groupsOf, lastOf } from "../collections.ts"
import { middleX, width } from "../geometry.ts"
import { floorsBetween, passes } from "../ruling.ts"
import { isBracketed, startsLower } from "../wording.ts"
import { cover, offsetOf, type Piece, type PlacedLine, shareColumns, type Span } from "./columns.ts"
import { type Frame, underlies } from "./frame.ts"
import { hasValues, interleave, valuesOf } from "./rows.ts"

/** How far off centre a heading may be, as a share of the width that it heads. */
const OFF_CENTRE = 0.15

/** `lines` are the whole header. */
export function spansIn(line: PlacedLine, lines: ReadonlyArray<PlacedLine>, frame: Frame): Array<Span> {
  const below = lines.slice(lines.indexOf(line) + 1)
  if (lines.length === 1) return [...line.pieces]
  const shares = sharesByRepeats(line, lines) ?? centredShares(line, below, frame)
  return line.pieces.map(
    (piece) =>
      underlinedSpan(piece, line, below, frame) ??
      shares?.get(piece) ??
      yearsUnder(piece, line, below, frame) ??
      straddled(piece, line, below, frame) ??
      piece,
  )
}

/** Headings that are alike tell no groups apart, and are the first lines of single columns. */
const areDistinct = (pieces: ReadonlyArray<Piece>): boolean =>
  new Set(pieces.map(({ text }) => text)).size === pieces.length

/** Where "Shares" and "Amount" come three times, each of three years heads a pair, whichever of the two it is over. */
function sharesByRepeats(line: PlacedLine, lines: ReadonlyArray<PlacedLine>): Map<Piece, Span> | undefined {
  const pieces = valuesOf(line)
  if (pieces.length < 2 || !areDistinct(pieces)) return undefined
  for (const values of lines.map(valuesOf)) {
    const period = Math.floor(values.length / pieces.length)
    if (period < 2 || !values.slice(0, period).every(({ text }, index) => text === values[period + index]?.text))
      continue
    const spans = pieces.map((_, group) => ({
      first: values[group * period]?.first ?? 0,
      last: values[(group + 1) * period - 1]?.last ?? 0,
    }))
    const isInOwn = (piece: Piece, group: number) =>
      piece.first >= (spans[group]?.first ?? 0) && piece.last <= (spans[group]?.last ?? 0)
    if (pieces.every(isInOwn)) return new Map(pieces.map((piece, group) => [piece, spans[group] as Span]))
  }
  return undefined
}

const yearOf = ({ text }: Piece): number => Number(/^(?:\D*|.*, ?)((?:19|20)\d\d)\D*$/.exec(text)?.[1])

/** A heading that is centred on some years in sequence heads them all, as does a note of the unit at their end. */
function yearsUnder(piece: Piece, line: PlacedLine, below: ReadonlyArray<PlacedLine>, frame: Frame): Span | undefined {
  const years = groupsOf(below[0] ? valuesOf(below[0]) : [], (year, before, run) => {
    const step = yearOf(year) - yearOf(before)
    return Math.abs(step) !== 1 || step * (yearOf(before) - yearOf(run[0] ?? before)) < 0
  }).find((run) => run.some((year) => shareColumns(year, piece)))
  if (!years || years.length < 2) return undefined
  const span = { first: years[0].first, last: lastOf(years).last }
  const isOwn = span.first <= piece.first && piece.last <= span.last && isAlone(piece, span, line)
  return isOwn && (isCentred(piece, span, frame) || (isBracketed(piece.text) && piece.words.length > 1))
    ? span
    : undefined
}

const isAlone = (piece: Piece, span: Span, { pieces }: PlacedLine): boolean =>
  pieces.every((other) => other === piece || !shareColumns(other, span))

/** A short heading that is centred on two columns may touch neither. */
function straddled(piece: Piece, line: PlacedLine, below: ReadonlyArray<PlacedLine>, frame: Frame): Span | undefined {
  const under = below[0]?.pieces ?? []
  const after = under.findIndex(({ left }) => left > middleX(piece))
  const [before, next] = [under[after - 1], under[after]]
  if (!before || !next || before.first === 0 || piece.first < piece.last) return undefined
  const span = { first: before.first, last: next.last }
  const isBetween = Math.max(cover(piece, before), cover(piece, next)) < width(piece) / 3
  return isBetween && isAlone(piece, span, line) && span.last === span.first + 1 && isCentred(piece, span, frame)
    ? span
    : undefined
}

/** The columns over which a heading has a rule to itself. */
function underlinedSpan(
  piece: Piece,
  line: PlacedLine,
  below: ReadonlyArray<PlacedLine>,
  frame: Frame,
): Span | undefined {
  const next = below.find((each) => each.pieces.some((other) => shareColumns(other, piece))) ?? below.at(-1)
  if (!next || piece.first === 0) return undefined
  const underline = floorsBetween(frame.floors, line, next).find((floor) =>
    line.pieces.every((other) => passes(floor, middleX(other)) === (other === piece)),
  )
  if (!underline) return undefined
  const first = frame.columns.findIndex((column, index) => index > 0 && underlies(underline, column))
  const span = { first, last: frame.columns.findLastIndex((column) => underlies(underline, column)) }
  return first > 0 && isCentred(piece, span, frame) ? span : undefined
}

const offCentre = (piece: Piece, { first, last }: Span, { columns }: Frame): number =>
  Math.abs(middleX(piece) - ((columns[first]?.left ?? 0) + (columns[last]?.right ?? 0)) / 2)

function isCentred(piece: Piece, span: Span, frame: Frame): boolean {
  const spanned = (frame.columns[span.last]?.right ?? 0) - (frame.columns[span.first]?.left ?? 0)
  return offCentre(piece, span, frame) < OFF_CENTRE * spanned + piece.size
}

/** The columns of values, shared out so that each heading is as near to the centre of its own as can be. */
function sharesByCentre(pieces: ReadonlyArray<Piece>, frame: Frame): Array<Span> {
  let first = 1
  return pieces.map((piece, index) => {
    const end = (pieces[index + 1]?.first ?? frame.columns.length) - 1
    const span = { first, last: index + 1 < pieces.length ? first : end }
    while (span.last < end && offCentre(piece, { first, last: span.last + 1 }, frame) < offCentre(piece, span, frame))
      span.last++
    first = span.last + 1
    return span
  })
}

/** Headings share out the columns of values, equally if they can, when each is then centred on two or more. */
function centredShares(
  line: PlacedLine,
  [next]: ReadonlyArray<PlacedLine>,
  frame: Frame,
): Map<Piece, Span> | undefined {
  const pieces = valuesOf(line)
  if (!next || !areDistinct(pieces) || (hasValues(next) && interleave(line, next))) return undefined
  const each = (frame.columns.length - 1) / pieces.length
  const isEqual = Number.isInteger(each)
  const equal = pieces.map((_, index) => ({ first: 1 + index * each, last: (index + 1) * each }))
  // The first line of one column's heading can be centred on several by chance, above all if any share will do.
  const fits = (spans: ReadonlyArray<Span>) =>
    pieces.every((piece, index) => {
      const span = spans[index] as Span
      const under = next.pieces.find(({ first, last }) => first === piece.first && last === piece.last)
      const readsOn =
        under &&
        ((spans !== equal && offsetOf(piece, under) < piece.size / 2) || pieces.length === 1 || startsLower(under.text))
      return span.last > span.first && isCentred(piece, span, frame) && !readsOn
    })
  const spans = [...(isEqual ? [equal] : []), sharesByCentre(pieces, frame)].find(fits)
  return spans && new Map(pieces.map((piece, index) => [piece, spans[index] as Span]))
}
