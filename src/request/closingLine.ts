/** Agents often see only an answer's text, so its last line says whatever was left out, cut or unproven. */
import type { Answer } from "./question.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { Candidate } from "../domain/model.ts"
import { type Gap, gapText } from "./delivery.ts"
import type { AskCall } from "../domain/call.ts"
import type { CheckedQuote } from "../domain/pdf.ts"
import { oneLine } from "../internal/text.ts"
import { forLongerReply } from "../domain/outputLimit.ts"

interface Account extends Answer {
  readonly call: AskCall
  readonly candidate: Candidate
  /** Absent when no quotes were asked for. */
  readonly checked: ReadonlyArray<CheckedQuote> | undefined
}

const remedyText = ({ pages = [], remedy }: Gap, { call, candidate, deliveries }: Account): string | undefined => {
  if (typeof remedy !== "object") return remedy
  // `pages` applies to every PDF of a call.
  const alone = deliveries.length === 1 ? "" : "about this file alone "
  const mode = candidate.native && call.mode !== "native" ? ' and mode "extract"' : ""
  const other = remedy.or !== undefined && call.scope !== "all" ? `, or with ${remedy.or}` : ""
  // Asking again for the same pages would change nothing.
  const asked = deliveries.flatMap(({ pdf }) => pdf.wanted).length
  if (asked === 1) return "use a model with a larger context"
  const atOnce = asked <= remedy.atOnce ? 1 : remedy.atOnce
  return `ask ${alone}with pages "${PageRanges.format(pages.slice(0, atOnce))}"${mode}${other}`
}

const gapSentences = (account: Account): Array<string> =>
  account.deliveries
    .filter(({ gaps }) => gaps.length > 0)
    .map(({ pdf, gaps }) => {
      const phrases = gaps.map((gap) => {
        const remedy = remedyText(gap, account)
        return remedy ? `${gapText(gap)} (${remedy})` : gapText(gap)
      })
      return `${pdf.name}: ${phrases.join("; ")}.`
    })

const QUOTE_START = 50
const MOST_LISTED = 10

const quoteSentences = (quotes: ReadonlyArray<CheckedQuote>): Array<string> => {
  if (quotes.length === 0) return ["The model gave no quotes, so nothing was checked."]
  const list = (what: string, test: (quote: CheckedQuote) => boolean): Array<string> => {
    const items = quotes
      .filter(test)
      .map(
        ({ pdf, page, quote }) => `"${oneLine(quote, QUOTE_START)}" (${pdf.name}${page > 0 ? `, page ${page}` : ""})`,
      )
    const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : []
    return items.length === 0 ? [] : [`${what}: ${[...items.slice(0, MOST_LISTED), ...more].join(", ")}.`]
  }
  return [
    ...list("Quoted, but not found", ({ status }) => status === "not_found"),
    ...list("Quoted from a page with no text to check against", ({ status }) => status === "unverifiable"),
    ...list("Found on another page than the one cited", ({ misplaced }) => misplaced),
  ]
}

/** Empty when there is nothing to say. */
export const closingLine = (account: Account): string => {
  const sentences = [
    ...gapSentences(account),
    ...(account.reply.truncated
      ? [
          `The answer was cut short at the model's output limit (${forLongerReply(account.candidate, account.reply.usage)}).`,
        ]
      : []),
    ...(account.checked === undefined ? [] : quoteSentences(account.checked)),
  ]
  return sentences.length === 0 ? "" : `Note: ${oneLine(sentences.join(" "))}`
}
