/** Reads a page's annotations: links, form fields, comments and attached files. */
import type { Comment, Field, Link } from "../../../layout/content.ts"
import { area, type Box } from "../../../layout/geometry.ts"
import { HIDDEN_OR_PRINT_ONLY } from "../../annotationFlags.ts"
import type { Handle } from "../api.ts"
import { attachmentName } from "../embedded/attachments.ts"
import { parseXml, innerText } from "../embedded/xml.ts"
import { eachAnnotation, type LoadedPage, WIDGET } from "../file.ts"
import { Allowance } from "../limits.ts"
import { mapBox } from "../matrix.ts"
import { oneLine, tidy } from "../strings.ts"
import { appearanceText } from "./appearance.ts"
import { readField, separateNamesakes } from "./fields.ts"

export interface Annotations {
  readonly links: Array<Link>
  readonly fields: Array<Field>
  readonly comments: Array<Comment>
  /** The names of the files that are pinned to the page. */
  readonly attachments: Array<string>
  /** Of the text in fields and comments that are flagged as hidden. */
  hiddenCharacters: number
}

const LINK = 2
const FILE_ATTACHMENT = 17
/** More than a page has lines. With more, the annotation's rectangle stands for them. */
const MAX_QUADS = 200

/** By PDFium's number for each subtype. A pop-up is absent, because it only shows its parent's text. */
const KINDS: Readonly<Record<number, Comment["kind"]>> = {
  1: "note",
  3: "typed",
  4: "mark", // line
  5: "mark", // square
  6: "mark", // circle
  7: "mark", // polygon
  8: "mark", // polyline
  9: "highlight",
  10: "underline",
  11: "underline", // squiggly
  12: "strikeout",
  13: "stamp",
  14: "note", // caret
  15: "mark", // ink
  [FILE_ATTACHMENT]: "note",
  18: "note", // sound
  24: "stamp", // watermark
  28: "mark", // redaction that has not been applied
}

/** A standard stamp is named for what it says. A custom one has a made-up name. */
const STANDARD_STAMP = /^(?:SB|SH)?((?:[A-Z][a-z]+)+)$/

const stringOf = ({ api, memory }: LoadedPage, annotation: Handle, key: string): string =>
  tidy(memory.utf16((...out) => api.FPDFAnnot_GetStringValue(annotation, memory.constant(key), ...out)))

/** Moved onto the page, so a box that is off it has no area. */
const shownBox = (page: LoadedPage, x0: number, y0: number, x1: number, y1: number): Box => {
  const { left, top, right, bottom } = mapBox(page.matrix, x0, y0, x1, y1)
  const within = (limit: number, value: number): number => Math.min(limit, Math.max(0, value || 0))
  const [x, y] = [within.bind(null, page.width), within.bind(null, page.height)]
  return { left: x(left), top: y(top), right: x(right), bottom: y(bottom) }
}

const rectOf = (page: LoadedPage, annotation: Handle): Box => {
  const { api, memory } = page
  api.FPDFAnnot_GetRect(annotation, memory.scratch)
  return shownBox(page, memory.float(0), memory.float(1), memory.float(2), memory.float(3))
}

/** The stretches of text that the annotation covers, one for each line. */
const quadsOf = (page: LoadedPage, annotation: Handle): Array<Box> => {
  const { api, memory } = page
  const count = api.FPDFAnnot_CountAttachmentPoints(annotation)
  return Array.from({ length: count <= MAX_QUADS ? count : 0 }, (_, index) => {
    api.FPDFAnnot_GetAttachmentPoints(annotation, index, memory.scratch)
    const xs = [0, 2, 4, 6].map((n) => memory.float(n))
    const ys = [1, 3, 5, 7].map((n) => memory.float(n))
    return shownBox(page, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys))
  })
}

const linksOf = (page: LoadedPage, annotation: Handle): Array<Link> => {
  const { api, memory, document } = page
  const action = api.FPDFLink_GetAction(api.FPDFAnnot_GetLink(annotation))
  const url = action === 0 ? "" : memory.utf8((...out) => api.FPDFAction_GetURIPath(document, action, ...out))
  if (url === "") return []
  const quads = quadsOf(page, annotation)
  return (quads.length > 0 ? quads : [rectOf(page, annotation)]).map((box) => ({ ...box, url: oneLine(url) }))
}

const commentText = (page: LoadedPage, annotation: Handle, kind: Comment["kind"]): string => {
  const richText = (): string => tidy(innerText(parseXml(stringOf(page, annotation, "RC")) ?? []))
  const drawn = (): string => tidy(appearanceText(page, annotation))
  const written = stringOf(page, annotation, "Contents") || richText()
  if (kind !== "stamp") return written || (kind === "typed" || kind === "mark" ? drawn() : "")
  const face = drawn() || (STANDARD_STAMP.exec(stringOf(page, annotation, "Name"))?.[1] ?? "")
  return oneLine(face) === oneLine(written) ? written : tidy(`${face}\n${written}`)
}

const commentOf = (page: LoadedPage, annotation: Handle, kind: Comment["kind"]): Comment => {
  const box = rectOf(page, annotation)
  const marksText = kind === "highlight" || kind === "underline" || kind === "strikeout"
  const quads = marksText ? quadsOf(page, annotation) : []
  return {
    ...box,
    // Text typed beside the page is not on it.
    kind: kind === "typed" && area(box) === 0 ? "note" : kind,
    author: oneLine(stringOf(page, annotation, "T")),
    text: commentText(page, annotation, kind),
    marks: marksText && quads.length === 0 ? [box] : quads,
  }
}

const writtenIn = (page: LoadedPage, annotation: Handle, subtype: number): string => {
  const kind = KINDS[subtype]
  if (kind) return commentText(page, annotation, kind)
  // A hidden field often has no size, and a field with none is not read.
  const value = subtype === WIDGET && readField(page, annotation, { left: 0, top: 0, right: 1, bottom: 1 })?.value
  return typeof value === "string" ? value : ""
}

export const readAnnotations = (page: LoadedPage, allowance = new Allowance()): Annotations => {
  const { api } = page
  const found: Annotations = { links: [], fields: [], comments: [], attachments: [], hiddenCharacters: 0 }
  const fits = (text: string): boolean => allowance.annotationText.spend(text.length)
  allowance.annotations.spend(api.FPDFPage_GetAnnotCount(page.handle))
  if (page.form !== 0) separateNamesakes(page)
  eachAnnotation(page, page.handle, (annotation, subtype) => {
    if (!fits("")) return
    if (subtype === FILE_ATTACHMENT) {
      const name = attachmentName(page, api.FPDFAnnot_GetFileAttachment(annotation))
      if (fits(name)) found.attachments.push(name)
    }
    if (api.FPDFAnnot_GetFlags(annotation) & HIDDEN_OR_PRINT_ONLY) {
      found.hiddenCharacters += writtenIn(page, annotation, subtype).length
      return
    }
    if (subtype === LINK) for (const link of linksOf(page, annotation)) if (fits(link.url)) found.links.push(link)
    const field = subtype === WIDGET ? readField(page, annotation, rectOf(page, annotation)) : undefined
    if (field && fits(`${field.name}${field.value}`)) found.fields.push(field)
    const kind = KINDS[subtype]
    const comment = kind && commentOf(page, annotation, kind)
    if (comment && fits(comment.author + comment.text)) found.comments.push(comment)
  })
  return found
}
