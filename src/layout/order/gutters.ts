/** Finds the upright strips of white that could part two columns. */
import { groupsOf, tally } from "../collections.ts"
import { isPhrase, type Item } from "./items.ts"

/** The items on either side of a strip of white, for as far as it runs; each list from top to bottom. */
export interface Gutter {
  readonly x: number
  readonly items: ReadonlyArray<Item>
  readonly left: ReadonlyArray<Item>
  readonly right: ReadonlyArray<Item>
}

const MOST_EDGES = 32
const FEW_CROSSINGS = 3
/** In ems. This can be narrow, since words drawn one after the other part into phrases only at a wider gap. */
const NARROWEST_GUTTER = 0.4
/** In ems: white across both columns that parts them if the file agrees, and white that does unless it disagrees. */
const PARAGRAPH_GAP = 0.5
const SECTION_GAP = 2.5

const gutterAt = (x: number, items: ReadonlyArray<Item>): Gutter => ({
  x,
  items,
  left: items.filter((item) => item.left < x),
  right: items.filter((item) => item.left >= x),
})

/** How often the file's own order crosses the gutter. */
export const crossings = ({ x, items }: Gutter): number =>
  groupsOf(
    items.filter(isPhrase).sort((a, b) => a.rank - b.rank),
    (item, previous) => item.left < x !== previous.left < x,
  ).length - 1

/** The stretches of items between those that lie across the strip to the left of `x`. */
const stretchesAt = (x: number, items: ReadonlyArray<Item>, em: number): Array<Array<Item>> => {
  const stretches: Array<Array<Item>> = []
  let stretch: Array<Item> = []
  let blockedTo = -Infinity
  for (const item of items) {
    if (item.left < x && item.right > x - NARROWEST_GUTTER * em) {
      if (stretch.length > 1) stretches.push(stretch.filter((above) => above.top + above.size / 2 < item.top))
      if (stretch.length > 0) stretch = []
      blockedTo = Math.max(blockedTo, item.bottom)
    } else if (item.top + item.size / 2 > blockedTo) stretch.push(item)
  }
  return [...stretches, stretch]
}

/** Splits a gutter where white runs across both columns and reading goes on below it only after both are done. */
const sectionsOf = (gutter: Gutter, em: number): Array<Gutter> => {
  const { x, items, left } = gutter
  const drawnByRows = crossings(gutter) > Math.max(FEW_CROSSINGS, items.length / 3)
  const firstRankFrom = items.map((item) => item.rank)
  for (let index = items.length - 2; index >= 0; index--)
    firstRankFrom[index] = Math.min(firstRankFrom[index] ?? 0, firstRankFrom[index + 1] ?? 0)
  const ranksOnLeft = new Set(left.map((item) => item.rank))

  const sections: Array<Array<Item>> = []
  let bottom = -Infinity
  let lastRank = -Infinity
  let lastRankOnLeft = -Infinity
  let hasRight = false
  items.forEach((item, index) => {
    const gap = (item.top - bottom) / em
    const drawnInTurn = lastRank < (firstRankFrom[index] ?? 0)
    const leftRunsOn = !drawnInTurn && (!hasRight || ranksOnLeft.has(Math.floor(lastRankOnLeft) + 1))
    if (index === 0 || (gap > PARAGRAPH_GAP && drawnInTurn && !drawnByRows) || (gap > SECTION_GAP && !leftRunsOn))
      sections.push([])
    sections.at(-1)?.push(item)
    bottom = Math.max(bottom, item.bottom)
    lastRank = Math.max(lastRank, item.rank)
    if (item.left < x) lastRankOnLeft = item.rank
    else hasRight = true
  })
  return sections.length === 1 ? [gutter] : sections.map((section) => gutterAt(x, section))
}

/** Every gutter with something on both sides of it, among items sorted from top to bottom. */
export const guttersOf = (items: ReadonlyArray<Item>, em: number): Array<Gutter> => {
  const firstRight = items.reduce((least, item) => Math.min(least, item.right), Infinity)
  const edges = tally(
    items.filter((item) => item.left > firstRight),
    (item) => Math.floor(item.left),
    (item) => item.right - item.left,
  )
  return edges.slice(0, MOST_EDGES).flatMap(([x]) => {
    const isFlanked = (stretch: ReadonlyArray<Item>): boolean =>
      stretch.some((item) => Math.floor(item.left) === x) && stretch.some((item) => item.left < x)
    return stretchesAt(x, items, em)
      .filter(isFlanked)
      .flatMap((stretch) => sectionsOf(gutterAt(x, stretch), em))
      .filter((gutter) => isFlanked(gutter.items))
  })
}
