/** Lays the PDFs of a portfolio end to end, so that they read as one document. */
import { MAX_PAGES, type OpenFailure } from "../../../domain/page.ts"
import { openFile, type PdfFile } from "../file.ts"
import { type Attachment, attachmentsOf } from "./attachments.ts"

/** A file whose pages are pages of the document: the outermost, or a portfolio's member. */
export interface Part {
  readonly file: PdfFile
  readonly name: string
  /** 0 for the outermost file. */
  readonly depth: number
  /** The number of its first page in the document. */
  readonly firstPage: number
  /** What a portfolio holds. Empty for any other file. */
  readonly members: Array<Member>
}

export type Member = Part | { readonly name: string; readonly problem: string }

const MAX_DEPTH = 3
const MAX_MEMBERS = 2000
const MAX_TOTAL_BYTES = 200_000_000

const PROBLEMS: Readonly<Record<OpenFailure, string>> = {
  password: "it needs a password",
  damaged: "it is not a PDF, or is damaged",
  no_pages: "it has no pages",
  too_many_pages: "the portfolio has too many pages",
  unsupported_encryption: "its encryption is not supported",
}

/** The parts are in page order, from the root. A file that is no portfolio is its only part. The caller closes the file of each. */
export const openPortfolio = (outermost: PdfFile, password: string | undefined): { root: Part; parts: Array<Part> } => {
  const parts: Array<Part> = []
  let nextPage = 1
  let tried = 0
  let bytesLeft = MAX_TOTAL_BYTES

  const open = ({ name, read }: Attachment, depth: number): Member => {
    if (depth > MAX_DEPTH) return { name, problem: "it is nested too deeply" }
    const bytes = ++tried <= MAX_MEMBERS && bytesLeft > 0 ? read(bytesLeft) : undefined
    // A member must be unpacked to be measured, so one that is too large uses up the allowance as well.
    bytesLeft -= bytes?.length ?? bytesLeft
    if (bytes === undefined) return { name, problem: "the portfolio is too large" }
    const file = openFile(outermost, bytes, password, MAX_PAGES + 1 - nextPage)
    return typeof file === "string" ? { name, problem: PROBLEMS[file] } : add(file, name, depth)
  }

  const add = (file: PdfFile, name: string, depth: number): Part => {
    const part: Part = { file, name, depth, firstPage: nextPage, members: [] }
    parts.push(part)
    nextPage += file.pageCount
    if (file.isPortfolio) for (const member of attachmentsOf(file)) part.members.push(open(member, depth + 1))
    return part
  }

  return { root: add(outermost, "", 0), parts }
}

/** The last page of the part, or of the last file within it. */
export const lastPageOf = ({ file, firstPage, members }: Part): number => {
  const last = members.findLast((member) => "file" in member)
  return last ? lastPageOf(last) : firstPage + file.pageCount - 1
}

export const partWithPage = (parts: ReadonlyArray<Part>, page: number): Part => {
  const part = parts.findLast(({ firstPage }) => firstPage <= page)
  if (part === undefined || page >= part.firstPage + part.file.pageCount) throw new RangeError(`it has no page ${page}`)
  return part
}
