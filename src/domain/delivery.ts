/** The account of what a model was given of each PDF, and of what it was not. */
import type { Omission } from "./omission.ts"
import type { OutputLimit } from "./outputLimit.ts"
import type { LoadedPdf } from "./pdf.ts"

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
