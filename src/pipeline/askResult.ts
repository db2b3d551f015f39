/** Turns a model's answer, and the account of what it is based on, into a call's result. */
import * as Effect from "effect/Effect"
import type { AskCall } from "../domain/call.ts"
import { countPages } from "../domain/metrics.ts"
import { nameOf } from "../domain/model.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { CheckedQuote } from "../domain/pdf.ts"
import type { Citation, Coverage, ExtractResult } from "../domain/results.ts"
import type { Delivery } from "../request/delivery.ts"
import { closingLine } from "../request/gaps.ts"
import { type Answer, paragraphs, type ParsedAnswer } from "../request/question.ts"
import type { Outcome } from "./Fallback.ts"

const coverageOf = ({ pdf: { origin, document }, read, pictured }: Delivery): Coverage => {
  const sent = new Set(read)
  return {
    pdf: origin.pdf,
    pageCount: document.pageCount,
    read: PageRanges.format(read),
    pictured: PageRanges.format(pictured),
    unread: PageRanges.format(PageRanges.allPages(document.pageCount).filter((page) => !sent.has(page))),
  }
}

const citationOf = ({ pdf, page, quote, status, path }: CheckedQuote): Citation => ({
  pdf: pdf.origin.pdf,
  page,
  quote,
  status,
  ...(path !== undefined && { path }),
})

export const askResult = <A>(
  call: AskCall,
  { answer, candidate, route, attempts, usage }: Outcome<Answer & ParsedAnswer<A>>,
  checked: ReadonlyArray<CheckedQuote> | undefined,
): ExtractResult<A> => {
  const { value, reply, deliveries, unquoted = [] } = answer
  const line = closingLine({ call, candidate, deliveries, reply, checked, unquoted })
  const text = paragraphs(answer.text, line)
  const origins = deliveries.map(({ pdf }) => pdf.origin)
  return {
    value,
    content: [{ type: "text", text }],
    details: {
      text,
      ...(line !== "" && { closingLine: line }),
      model: nameOf(candidate),
      native: route === "native",
      ...(origins.length === 1 ? origins[0] : { pdfs: origins }),
      attempts,
      coverage: deliveries.map(coverageOf),
      usage,
      ...(checked && { citations: checked.map(citationOf) }),
      ...(unquoted.length > 0 && { unquoted }),
    },
  }
}

export const countDelivered = Effect.fnUntraced(function* (deliveries: ReadonlyArray<Delivery>) {
  for (const { pdf, read, pictured } of deliveries) {
    yield* countPages(read.length, { state: "sent" })
    yield* countPages(pictured.length, { state: "pictured" })
    yield* countPages(pdf.wanted.length - read.length, { state: "unread" })
  }
})
