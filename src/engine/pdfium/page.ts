/** Turns one page of a file into what the model is given. */
import type { Page } from "../../domain/page.ts"
import { layOut } from "../../layout/page.ts"
import { judgePicture } from "../../layout/picture/judge.ts"
import { ocrAreaOf, ocrMarksOf } from "../ocr/need.ts"
import type { Recognised } from "../protocol.ts"
import { layOutInFile } from "./earlier.ts"
import type { Part } from "./embedded/portfolio.ts"
import { attachedFiles, isPlaceholder, joinSupplements, supplementOf } from "./embedded/supplement.ts"
import type { LoadedPage, PdfFile } from "./file.ts"
import { showsAnything } from "./hidden/proof.ts"
import { scanPage } from "./scan.ts"
import { withRecognised } from "./scanned.ts"
import { asTitle } from "./strings.ts"

type Body = Omit<Page, "page" | "label"> & { readonly label?: string }

const EMPTY: Body = { markdown: "", picture: "none", hiddenCharacters: 0, omissions: [], width: 0, height: 0 }
const UNLOADABLE: Body = { ...EMPTY, omissions: [{ _tag: "Damaged" }] }

const emptied = ({ width, height }: LoadedPage): Body => ({ ...EMPTY, width, height })

const bodyOf = (file: PdfFile, index: number, page: LoadedPage, recognised?: Recognised): Body => {
  const scan = scanPage(page)
  const { content, omissions } = recognised ? withRecognised(scan, recognised) : scan
  // What later pages learn from this one must not depend on whether OCR has run.
  const { markdown, tables, unsure, label } = recognised ? layOut(content) : layOutInFile(file, index, content)
  // What OCR reads does not make a picture any less needed.
  const picture = judgePicture(scan.content, recognised ? [] : tables)
  const ocrArea = recognised ? undefined : ocrAreaOf(content, picture)
  return {
    ...joinSupplements([{ markdown, omissions }, attachedFiles(scan.attachments)]),
    picture: picture === "none" && (unsure || (markdown === "" && showsAnything(page))) ? "figure" : picture,
    ...(unsure && { unsure }),
    ...(scan.hasPhoto && { photo: true }),
    ...(label !== undefined && { label }),
    hiddenCharacters: content.hiddenCharacters,
    ...ocrMarksOf(content),
    ...(ocrArea && { ocrArea }),
    width: content.width,
    height: content.height,
  }
}

const pageLabelOf = ({ api, memory, document }: PdfFile, index: number): string =>
  asTitle(memory.utf16((...out) => api.FPDF_GetPageLabel(document, index, ...out)))

/** `page` is the page's number in the whole document. */
export const readPage = (part: Part, page: number, recognised?: Recognised): Page => {
  const index = page - part.firstPage
  const body =
    part.file.withPage(
      index,
      isPlaceholder(part) ? emptied : (loaded) => bodyOf(part.file, index, loaded, recognised),
    ) ?? UNLOADABLE
  const whole = index === 0 ? joinSupplements([body, supplementOf(part)]) : body
  return { ...body, ...whole, page, label: pageLabelOf(part.file, index) || (body.label ?? String(page)) }
}
