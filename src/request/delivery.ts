/** The account of what a request gives a model of each PDF, and of what it lacks. */
import * as Predicate from "effect/Predicate"
import type { Candidate } from "../domain/model.ts"
import type { Omission } from "../domain/omission.ts"
import type { OutputLimit } from "../domain/outputLimit.ts"
import type { Page } from "../domain/page.ts"
import { type Drawn, drawnFor, type LoadedPdf, pictureOf, type Pictures, type Selection } from "../domain/pdf.ts"

/** Why a page has no picture, or only a small one. `"argument"`: the call's `images` or `pixels` said so. */
export type PictureLimit = "no_room" | "refused" | "text_only_model" | "argument"

export type GapReason =
  | { readonly _tag: "Omitted"; readonly omission: Omission }
  /** `next` holds the pages that are most worth asking for. There is no `limit` once a model has asked for more. */
  | {
      readonly _tag: "OverPageLimit"
      readonly limit: number | undefined
      readonly pageCount: number
      readonly next: ReadonlyArray<number>
    }
  | { readonly _tag: "MoreRefused" }
  | { readonly _tag: "PartOfSection"; readonly title: string }
  | { readonly _tag: "NoPicture"; readonly hasText: boolean; readonly because: PictureLimit }
  | { readonly _tag: "SmallPicture"; readonly because: PictureLimit }
  | { readonly _tag: "UnsureLayout"; readonly because: PictureLimit }
  | { readonly _tag: "NotesCut"; readonly limit: OutputLimit }

/** Something that was asked for and is missing or cut. */
export interface Gap {
  /** Absent where it is about the whole file. */
  readonly pages?: ReadonlyArray<number>
  readonly reason: GapReason
}

export interface Delivery {
  readonly pdf: LoadedPdf
  /** Every page sent in any form, ascending. */
  readonly read: ReadonlyArray<number>
  readonly pictured: ReadonlyArray<number>
  readonly gaps: ReadonlyArray<Gap>
}

/** What a page's Markdown and picture lack. */
export const omissionsOf = (page: Page, drawn?: Drawn): Array<Omission> => [
  ...(page.hiddenCharacters > 0 ? [{ _tag: "HiddenText" } as const] : []),
  ...page.omissions,
  ...(drawn?._tag === "Failed" ? [{ _tag: "PictureFailed", problem: drawn.problem } as const] : []),
]

export const isBlank = (page: Page): boolean =>
  page.markdown === "" && page.picture === "none" && page.omissions.length === 0

export const isShown = (pictures: Pictures | undefined, pdf: LoadedPdf, page: Page): boolean =>
  page.markdown !== "" || pictureOf(pictures, pdf, page) !== undefined

const ascending = (pages: Iterable<number>): Array<number> => [...new Set(pages)].sort((a, b) => a - b)

/** Gaps with equal reasons become one, and those with an empty list of pages go. */
export const joinGaps = (gaps: ReadonlyArray<Gap>): Array<Gap> =>
  [...Map.groupBy(gaps, ({ reason }) => JSON.stringify(reason)).values()].flatMap((alike): Array<Gap> => {
    const { reason } = alike[0]!
    if (alike.every((gap) => gap.pages === undefined)) return [{ reason }]
    const pages = ascending(alike.flatMap((gap) => gap.pages ?? []))
    return pages.length === 0 ? [] : [{ pages, reason }]
  })

/** What is missing of a PDF when only `chosen` of its pages are sent. */
export const gapsBeyond = (
  { pdf, unsent = [], partial = [], refused }: Omit<Selection, "pages">,
  chosen: ReadonlyArray<number>,
): Array<Gap> => {
  const sent = new Set(chosen)
  const missing = (pages: ReadonlyArray<number>): Array<number> => pages.filter((page) => !sent.has(page))
  const next = [...new Set(missing([...(refused ?? []), ...unsent.map(({ page }) => page), ...pdf.wanted]))].slice(
    0,
    sent.size,
  )
  return joinGaps([
    ...pdf.omissions.map((omission): Gap => ({ reason: { _tag: "Omitted", omission } })),
    {
      pages: missing(pdf.wanted),
      reason: {
        _tag: "OverPageLimit",
        limit: refused ? undefined : sent.size,
        pageCount: pdf.document.pageCount,
        next,
      },
    },
    { pages: missing(refused ?? []), reason: { _tag: "MoreRefused" } },
    ...partial.map(({ title, missing: pages }): Gap => ({
      pages: missing(pages),
      reason: { _tag: "PartOfSection", title },
    })),
  ])
}

const reasonsWithin = (page: Page, drawn: Drawn | undefined, because: PictureLimit): Array<GapReason> => {
  const isFullSize = drawn?._tag === "Drawn" && !drawn.reduced
  const omitted = omissionsOf(page, drawn)
    // The picture shows the writing that OCR could not read.
    .filter((omission) => !(isFullSize && Predicate.isTagged(omission, "OcrIllegible")))
    .map((omission): GapReason => ({ _tag: "Omitted", omission }))
  if (drawn?._tag === "Drawn") return isFullSize ? omitted : [{ _tag: "SmallPicture", because }, ...omitted]
  if (page.unsure) return [{ _tag: "UnsureLayout", because }, ...omitted]
  if (drawn !== undefined || page.picture === "none") return omitted
  return [{ _tag: "NoPicture", hasText: page.markdown !== "", because }, ...omitted]
}

/** `pictures` is absent when the text goes alone. */
export const pictureLimitFor = ({ vision }: Candidate, pictures: Pictures | undefined): PictureLimit =>
  pictures !== undefined ? "no_room" : vision ? "refused" : "text_only_model"

/** `limit` is what kept a page from having its picture, or its full size. */
export const deliveryOf = (selection: Selection, pictures: Pictures | undefined, limit: PictureLimit): Delivery => {
  const { pdf, pages } = selection
  const where = (test: (page: Page) => unknown): Array<number> => ascending(pages.filter(test).map(({ page }) => page))
  const within = pages.flatMap((page) =>
    reasonsWithin(page, drawnFor(pictures, pdf, page), limit).map((reason) => ({ pages: [page.page], reason })),
  )
  return {
    pdf,
    read: where((page) => isShown(pictures, pdf, page) || isBlank(page)),
    pictured: where((page) => pictureOf(pictures, pdf, page)),
    gaps: joinGaps([...gapsBeyond(selection, where(Boolean)), ...within]),
  }
}

/** Some pages of a PDF as if they were all that was asked for, so that the other pages are not reported as missing. */
export const onTheirOwn = ({ pdf, pages }: Selection): Selection => ({
  pdf: { ...pdf, wanted: [...new Set(pages.map(({ page }) => page))], omissions: [] },
  pages,
  outline: [],
})

/** One account of a PDF from those of the windows that held it. */
export const joinDeliveries = (selection: Selection, all: ReadonlyArray<Delivery>): Delivery => {
  const { pdf, pages } = selection
  const own = all.filter((delivery) => delivery.pdf.name === pdf.name)
  const chosen = pages.map(({ page }) => page)
  return {
    pdf,
    read: ascending(own.flatMap(({ read }) => read)),
    pictured: ascending(own.flatMap(({ pictured }) => pictured)),
    gaps: joinGaps([...gapsBeyond(selection, chosen), ...own.flatMap(({ gaps }) => gaps)]),
  }
}
