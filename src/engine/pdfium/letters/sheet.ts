/** PDFium extracts text only from pages, so objects that are on none are lent to a blank one. */
import type { Api, Handle } from "../api.ts"

const SHEET_SIZE = 1000

/** One for each instance of PDFium, kept for as long as that is. */
const sheets = new WeakMap<Api, Handle>()

/** `use` gets PDFium's list of the objects' characters, which is good for the length of its call. */
export const withTextOf = <A>(api: Api, objects: ReadonlyArray<Handle>, use: (text: Handle) => A): A => {
  const sheet = sheets.get(api) ?? api.FPDFPage_New(api.FPDF_CreateNewDocument(), 0, SHEET_SIZE, SHEET_SIZE)
  sheets.set(api, sheet)
  for (const object of objects) api.FPDFPage_InsertObject(sheet, object)
  const text = api.FPDFText_LoadPage(sheet)
  const result = use(text)
  api.FPDFText_ClosePage(text)
  for (const object of objects) api.FPDFPage_RemoveObject(sheet, object)
  return result
}
