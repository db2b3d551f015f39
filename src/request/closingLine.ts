/** Agents often see only an answer's text, so its last line says whatever was left out, cut or unproven. */
import type { Reply } from "../domain/model.ts"
import { forLongerReply } from "../domain/outputLimit.ts"
import type { CheckedQuote } from "../domain/pdf.ts"
import { oneLine } from "../internal/text.ts"
import { type Answered, describeGap, remedyFor } from "./gaps.ts"

interface Account extends Answered {
  readonly reply: Reply
  /** Absent when no quotes were asked for. */
  readonly checked: ReadonlyArray<CheckedQuote> | undefined
  /** The fields of a typed answer that have a value and no quote. */
  readonly unquoted: ReadonlyArray<string>
}

const gapSentences = (account: Account): Array<string> =>
  account.deliveries
    .filter(({ gaps }) => gaps.length > 0)
    .map(({ pdf, gaps }) => {
      const phrases = gaps.map((gap) => {
        const remedy = remedyFor(gap, account)
        return remedy ? `${describeGap(gap)} (${remedy})` : describeGap(gap)
      })
      return `${pdf.name}: ${phrases.join("; ")}.`
    })

const QUOTE_START = 50
const MOST_LISTED = 10

const listSentence = (lead: string, items: ReadonlyArray<string>): Array<string> => {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : []
  return items.length === 0 ? [] : [`${lead}: ${[...items.slice(0, MOST_LISTED), ...more].join(", ")}.`]
}

const quoteSentences = (quotes: ReadonlyArray<CheckedQuote>): Array<string> => {
  const shown = ({ pdf, page, quote }: CheckedQuote): string =>
    `"${oneLine(quote, QUOTE_START)}" (${pdf.name}${page > 0 ? `, page ${page}` : ""})`
  const listing = (lead: string, test: (quote: CheckedQuote) => boolean): Array<string> =>
    listSentence(lead, quotes.filter(test).map(shown))
  return [
    ...(quotes.length === 0 ? ["The model gave no quotes, so nothing was checked."] : []),
    ...listing("Quoted, but not found", ({ status }) => status === "not_found"),
    ...listing("Quoted from a page with no text to check against", ({ status }) => status === "unverifiable"),
    ...listing("Found on another page than the one cited", ({ misplaced }) => misplaced),
  ]
}

/** Empty when there is nothing to say. */
export const closingLine = (account: Account): string => {
  const { candidate, reply, checked, unquoted } = account
  const cutShort = `The answer was cut short at the model's output limit (${forLongerReply(candidate, reply.usage)}).`
  const sentences = [
    ...gapSentences(account),
    ...(reply.truncated ? [cutShort] : []),
    ...(checked === undefined ? [] : quoteSentences(checked)),
    ...listSentence("Fields with no quote", unquoted),
  ]
  return sentences.length === 0 ? "" : `Note: ${oneLine(sentences.join(" "))}`
}
