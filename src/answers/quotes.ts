/** Citations as a model writes them in prose. */
import type { Quote } from "../providers/model.ts"
import { oneLine } from "../text.ts"

export interface Claimed extends Quote {
  /** The provider copied it from its own text of the page, whose lines may come in another order than ours. */
  readonly copied?: boolean
}

const MAX_SHOWN = 300

export const citationText = ({ name, page, quote }: Quote): string =>
  `[${name}, page ${page}: "${oneLine(quote, MAX_SHOWN)}"]`

export const QUOTING_RULE =
  "Copy each quote word for word from one page, in its own language: a sentence or table row at most. Give the page's position in the file, not its printed label. Every quote will be checked."

export const CITING_DIRECTIONS = `Follow each claim with a citation in exactly this form: ${citationText({ name: "file name", page: 3, quote: "exact words" })}. ${QUOTING_RULE}`

/** All of a citation up to its words. Models abbreviate "page", curl the marks, and put several in one bracket. */
const OPENING =
  /[[(;【]([^\n"“”«»]{0,300}?)\b(?:pages?|pp?\.?) ?(\d+)(?: ?\p{Pd} ?\d+)?(?: \([^)\n]{0,40}\))?[:,]? ?["“”«„「]/giu
/** The words may hold quotation marks and round brackets of their own, so the square one is looked for first. */
const CLOSINGS = [/["”“»」][.,]? ?[\]】]/, /["”“»」][.,]? ?(\)|$)/]
const BETWEEN_QUOTES = /["”»] ?(?:[,;]|,? ?and) ["“«]/

export const quotesIn = (text: string): Array<Quote> =>
  Array.from(text.matchAll(OPENING)).flatMap(({ 0: opening, 1: name = "", 2: page, index }, at, all) => {
    const rest = text.slice(index + opening.length, all[at + 1]?.index)
    const end = CLOSINGS.map((closing) => rest.search(closing)).find((found) => found >= 0)
    return rest
      .slice(0, end ?? rest.search(/\]|\n|$/))
      .split(BETWEEN_QUOTES)
      .map((quote) => ({ name: name.replace(/[ ,:]+$/, "").trim(), page: Number(page), quote: quote.trim() }))
  })
