/** `outline`: a PDF's titles with their pages, and none of its text. */
import * as Effect from "effect/Effect"
import type { OutlineArguments } from "../domain/arguments.ts"
import type { OutlineEntry } from "../domain/page.ts"
import { allPages } from "../domain/pageRanges.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { analyseAll } from "../retrieval/analysis.ts"
import { hasOutline, outlineOf } from "../retrieval/outline.ts"
import { Extract } from "../stages/Extract.ts"
import { type OpenError, openGiven, type Step } from "./open.ts"
import { lackingIn } from "./read.ts"

export interface OutlineResult {
  readonly pageCount: number
  readonly title: string
  /** The file's own, or else one made from its printed contents and headings. */
  readonly outline: ReadonlyArray<OutlineEntry>
  /** What the outline may lack. Absent when there is nothing. */
  readonly omitted?: ReadonlyArray<string>
}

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
  return { pageCount, title, outline, ...(omitted.length > 0 && { omitted }) }
})

export const outline = (given: OutlineArguments): Step<OutlineResult, OpenError> =>
  Effect.flatMap(openGiven(given), outlineFor)
