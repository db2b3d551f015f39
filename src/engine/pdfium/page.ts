/** Turns one page of a file into what the model is given. */
import { layOut } from "../../layout/page.ts"
import { withoutGarbledText } from "../../layout/picture/garbled.ts"
import { judgePicture } from "../../layout/picture/judge.ts"
import type { Page } from "../../domain/page.ts"
import type { LoadedPage, PdfFile } from "./file.ts"
import type { Part } from "./embedded/portfolio.ts"
import { scanPage } from "./scan.ts"
import { asTitle } from "./strings.ts"
import { attachedFiles, isPlaceholder, joined, supplementOf } from "./embedded/supplement.ts"

type Body = Omit<Page, "page" | "label">

const EMPTY: Body = { markdown: "", picture: "none", hiddenCharacters: 0, omissions: [], width: 0, height: 0 }
const UNLOADABLE: Body = { ...EMPTY, omissions: ["the content is damaged and cannot be loaded"] }

const emptied = ({ width, height }: LoadedPage): Body => ({ ...EMPTY, width, height })

const bodyOf = (page: LoadedPage): Body => {
  const { content: scanned, attachments, omissions: cuts } = scanPage(page)
  const { content, garbledCharacters } = withoutGarbledText(scanned)
  const { markdown, tables } = layOut(content)
  const omissions = garbledCharacters > 0 ? [...cuts, "garbled text was left out, and only a picture shows it"] : cuts
  return {
    ...joined([{ markdown, omissions }, attachedFiles(attachments)]),
    picture: judgePicture(content, tables, garbledCharacters),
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
