/** Sets apart what stands outside the flow of the body: running heads and feet, and ruby. */
import { groupsOf } from "../collections.ts"
import { boundsOf, height } from "../geometry.ts"
import { type Item, isPhrase } from "./phrases.ts"

/** The share of the page's height, at each end, that running heads and feet lie within. */
const MARGIN = 0.11
/** In ems: the least white between them and the body, and the most room that they take. */
const CLEARANCE = 0.9
const TALLEST = 2.6
/** Ruby is about half the size of the text that it explains. */
const RUBY_SIZE = 0.65

export interface Parts {
  readonly head: ReadonlyArray<Item>
  readonly body: ReadonlyArray<Item>
  readonly foot: ReadonlyArray<Item>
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
    if (band === bands[0] && box.bottom < MARGIN * pageHeight) return "head"
    return band === bands.at(-1) && box.top > (1 - MARGIN) * pageHeight ? "foot" : "body"
  })
  return { head: head?.[0] ?? [], body: body?.flat() ?? [], foot: foot?.[0] ?? [] }
}

/** The small kana or bopomofo beside a line that give the sound of its characters. */
export const isRuby = (item: Item, em: number): boolean =>
  item.size < RUBY_SIZE * em && isPhrase(item) && item.words.every(({ text }) => /^[\u3041-\u312f]+$/.test(text))
