/** The account of what a model was given of each PDF, and of what it was not. */
import type { Page } from "../domain/page.ts"
import type { Picture } from "../domain/pdf.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import type { Candidate } from "../domain/model.ts"
import type { LoadedPdf } from "../domain/pdf.ts"
import type { Drawn, Pictures } from "../domain/pdf.ts"
import type { Selection } from "../domain/pdf.ts"
import { describeOmission } from "../domain/omission.ts"

/** Something that was asked for and is missing or cut. */
export interface Gap {
  /** The subject of `what`. Absent where it is about the whole file. */
  readonly pages?: ReadonlyArray<number>
  readonly what: string
  /** For the caller, not the model. `atOnce` stands for asking again, for that many of the pages. */
  readonly remedy?: string | { readonly atOnce: number; readonly or?: string }
}

export interface Delivery {
  readonly pdf: LoadedPdf
  /** Every page sent in any form, ascending. */
  readonly read: ReadonlyArray<number>
  readonly pictured: ReadonlyArray<number>
  readonly gaps: ReadonlyArray<Gap>
}

export const gapText = ({ pages, what }: Gap): string => (pages ? `${PageRanges.phrase(pages)} ${what}` : what)

export const pictureOf = (pictures: Pictures | undefined, page: Page): Picture | undefined => {
  const drawn = pictures?.get(page)
  return drawn?._tag === "Drawn" ? drawn.picture : undefined
}

/** What a page's Markdown lacks, each as a phrase. */
export const omittedFrom = (page: Page, drawn?: Drawn): Array<string> =>
  [
    ...(page.hiddenCharacters > 0 ? [{ _tag: "HiddenText" } as const] : []),
    ...page.omissions,
    ...(drawn?._tag === "Failed" ? [{ _tag: "PictureFailed", problem: drawn.problem } as const] : []),
  ].map(describeOmission)

const ascending = (pages: Iterable<number>): Array<number> => [...new Set(pages)].sort((a, b) => a - b)

/** Gaps of one kind become one, and those with no pages go. */
const joinGaps = (gaps: ReadonlyArray<Gap>): Array<Gap> =>
  [...Map.groupBy(gaps, ({ what }) => what)].flatMap(([what, alike]): Array<Gap> => {
    const pages = ascending(alike.flatMap((gap) => gap.pages ?? []))
    if (alike.every((gap) => gap.pages === undefined)) return [{ ...alike[0], what }]
    return pages.length === 0 ? [] : [{ ...alike[0], what, pages }]
  })

/** What is missing of a PDF when only `chosen` of its pages are to be sent. */
export const gapsBeyond = (pdf: LoadedPdf, chosen: ReadonlyArray<number>): Array<Gap> => {
  const sent = new Set(chosen)
  return joinGaps([
    ...pdf.omissions.map(describeOmission).map((what) => ({ what })),
    {
      pages: pdf.wanted.filter((page) => !sent.has(page)),
      what: `of ${pdf.document.pageCount} not read, over the limit of ${sent.size} a call`,
      remedy: { atOnce: sent.size, or: 'scope "all"' },
    },
  ])
}

/** A gap for each thing that some of the pages lack. */
export const gapsWithin = <P extends Page>(
  pages: ReadonlyArray<P>,
  lacks: (page: P) => ReadonlyArray<string>,
): Array<Gap> =>
  joinGaps(pages.flatMap((page) => lacks(page).map((what) => ({ pages: [page.page], what: `incomplete: ${what}` }))))

/** As many pictures as keep their full resolution in one request. */
const FEW_PICTURES = { atOnce: 4 }

export const shows = (pictures: Pictures | undefined, page: Page): boolean =>
  page.markdown !== "" || pictureOf(pictures, page) !== undefined

export const isBlank = (page: Page): boolean =>
  page.markdown === "" && page.picture === "none" && page.omissions.length === 0

/** `pictures` is absent when the text goes alone. */
export const deliveredPages = (
  { pdf, pages }: Selection,
  candidate: Candidate,
  pictures: Pictures | undefined,
): Delivery => {
  const where = (test: (page: Page) => unknown): Array<number> => ascending(pages.filter(test).map(({ page }) => page))
  const isUnseen = (page: Page): boolean => page.picture !== "none" && !pictures?.has(page)
  const isReduced = (drawn: Drawn | undefined): boolean => drawn?._tag === "Drawn" && drawn.reduced
  const [why, remedy] =
    pictures !== undefined
      ? ["no room was left in the request", FEW_PICTURES]
      : candidate.vision
        ? ["the server refused the pictures", "try one page at a time, or another model"]
        : ["the model takes no images", "use a vision model"]
  return {
    pdf,
    read: where((page) => shows(pictures, page) || isBlank(page)),
    pictured: where((page) => pictureOf(pictures, page)),
    gaps: joinGaps([
      ...gapsBeyond(pdf, where(Boolean)),
      {
        pages: where((page) => isUnseen(page) && page.markdown === ""),
        what: `not read, with no text and no picture: ${why}`,
        remedy,
      },
      {
        pages: where((page) => isUnseen(page) && page.markdown !== ""),
        what: `sent without a picture: ${why}`,
        remedy,
      },
      {
        pages: where((page) => isReduced(pictures?.get(page))),
        what: "pictured too small for fine print",
        remedy: FEW_PICTURES,
      },
      ...gapsWithin(pages, (page) => omittedFrom(page, pictures?.get(page))),
    ]),
  }
}

/** One account of a PDF from those of the windows that held it. */
export const joinDeliveries = ({ pdf, pages }: Selection, all: ReadonlyArray<Delivery>): Delivery => {
  const own = all.filter((delivery) => delivery.pdf.name === pdf.name)
  const chosen = pages.map(({ page }) => page)
  return {
    pdf,
    read: ascending(own.flatMap(({ read }) => read)),
    pictured: ascending(own.flatMap(({ pictured }) => pictured)),
    gaps: joinGaps([...gapsBeyond(pdf, chosen), ...own.flatMap(({ gaps }) => gaps)]),
  }
}
