/** The header of a table without a grid: where it ends, and how its lines stack into tiers. */
import { middleX, middleY } from "../geometry.ts"
import type { Word } from "../word.ts"
import { type Column, cover, type Piece, type PlacedLine } from "./columns.ts"
import { share } from "./lists.ts"
import { stubOf, valuesOf } from "./rows.ts"
import { passes, type Stroke } from "./ruling.ts"
import { blankRow } from "./table.ts"
import { isPeriod, startsLower } from "./wording.ts"

const MAX_HEADER_LINES = 12
/** Without a rule or figures to mark its end, a longer header is more likely rows of text. */
const MAX_UNMARKED_LINES = 5
/** The share of the columns that a rule under a whole row runs beneath. */
const RULED_ROW = 0.7
/** How far off centre a heading may be, as a share of the width that it heads. */
const OFF_CENTRE = 0.15

export const floorsBetween = (floors: ReadonlyArray<Stroke>, above: PlacedLine, below: PlacedLine): Array<Stroke> =>
  floors.filter(({ at }) => middleY(above) < at && at < middleY(below))

const underlies = (floor: Stroke, column: Column): boolean =>
  cover({ left: floor.from, right: floor.to }, column) > (column.right - column.left) / 2

/** Whether rules run under the first column and most others. */
export function isRuledAcross(floors: ReadonlyArray<Stroke>, columns: ReadonlyArray<Column>): boolean {
  const ruled = columns.map((column) => floors.some((floor) => underlies(floor, column)))
  return ruled[0] === true && share(ruled, Boolean) >= RULED_ROW
}

export const isData = (line: PlacedLine): boolean =>
  share(valuesOf(line), (piece) => piece.figure && !isPeriod(piece.text)) >= 0.5

/** How many of the lines are the header. */
export function headerLength(
  lines: ReadonlyArray<PlacedLine>,
  columns: ReadonlyArray<Column>,
  floors: ReadonlyArray<Stroke>,
): number {
  const top = lines.slice(0, MAX_HEADER_LINES + 1)
  const firstData = top.findIndex((line) => isData(line) && stubOf(line))
  const firstSplit = top.findIndex((line) => line.pieces.length > 1)
  const isComplete = (end: number) =>
    share(columns.slice(1), (_, index) =>
      top.slice(0, end).some((line) => line.pieces.some(({ first, last }) => first === index + 1 && last === first)),
    ) > 0.5
  const ruled = top.findIndex((line, index) => {
    const above = top[index - 1]
    return (
      above && index > firstSplit && isRuledAcross(floorsBetween(floors, above, line), columns) && isComplete(index)
    )
  })
  if (ruled > 0 && (firstData < 0 || ruled <= firstData + 1)) return ruled

  const firstStub = top.findIndex((line) => stubOf(line))
  const end = firstData >= 0 && firstData - firstStub < MAX_UNMARKED_LINES ? firstData : Math.max(firstStub, 0)
  return top.slice(0, end).findLastIndex((line) => valuesOf(line).length > 0) + 1
}

interface Heading {
  readonly first: number
  readonly last: number
  readonly tier: number
  readonly words: Array<Word>
  foot: PlacedLine
}

/** The header's rows. Lines over the same columns make one heading, a tier below any that spans it. */
export function headerRows(
  lines: ReadonlyArray<PlacedLine>,
  columns: ReadonlyArray<Column>,
  floors: ReadonlyArray<Stroke>,
): Array<Array<Array<Word>>> {
  const headings: Array<Heading> = []
  for (const [index, line] of lines.entries()) {
    for (const piece of widened(line, lines.slice(index + 1), columns, floors)) {
      const { first, last } = piece
      const over = headings.filter((heading) => heading.first <= last && first <= heading.last)
      const nearest = over.at(-1)
      const isCut = nearest && floorsBetween(floors, nearest.foot, line).some((floor) => passes(floor, middleX(piece)))
      if (nearest?.first === first && nearest.last === last && !isCut) {
        nearest.words.push(...piece.words)
        nearest.foot = line
      } else {
        const tier = Math.max(-1, ...over.map((heading) => heading.tier)) + 1
        headings.push({ first, last, tier, words: [...piece.words], foot: line })
      }
    }
  }
  const rows: Array<Array<Array<Word>>> = []
  for (const { tier, first, words } of headings) (rows[tier] ??= blankRow(columns.length))[first] = words
  return rows
}

/** The pieces of a line, each over all the columns that it heads: those of its underline, or an equal share. */
function widened(
  line: PlacedLine,
  below: ReadonlyArray<PlacedLine>,
  columns: ReadonlyArray<Column>,
  floors: ReadonlyArray<Stroke>,
): ReadonlyArray<Piece> {
  const shares = below.length > 0 ? equalShares(line, below, columns) : undefined
  return line.pieces.map((piece) => {
    const next = below.find((each) =>
      each.pieces.some((other) => other.first <= piece.last && piece.first <= other.last),
    )
    const underline = floorsBetween(floors, line, next ?? below.at(-1) ?? line).find(
      (floor) =>
        passes(floor, middleX(piece)) &&
        line.pieces.every((other) => other === piece || !passes(floor, middleX(other))),
    )
    const under = columns.flatMap((column, index) =>
      index > 0 && underline && underlies(underline, column) ? [index] : [],
    )
    const [first, last] = [under[0], under.at(-1)]
    if (piece.first > 0 && first !== undefined && last !== undefined && isCentred(piece, columns, first, last))
      return { ...piece, first, last }
    return shares?.get(piece) ?? piece
  })
}

function isCentred(piece: Piece, columns: ReadonlyArray<Column>, first: number, last: number): boolean {
  const [left, right] = [columns[first]?.left ?? 0, columns[last]?.right ?? 0]
  return Math.abs(middleX(piece) - (left + right) / 2) < OFF_CENTRE * (right - left) + piece.size
}

/** Two headings over six columns head three each, if each is centred on its three. */
function equalShares(line: PlacedLine, below: ReadonlyArray<PlacedLine>, columns: ReadonlyArray<Column>) {
  const pieces = valuesOf(line)
  const each = (columns.length - 1) / pieces.length
  if (!Number.isInteger(each) || each < 2) return undefined
  const shares = new Map(
    pieces.map((piece, index) => [piece, { ...piece, first: 1 + index * each, last: (index + 1) * each }]),
  )
  const readsOn = (piece: Piece) =>
    below[0]?.pieces.some(
      (other) => other.first === piece.first && other.last === piece.last && startsLower(other.text),
    )
  const fit = [...shares].every(([piece, { first, last }]) => isCentred(piece, columns, first, last) && !readsOn(piece))
  return fit ? shares : undefined
}
