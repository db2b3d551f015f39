/** `read`, `outline` and `tables`: a PDF's pages, titles and tables, with no model. */
import * as Effect from "effect/Effect"
import type { OutlineArguments, ReadArguments, TablesArguments } from "../domain/arguments.ts"
import type { ReadCall } from "../domain/call.ts"
import type { Origin } from "../domain/location.ts"
import { describeOmission } from "../domain/omission.ts"
import type { OutlineEntry, Page, PictureNeed, PictureOptions } from "../domain/page.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { allPages } from "../domain/pageRanges.ts"
import { drawnFor, type LoadedPdf, pictureOf, type Selection } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { type Table, tablesOf } from "../domain/tables.ts"
import { omissionsOf } from "../request/delivery.ts"
import { analyseAll } from "../retrieval/analysis.ts"
import { hasOutline, outlineOf } from "../retrieval/outline.ts"
import { Extract } from "../stages/Extract.ts"
import { Input } from "../stages/Input.ts"
import { Render } from "../stages/Render.ts"
import { type OpenError, openPdf, type Step } from "./open.ts"

export interface ReadPage {
  readonly page: number
  readonly label: string
  readonly markdown: string
  readonly picture: PictureNeed
  /** What this page holds and the result lacks, such as hidden text. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
  /** The text came from OCR, ours or the file's. */
  readonly ocr?: true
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

export const asOmitted = (omitted: ReadonlyArray<string>): Pick<ReadPage, "omitted"> =>
  omitted.length > 0 ? { omitted } : {}

/** `Render` draws the pages that are marked as needing a picture, which with `images: "all"` is every one. */
export const markedFor =
  ({ images }: Pick<ReadCall, "images">) =>
  <P extends Page>(page: P): P =>
    images === "all" && page.picture === "none" ? { ...page, picture: "figure" } : page

/** The options go on the document, so that they hold for any `Render` layer that draws through it. */
export const drawnWith = (pdf: LoadedPdf, options: PictureOptions): LoadedPdf => ({
  ...pdf,
  document: {
    ...pdf.document,
    render: (page, pixels, own) => pdf.document.render(page, pixels, { ...own, ...options }),
  },
})

/** What the text of these pages lacks, each as a clause that names its pages. */
export const lackingIn = ({ pdf, pages }: Selection): Array<string> => {
  const clauses = pages.flatMap(({ page, picture, ocr, omissions }) =>
    [
      ...(picture !== "required"
        ? []
        : [ocr ? "read by OCR, which can misread words" : "must be read by eye, so what is there may be missed"]),
      ...omissions.map((omission) => `incomplete: ${describeOmission(omission)}`),
    ].map((clause) => ({ page, clause })),
  )
  return [
    ...pdf.omissions.map(describeOmission),
    ...[...Map.groupBy(clauses, ({ clause }) => clause)].map(
      ([clause, where]) => `${PageRanges.phrase(where.map(({ page }) => page))} ${clause}`,
    ),
  ]
}

export const read: (given: ReadArguments) => Step<ReadResult, OpenError> = Effect.fnUntraced(function* (given) {
  const call = yield* Input.use((input) => input.read(given))
  const pdf = yield* openPdf(call)
  const pages = yield* Extract.use((extract) => extract.pages(pdf, pdf.wanted))
  const pictures = call.images
    ? yield* Render.use((render) =>
        render.each({ pdf: drawnWith(pdf, { region: call.region }), pages: pages.map(markedFor(call)) }, call.pixels),
      )
    : undefined

  const resultFor = (page: Page): ReadPage => {
    const png = pictureOf(pictures, pdf, page)?.png
    const { label, markdown, picture, ocr } = page
    const lacks = asOmitted(omissionsOf(page, drawnFor(pictures, pdf, page)).map(describeOmission))
    return { page: page.page, label, markdown, picture, ...(ocr && { ocr }), ...lacks, ...(png && { png }) }
  }
  const { pageCount, title, outline } = pdf.document
  return {
    ...(pdf.origin.rewrittenFrom !== undefined && pdf.origin),
    pageCount,
    title,
    outline,
    ...asOmitted(pdf.omissions.map(describeOmission)),
    pages: pages.map(resultFor),
  }
})

export interface OutlineResult {
  readonly pageCount: number
  readonly title: string
  /** The file's own, or else one made from its printed contents and headings. */
  readonly outline: ReadonlyArray<OutlineEntry>
  /** What the outline may lack. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

const openGiven = (given: ReadArguments): Step<LoadedPdf, OpenError> =>
  Input.use((input) => input.read(given)).pipe(Effect.flatMap(openPdf))

/** With `pages` or `section`, only the titles on those pages. */
export const outlineFor: (pdf: LoadedPdf) => Step<OutlineResult, EngineFailed> = Effect.fnUntraced(function* (pdf) {
  const { pageCount, title, outline: own } = pdf.document
  const pages = hasOutline(own) ? [] : yield* Extract.use((extract) => extract.pages(pdf, allPages(pageCount)))
  yield* analyseAll(pages)
  const wanted = new Set(pdf.wanted)
  const outline = outlineOf({ pages, outline: own }).filter(
    ({ page = 0 }) => wanted.size === pageCount || wanted.has(page),
  )
  const omitted = lackingIn({ pdf, pages: pages.filter(({ page }) => wanted.has(page)) })
  return { pageCount, title, outline, ...asOmitted(omitted) }
})

export const outline = (given: OutlineArguments): Step<OutlineResult, OpenError> =>
  Effect.flatMap(openGiven(given), outlineFor)

export interface TablesResult {
  readonly tables: ReadonlyArray<Table>
  /** Where a table may have been missed or misread. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

export const tables: (given: TablesArguments) => Step<TablesResult, OpenError> = Effect.fnUntraced(function* (given) {
  const pdf = yield* openGiven(given)
  const pages = yield* Extract.use((extract) => extract.pages(pdf, pdf.wanted))
  return { tables: tablesOf(pages), ...asOmitted(lackingIn({ pdf, pages })) }
})
