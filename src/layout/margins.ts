/** Finds a page's running head and foot, and the number that is printed there. */
import { count, lastOf, most } from "../internal/collections.ts"
import { boundsOf, height, overlapX, overlapY, width } from "./geometry.ts"
import type { Line, Lines } from "./lines.ts"
import { type Phrase, wordsOfAll } from "./phrases.ts"
import type { Word } from "./word.ts"
import { isMeasured, isPeriod } from "./wording.ts"
import { OUT_OF, PAGE_NAMES } from "./wordLists.ts"

/** The share of the page's height, at each end, that they lie within. */
const MARGIN = 0.11
/** In ems: the least white between them and the body, and the most room that they take. */
const CLEARANCE = 0.9
const TALLEST = 2.6
/** In ems: how much even gaps may differ, and the greatest height and least width of a line of prose. */
const EVEN = 0.1
const LINE = { height: 1.5, width: 8 }
/** In ems: the most room between the rows of a table that reaches into a margin. */
const ROW_GAP = 3.2

export interface Margins {
  readonly head: ReadonlyArray<Line>
  readonly body: ReadonlyArray<Line>
  readonly foot: ReadonlyArray<Line>
}

const NUMBER = "(?:[A-Z] ?- ?)?[1-9]\\d{0,3}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
const NAME = `(?:${PAGE_NAMES}) ?`
const TOTAL = ` ?(?:${OUT_OF}) ?\\d{1,4}`
const NAMED = new RegExp(`(?:^|[ |(])${NAME}(\\d{1,4})(?:${TOTAL})?(?:$|[ |)])`, "i")
/** Alone, between dashes, or behind a bar at either end of a running head. */
const BARE = new RegExp(`^(?:[-–—] ?|.* [|•·] )?(${NUMBER})(?:${TOTAL}| ?[-–—])?$|^(${NUMBER}) [|•·] `)
const NUMBER_ONLY = new RegExp(`^(?:${NAME}\\d+(?:${TOTAL})?|\\d+${TOTAL})$`, "i")

/** In ems: nearer to a text, a number is a footnote's or a section's. */
const NUMBER_CLEARANCE = 1.5
const WIDE_SPACE = 0.5
/** A running head has a left, a middle and a right. */
const MAX_PARTS = 3
/** A numeral this many times the size of the text counts a chapter. */
const CHAPTER_SIZE = 1.5

/** Whether three lines are at even steps. In double spacing, every line is as clear of the next as a head is. */
const areDoubleSpaced = (first: Line, second: Line, third: Line | undefined, em: number): boolean =>
  third !== undefined &&
  height(second) < LINE.height * em &&
  width(second) > LINE.width * em &&
  Math.abs(overlapY(first, second) - overlapY(second, third)) < EVEN * em

const isInColumnsOf = ({ phrases }: Line, inner: Line): boolean =>
  Math.min(phrases.length, inner.phrases.length) > 2 &&
  phrases.every((phrase) => count(inner.phrases, (cell) => overlapX(phrase, cell) > 0) <= 1) &&
  most(inner.phrases, (cell) => phrases.some((phrase) => overlapX(phrase, cell) > 0))

/** How many lines stand apart at one end of the page. `inwards` starts from that end. */
function countApart(inwards: ReadonlyArray<Line>, pageHeight: number, em: number): number {
  for (const [index, line] of inwards.entries()) {
    const band = boundsOf(inwards.slice(0, index + 1))
    if (
      height(band) > TALLEST * Math.max(em, Math.min(line.size, 1.5 * em)) ||
      Math.min(band.bottom, pageHeight - band.top) > MARGIN * pageHeight
    )
      break
    if (line.phrases.length > 1 && lastOf(line.phrases).figure && isMeasured(lastOf(line.phrases).text)) break
    const inner = inwards[index + 1]
    if (inner === undefined) return index + 1
    if (-overlapY(band, inner) <= CLEARANCE * em) continue
    const isRow = -overlapY(line, inner) < ROW_GAP * em && isInColumnsOf(line, inner)
    return isRow || areDoubleSpaced(line, inner, inwards[index + 2], em) ? 0 : index + 1
  }
  return 0
}

export function marginsOf(lines: ReadonlyArray<Line>, pageHeight: number, em: number): Margins {
  const half = lines.findLastIndex((line) => line.top < pageHeight / 2) + 1
  const start = Math.min(half, countApart(lines, pageHeight, em))
  const end = Math.max(half, lines.length - countApart(lines.toReversed(), pageHeight, em))
  return { head: lines.slice(0, start), body: lines.slice(start, end), foot: lines.slice(end) }
}

/** Such as "Page 8 of 15". */
export const isPageCount = (text: string): boolean => NUMBER_ONLY.test(text)

function pageNumberOf({ text }: Phrase): string | undefined {
  const found = NAMED.exec(text) ?? BARE.exec(text)
  const number = (found?.[1] ?? found?.[2])?.replaceAll(" ", "")
  return number === undefined || isPeriod(number) ? undefined : number
}

/** The number at either end of a running title, further from it than its words are from one another. */
function numberAtEnd({ phrases }: Line, mayLead: boolean): string | undefined {
  const words = wordsOfAll(phrases)
  const numberApart = (number: Word | undefined, next: Word | undefined) => {
    if (!number || !next || -overlapX(number, next) <= WIDE_SPACE * next.style.size) return undefined
    return /^[1-9]\d{0,4}$/.test(number.text) && !isPeriod(number.text) && /\p{L}/u.test(next.text)
      ? number.text
      : undefined
  }
  return numberApart(words.at(-1), words.at(-2)) ?? (mayLead ? numberApart(words[0], words[1]) : undefined)
}

/** Undefined unless the lines show just one. A number that opens a line at the foot may be a footnote's. */
export function pageNumberIn(lines: ReadonlyArray<Line>, em: number, isHead = false): string | undefined {
  const numbers = new Set<string | undefined>()
  for (const line of lines) {
    const { phrases } = line
    if (phrases.length > MAX_PARTS || line.size > CHAPTER_SIZE * em) continue
    const isClear = (phrase: Phrase) =>
      phrases.every((other) => other === phrase || -overlapX(other, phrase) > NUMBER_CLEARANCE * phrase.size)
    for (const phrase of phrases) if (isClear(phrase)) numbers.add(pageNumberOf(phrase))
    numbers.add(numberAtEnd(line, isHead))
  }
  numbers.delete(undefined)
  return numbers.size === 1 ? [...numbers][0] : undefined
}

/** A browser may end the page well above the foot of the sheet, so the last line counts if it stands alone. */
export function labelOfPage({ head, foot }: Margins, body: Lines, em: number): string | undefined {
  const [above, last] = body.slice(-2)
  const isAlone =
    above &&
    last?.phrases.length === 1 &&
    -overlapY(above, last) > (NUMBER_CLEARANCE * last.size) / 2 &&
    above.phrases.some(({ figure }) => !figure)
  return pageNumberIn(foot, em) ?? pageNumberIn(head, em, true) ?? (isAlone ? pageNumberIn([last], em) : undefined)
}
