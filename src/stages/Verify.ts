/** Looks up each of an answer's quotes in its file. */
import * as Array from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { finderIn, jointsOf, linesOf, partsOf } from "../request/lookup.ts"
import type { Claimed } from "../request/quotes.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import type { Page } from "../domain/page.ts"
import type { CheckedQuote, LoadedPdf } from "../domain/pdf.ts"

export type { CheckedQuote }

export type ReadPages = (
  pdf: LoadedPdf,
  pages: ReadonlyArray<number>,
) => Effect.Effect<ReadonlyArray<Page>, EngineFailed>

export class Verify extends Context.Service<
  Verify,
  {
    readonly quotes: (
      quotes: ReadonlyArray<Claimed>,
      pdfs: Array.NonEmptyReadonlyArray<LoadedPdf>,
      read: ReadPages,
    ) => Effect.Effect<ReadonlyArray<CheckedQuote>>
  }
>()("effect-pdf/stages/Verify") {}

/** Models shorten a name, or put words before it. */
const namedBy = ({ name }: Claimed, pdfs: Array.NonEmptyReadonlyArray<LoadedPdf>): LoadedPdf | undefined => {
  const said = name.toLowerCase()
  const longestFirst = pdfs.toSorted((a, b) => b.name.length - a.name.length)
  return (
    longestFirst.find((pdf) => said.includes(pdf.name.toLowerCase())) ??
    pdfs.find((pdf) => pdfs.length === 1 || (said !== "" && pdf.name.toLowerCase().includes(said)))
  )
}

interface Sought {
  readonly quote: Claimed
  readonly parts: ReadonlyArray<string>
  readonly named: LoadedPdf | undefined
}

type ReadOrNot = (pdf: LoadedPdf, pages: ReadonlyArray<number>) => Effect.Effect<ReadonlyArray<Page>>

/** Looks on the cited page, and across the breaks before and after it. */
const checkInPlace = Effect.fnUntraced(function* (
  { quote: { page, quote, copied }, parts }: Sought,
  pdf: LoadedPdf,
  read: ReadOrNot,
): Effect.fn.Return<CheckedQuote> {
  const exists = (number: number): boolean => number >= 1 && number <= pdf.document.pageCount
  const pageAt = (number: number): Effect.Effect<Page | undefined> =>
    exists(number) ? Effect.map(read(pdf, [number]), ([first]) => first) : Effect.undefined
  const checked = (status: CheckedQuote["status"]): CheckedQuote => ({ pdf, page, quote, status, misplaced: false })
  const holds = (text: string): boolean => finderIn(text)(parts)
  yield* Effect.yieldNow

  const cited = yield* pageAt(page)
  if (cited === undefined) return checked(exists(page) ? "unverifiable" : "not_found")
  const onPage = finderIn(cited.markdown)
  if (onPage(parts)) return checked("found")
  const [before = "", after = ""] = [(yield* pageAt(page - 1))?.markdown, (yield* pageAt(page + 1))?.markdown]
  // A quote that is all on a neighbour is in a joint too, but is not on this page.
  const joints =
    holds(before) || holds(after) ? [] : [...jointsOf(before, cited.markdown), ...jointsOf(cited.markdown, after)]
  for (const joint of joints) {
    if (holds(joint)) return checked("found")
    yield* Effect.yieldNow
  }
  const lines = copied ? linesOf(quote) : []
  if (lines.some(onPage) && lines.every(finderIn(`${cited.markdown}\n${after}`))) return checked("found")
  const unread = cited.picture === "required" || (cited.markdown === "" && cited.omissions.length > 0)
  return checked(unread ? "unverifiable" : "not_found")
})

/** A word or two stand somewhere in any long file, by chance. */
const isTelling = (parts: Sought["parts"]): boolean => parts.some((part) => Buffer.byteLength(part) >= 12)

/** Models confuse a page's position with its printed number, so a quote is not called invented until no page has it. */
const findElsewhere = Effect.fnUntraced(function* (
  lost: ReadonlyArray<Sought>,
  pdfs: ReadonlyArray<LoadedPdf>,
  read: ReadOrNot,
) {
  const found = new Map<Sought, CheckedQuote>()
  const distance = ({ named, quote }: Sought, pdf: LoadedPdf, page: number): number =>
    pdf === named ? Math.abs(page - quote.page) : Infinity
  for (const pdf of lost.length === 0 ? [] : pdfs) {
    for (const { page, markdown } of yield* read(pdf, pdf.wanted)) {
      const holds = finderIn(markdown)
      for (const sought of lost.filter(({ parts }) => holds(parts))) {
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

const quotes: Verify["Service"]["quotes"] = Effect.fn("Verify.quotes")(function* (given, pdfs, readPages) {
  // An answer that is paid for is not lost because a page cannot be read to check it.
  const read: ReadOrNot = (pdf, pages) => Effect.orElseSucceed(readPages(pdf, pages), () => [])
  const distinct = new Map(given.map((quote) => [JSON.stringify([quote.name, quote.page, quote.quote]), quote]))
  const sought = Array.fromIterable(distinct.values()).map((quote) => ({
    quote,
    parts: partsOf(quote.quote),
    named: namedBy(quote, pdfs),
  }))
  const inPlace = yield* Effect.forEach(sought, (one) => checkInPlace(one, one.named ?? pdfs[0], read))
  const lost = sought.filter(({ parts }, index) => inPlace[index]?.status === "not_found" && isTelling(parts))
  const elsewhere = yield* findElsewhere(lost, pdfs, read)
  return Array.zipWith(sought, inPlace, (one, checked) => elsewhere.get(one) ?? checked)
})

export const layer: Layer.Layer<Verify> = Layer.succeed(Verify, { quotes })
