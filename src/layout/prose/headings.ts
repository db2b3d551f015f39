/** Tells headings from body text, and gives them levels. */
import { designationOf } from "../../domain/designations.ts"
import { tally } from "../../internal/collections.ts"
import type { PageContent } from "../content.ts"
import type { Size } from "../frame.ts"
import { isPageCount } from "../margins.ts"
import type { Phrase } from "../phrases.ts"
import { startsInLowerCase } from "../scripts.ts"
import type { TextLine } from "./lines.ts"

/** How most of a page is set. */
export interface Body {
  readonly size: number
  readonly bold: boolean
  readonly monospace: boolean
  /** How much larger all type is than on paper. */
  readonly scale: number
}

/** What is known of the page that some text is on. */
export interface Setting {
  readonly sheet: PageContent
  readonly body: Body
  /** The y at which its top margin's text ends, and its bottom margin's starts. */
  readonly headEnd: number
  readonly footStart: number
  readonly isHeadRunning: () => boolean
}

const USUAL_SIZE = 10
/** This many characters in one size are body text, even when a chart or footnotes have more in a smaller one. */
const BODY_CHARACTERS = 350
/** A page with this share of its text in a fixed pitch was typewritten, and holds no code. */
const TYPEWRITTEN = 0.85
/**
 * In points: the least size of a heading of level 1 to 5. They do not depend on what else is on the page, so a style
 * has one level throughout a file.
 */
const LEVEL_SIZES = [17, 13.5, 11.5, 9.5, 8]
/** Against the body's size: larger type is a heading, and much larger type is one though it is numbered like a list. */
const LARGER = 1.09
const MUCH_LARGER = 1.6
/** The shapes of slides, as width over height, and how much larger their type is. */
const SLIDES = { shapes: [4 / 3, 16 / 10, 16 / 9], scale: 1.6 }
/** In points: a running head is smaller, and a slide's title that repeats is not. */
const TITLE_SIZE = 14
const LEAST_SIZE = 0.93
/** Stands out as much as bold does. */
const NUMBERED_CAPITALS = /^\d+(?:\.\d+)+ +\p{Lu}{3}[\p{Lu} ,&-]*$/u
/** A tab may part a title from its number, as in "Item 7A.", but not from a page's. */
const NUMBERED_TITLE = /^(?:\p{L}+ )?[\dA-Z][\dA-Z.]*[:.)]? +(?!.*  )\D.*[^\d ]$/u
/** An OCR layer's sizes are only estimates. */
const LEAST_OCR_SIZE = 1.6
const MOST_LINES = 3
const MOST_CHARACTERS = 200
const MOST_BOLD_CHARACTERS = 120
/** A longer line that ends in a stop is a sentence, however it is set. */
const MOST_WITH_STOP = 60

export const bodyTypeOf = (all: ReadonlyArray<Phrase>, page: Size): Body => {
  // Tables and charts are full of figures, often in small type.
  const phrases = all.filter(({ figure }) => !figure)
  const quarterPoints = ({ size }: Phrase) => Math.round(size * 4) / 4
  const sizes = tally(phrases, quarterPoints, ({ text }) => text.length)
  const [commonest = all[0]?.size ?? USUAL_SIZE, mostCharacters = 0] = sizes[0] ?? []
  const enough = Math.max(BODY_CHARACTERS, mostCharacters / 5)
  const size = Math.max(commonest, ...sizes.filter(([, characters]) => characters >= enough).map(([each]) => each))
  const charactersIn = (test: (phrase: Phrase) => boolean) =>
    phrases.reduce((sum, phrase) => (test(phrase) ? sum + phrase.text.length : sum), 0)
  const bold = charactersIn((phrase) => phrase.bold) > charactersIn(() => true) / 2
  const monospace = charactersIn((phrase) => phrase.monospace) > TYPEWRITTEN * charactersIn(() => true)
  const isSlide = SLIDES.shapes.some((shape) => Math.abs(page.width / page.height - shape) < 0.01)
  return { size, bold, monospace, scale: isSlide ? SLIDES.scale : 1 }
}

/** From 1 to 6, or 0 when the paragraph is no heading. */
export const headingLevel = (
  lines: ReadonlyArray<TextLine>,
  { body, headEnd, footStart, isHeadRunning }: Setting,
): number => {
  const first = lines[0]
  if (first === undefined || lines.length > MOST_LINES) return 0
  const ratio = first.size / body.size
  const isLarge = ratio >= LARGER
  const isBold =
    ratio > LEAST_SIZE && ((!body.bold && lines.every((line) => line.bold)) || NUMBERED_CAPITALS.test(first.text))

  const tagged = first.style.tag?.level ?? 0
  if (tagged === 0 && !isLarge && !isBold) return 0

  const text = lines.map((line) => line.text).join(" ")
  const isList =
    first.marker !== undefined && (first.marker.kind !== "number" || !(isBold || tagged || ratio >= MUCH_LARGER))
  if (text.length > MOST_CHARACTERS || isList || !/\p{L}.*\p{L}/u.test(text)) return 0
  const isLong = lines.length > 1 || text.length > MOST_WITH_STOP
  const isSentence = /[.,;。]$|\p{Ll}-$/u.test(text) && (isLong || !(isBold || tagged))
  if (isSentence && !(isBold && designationOf(text, false))) return 0
  const isLeadIn = text.endsWith(":") && text.length > MOST_WITH_STOP && !isBold
  const isAside = /^[(（][^)）]*[)）]$/.test(text) || lines.some((line) => isPageCount(line.text))
  if (isLeadIn || isAside || (first.style.ocr && ratio < LEAST_OCR_SIZE)) return 0
  if (lines.some((line) => line.tabbed) && !NUMBERED_TITLE.test(text)) return 0
  if (tagged > 0) return tagged
  if (!isLarge && (text.length > MOST_BOLD_CHARACTERS || startsInLowerCase(text))) return 0
  if (first.size < TITLE_SIZE && (first.top >= footStart || (first.bottom <= headEnd && isHeadRunning()))) return 0
  const bySize = LEVEL_SIZES.findIndex((least) => first.size >= least * body.scale) + 1
  const numberingDepth = /^\d{1,2}(?:\.\d{1,2})+/.exec(text)?.[0].split(".").length ?? 0
  return Math.min(6, Math.max(bySize || 6, numberingDepth + 1))
}
