/** Reading order: cuts a page at its gutters into columns, each read from top to bottom. */
import { count, gather, lastOf, median, most, share, sorted } from "../collections.ts"
import { boundsOf, overlapX, overlapY, rowsOf, shareRow } from "../geometry.ts"
import { type Line, lineOf, type Lines, phrasesIn } from "../lines.ts"
import { isMarker } from "../markers.ts"
import type { Phrase } from "../phrases.ts"
import { startsInLowerCase } from "../scripts.ts"
import { BLANK, LEADER } from "../word.ts"
import { crossings, type Gutter, isPhrase, type Item, type Items, tallestGutter } from "./gutters.ts"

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

const isNumeral = (text: string): boolean => /^[^\p{L}]+$|^[ivxlc]+$/u.test(text)

const opensLower = ({ phrases }: Line): boolean => startsInLowerCase(phrases[0].text)

/** Whether two sides of a row plainly belong together: a line and its number, a label and its value. */
function isPair({ phrases }: Line, after: Phrase): boolean {
  const { text, words } = lastOf(phrases)
  const isLed = lastOf(words).text === LEADER || after.words[0].text === LEADER || after.text.startsWith(BLANK)
  return isLed || /[:：]$/.test(text) || isMarker(text) || isNumeral(after.text) || (!phrases[1] && isNumeral(text))
}

const isProse = (lines: Lines): boolean =>
  count(lines, ({ phrases }) => phrases.some(({ left, right, size }) => right - left > PROSE_WIDTH * size)) >=
  Math.max(PROSE_LINES, (lines.length + 1) / 2)

/** Whether most lines go on with a sentence that the line above began. */
const isWrapped = (lines: Lines): boolean => !lines.slice(0, 1).some(opensLower) && most(lines.slice(1), opensLower)

/** Whether one side is a note or a panel beside running text. It shows by its other size. */
function isAside(lines: Lines, main: Lines): boolean {
  const size = median(main.map(({ phrases }) => phrases[0].size))
  return (
    lines.length > 1 &&
    most(lines, ({ phrases }) => Math.abs(phrases[0].size - size) > OTHER_SIZE * size) &&
    share(lines, ({ phrases }) => phrases[0].figure) <= MOSTLY_FIGURES &&
    isProse(main) &&
    share(main, opensLower) >= 1 / 2 &&
    !phrasesIn(main).some(({ monospace }) => monospace)
  )
}

/** Whether to read down one side and then the other, rather than across. */
function partsColumns(gutter: Gutter): boolean {
  const { x, items } = gutter
  const [onLeft, onRight] = [items.filter((item) => item.left < x), items.filter((item) => item.left >= x)]
  const sideBySide = overlapY(boundsOf(onLeft), boundsOf(onRight))
  if (sideBySide <= 0) return false
  const left = rowsOf(onLeft.filter(isPhrase)).map(lineOf)
  const right = rowsOf(onRight.filter(isPhrase)).map(lineOf)
  if (isAside(left, right) || isAside(right, left)) return true

  // How many lines on the left have one on the right on the same baseline, and how many belong with it.
  let [level, paired, index] = [0, 0, 0]
  for (const line of left) {
    const last = lastOf(line.phrases)
    const play = BASELINE_PLAY * last.size
    while ((right[index]?.phrases[0].bottom ?? Infinity) < last.top + play) index++
    const after = right.slice(index, index + 2).find(({ phrases }) => shareRow(phrases[0], last))?.phrases[0]
    const belongs = after !== undefined && isPair(line, after)
    if (belongs) paired++
    if (belongs || (after && Math.abs(after.bottom - last.bottom) < play)) level++
  }
  const fewest = Math.min(left.length, right.length)
  if (paired * 2 > fewest || (level === 1 && sideBySide < ONE_ROW * median(items.map(({ size }) => size)))) return false
  // Indented code stands to the right of its closing brackets, but never level with them.
  if (level === 0 && items.every((item) => isPhrase(item) && item.monospace) && crossings(gutter) > 1) return false
  const isFlush = count(onRight, (item) => item.left < x + item.size) >= PROSE_LINES
  if ((isFlush && isProse(left) && isProse(right)) || !items.every(isPhrase)) return true
  if ((isProse(left) || isProse(right)) && isWrapped(left) && isWrapped(right)) return true
  // Short lines could be either. The file's own order says which, and has more to prove when they are level.
  return level * 2 < fewest
    ? crossings(gutter) < 2 * fewest || fewest > PROSE_LINES
    : crossings(gutter) < Math.max(2, fewest / 2)
}

/** Whether anything stands beside anything else, as nothing does on most pages. */
function hasNeighbours(items: Items): boolean {
  let lowest: Item | undefined
  return items.some((item) => {
    if (lowest && item.top < lowest.bottom && overlapX(item, lowest) < 0) return true
    if (!lowest || item.bottom > lowest.bottom) lowest = item
    return false
  })
}

function cut(items: Items, cutsLeft: number): Array<Items> {
  const gutter = cutsLeft >= 1 && hasNeighbours(items) ? tallestGutter(items, partsColumns) : undefined
  if (gutter === undefined) return [items]
  const beside = new Set(gutter.items)
  const { top } = boundsOf(gutter.items)
  const { above, left, right, below } = Object.groupBy(items, (item) =>
    beside.has(item) ? (item.left < gutter.x ? "left" : "right") : item.top <= top ? "above" : "below",
  )
  return gather([above, left, right, below], (part) => (part ? cut(part, cutsLeft - 1) : []))
}

/** The columns, in the order in which they are read. */
export const readingOrder = (items: Items): Array<Items> =>
  cut(
    sorted(items, (a, b) => a.top - b.top),
    Math.min(DEEPEST_CUT, MOST_WORK / items.length),
  )
