/** Turns one page of a file into what the model is given. */
import { layOut } from "../../layout/page.ts"
import { judgePicture } from "../../layout/picture/judge.ts"
import type { Page } from "../../domain/page.ts"
import { CHANNELS, WHITE, withCanvas } from "./canvas.ts"
import type { LoadedPage, PdfFile } from "./file.ts"
import type { Part } from "./embedded/portfolio.ts"
import { scanPage } from "./scan.ts"
import { asTitle } from "./strings.ts"
import { attachedFiles, isPlaceholder, joined, supplementOf } from "./embedded/supplement.ts"

type Body = Omit<Page, "page" | "label">

const EMPTY: Body = { markdown: "", picture: "none", hiddenCharacters: 0, omissions: [], width: 0, height: 0 }
const UNLOADABLE: Body = { ...EMPTY, omissions: [{ _tag: "Damaged" }] }

const emptied = ({ width, height }: LoadedPage): Body => ({ ...EMPTY, width, height })

/** Pixels along each side. A hairline still tints one. */
const THUMBNAIL = 128

/** Whether the page is of more than one colour. A mask or a pattern can make a picture out of one rectangle. */
const showsAnything = (page: LoadedPage): boolean =>
  page.api.FPDFPage_CountObjects(page.handle) > 0 &&
  withCanvas(
    page,
    { columns: THUMBNAIL, rows: THUMBNAIL, alpha: true, paper: WHITE },
    (bitmap) => page.api.FPDF_RenderPageBitmap(bitmap, page.handle, 0, 0, THUMBNAIL, THUMBNAIL, 0, 0),
    (bytes) => bytes.some((byte, index) => byte !== bytes[index % CHANNELS]),
  )

const bodyOf = (page: LoadedPage): Body => {
  const { content, attachments, omissions } = scanPage(page)
  const { markdown, tables } = layOut(content)
  const picture = judgePicture(content, tables)
  return {
    ...joined([{ markdown, omissions }, attachedFiles(attachments)]),
    picture: picture === "none" && markdown === "" && showsAnything(page) ? "figure" : picture,
    hiddenCharacters: content.hiddenCharacters,
    width: content.width,
    height: content.height,
  }
}

const labelOf = ({ api, memory, document }: PdfFile, index: number): string =>
  asTitle(memory.utf16((...out) => api.FPDF_GetPageLabel(document, index, ...out)))

/** `page` is the page's number in the whole document. */
export const readPage = (part: Part, page: number): Page => {
  const index = page - part.firstPage
  const body = part.file.withPage(index, isPlaceholder(part) ? emptied : bodyOf) ?? UNLOADABLE
  const whole = index === 0 ? joined([body, supplementOf(part)]) : body
  return { ...body, ...whole, page, label: labelOf(part.file, index) || String(page) }
}
