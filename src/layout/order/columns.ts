/** Reading order: cuts a page at its gutters into columns, each read from top to bottom. */
import { count, type Group, lastOf, median, most, share, sorted } from "../collections.ts"
import { boundsOf, height, overlapX, overlapY, rowsOf, shareRow, width } from "../geometry.ts"
import { isMarker } from "../markers.ts"
import type { Phrase } from "../phrases.ts"
import { startsInLowerCase } from "../scripts.ts"
import { BLANK, LEADER } from "../word.ts"
import { crossings, type Gutter, guttersOf } from "./gutters.ts"
import { isPhrase, type Item } from "./items.ts"

export type Column = ReadonlyArray<Item>
type Row = Readonly<Group<Phrase>>

/** These bound the work on a page of scattered labels, such as a map: the depth, and the depth times the items. */
const DEEPEST_CUT = 24
const MOST_WORK = 100_000
/** A column of prose has at least this many lines, each this many ems long. */
const PROSE_LINES = 3
const PROSE_WIDTH = 9
/** In ems: sides that are beside each other for less than this share only one row. */
const ONE_ROW = 1.8
/** A side note's size differs from the text's by this share. With more figures than that, it numbers the lines. */
const OTHER_SIZE = 0.07
const MOSTLY_FIGURES = 0.6
/** In ems: text on one line differs by less than this at the foot. */
const BASELINE_PLAY = 0.2

const isFixedPitch = (item: Item): boolean => isPhrase(item) && item.monospace

const isNumeral = (text: string): boolean => /^[^\p{L}]+$|^[ivxlc]+$/u.test(text)

/** Whether two sides of a row plainly belong together: a line and its number, a label and its value. */
const isPair = ([left, right]: readonly [Row, Row]): boolean => {
  const { text: before, words } = lastOf(left)
  const {
    text: after,
    words: [opening],
  } = right[0]
  return (
    /[:：]$/.test(before) ||
    lastOf(words).text === LEADER ||
    opening.text === LEADER ||
    after.startsWith(BLANK) ||
    isMarker(before) ||
    isNumeral(after) ||
    (left.length === 1 && isNumeral(before))
  )
}

/** The rows on the left that have a row on the right on the same baseline, each with that row. */
const levelRows = (left: ReadonlyArray<Row>, right: ReadonlyArray<Row>): Array<[Row, Row]> => {
  const pairs: Array<[Row, Row]> = []
  let index = 0
  for (const row of left) {
    const last = lastOf(row)
    const play = BASELINE_PLAY * last.size
    while ((right[index]?.[0]?.bottom ?? Infinity) < last.top + play) index++
    const other = right.slice(index, index + 2).find(([first]) => first && shareRow(first, last))
    if (other?.[0] && (Math.abs(other[0].bottom - last.bottom) < play || isPair([row, other]))) pairs.push([row, other])
  }
  return pairs
}

const isProse = (rows: ReadonlyArray<Row>): boolean => {
  const long = count(rows, (row) => row.some((item) => width(item) > PROSE_WIDTH * item.size))
  return long >= PROSE_LINES && long * 2 > rows.length
}

/** Whether most rows go on with a sentence that the row above began. */
const isWrapped = (rows: ReadonlyArray<Row>): boolean => {
  const [first = "", ...rest] = rows.map((row) => row[0].text)
  return !startsInLowerCase(first) && most(rest, startsInLowerCase)
}

/** Whether one side is a note or a panel beside running text. It shows by its other size. */
const isAside = (rows: ReadonlyArray<Row>, main: ReadonlyArray<Row>): boolean => {
  if (
    rows.length < 2 ||
    !isProse(main) ||
    share(main, ([{ text }]) => startsInLowerCase(text)) < 1 / 2 ||
    share(rows, ([{ figure }]) => figure) > MOSTLY_FIGURES
  )
    return false
  if (main.some((row) => row.some(isFixedPitch))) return false
  const size = median(main.map(([phrase]) => phrase.size))
  return most(rows, ([phrase]) => Math.abs(phrase.size - size) > OTHER_SIZE * size)
}

/** Whether to read down one side and then the other, rather than across. */
const partsColumns = (gutter: Gutter): boolean => {
  const sideBySide = overlapY(boundsOf(gutter.left), boundsOf(gutter.right))
  if (sideBySide <= 0) return false
  const left = rowsOf(gutter.left.filter(isPhrase))
  const right = rowsOf(gutter.right.filter(isPhrase))
  const fewest = Math.min(left.length, right.length)
  if (isAside(left, right) || isAside(right, left)) return true
  const level = levelRows(left, right)
  if (
    count(level, isPair) * 2 > fewest ||
    (level.length === 1 && sideBySide < ONE_ROW * median(gutter.items.map((item) => item.size)))
  )
    return false
  // Indented code stands to the right of its closing brackets, but never level with them.
  if (level.length === 0 && gutter.items.every(isFixedPitch) && crossings(gutter) > 1) return false
  const isFlush = count(gutter.right, (item) => item.left < gutter.x + item.size) >= PROSE_LINES
  if (isFlush && isProse(left) && isProse(right)) return true
  if ((isProse(left) || isProse(right)) && isWrapped(left) && isWrapped(right)) return true
  if (!gutter.items.every(isPhrase)) return true
  // Short lines could be either. The file's own order says which, and has more to prove when they are level.
  return level.length * 2 < fewest
    ? crossings(gutter) < 2 * fewest || fewest > PROSE_LINES
    : crossings(gutter) < Math.max(2, fewest / 2)
}

const tallestGutter = (items: Column): Gutter | undefined =>
  guttersOf(items, median(items.map((item) => item.size)))
    .map((gutter) => ({ gutter, length: height(boundsOf(gutter.items)) }))
    .sort((a, b) => b.length - a.length || a.gutter.x - b.gutter.x)
    .find(({ gutter }) => partsColumns(gutter))?.gutter

/** Whether anything stands beside anything else, as nothing does on most pages. */
const hasNeighbours = (items: Column): boolean => {
  let lowest: Item | undefined
  for (const item of items) {
    if (lowest && item.top < lowest.bottom && overlapX(item, lowest) < 0) return true
    if (!lowest || item.bottom > lowest.bottom) lowest = item
  }
  return false
}

const cut = (items: Column, cutsLeft: number): Array<Column> => {
  if (items.length === 0) return []
  const gutter = cutsLeft >= 1 && hasNeighbours(items) ? tallestGutter(items) : undefined
  if (gutter === undefined) return [items]
  const beside = new Set(gutter.items)
  const { top } = boundsOf(gutter.items)
  const { above = [], below = [] } = Object.groupBy(items, (item) =>
    beside.has(item) ? "beside" : item.top <= top ? "above" : "below",
  )
  return [above, gutter.left, gutter.right, below].flatMap((part) => cut(part, cutsLeft - 1))
}

export const columnsOf = (items: ReadonlyArray<Item>): Array<Column> =>
  cut(
    sorted(items, (a, b) => a.top - b.top),
    Math.min(DEEPEST_CUT, MOST_WORK / items.length),
  )
