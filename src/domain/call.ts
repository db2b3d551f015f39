/** A call's arguments once they are checked, with their defaults filled in. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import type { Redacted } from "effect/Redacted"
import type { Mode, Scope } from "./arguments.ts"
import type { PageRange } from "./pageRanges.ts"

/** What every call says about its files. */
export interface FileCall {
  readonly references: NonEmptyReadonlyArray<string>
  readonly pages: { readonly text: string; readonly ranges: ReadonlyArray<PageRange> } | undefined
  readonly password: Redacted | undefined
  readonly maxBytesMb: number
  /** The title of the section to read in each file. */
  readonly section: string | undefined
  /** Whether pages with no usable text may go through OCR. */
  readonly ocr: boolean
}

export interface AskCall extends FileCall {
  readonly prompt: string
  readonly model: string | undefined
  readonly mode: Mode
  readonly scope: Scope
  /** The most pages of each PDF that extraction sends, at this scope. */
  readonly maxPages: number
  readonly cite: boolean
  /** For a typed answer, the words of each field's key and description, so that each can choose its own pages. */
  readonly fields: ReadonlyArray<string>
}

export interface SearchCall extends FileCall {
  readonly query: string
  readonly limit: number
}

export interface ReadCall extends FileCall {
  readonly images: boolean
  readonly pixels: number | undefined
}
