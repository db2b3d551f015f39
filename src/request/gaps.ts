/** The words for what is missing from an answer, which the model is told too, and for how a caller can get it. */
import type { AskCall } from "../domain/call.ts"
import type { Candidate, Reply } from "../domain/model.ts"
import { describeOmission } from "../domain/omission.ts"
import { forLongerReply, toLiftLimit } from "../domain/outputLimit.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { CheckedQuote } from "../domain/pdf.ts"
import { listed, oneLine } from "../internal/text.ts"
import type { Delivery, Gap, GapReason, PictureLimit } from "./delivery.ts"

const PICTURE_LIMITS: Record<PictureLimit, string> = {
  no_room: "no room was left in the request",
  refused: "the server refused the pictures",
  text_only_model: "the model takes no images",
  argument: "none was asked for (set images to true)",
}

const predicateOf = (reason: GapReason): string => {
  switch (reason._tag) {
    case "Omitted":
      return `incomplete: ${describeOmission(reason.omission)}`
    case "OverPageLimit":
      return `of ${reason.pageCount} not read${reason.limit === undefined ? "" : `, over the limit of ${reason.limit} a call`}`
    case "MoreRefused":
      return "asked for by the model and not sent, over the limit on extra pages"
    case "PartOfSection":
      return `of the section "${oneLine(reason.title, 80)}" not read`
    case "NoPicture":
      return `${reason.hasText ? "sent without a picture" : "not read, with no text and no picture"}: ${PICTURE_LIMITS[reason.because]}`
    case "SmallPicture":
      return `pictured too small for fine print${reason.because === "argument" ? " (raise pixels, or zoom in with region)" : ""}`
    case "UnsureLayout":
      return `may have figures in the wrong row or column, with no picture to check them by: ${PICTURE_LIMITS[reason.because]}`
    case "NotesCut":
      return "noted only in part, as the notes reached the model's output limit"
  }
}

export const describeGap = ({ pages, reason }: Gap): string =>
  pages === undefined && reason._tag === "Omitted"
    ? describeOmission(reason.omission)
    : `${PageRanges.phrase(pages ?? [])} ${predicateOf(reason)}`

/** What an answer is based on. */
interface Account {
  readonly call: AskCall
  readonly candidate: Candidate
  readonly deliveries: ReadonlyArray<Delivery>
  readonly reply: Reply
  /** Absent when no quotes were asked for. */
  readonly checked: ReadonlyArray<CheckedQuote> | undefined
  /** The fields of a typed answer that have a value and no quote. */
  readonly unquoted: ReadonlyArray<string>
}

/** As many pictures as keep their full resolution in one request. */
const FEW_PICTURES = 4

const askWith = (pages: ReadonlyArray<number>, most: number, { call, candidate, deliveries }: Account): string => {
  // Asking again for the same pages would change nothing.
  const asked = deliveries.flatMap(({ pdf }) => pdf.wanted).length
  if (asked === 1) return "use a model with a larger context"
  // `pages` applies to every PDF of a call.
  const alone = deliveries.length === 1 ? "" : "about this file alone "
  const mode = candidate.native && call.mode !== "native" ? ' and mode "extract"' : ""
  return `ask ${alone}with pages "${PageRanges.format(pages.slice(0, asked <= most ? 1 : most))}"${mode}`
}

const remedyFor = ({ pages = [], reason }: Gap, account: Account): string | undefined => {
  const { call, candidate } = account
  switch (reason._tag) {
    case "Omitted":
      return undefined
    case "OverPageLimit":
      return `${askWith(reason.next, call.maxPages, account)}${call.scope === "all" ? "" : ', or with scope "all"'}`
    case "MoreRefused":
      return "raise pdf.maxExtraPages"
    case "PartOfSection":
      return `ask with section "${oneLine(reason.title, 80)}"`
    case "NotesCut":
      return toLiftLimit(candidate, reason.limit)
    default:
      if (reason.because === "text_only_model") return "use a vision model"
      if (reason.because === "refused") return "try one page at a time, or another model"
      return askWith(pages, FEW_PICTURES, account)
  }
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

const listSentence = (lead: string, items: ReadonlyArray<string>): Array<string> =>
  items.length === 0 ? [] : [`${lead}: ${listed(items)}.`]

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

/** Agents often see only an answer's text, so its last line says what was left out, cut or unproven. Empty if nothing was. */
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
