/** Finds the upright strips of white that could part two columns. */
import { gather, groupsOf, median, sorted, tally } from "../collections.ts"
import { boundsOf, type Box, height, width } from "../geometry.ts"
import type { Phrase } from "../phrases.ts"

/** A table or a chart, which is written as a whole. */
export interface Inset extends Box, Pick<Phrase, "rank" | "size"> {
  readonly write: () => string
}

/** What has a place in the reading order. */
export type Item = Phrase | Inset
export type Items = ReadonlyArray<Item>

export const isPhrase = (item: Item): item is Phrase => "words" in item

/** A strip of white to the left of `x`, and the items on both sides of it from top to bottom. */
export interface Gutter {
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
export function crossings({ x, items }: Gutter): number {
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
    if (items.findLastIndex(({ rank }) => rank <= lastRank) < index)
      return gap > SECTION_GAP || !(isDrawnByRows ??= crossings(gutter) > Math.max(FEW_CROSSINGS, items.length / 3))
    const goesOnAtLeft = ({ left, rank }: Item) => left < x && rank === Math.floor(lastOnLeft) + 1
    return gap > SECTION_GAP && hasRight && !items.some(goesOnAtLeft)
  })
  return sections.length === 1 ? [gutter] : gather(sections, (section) => gutterAt(x, section))
}

/** The tallest gutter that passes, and of those the leftmost. `items` are sorted from top to bottom. */
export function tallestGutter(items: Items, test: (gutter: Gutter) => boolean): Gutter | undefined {
  const em = median(items.map((item) => item.size))
  const firstRight = items.reduce((least, item) => Math.min(least, item.right), Infinity)
  const edges = tally(
    items.filter((item) => item.left > firstRight),
    (item) => Math.floor(item.left),
    width,
  )
  const byLength = (a: Gutter, b: Gutter) => b.length - a.length || a.x - b.x
  let best: Gutter | undefined
  for (const whole of gather(edges.slice(0, MOST_EDGES), ([x]) => guttersAt(x, items, em)).sort(byLength)) {
    if (best && byLength(best, whole) <= 0) break
    for (const gutter of sectionsOf(whole, em)) if ((!best || byLength(gutter, best) < 0) && test(gutter)) best = gutter
  }
  return best
}
