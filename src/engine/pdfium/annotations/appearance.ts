/** Reads the text that an annotation draws. */
import type { Handle } from "../api.ts"
import type { Library } from "../library.ts"

const SHEET_SIZE = 1000

/** PDFium extracts text only from pages, so the annotation's objects are lent to a blank one. */
export const appearanceText = ({ api }: Library, annotation: Handle): string => {
  const count = api.FPDFAnnot_GetObjectCount(annotation)
  if (count <= 0) return ""
  const objects = Array.from({ length: count }, (_, index) => api.FPDFAnnot_GetObject(annotation, index))
  const document = api.FPDF_CreateNewDocument()
  const sheet = api.FPDFPage_New(document, 0, SHEET_SIZE, SHEET_SIZE)
  for (const object of objects) api.FPDFPage_InsertObject(sheet, object)
  const text = api.FPDFText_LoadPage(sheet)
  const codes = Array.from({ length: api.FPDFText_CountChars(text) }, (_, index) =>
    api.FPDFText_IsHyphen(text, index) ? "-" : String.fromCharCode(api.FPDFText_GetUnicode(text, index)),
  )
  api.FPDFText_ClosePage(text)
  for (const object of objects) api.FPDFPage_RemoveObject(sheet, object)
  api.FPDF_ClosePage(sheet)
  api.FPDF_CloseDocument(document)
  return codes.join("")
}
