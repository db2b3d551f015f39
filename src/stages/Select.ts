/** Chooses which pages to send when a PDF has more than a call may, and puts the best fit first. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Page } from "../domain/page.ts"
import { choosePages } from "../retrieval/choose.ts"
import { hasSubject } from "../retrieval/query.ts"
import { survey } from "../retrieval/survey.ts"
import { warm } from "../retrieval/warm.ts"
import type { AskCall } from "../domain/call.ts"
import type { LoadedPdf, Selection } from "../domain/pdf.ts"

export type { Selection }

export class Select extends Context.Service<
  Select,
  {
    /** The pages that are worth extracting. */
    readonly shortlist: (pdf: LoadedPdf, call: AskCall) => Effect.Effect<ReadonlyArray<number>>
    readonly choose: (pdf: LoadedPdf, shortlisted: ReadonlyArray<Page>, call: AskCall) => Effect.Effect<Selection>
  }
>()("effect-pdf/stages/Select") {}

const shortlist = (
  { wanted, document }: LoadedPdf,
  { prompt, pages, scope, maxPages }: AskCall,
): ReadonlyArray<number> => {
  if (scope === "all" || pages !== undefined || wanted.length <= maxPages) return wanted.slice(0, maxPages)
  return hasSubject(prompt) ? wanted : survey(wanted, document.outline, maxPages)
}

export const make: Effect.Effect<Select["Service"]> = Effect.succeed(
  Select.of({
    shortlist: Effect.fn("Select.shortlist")((pdf, call) => Effect.sync(() => shortlist(pdf, call))),

    choose: Effect.fn("Select.choose")(function* (pdf, shortlisted, { prompt, maxPages }) {
      yield* warm(shortlisted)
      const { outline, pageCount } = pdf.document
      const pages = shortlisted.toSorted((a, b) => a.page - b.page)
      return { pdf, pages: choosePages({ pages, outline, pageCount }, prompt, maxPages) }
    }),
  }),
)

export const layer: Layer.Layer<Select> = Layer.effect(Select, make)
