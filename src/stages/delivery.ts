/** The account of what a model was given of each PDF, and of what it was not. */
import type { Page } from "../engine/model.ts"
import type { Picture } from "../engine/PdfEngine.ts"
import * as PageRanges from "../pageRanges.ts"
import type { Candidate } from "../providers/model.ts"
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
  ...(page.hiddenCharacters > 0 ? ["hidden text that a reader cannot see was left out"] : []),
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
  readonly candidate: Candidate
  /** Absent when the text goes alone. */
  readonly pictures: Pictures | undefined
  /** The pages that had something to send, and the text of those that the model's context had room for. */
  readonly offered: ReadonlySet<Page>
  readonly fitted: ReadonlyMap<Page, string>
  /** Whether this is the call's only PDF. `pages` applies to all of them. */
  readonly alone: boolean
}

export const deliveredPages = (
  { pdf, pages }: Selection,
  { candidate, pictures, offered, fitted, alone }: Circumstances,
): Delivery => {
  const where = (test: (page: Page) => unknown): Array<number> =>
    pages
      .filter(test)
      .map(({ page }) => page)
      .sort((a, b) => a - b)

  /** A count as the remedy stands for asking again, for that many of the pages. */
  const gap = (numbers: ReadonlyArray<number>, what: string, remedy: string | number): Array<Gap> => {
    const askFor = (count: number): string =>
      `ask ${alone ? "" : "about this file alone "}with pages "${PageRanges.format(numbers.slice(0, count))}"${candidate.native ? ' and mode "extract"' : ""}`
    if (numbers.length === 0) return []
    return [
      { what: `${PageRanges.phrase(numbers)} ${what}`, remedy: typeof remedy === "number" ? askFor(remedy) : remedy },
    ]
  }

  const read = where((page) => fitted.has(page))
  const chosen = new Set(pages.map(({ page }) => page))
  const isCrowdedOut = (page: Page): boolean => offered.has(page) && !fitted.has(page)
  const isCut = (page: Page): boolean => (fitted.get(page) ?? page.markdown) !== page.markdown
  const isUnseen = (page: Page): boolean => page.picture !== "none" && !pictures?.has(page)
  const reduced = where((page) => {
    const drawn = pictures?.get(page)
    return fitted.has(page) && drawn?._tag === "Drawn" && drawn.reduced
  })
  const [whyUnseen, toSee] =
    pictures !== undefined
      ? ["over the pixel budget", FEW_PICTURES]
      : candidate.vision
        ? ["the server refused the pictures", "try one page at a time, or another model"]
        : ["the model takes no images", "use a vision model"]
  const omissions = Map.groupBy(
    pages.flatMap((page) =>
      isCrowdedOut(page) ? [] : omittedFrom(page, pictures?.get(page)).map((what) => ({ what, page })),
    ),
    ({ what }) => what,
  )

  return {
    pdf,
    read,
    pictured: where((page) => fitted.has(page) && pictureOf(pictures, page)),
    gaps: [
      ...deliveredWhole(pdf).gaps,
      ...gap(
        pdf.wanted.filter((page) => !chosen.has(page)),
        `of ${pdf.document.pageCount} not read, over the limit of ${chosen.size} a call`,
        chosen.size,
      ),
      ...gap(where(isCrowdedOut), "not read, over the model's context", Math.max(1, read.length)),
      ...gap(where(isCut), "cut short, over the model's context", "use a model with a larger one"),
      ...gap(
        where((page) => isUnseen(page) && !offered.has(page)),
        `not read, with no text and no picture: ${whyUnseen}`,
        toSee,
      ),
      ...gap(
        where((page) => isUnseen(page) && fitted.has(page)),
        `sent without a picture: ${whyUnseen}`,
        toSee,
      ),
      ...gap(reduced, "pictured too small for fine print", Math.min(FEW_PICTURES, Math.ceil(reduced.length / 2))),
      ...[...omissions].map(([what, found]) => ({
        what: `on ${PageRanges.phrase(found.map(({ page }) => page.page))}, ${what}`,
      })),
    ],
  }
}
