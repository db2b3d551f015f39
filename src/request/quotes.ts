/** Citations as a model writes them in prose. */
import type { Quote } from "../domain/model.ts"
import { oneLine } from "../internal/text.ts"

export interface Claimed extends Quote {
  /** The provider copied it from its own text of the page, whose lines may come in another order than ours. */
  readonly copied?: boolean
  /** In a typed answer, the JSON Pointer of the field that it supports. */
  readonly path?: string | undefined
}

const LONGEST_QUOTE_SHOWN = 300

export const citationText = ({ name, page, quote }: Quote): string =>
  `[${name}, page ${page}: "${oneLine(quote, LONGEST_QUOTE_SHOWN)}"]`

export const QUOTING_RULE =
  "Copy each quote word for word from one page, in its own language: a sentence or table row at most. Give the page's position in the file, not its printed label. Every quote will be checked."

export const CITING_DIRECTIONS = `Follow each claim with a citation in exactly this form: ${citationText({ name: "file name", page: 3, quote: "exact words" })}. ${QUOTING_RULE}`

/**
 * A bracket, a place, and the start of the words. It is read loosely, because a citation that is not seen is not
 * checked: models translate and abbreviate "page", vary the marks, and put several citations in one bracket.
 */
const OPENING =
  /(?<bracket>[[(;【])(?<place>(?:[^\n"“”«»[\];]|\[[^\n"“«\]]{0,40}\]){0,300}?)(?:[:：] ?[*_]{0,2}(?<mark>["“”«„「'‘])?|,? ?[*_]{0,2}(?<bare>["“«„「]))/gu
const PAGE_NUMBER =
  /(?:(?<!\p{L})(?:pages?|pp?\.?|seiten?|s\.|p[áa]g(?:ina)?\.?|стр\p{L}*\.?)|第) ?(\d+|(?<= )[ivxlc]+\b)/giu
const FILE_NAME = /^.*\.pdf(?: \(PDF \d+\))?/i
/** The words may hold quotation marks and round brackets of their own, so the square one is looked for first. */
const CLOSINGS = [/["”“»」'’][*_.,]{0,3} ?[\]】]/, /["”“»」'’][*_.,]{0,3} ?(\)|$)/, /[\]】\n]|$/]
const BETWEEN_QUOTES = /["”»] ?(?:[,;]|,? ?and) ["“«]/

/** The page is 0 where the citation gives none that is a position. */
const citedPlace = ({ groups = {} }: RegExpExecArray): Omit<Quote, "quote"> | undefined => {
  const { bracket, place = "", mark, bare } = groups
  const file = FILE_NAME.exec(place)?.[0]
  const page = Array.from(place.matchAll(PAGE_NUMBER)).find(({ index }) => index >= (file?.length ?? 0))
  const [square, marked] = [bracket === "[" || bracket === "【", (mark ?? bare) !== undefined]
  if (page === undefined ? !(file && marked) : !(square || marked)) return undefined
  const name = (file ?? place.slice(0, page?.index)).replace(/[ ,，]+$/, "").trim()
  return { name, page: Number(page?.[1] ?? /\d+/.exec(place.slice(name.length))?.[0]) || 0 }
}

export const quotesIn = (text: string): Array<Quote> =>
  Array.from(text.matchAll(OPENING))
    .flatMap((opening) => {
      const place = citedPlace(opening)
      return place === undefined ? [] : [{ place, start: opening.index, words: opening.index + opening[0].length }]
    })
    .flatMap(({ place, words }, at, all) => {
      const rest = text.slice(words, all[at + 1]?.start)
      const end = CLOSINGS.map((closing) => rest.search(closing)).find((found) => found >= 0)
      return rest
        .slice(0, end)
        .split(BETWEEN_QUOTES)
        .map((quote) => ({ ...place, quote: quote.trim() }))
    })
