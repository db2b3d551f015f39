/** What a file holds beyond its pages, as Markdown: a portfolio's members, attachments and XFA data. */
import type { Omission } from "../../../domain/omission.ts"
import type { Field } from "../../../layout/content.ts"
import { area } from "../../../layout/geometry.ts"
import { escapeLine } from "../../../layout/prose/escape.ts"
import { readAnnotations } from "../annotations/read.ts"
import type { PdfFile } from "../file.ts"
import { oneLine } from "../strings.ts"
import { attachmentsOf } from "./attachments.ts"
import { lastPageOf, type Member, type Part } from "./portfolio.ts"
import { type Datum, needsRendering, readXfa } from "./xfa.ts"

export interface Supplement {
  readonly markdown: string
  readonly omissions: ReadonlyArray<Omission>
}

const MAX_NAMES_IN_OMISSION = 10
const MAX_FILES_LISTED = 2000
/** The fields of a long form are not worth loading all its pages for. Their values are then repeated. */
const MAX_PAGES_FOR_FIELDS = 20

const list = (title: string, lines: ReadonlyArray<string>): string =>
  lines.length === 0 ? "" : `${title}\n\n${lines.map((line) => `- ${escapeLine(line)}`).join("\n")}`

/** At most `count` lines, and then one that counts the rest. */
const atMost = (count: number, lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.length <= count ? lines : [...lines.slice(0, count), `and ${lines.length - count} more`]

export const joinSupplements = (supplements: ReadonlyArray<Supplement>): Supplement => ({
  markdown: supplements.flatMap(({ markdown }) => markdown || []).join("\n\n"),
  omissions: supplements.flatMap(({ omissions }) => omissions),
})

const fieldsOf = (file: PdfFile): Array<Field> =>
  Array.from({ length: Math.min(file.pageCount, MAX_PAGES_FOR_FIELDS) }, (_, index) =>
    file.withPage(index, (page) => readAnnotations(page).fields),
  ).flatMap((fields) => fields ?? [])

/** A form's own signature is a field too, but has no area. */
const showsFields = (file: PdfFile): boolean => fieldsOf(file).some((field) => area(field) > 0)

/** Whether the file's one page only tells the reader to get another viewer. */
export const isPlaceholder = ({ file, members }: Part): boolean =>
  file.pageCount === 1 && (members.length > 0 || (needsRendering(file) && !showsFields(file)))

export const attachedFiles = (names: ReadonlyArray<string>): Supplement => ({
  markdown: list("Attached files:", atMost(MAX_FILES_LISTED, names)),
  omissions: names.length === 0 ? [] : [{ _tag: "Attachments", names }],
})

const placeOf = (member: Member): string => {
  if ("problem" in member) return `not read, because ${member.problem}`
  const last = lastPageOf(member)
  return last === member.firstPage ? `page ${last}` : `pages ${member.firstPage}-${last}`
}

const unreadMembers = ({ members }: Part): Array<Omission> => {
  const unread = members.flatMap((member): Array<Omission> =>
    "problem" in member ? [{ _tag: "MemberUnread", ...member }] : [],
  )
  const count = unread.length - MAX_NAMES_IN_OMISSION
  return count > 0 ? [...unread.slice(0, MAX_NAMES_IN_OMISSION), { _tag: "MoreMembersUnread", count }] : unread
}

const portfolioIndex = (part: Part): Supplement => ({
  markdown: list(
    `This is a portfolio${isPlaceholder(part) ? ", whose cover sheet is left out" : ""}. It holds these files:`,
    atMost(
      MAX_FILES_LISTED,
      part.members.map((member) => `${member.name}: ${placeOf(member)}`),
    ),
  ),
  omissions: unreadMembers(part),
})

/** An XFA form keeps a check box as 1 or 0. */
const asStored = ({ value }: Field): string => (typeof value === "string" ? oneLine(value) : String(Number(value)))

const notInFields = (data: ReadonlyArray<Datum>, file: PdfFile): Array<Datum> => {
  const fields = Map.groupBy(data.length === 0 ? [] : fieldsOf(file), asStored)
  return data.filter(({ value }) => fields.get(value)?.pop() === undefined)
}

const xfaForm = (part: Part): Supplement => {
  const isDynamic = needsRendering(part.file) && isPlaceholder(part)
  const { data, ...form } = readXfa(part.file)
  const wording = isDynamic ? form.wording() : []
  const values = form.labelled(notInFields(data ?? [], part.file)).map(({ path, value }) => `${path}: ${value}`)
  return joinSupplements([
    { markdown: list("Form data (XFA):", values), omissions: data ? [] : [{ _tag: "XfaData" }] },
    {
      markdown: list("Form wording (XFA), with field names in brackets:", wording ?? []),
      omissions: isDynamic ? [{ _tag: "XfaLayout", hasWording: wording !== undefined }] : [],
    },
  ])
}

/** Goes on the file's first page. */
export const supplementOf = (part: Part): Supplement =>
  joinSupplements([
    part.file.isPortfolio ? portfolioIndex(part) : attachedFiles(attachmentsOf(part.file).map(({ name }) => name)),
    xfaForm(part),
  ])
