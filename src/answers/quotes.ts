/** Citations as a model writes them in prose. */
import type { Quote } from "../providers/model.ts"
import { oneLine } from "../text.ts"

const MAX_SHOWN = 300

export const citationText = ({ name, page, quote }: Quote): string =>
  `[${name}, page ${page}: "${oneLine(quote, MAX_SHOWN)}"]`

export const QUOTING_RULE =
  "Copy each quote word for word from one page, in its own language: a sentence or table row at most. Give the page's position in the file, not its printed label. Every quote will be checked."

export const CITING_DIRECTIONS = `Follow each claim with a citation in exactly this form: ${citationText({ name: "file name", page: 3, quote: "exact words" })}. ${QUOTING_RULE}`

/** Models abbreviate "page", curl the quotation marks, and put several citations in one pair of brackets. */
const CITATION =
  /(?<=[[(;【])([^\n"“«]{0,300}?)\b(?:pages?|pp?\.?) ?(\d+)[^\n"“«[\]]{0,40}["“”«„「]([^]{1,2000}?)["”“»」][.,]? ?(?=[\]);】])/giu
const BETWEEN_QUOTES = /["”»] ?(?:,|and|, and) ["“«]/

export const quotesIn = (text: string): Array<Quote> =>
  Array.from(text.matchAll(CITATION)).flatMap(([, name = "", page, words = ""]) =>
    words.split(BETWEEN_QUOTES).map((quote) => ({
      name: name.replace(/[\s,:]+$/, "").trim(),
      page: Number(page),
      quote: quote.trim(),
    })),
  )
