/** PDFium extracts text only from pages, so objects that are on none are lent to a blank one. */
import type { Api, Handle } from "../api.ts"

const SHEET_SIZE = 1000

/** `use` gets PDFium's list of the objects' characters, which is good for the length of its call. */
export const withTextOf = <A>(api: Api, objects: ReadonlyArray<Handle>, use: (text: Handle) => A): A => {
  const document = api.FPDF_CreateNewDocument()
  const sheet = api.FPDFPage_New(document, 0, SHEET_SIZE, SHEET_SIZE)
  for (const object of objects) api.FPDFPage_InsertObject(sheet, object)
  const text = api.FPDFText_LoadPage(sheet)
  const result = use(text)
  api.FPDFText_ClosePage(text)
  for (const object of objects) api.FPDFPage_RemoveObject(sheet, object)
  api.FPDF_ClosePage(sheet)
  api.FPDF_CloseDocument(document)
  return result
}
