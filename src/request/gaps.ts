/** The words for each kind of gap: what is missing, which the model is told too, and how a caller can get it. */
import type { AskCall } from "../domain/call.ts"
import type { Delivery, Gap, GapReason, PictureLimit } from "../domain/delivery.ts"
import type { Candidate } from "../domain/model.ts"
import { describeOmission } from "../domain/omission.ts"
import { toLiftLimit } from "../domain/outputLimit.ts"
import * as PageRanges from "../domain/pageRanges.ts"
import { oneLine } from "../internal/text.ts"

const PICTURE_LIMITS: Record<PictureLimit, string> = {
  no_room: "no room was left in the request",
  refused: "the server refused the pictures",
  text_only_model: "the model takes no images",
  argument: "none was asked for (set images to true)",
}

const predicateOf = (reason: GapReason): string => {
  switch (reason._tag) {
    case "Omitted":
      return `incomplete: ${describeOmission(reason.omission)}`
    case "OverPageLimit":
      return `of ${reason.pageCount} not read${reason.limit === undefined ? "" : `, over the limit of ${reason.limit} a call`}`
    case "MoreRefused":
      return "asked for by the model and not sent, over the limit on extra pages"
    case "PartOfSection":
      return `of the section "${oneLine(reason.title, 80)}" not read`
    case "NoPicture":
      return `${reason.hasText ? "sent without a picture" : "not read, with no text and no picture"}: ${PICTURE_LIMITS[reason.because]}`
    case "SmallPicture":
      return `pictured too small for fine print${reason.because === "argument" ? " (raise pixels, or zoom in with region)" : ""}`
    case "UnsureLayout":
      return `may have figures in the wrong row or column, with no picture to check them by: ${PICTURE_LIMITS[reason.because]}`
    case "NotesCut":
      return "noted only in part, as the notes reached the model's output limit"
  }
}

export const describeGap = ({ pages, reason }: Gap): string =>
  pages === undefined && reason._tag === "Omitted"
    ? describeOmission(reason.omission)
    : `${PageRanges.phrase(pages ?? [])} ${predicateOf(reason)}`

export interface Answered {
  readonly call: AskCall
  readonly candidate: Candidate
  readonly deliveries: ReadonlyArray<Delivery>
}

/** As many pictures as keep their full resolution in one request. */
const FEW_PICTURES = 4

const askWith = (pages: ReadonlyArray<number>, most: number, { call, candidate, deliveries }: Answered): string => {
  // Asking again for the same pages would change nothing.
  const asked = deliveries.flatMap(({ pdf }) => pdf.wanted).length
  if (asked === 1) return "use a model with a larger context"
  // `pages` applies to every PDF of a call.
  const alone = deliveries.length === 1 ? "" : "about this file alone "
  const mode = candidate.native && call.mode !== "native" ? ' and mode "extract"' : ""
  return `ask ${alone}with pages "${PageRanges.format(pages.slice(0, asked <= most ? 1 : most))}"${mode}`
}

export const remedyFor = ({ pages = [], reason }: Gap, answered: Answered): string | undefined => {
  const { call, candidate } = answered
  switch (reason._tag) {
    case "Omitted":
      return undefined
    case "OverPageLimit":
      return `${askWith(reason.next, call.maxPages, answered)}${call.scope === "all" ? "" : ', or with scope "all"'}`
    case "MoreRefused":
      return "raise pdf.maxExtraPages"
    case "PartOfSection":
      return `ask with section "${oneLine(reason.title, 80)}"`
    case "NotesCut":
      return toLiftLimit(candidate, reason.limit)
    default:
      if (reason.because === "text_only_model") return "use a vision model"
      if (reason.because === "refused") return "try one page at a time, or another model"
      return askWith(pages, FEW_PICTURES, answered)
  }
}
