/** Looks up each of an answer's quotes in its file. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Page } from "../domain/page.ts"
import { type CheckedQuote, type LoadedPdf, pdfsNamed } from "../domain/pdf.ts"
import {
  continuationsOf,
  finderIn,
  isDistinctive,
  type ParsedQuote,
  parseLines,
  parseQuote,
} from "../request/lookup.ts"
import type { Claimed } from "../request/quotes.ts"
import { Extract } from "./Extract.ts"

export type { CheckedQuote }

export class Verify extends Context.Service<
  Verify,
  {
    /** It takes `Extract` from the call, not from its layer, so that it checks the same text that the model was given. */
    readonly quotes: (
      quotes: ReadonlyArray<Claimed>,
      pdfs: Array.NonEmptyReadonlyArray<LoadedPdf>,
    ) => Effect.Effect<ReadonlyArray<CheckedQuote>, never, Extract>
  }
>()("effect-pdf/stages/Verify") {}

interface Sought {
  readonly quote: Claimed
  readonly parsed: ParsedQuote
  readonly named: LoadedPdf | undefined
}

// An answer that has been paid for is still returned when a page cannot be read to check it.
const read = (pdf: LoadedPdf, pages: ReadonlyArray<number>): Effect.Effect<ReadonlyArray<Page>, never, Extract> =>
  Extract.use((extract) => Effect.orElseSucceed(extract.pages(pdf, pages), () => []))

/** The page may say what its text lacks: OCR misreads words or has not run, and some pages have no text at all. */
const isUnreliable = ({ ocr, ocrArea, picture, markdown, omissions }: Page): boolean =>
  ocr === true || ocrArea !== undefined || picture === "required" || (markdown === "" && omissions.length > 0)

/** Looks on the cited page, and across the breaks before and after it. */
const checkInPlace = Effect.fnUntraced(function* (
  { quote: { page, quote, copied }, parsed }: Sought,
  pdf: LoadedPdf,
): Effect.fn.Return<CheckedQuote, never, Extract> {
  const exists = (number: number): boolean => number >= 1 && number <= pdf.document.pageCount
  const pageAt = (number: number): Effect.Effect<Page | undefined, never, Extract> =>
    exists(number) ? Effect.map(read(pdf, [number]), ([first]) => first) : Effect.undefined
  const checked = (status: CheckedQuote["status"]): CheckedQuote => ({ pdf, page, quote, status, misplaced: false })
  const holds = (text: string): boolean => finderIn(text)(parsed)
  yield* Effect.yieldNow

  const cited = yield* pageAt(page)
  if (cited === undefined) return checked(exists(page) ? "unverifiable" : "not_found")
  const onPage = finderIn(cited.markdown)
  if (onPage(parsed)) return checked("found")
  const [before = "", after = ""] = [(yield* pageAt(page - 1))?.markdown, (yield* pageAt(page + 1))?.markdown]
  // A quote that lies wholly on a neighbour does not cross the break, so it is not on this page.
  const across =
    holds(before) || holds(after)
      ? []
      : [...continuationsOf(before, cited.markdown), ...continuationsOf(cited.markdown, after)]
  for (const text of across) {
    if (holds(text)) return checked("found")
    yield* Effect.yieldNow
  }
  const lines = copied ? parseLines(quote) : []
  if (lines.some(onPage) && lines.every(finderIn(`${cited.markdown}\n${after}`))) return checked("found")
  return checked(isUnreliable(cited) ? "unverifiable" : "not_found")
})

/** Models confuse a page's position with its printed number, so a quote is not called invented until no page has it. */
const findElsewhere = Effect.fnUntraced(function* (lost: ReadonlyArray<Sought>, pdfs: ReadonlyArray<LoadedPdf>) {
  const found = new Map<Sought, CheckedQuote>()
  const distance = ({ named, quote }: Sought, pdf: LoadedPdf, page: number): number =>
    pdf === named ? Math.abs(page - quote.page) : Infinity
  for (const pdf of lost.length === 0 ? [] : pdfs) {
    for (const { page, markdown } of yield* read(pdf, pdf.wanted)) {
      const holds = finderIn(markdown)
      for (const sought of lost.filter(({ parsed }) => holds(parsed))) {
        const known = found.get(sought)
        if (known !== undefined && distance(sought, known.pdf, known.page) <= distance(sought, pdf, page)) continue
        const misplaced = page !== (sought.quote.page || page) || pdf !== (sought.named ?? pdf)
        found.set(sought, { pdf, page, quote: sought.quote.quote, status: "found", misplaced })
      }
      yield* Effect.yieldNow
    }
  }
  return found
})

const quotes: Verify["Service"]["quotes"] = Effect.fn("Verify.quotes")(function* (given, pdfs) {
  const distinct = new Map(
    given.map((quote) => [JSON.stringify([quote.name, quote.page, quote.quote, quote.path]), quote]),
  )
  const sought = Array.fromIterable(distinct.values()).map((quote) => ({
    quote,
    parsed: parseQuote(quote.quote),
    named: pdfsNamed(quote.name, pdfs)[0],
  }))
  const inPlace = yield* Effect.forEach(sought, (one) => checkInPlace(one, one.named ?? pdfs[0]))
  const lost = sought.filter(({ parsed }, index) => inPlace[index]?.status === "not_found" && isDistinctive(parsed))
  const elsewhere = yield* findElsewhere(lost, pdfs)
  return Array.zipWith(sought, inPlace, (one, checked) => ({
    ...(elsewhere.get(one) ?? checked),
    path: one.quote.path,
  }))
})

export const layer: Layer.Layer<Verify> = Layer.succeed(Verify, { quotes })
