/** Reading order: cuts a page at its gutters into columns, each read from top to bottom. */
import { count, gather, groupsOf, lastOf, median, most, share, sorted, tally } from "../internal/collections.ts"
import { boundsOf, type Box, byTop, height, overlapX, overlapY, rowsOf, shareRow, width } from "./geometry.ts"
import { type Line, lineOf, type Lines, phrasesIn } from "./lines.ts"
import { isMarker } from "./markers.ts"
import { type Phrase, standsOut } from "./phrases.ts"
import { startsInLowerCase } from "./scripts.ts"
import { BLANK, LEADER } from "./word.ts"

/** A table or a chart, which is written as a whole. */
export interface Inset extends Box, Pick<Phrase, "rank" | "size"> {
  readonly write: () => string
}

/** What has a place in the reading order. */
export type Item = Phrase | Inset
export type Items = ReadonlyArray<Item>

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

export const isPhrase = (item: Item): item is Phrase => "words" in item

/** A strip of white to the left of `x`, and the items on both sides of it from top to bottom. */
interface Gutter {
  readonly x: number
  readonly items: Items
  readonly length: number
}

const MOST_EDGES = 32
const FEW_CROSSINGS = 3
/** In ems. This can be narrow, since words drawn one after the other part into phrases only at a wider gap. */
const NARROWEST_GUTTER = 0.4
/** In ems: white across both columns that parts them if the file agrees, and white that does unless it disagrees. */
const PARAGRAPH_GAP = 0.5
const SECTION_GAP = 2.5

/** None unless a text starts at `x` and another to its left. */
const gutterAt = (x: number, items: Items): Array<Gutter> =>
  items.some((item) => Math.floor(item.left) === x) && items.some((item) => item.left < x)
    ? [{ x, items, length: height(boundsOf(items)) }]
    : []

/** How often the file's own order crosses the gutter. */
function crossings({ x, items }: Gutter): number {
  const drawn = sorted(items.filter(isPhrase), (a, b) => a.rank - b.rank)
  return groupsOf(drawn, (item, previous) => item.left < x !== previous.left < x).length - 1
}

/** The stretches between the items that lie across the strip to the left of `x`. */
function guttersAt(x: number, items: Items, em: number): Array<Gutter> {
  const stretches: Array<Items> = []
  let stretch: Array<Item> = []
  let blockedTo = -Infinity
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Item
    if (item.left < x && item.right > x - NARROWEST_GUTTER * em) {
      if (stretch.length > 1) stretches.push(stretch.filter((above) => above.top + above.size / 2 < item.top))
      if (stretch.length > 0) stretch = []
      blockedTo = Math.max(blockedTo, item.bottom)
    } else if (item.top + item.size / 2 > blockedTo) stretch.push(item)
  }
  return gather([...stretches, stretch], (each) => gutterAt(x, each))
}

/** Splits a gutter where white runs across both columns and reading goes on below it only after both are done. */
function sectionsOf(gutter: Gutter, em: number): Array<Gutter> {
  const { x, items } = gutter
  let isDrawnByRows: boolean | undefined
  let bottom = -Infinity
  let lastRank = -Infinity
  let lastOnLeft = -Infinity
  let hasRight = false
  const sections = groupsOf(items, (item, above, _, index) => {
    bottom = Math.max(bottom, above.bottom)
    lastRank = Math.max(lastRank, above.rank)
    if (above.left < x) lastOnLeft = above.rank
    else hasRight = true
    const gap = (item.top - bottom) / em
    if (gap <= PARAGRAPH_GAP) return false
    if (items.findLastIndex(({ rank }) => rank <= lastRank) < index) {
      if (gap > SECTION_GAP || (isPhrase(item) && isPhrase(above) && standsOut(item, above))) return true
      return !(isDrawnByRows ??= crossings(gutter) > Math.max(FEW_CROSSINGS, items.length / 3))
    }
    const goesOnAtLeft = ({ left, rank }: Item) => left < x && rank === Math.floor(lastOnLeft) + 1
    return gap > SECTION_GAP && hasRight && !items.some(goesOnAtLeft)
  })
  return sections.length === 1 ? [gutter] : gather(sections, (section) => gutterAt(x, section))
}

/** The tallest gutter that passes, and of those the leftmost. `items` are sorted from top to bottom. */
function tallestGutter(items: Items, test: (gutter: Gutter) => boolean): Gutter | undefined {
  const em = median(items.map((item) => item.size))
  const firstRight = items.reduce((least, item) => Math.min(least, item.right), Infinity)
  const later = items.filter((item) => item.left > firstRight)
  const edges = tally(later, (item) => Math.floor(item.left), width)
  const byLength = (a: Gutter, b: Gutter) => b.length - a.length || a.x - b.x
  let best: Gutter | undefined
  for (const whole of gather(edges.slice(0, MOST_EDGES), ([x]) => guttersAt(x, items, em)).sort(byLength)) {
    if (best && byLength(best, whole) <= 0) break
    for (const gutter of sectionsOf(whole, em)) if ((!best || byLength(gutter, best) < 0) && test(gutter)) best = gutter
  }
  return best
}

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
  cut(sorted(items, byTop), Math.min(DEEPEST_CUT, MOST_WORK / items.length))
