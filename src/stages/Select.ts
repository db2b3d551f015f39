/** Chooses which pages to send when a PDF has more than `pdfMaxPages`. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Result from "effect/Result"
import type { Page } from "../engine/model.ts"
import * as PageRanges from "../pageRanges.ts"
import { rank } from "../retrieval/rank.ts"
import { survey } from "../retrieval/survey.ts"
import { termsOf } from "../retrieval/terms.ts"
import type { AskCall } from "./Input.ts"
import type { LoadedPdf } from "./Load.ts"

export interface Selection {
  readonly pdf: LoadedPdf
  /** Best fit first: where a budget runs out, the last are the first to go. */
  readonly pages: ReadonlyArray<Page>
}

export class Select extends Context.Service<
  Select,
  {
    /** The pages that are worth extracting. */
    readonly shortlist: (pdf: LoadedPdf, call: AskCall) => Effect.Effect<ReadonlyArray<number>>
    readonly choose: (pdf: LoadedPdf, shortlisted: ReadonlyArray<Page>, call: AskCall) => Effect.Effect<Selection>
  }
>()("effect-pdf/stages/Select") {}

const PAGE_MENTION = /\b(?:pages?|slides?|pp?\.) ?(\d+(?:(?:[ ,&\p{Pd}]|\band\b|\bto\b)+\d+)*)/giu

/** The pages that a prompt names, as in "compare pages 40-45 and 77": by position, then by printed label. */
const namedIn = (prompt: string, pages: ReadonlyArray<Page>): ReadonlyArray<Page> => {
  const ranges = Array.from(prompt.matchAll(PAGE_MENTION), ([, text = ""]) =>
    Result.getOrElse(PageRanges.parse(text), () => []),
  ).flat()
  return [
    ...pages.filter(({ page }) => PageRanges.covers(ranges, page)),
    ...pages.filter(({ label }) => PageRanges.covers(ranges, Number(label))),
  ]
}

export const make: Effect.Effect<Select["Service"]> = Effect.sync(() => {
  const overview = ({ wanted, document }: LoadedPdf, count: number): ReadonlyArray<number> =>
    survey(wanted, document.outline, count)

  return Select.of({
    shortlist: Effect.fn("Select.shortlist")((pdf, call) =>
      Effect.sync(() => {
        const { maxPages } = call
        if (call.scope === "all" || call.pages !== undefined || pdf.wanted.length <= maxPages)
          return pdf.wanted.slice(0, maxPages)
        return termsOf(call.prompt).length === 0 ? overview(pdf, maxPages) : pdf.wanted
      }),
    ),

    choose: Effect.fn("Select.choose")((pdf, shortlisted, { prompt, maxPages }) =>
      Effect.sync(() => {
        const byNumber = new Map(shortlisted.map((page) => [page.page, page]))
        const fitting = new Set([...namedIn(prompt, shortlisted), ...rank(shortlisted, prompt)])
        const rest = overview(pdf, Math.max(0, maxPages - fitting.size)).flatMap((page) => byNumber.get(page) ?? [])
        return { pdf, pages: [...new Set([...fitting, ...rest, ...shortlisted])].slice(0, maxPages) }
      }),
    ),
  })
})

export const layer: Layer.Layer<Select> = Layer.effect(Select, make)

/** The pages of several PDFs in turns, each one's best first, so that a shared budget starves none. */
export const inTurns = (selections: ReadonlyArray<Selection>): ReadonlyArray<{ pdf: LoadedPdf; page: Page }> =>
  selections
    .flatMap(({ pdf, pages }) => pages.map((page, turn) => ({ pdf, page, turn })))
    .sort((a, b) => a.turn - b.turn)
