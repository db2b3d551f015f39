/** A call's arguments once they are checked, with their defaults filled in. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import type { Redacted } from "effect/Redacted"
import type { Mode, Scope } from "./arguments.ts"
import type { InMemory } from "./location.ts"
import type { PictureOptions } from "./page.ts"
import type { PageRange } from "./pageRanges.ts"

export interface FileOptions {
  readonly pages: { readonly text: string; readonly ranges: ReadonlyArray<PageRange> } | undefined
  readonly password: Redacted | undefined
}

/** One PDF of a call, with its own options or else the call's. */
export interface GivenFile extends FileOptions {
  readonly reference: string | InMemory
}

/** For a file that a call names more than once: every page that any mention asks for. */
export const mergeOptions = (mentions: ReadonlyArray<FileOptions>): FileOptions => {
  const ranges = [...new Set(mentions.map(({ pages }) => pages))]
  return {
    pages: ranges.every((pages) => pages !== undefined)
      ? { text: ranges.map(({ text }) => text).join(), ranges: ranges.flatMap((pages) => pages.ranges) }
      : undefined,
    password: mentions.find(({ password }) => password !== undefined)?.password,
  }
}

/** What every call says about its files. */
export interface FileCall extends FileOptions {
  readonly files: NonEmptyReadonlyArray<GivenFile>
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

export type AskOptions = Omit<AskCall, "files">

/** A call that sends nothing to a model. */
export interface LocalCall extends FileCall {
  /** The size cap for all but downloads. */
  readonly maxLocalMb: number
}

export interface SearchCall extends LocalCall {
  readonly query: string
  readonly limit: number
}

export interface ReadCall extends LocalCall {
  readonly images: boolean | "all"
  readonly region: PictureOptions["region"]
  readonly pixels: number | undefined
}
