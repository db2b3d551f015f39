/** Chooses which pages to send when a PDF has more than a call may, and finds the pages of a section. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { AskCall } from "../domain/call.ts"
import type { Page } from "../domain/page.ts"
import { allPages } from "../domain/pageRanges.ts"
import type { LoadedPdf, Selection } from "../domain/pdf.ts"
import type { EngineFailed } from "../domain/pdfErrors.ts"
import { oneLine } from "../internal/text.ts"
import { analyseAll } from "../retrieval/analysis.ts"
import { choosePages } from "../retrieval/choose.ts"
import { outlineOf } from "../retrieval/outline.ts"
import { overview } from "../retrieval/overview.ts"
import { hasSubject } from "../retrieval/query.ts"
import { allSectionsOf, findSection, nearTitles, pagesOf, sectionsOf } from "../retrieval/sections.ts"
import { Extract } from "./Extract.ts"

export type { Selection }

export class UnknownSection extends Schema.TaggedError<UnknownSection>()("UnknownSection", {
  pdf: Schema.String,
  section: Schema.String,
  /** The titles that come closest. Empty when the file shows no sections. */
  near: Schema.Array(Schema.String),
}) {
  override get message(): string {
    const titles = this.near.map((title) => JSON.stringify(title)).join(", ")
    return this.near.length === 0
      ? `${this.pdf} has no outline or headings, so it has no section "${this.section}". Give pages instead.`
      : `No single section of ${this.pdf} is called "${this.section}". The nearest are ${titles}. Give one of these, or pages.`
  }
}

export class Select extends Context.Service<
  Select,
  {
    /** The pages that are worth extracting. */
    readonly shortlist: (pdf: LoadedPdf, call: AskCall) => Effect.Effect<ReadonlyArray<number>>
    readonly choose: (pdf: LoadedPdf, shortlisted: ReadonlyArray<Page>, call: AskCall) => Effect.Effect<Selection>
    /** The pages under a title, which may be given whole, in part, or by its number alone. */
    readonly section: (
      pdf: LoadedPdf,
      title: string,
    ) => Effect.Effect<
      { readonly title: string; readonly pages: ReadonlyArray<number> },
      UnknownSection | EngineFailed,
      Extract
    >
  }
>()("effect-pdf/stages/Select") {}

const LONGEST_TITLE = 100

const shortlist: Select["Service"]["shortlist"] = Effect.fn("Select.shortlist")(({ wanted, document }, call) =>
  Effect.sync(() => {
    const { prompt, fields, pages, section, scope, maxPages } = call
    if (scope === "all" || wanted.length <= maxPages || (pages !== undefined && section === undefined))
      return wanted.slice(0, maxPages)
    return [prompt, ...fields].some(hasSubject) ? wanted : overview(wanted, document.outline, maxPages)
  }),
)

const choose: Select["Service"]["choose"] = Effect.fn("Select.choose")(function* (pdf, shortlisted, call) {
  const { outline, pageCount } = pdf.document
  const document = { pages: shortlisted.toSorted((a, b) => a.page - b.page), outline, pageCount }
  return { pdf, ...(yield* choosePages(document, call, call.maxPages)), outline: outlineOf(document) }
})

const section: Select["Service"]["section"] = Effect.fn("Select.section")(function* (pdf, name) {
  const extract = yield* Extract
  const { outline, pageCount } = pdf.document
  const listed = findSection(sectionsOf(outline, pageCount), name, "exactly")
  if (listed) return { title: listed.title, pages: pagesOf(listed, yield* extract.pages(pdf, [listed.last])) }

  const pages = yield* Effect.tap(extract.pages(pdf, allPages(pageCount)), analyseAll)
  const sections = allSectionsOf({ pages, outline, pageCount })
  const found = findSection(sections, name, "exactly") ?? findSection(sections, name, "in part")
  if (found) return { title: found.title, pages: pagesOf(found, pages) }
  const near = nearTitles(sections, name).map((title) => oneLine(title, LONGEST_TITLE))
  return yield* new UnknownSection({ pdf: pdf.name, section: oneLine(name, LONGEST_TITLE), near })
})

export const make: Effect.Effect<Select["Service"]> = Effect.succeed(Select.of({ shortlist, choose, section }))

export const layer: Layer.Layer<Select> = Layer.effect(Select, make)
