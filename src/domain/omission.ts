/** What a page or file holds that our text of it lacks. Each kind becomes a clause here, and nowhere else. */
import { listed, oneLine } from "../internal/text.ts"

const LOSSES = {
  characters: "text after the first # characters was left out",
  shapes: "shapes and images after the first # were not examined",
  annotations: "links, fields and comments after the first # were left out",
  annotationText: "links, fields and comments after their first # characters were left out",
  nesting: "content in forms nested over # deep was left out",
}
export type PageLimit = keyof typeof LOSSES

/** A kind's fields are the parameter of its clause. */
const CLAUSES = {
  // Of a page.
  HiddenText: () => "hidden text that a reader cannot see was left out",
  GarbledText: () => "garbled text was left out, and only a picture shows it",
  Damaged: () => "the content is damaged and cannot be loaded",
  BrokenContent: () => "the page's content is damaged, so some of it may be missing or wrong (get another copy)",
  Hatching: () => "characters that only fill a shape with a pattern were left out",
  OverLimit: ({ limit, most }: { limit: PageLimit; most: number }) =>
    `the page is over a limit, so ${LOSSES[limit].replace("#", most.toLocaleString("en"))}`,
  Attachments: ({ names }: { names: ReadonlyArray<string> }) =>
    `the content of attached files is not read (${listed(names)})`,
  MemberUnread: ({ name, problem }: { name: string; problem: string }) =>
    `the portfolio's file ${name} is not read, because ${problem}`,
  MoreMembersUnread: ({ count }: { count: number }) => `and ${count} more of its files are not read`,
  XfaData: () => "the XFA form's data cannot be read",
  XfaLayout: ({ hasWording }: { hasWording: boolean }) =>
    `the XFA form cannot be laid out, so only its data ${hasWording ? "and wording are" : "is"} given`,
  EngineFailed: ({ problem }: { problem: string }) => `the PDF engine failed, so nothing was read (${problem})`,
  OcrIllegible: () =>
    "writing that OCR cannot read, such as handwriting or another language, was left out (use its picture, or name the language in pdf.ocr.languages)",
  OcrNotReached: () =>
    "the call's time for OCR ran out before this page (call again to go on, or raise pdf.ocr.maxSeconds)",
  OcrFailed: ({ problem }: { problem: string }) => `OCR failed (${problem})`,
  PictureFailed: ({ problem }: { problem: string }) => `the picture could not be drawn (${problem})`,

  // Of a file.
  CutOff: () => "the file is cut off, so pages may be missing or incomplete (get another copy)",
  PastTheEnd: ({ pageCount }: { pageCount: number }) =>
    `it ends at page ${pageCount}, so the later pages asked for do not exist`,
  OutlineCut: ({ kept }: { kept: number }) =>
    `its outline is over a limit, so entries after the first ${kept} were left out`,
} satisfies Record<string, (fields: never) => string>

type Kind = keyof typeof CLAUSES
type Fields<K extends Kind> = (typeof CLAUSES)[K] extends (fields: infer Given) => string ? Readonly<Given> : never

/** A string is a clause in the words of an extractor or engine of your own. */
export type Omission = { [K in Kind]: { readonly _tag: K } & Fields<K> }[Kind] | string

export const describeOmission = (omission: Omission): string =>
  oneLine(typeof omission === "string" ? omission : CLAUSES[omission._tag](omission as never))

export const hasOmission = ({ omissions }: { readonly omissions: ReadonlyArray<Omission> }, kind: Kind): boolean =>
  omissions.some((omission) => typeof omission !== "string" && omission._tag === kind)
