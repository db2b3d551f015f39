/** The account of what a model was given of each PDF, and of what it was not. */
import type { Page } from "../engine/model.ts"
import type { Picture } from "../engine/PdfEngine.ts"
import * as PageRanges from "../pageRanges.ts"
import type { LoadedPdf } from "./Load.ts"
import type { Drawn, Pictures } from "./Render.ts"
import type { Selection } from "./Select.ts"

export interface Delivery {
  readonly pdf: LoadedPdf
  /** Every page sent in any form, ascending. */
  readonly read: ReadonlyArray<number>
  readonly pictured: ReadonlyArray<number>
  /** What was asked for and is missing or cut. `remedy` is for the caller; the model is told only `what`. */
  readonly gaps: ReadonlyArray<{ readonly what: string; readonly remedy?: string }>
}

type Gap = Delivery["gaps"][number]

export const pictureOf = (pictures: Pictures | undefined, page: Page): Picture | undefined => {
  const drawn = pictures?.get(page)
  return drawn?._tag === "Drawn" ? drawn.picture : undefined
}

/** What a page's Markdown lacks, each as a phrase. */
export const omittedFrom = (page: Page, drawn?: Drawn): Array<string> => [
  ...(page.hiddenCharacters > 0 ? ["hidden text, which a reader cannot see, was left out"] : []),
  ...page.omissions,
  ...(drawn?._tag === "Failed" ? [`the picture could not be drawn (${drawn.problem})`] : []),
]

export const deliveredWhole = (pdf: LoadedPdf): Delivery => ({
  pdf,
  read: pdf.wanted,
  pictured: [],
  gaps: pdf.omissions.map((what) => ({ what })),
})

/** As many scans as keep their full resolution in one request. */
const FEW_PICTURES = 4

export interface Circumstances {
  /** Absent for a model that cannot see. */
  readonly pictures: Pictures | undefined
  /** The selected pages that the model's context had no room for. */
  readonly crowdedOut: ReadonlySet<Page>
  /** Whether `pages` needs `mode: "extract"` beside it on this model. */
  readonly nativeModel: boolean
}

export const deliveredPages = (
  { pdf, pages: selected }: Selection,
  sent: ReadonlyArray<Page>,
  { pictures, crowdedOut, nativeModel }: Circumstances,
): Delivery => {
  const numbers = (pages: ReadonlyArray<Page>): Array<number> => pages.map(({ page }) => page).sort((a, b) => a - b)
  const gap = (pages: ReadonlyArray<number>, what: string, remedy: string | number): Array<Gap> => {
    if (pages.length === 0) return []
    const next = (count: number): string =>
      `ask with pages "${PageRanges.format(pages.slice(0, count))}"${nativeModel ? ' and mode "extract"' : ""}`
    return [{ what: `${PageRanges.phrase(pages)} ${what}`, remedy: typeof remedy === "number" ? next(remedy) : remedy }]
  }

  const chosen = new Set(numbers(selected))
  const kept = selected.filter((page) => !crowdedOut.has(page))
  const unseen = kept.filter((page) => page.picture !== "none" && !pictures?.has(page))
  const whyUnseen = pictures === undefined ? "the model takes no images" : "over the pixel budget"
  const toSee = pictures === undefined ? "use a vision model" : FEW_PICTURES
  const reduced = sent.filter((page) => {
    const drawn = pictures?.get(page)
    return drawn?._tag === "Drawn" && drawn.reduced
  })
  const omissions = Map.groupBy(
    kept.flatMap((page) => omittedFrom(page, pictures?.get(page)).map((what) => ({ what, page }))),
    ({ what }) => what,
  )

  return {
    pdf,
    read: numbers(sent),
    pictured: numbers(sent.filter((page) => pictureOf(pictures, page))),
    gaps: [
      ...deliveredWhole(pdf).gaps,
      ...gap(
        pdf.wanted.filter((page) => !chosen.has(page)),
        `of ${pdf.document.pageCount} not read, over the limit of ${chosen.size} a call`,
        chosen.size,
      ),
      ...gap(
        numbers(selected.filter((page) => crowdedOut.has(page))),
        "not read, over the model's context",
        Math.max(1, sent.length),
      ),
      ...gap(
        numbers(unseen.filter((page) => !sent.includes(page))),
        `not read, with no text and no picture: ${whyUnseen}`,
        toSee,
      ),
      ...gap(numbers(unseen.filter((page) => sent.includes(page))), `sent without a picture: ${whyUnseen}`, toSee),
      ...gap(
        numbers(reduced),
        "pictured too small for fine print",
        Math.min(FEW_PICTURES, Math.ceil(reduced.length / 2)),
      ),
      ...[...omissions].map(([what, found]) => ({
        what: `on ${PageRanges.phrase(found.map(({ page }) => page.page))} ${what}`,
      })),
    ],
  }
}
