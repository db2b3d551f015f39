/** What the tool's calls return. */
import type { Answer, Reading } from "../request/question.ts"
import type { Usage } from "./usage.ts"
import { closingLine } from "../request/closingLine.ts"
import type { OutlineEntry, Page, PictureNeed } from "./page.ts"
import type { Attempt, Outcome } from "../pipeline/Fallback.ts"
import * as PageRanges from "./pageRanges.ts"
import { nameOf } from "./model.ts"
import { searchPages } from "../retrieval/search.ts"
import type { Origin } from "./location.ts"
import { type Delivery, omittedFrom, pictureOf } from "../request/delivery.ts"
import type { AskCall, SearchCall } from "./call.ts"
import type { Pictures } from "./pdf.ts"
import type { Selection } from "./pdf.ts"
import type { CheckedQuote } from "./pdf.ts"
import { describeOmission } from "./omission.ts"

/** The last three are in the `pages` grammar, with `""` for none. */
export interface Coverage {
  readonly pdf: string
  readonly pageCount: number
  /** Every page sent in any form. */
  readonly read: string
  readonly pictured: string
  readonly unread: string
}

export interface Citation extends Pick<CheckedQuote, "page" | "quote" | "status"> {
  readonly pdf: string
}

/** It has `pdf` for one file, and `pdfs` for several. */
export interface AskDetails extends Partial<Origin> {
  readonly pdfs?: ReadonlyArray<Origin>
  readonly text: string
  /** `provider/model` */
  readonly model: string
  readonly native: boolean
  readonly attempts: ReadonlyArray<Attempt>
  readonly coverage: ReadonlyArray<Coverage>
  readonly usage: Usage
  /** Present with `cite: true`. */
  readonly citations?: ReadonlyArray<Citation>
}

export interface AskResult {
  readonly content: readonly [{ readonly type: "text"; readonly text: string }]
  readonly details: AskDetails
}

/** The value comes with the account of what it is based on, so that a part cannot pass for the whole. */
export interface ExtractResult<A> extends AskResult {
  readonly value: A
}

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

export const askResult = (
  call: AskCall,
  { answer, candidate, route, attempts, usage }: Outcome<Answer & Reading<unknown>>,
  quotes: ReadonlyArray<CheckedQuote> | undefined,
): AskResult => {
  const line = closingLine({ ...answer, call, candidate, checked: quotes })
  const text = line === "" ? answer.text : `${answer.text}\n\n${line}`
  const origins = answer.deliveries.map(({ pdf }) => pdf.origin)
  const citations = quotes?.map(({ pdf, page, quote, status }) => ({ pdf: pdf.origin.pdf, page, quote, status }))
  return {
    content: [{ type: "text", text }],
    details: {
      text,
      model: nameOf(candidate),
      native: route === "native",
      ...(origins.length === 1 ? origins[0] : { pdfs: origins }),
      attempts,
      coverage: answer.deliveries.map(coverageOf),
      usage,
      ...(citations && { citations }),
    },
  }
}

export interface ReadPage {
  readonly page: number
  readonly label: string
  readonly markdown: string
  readonly picture: PictureNeed
  /** What this page holds and the result lacks, such as hidden text. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
  readonly png?: Uint8Array
}

/** It has `pdf` and `rewrittenFrom` only where a sandbox mapped the reference to another path. */
export interface ReadResult extends Partial<Origin> {
  readonly pageCount: number
  readonly title: string
  readonly outline: ReadonlyArray<OutlineEntry>
  /** What was asked for and the file cannot give. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
  readonly pages: ReadonlyArray<ReadPage>
}

const omittedField = (omitted: ReadonlyArray<string>): Pick<ReadPage, "omitted"> =>
  omitted.length > 0 ? { omitted } : {}

export const readResult = (
  { pdf: { origin, document, omissions }, pages }: Selection,
  pictures?: Pictures,
): ReadResult => ({
  ...(origin.rewrittenFrom !== undefined && origin),
  pageCount: document.pageCount,
  title: document.title,
  outline: document.outline,
  ...omittedField(omissions.map(describeOmission)),
  pages: pages.map((page) => {
    const png = pictureOf(pictures, page)?.png
    const { label, markdown, picture } = page
    return {
      page: page.page,
      label,
      markdown,
      picture,
      ...omittedField(omittedFrom(page, pictures?.get(page))),
      ...(png && { png }),
    }
  }),
})

export interface SearchResult {
  /** Best first. */
  readonly hits: ReadonlyArray<{ readonly pdf: string; readonly page: number; readonly snippet: string }>
  /** What could not be searched, such as scanned pages. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

const unsearched = ({ pdf, pages }: Selection): Array<string> => {
  const where = (test: (page: Page) => boolean, what: string): Array<string> => {
    const numbers = pages.filter(test).map(({ page }) => page)
    return numbers.length === 0 ? [] : [`${PageRanges.phrase(numbers)} ${what}`]
  }
  return [
    ...pdf.omissions.map(describeOmission),
    ...where(({ picture }) => picture === "required", "must be read by eye, so a search may miss what is there"),
    ...where(({ omissions }) => omissions.length > 0, "could not be read in full"),
  ].map((what) => `${pdf.name}: ${what}`)
}

export const searchResult = (selections: ReadonlyArray<Selection>, { query, limit }: SearchCall): SearchResult => {
  const documents = selections.map(({ pdf, pages }) => ({ pages, outline: pdf.document.outline }))
  return {
    hits: searchPages(documents, query, limit).map(({ document, page, snippet }) => ({
      pdf: selections[document]?.pdf.origin.pdf ?? "",
      page,
      snippet,
    })),
    ...omittedField(selections.flatMap(unsearched)),
  }
}
