/** Finds where two tables stand side by side. */
import { concatenated, count, most, pairs, share } from "../collections.ts"
import { boundsOf, middleY } from "../geometry.ts"
import type { Alignment } from "./aligned.ts"
import { type Piece, type PlacedLine, shareColumns } from "./columns.ts"
import { spansAll, underlies } from "./frame.ts"

const MAX_FIGURE_LABELS = 0.25
/** Labels and values. */
const MIN_COLUMNS = 2
const MIN_ROWS = 3
/** The gap between two tables is this many times as wide as any gutter within them. */
const WIDE_GAP = 1.5
/** By so many rows, one table is longer than its neighbour. */
const MIN_OVERHANG = 2

/** The x at which one table ends and its neighbour begins. */
export function partingOf(run: Alignment): number | undefined {
  const { columns, floors } = run
  if (columns.length < 3 || floors.some((floor) => spansAll(floor, columns))) return undefined
  const first = ruledParting(run) ?? unruledParting(run)
  return first === undefined
    ? staggeredParting(run)
    : ((columns[first - 1]?.right ?? 0) + (columns[first]?.left ?? 0)) / 2
}

/** The first column after a table that has rules above and below it, or the first of that table. */
function ruledParting({ columns, floors, lines }: Alignment): number | undefined {
  const pieces = concatenated(lines.map((line) => line.pieces))
  const spans = floors
    .map((floor) => ({
      first: columns.findIndex((column) => underlies(floor, column)),
      last: columns.findLastIndex((column) => underlies(floor, column)),
      at: floor.at,
    }))
    .filter(({ first, last }) => last > first)
  for (const [top, ...others] of Map.groupBy(spans, ({ first, last }) => `${first} ${last}`).values()) {
    if (!top) continue
    const inside = pieces.filter((piece) => shareColumns(piece, top))
    const isFramed = most(
      inside,
      (piece) => top.at < middleY(piece) && middleY(piece) < (others.at(-1)?.at ?? -Infinity),
    )
    const labels = inside.filter((piece) => piece.first === top.first)
    const hasLabels = share(labels, (piece) => piece.figure) < MAX_FIGURE_LABELS
    // Underlined figures have their labels outside the rules, and a table has its own inside.
    const right = [top.first, top.last + 1].find(
      (index) =>
        index > 0 && index < columns.length && !spans.some(({ first, last }) => first < index && index <= last),
    )
    if (isFramed && hasLabels && right !== undefined && !leavesBareFigures(lines, right)) return right
  }
  return undefined
}

/** Whether one side of a cut would be figures that only the other side's rows give a meaning to. */
function leavesBareFigures(lines: ReadonlyArray<PlacedLine>, column: number): boolean {
  const isBare = (isOwn: (piece: Piece) => boolean) => {
    const own = lines.filter(({ pieces }) => pieces.some(isOwn))
    return most(own, ({ pieces }) => !pieces.every(isOwn) && pieces.every((piece) => piece.figure || !isOwn(piece)))
  }
  return isBare(({ first }) => first < column) || isBare(({ first }) => first >= column)
}

/** The first of a second column of labels, with figures on both sides, if the two sides show that they are apart. */
function unruledParting(run: Alignment): number | undefined {
  const { columns, lines } = run
  if (columns.length < 2 * MIN_COLUMNS) return undefined
  const pieces = concatenated(lines.map((line) => line.pieces))
  const byColumn = Map.groupBy(pieces, (piece) => piece.first)
  const holds = (column: number, test: (piece: Piece) => boolean) => most(byColumn.get(column) ?? [], test)
  const first = columns.findIndex(
    (_, column) =>
      column >= MIN_COLUMNS &&
      holds(column, (piece) => !piece.figure) &&
      [column - 1, column + 1].every((beside) => holds(beside, (piece) => piece.figure)) &&
      !pieces.some((piece) => piece.first < column && column <= piece.last) &&
      areApart(run, column),
  )
  return first < 0 ? undefined : first
}

/** One table may have labels in mid-row too. Two repeat a header, keep to different lines, or differ in length. */
function areApart({ columns, lines }: Alignment, column: number): boolean {
  const leftOf = (line: PlacedLine) => line.pieces.filter((piece) => piece.first < column).map(({ text }) => text)
  const rightOf = (line: PlacedLine) => line.pieces.filter((piece) => piece.first >= column).map(({ text }) => text)
  const hasLeft = (line: PlacedLine) => leftOf(line).length >= MIN_COLUMNS
  const hasRight = (line: PlacedLine) => rightOf(line).length >= MIN_COLUMNS
  const fewer = Math.min(count(lines, hasLeft), count(lines, hasRight))
  if (fewer < MIN_ROWS) return false
  const shared = lines.filter((line) => hasLeft(line) && hasRight(line))
  const [header] = shared
  if (header === undefined || shared.length * 2 < fewer || leftOf(header).join() === rightOf(header).join()) return true
  const gutters = pairs(columns).map(([before, after]) => after.left - before.right)
  const isWide = gutters.every(
    (gutter, index) => index === column - 1 || WIDE_GAP * gutter < (gutters[column - 1] ?? 0),
  )
  return isWide && Math.abs(lines.findLastIndex(hasLeft) - lines.findLastIndex(hasRight)) >= MIN_OVERHANG
}

/** The x between two tables that share no line, and whose neighbouring columns have therefore been taken for one. */
function staggeredParting({ lines }: Alignment): number | undefined {
  const rows = lines.filter(({ pieces }) => pieces.length >= MIN_COLUMNS)
  const firstEnd = rows.reduce((least, row) => Math.min(least, row.right), Infinity)
  const after = rows.filter((row) => row.left > firstEnd)
  if (after.length < MIN_ROWS) return undefined
  const before = rows.filter((row) => row.left <= firstEnd)
  const isRecord = ({ pieces }: PlacedLine) => pieces[0]?.figure === false && pieces.at(-1)?.figure === true
  const [left, right] = [boundsOf(before), boundsOf(after)]
  const areTables = before.length >= MIN_ROWS && most(before, isRecord) && most(after, isRecord)
  return areTables && left.right < right.left ? (left.right + right.left) / 2 : undefined
}
