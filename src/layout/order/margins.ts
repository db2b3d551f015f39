/** Sets apart what stands outside the flow of the body: running heads and feet, and ruby. */
import { groupsOf } from "../collections.ts"
import { boundsOf, height, overlapY, width } from "../geometry.ts"
import { type Item, isPhrase } from "./phrases.ts"

/** The share of the page's height, at each end, that running heads and feet lie within. */
const MARGIN = 0.11
/** In ems: the least white between them and the body, and the most room that they take. */
const CLEARANCE = 0.9
const TALLEST = 2.6
/** In ems: how much even gaps may differ, and the greatest height and least width of a line of prose. */
const EVEN = 0.1
const LINE = { height: 1.5, width: 8 }
/** Ruby is about half the size of the text that it explains. */
const RUBY_SIZE = 0.65

export interface Parts {
  readonly head: ReadonlyArray<Item>
  readonly body: ReadonlyArray<Item>
  readonly foot: ReadonlyArray<Item>
}

/** Whether three bands are lines at even steps. In double spacing, every line is as clear of the next as a head is. */
const areDoubleSpaced = (bands: ReadonlyArray<ReadonlyArray<Item>>, em: number): boolean => {
  const [first, second, third] = bands.map(boundsOf)
  if (first === undefined || second === undefined || third === undefined) return false
  const isLine = height(second) < LINE.height * em && width(second) > LINE.width * em
  return isLine && Math.abs(overlapY(first, second) - overlapY(second, third)) < EVEN * em
}

export const partsOf = (items: ReadonlyArray<Item>, pageHeight: number, em: number): Parts => {
  let bottom = -Infinity
  const bands = groupsOf(
    items.toSorted((a, b) => a.top - b.top),
    (item, previous) => item.top - (bottom = Math.max(bottom, previous.bottom)) > CLEARANCE * em,
  )
  const { head, body, foot } = Object.groupBy(bands, (band) => {
    const box = boundsOf(band)
    if (height(box) > TALLEST * em) return "body"
    if (band === bands[0] && box.bottom < MARGIN * pageHeight)
      return areDoubleSpaced(bands.slice(0, 3), em) ? "body" : "head"
    const isLow = band === bands.at(-1) && box.top > (1 - MARGIN) * pageHeight
    return isLow && !areDoubleSpaced(bands.slice(-3), em) ? "foot" : "body"
  })
  return { head: head?.[0] ?? [], body: body?.flat() ?? [], foot: foot?.[0] ?? [] }
}

/** The small kana or bopomofo beside a line that give the sound of its characters. */
export const isRuby = (item: Item, em: number): boolean =>
  item.size < RUBY_SIZE * em && isPhrase(item) && item.words.every(({ text }) => /^[\u3041-\u312f]+$/.test(text))
