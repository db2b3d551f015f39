/** Reads the number that is printed on a page. */
import { overlapX, overlapY } from "./geometry.ts"
import type { Line, Lines } from "./lines.ts"
import type { Margins } from "./margins.ts"
import { type Phrase, wordsOfAll } from "./phrases.ts"
import type { Word } from "./word.ts"
import { isPeriod } from "./wording.ts"
import { OUT_OF, PAGE_NAMES } from "./wordLists.ts"

const NUMBER = "(?:[A-Z] ?- ?)?[1-9]\\d{0,3}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
const NAME = `(?:${PAGE_NAMES}) ?`
const TOTAL = ` ?(?:${OUT_OF}) ?\\d{1,4}`
const NAMED = new RegExp(`(?:^|[ |(])${NAME}(\\d{1,4})(?:${TOTAL})?(?:$|[ |)])`, "i")
/** Alone, between dashes, or behind a bar at either end of a running head. */
const BARE = new RegExp(`^(?:[-–—] ?|.* [|•·] )?(${NUMBER})(?:${TOTAL}| ?[-–—])?$|^(${NUMBER}) [|•·] `)
const NUMBER_ONLY = new RegExp(`^(?:${NAME}\\d+(?:${TOTAL})?|\\d+${TOTAL})$`, "i")

/** In ems: nearer to a text, a number is a footnote's or a section's. */
const CLEARANCE = 1.5
const WIDE_SPACE = 0.5
/** A running head has a left, a middle and a right. */
const MAX_PARTS = 3
/** A numeral this many times the size of the text counts a chapter. */
const CHAPTER_SIZE = 1.5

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
  const ends = mayLead ? [words.slice(-2).toReversed(), words.slice(0, 2)] : [words.slice(-2).toReversed()]
  const isNumberApart = ([number, next]: ReadonlyArray<Word>) =>
    number &&
    next &&
    /^[1-9]\d{0,4}$/.test(number.text) &&
    !isPeriod(number.text) &&
    /\p{L}/u.test(next.text) &&
    -overlapX(number, next) > WIDE_SPACE * next.style.size
  return ends.find(isNumberApart)?.[0]?.text
}

/** Undefined unless the lines show just one. A number that opens a line at the foot may be a footnote's. */
export function pageNumberIn(lines: ReadonlyArray<Line>, em: number, isHead = false): string | undefined {
  const numbers = new Set<string | undefined>()
  for (const line of lines) {
    const { phrases } = line
    if (phrases.length > MAX_PARTS || line.size > CHAPTER_SIZE * em) continue
    const isClear = (phrase: Phrase) =>
      phrases.every((other) => other === phrase || -overlapX(other, phrase) > CLEARANCE * phrase.size)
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
    -overlapY(above, last) > (CLEARANCE * last.size) / 2 &&
    above.phrases.some(({ figure }) => !figure)
  return pageNumberIn(foot, em) ?? pageNumberIn(head, em, true) ?? (isAlone ? pageNumberIn([last], em) : undefined)
}
