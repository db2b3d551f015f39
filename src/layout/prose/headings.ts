/** Tells headings from body text, and gives them levels. */
import { tally } from "../collections.ts"
import type { Phrase } from "../phrases.ts"
import type { TextLine } from "./lines.ts"

/** How most of a page is set. */
export interface Body {
  readonly size: number
  readonly bold: boolean
  readonly monospace: boolean
}

const USUAL_SIZE = 10
/** This many characters in one size are body text, even when a chart or footnotes have more in a smaller one. */
const BODY_CHARACTERS = 350
/** A page with this share of its text in a fixed pitch was typewritten, and holds no code. */
const TYPEWRITTEN = 0.85
/** The least size of a heading of level 1, 2 and 3, against the body's. Bold text of the body's size is level 4. */
const LEVEL_SIZES = [1.6, 1.3, 1.09]
const BOLD_LEVEL = 4
const LEAST_SIZE = 0.93
/** Stands out as much as bold does. */
const NUMBERED_CAPITALS = /^\d+(?:\.\d+)+ +\p{Lu}{3}[\p{Lu} ,&-]*$/u
/** An OCR layer's sizes are only estimates. */
const LEAST_OCR_SIZE = 1.6
const MOST_LINES = 3
const MOST_CHARACTERS = 200
const MOST_BOLD_CHARACTERS = 120
/** A longer line that ends in a stop is a sentence, however it is set. */
const MOST_WITH_STOP = 60

export const bodyOf = (all: ReadonlyArray<Phrase>): Body => {
  // Tables and charts are full of figures, often in small type.
  const phrases = all.filter(({ figure }) => !figure)
  const sizes = tally(
    phrases,
    ({ size }) => Math.round(size * 4) / 4,
    ({ text }) => text.length,
  )
  const [commonest = all[0]?.size ?? USUAL_SIZE, mostCharacters = 0] = sizes[0] ?? []
  const size = sizes.reduce(
    (largest, [each, characters]) =>
      characters >= Math.max(BODY_CHARACTERS, mostCharacters / 5) ? Math.max(largest, each) : largest,
    commonest,
  )
  let [characters, bold, monospace] = [0, 0, 0]
  for (const phrase of phrases) {
    characters += phrase.text.length
    if (phrase.bold) bold += phrase.text.length
    if (phrase.monospace) monospace += phrase.text.length
  }
  return { size, bold: bold > characters / 2, monospace: monospace > TYPEWRITTEN * characters }
}

/** From 1 to 6, or 0 when the paragraph is no heading. */
export const headingLevel = (lines: ReadonlyArray<TextLine>, body: Body): number => {
  const [first] = lines
  if (first === undefined || lines.length > MOST_LINES) return 0
  const ratio = first.size / body.size
  const bySize = LEVEL_SIZES.findIndex((least) => ratio >= least) + 1
  const isBold =
    ratio > LEAST_SIZE && ((!body.bold && lines.every((line) => line.bold)) || NUMBERED_CAPITALS.test(first.text))

  const tagged = first.tag?.level ?? 0
  if (tagged === 0 && bySize === 0 && !isBold) return 0

  const text = lines.map((line) => line.text).join(" ")
  const isList = first.marker !== undefined && (first.marker.kind !== "number" || !(isBold || tagged || bySize === 1))
  if (text.length > MOST_CHARACTERS || isList || !/\p{L}.*\p{L}/u.test(text)) return 0
  const isSentence = /[.,;。]$/.test(text) && (lines.length > 1 || text.length > MOST_WITH_STOP || !(isBold || tagged))
  if (isSentence || /^[(（][^)）]*[)）]$/.test(text) || (first.ocr && ratio < LEAST_OCR_SIZE)) return 0
  if (lines.some((line) => line.tabbed) && !/^[\dA-Z][\d.]* +\D*$/.test(text)) return 0
  if (tagged > 0) return tagged
  if (bySize === 0 && (text.length > MOST_BOLD_CHARACTERS || /^\p{Ll}/u.test(text))) return 0
  const numberingDepth = /^\d{1,2}(?:\.\d{1,2})+/.exec(text)?.[0].split(".").length ?? 0
  return Math.min(6, Math.max(bySize || BOLD_LEVEL, numberingDepth + 1))
}
