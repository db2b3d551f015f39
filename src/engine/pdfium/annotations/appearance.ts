/** Reads the text that an annotation draws. */
import type { Handle } from "../api.ts"
import { withTextOf } from "../letters/sheet.ts"
import type { Library } from "../library.ts"

export const appearanceText = ({ api }: Library, annotation: Handle): string => {
  const count = api.FPDFAnnot_GetObjectCount(annotation)
  if (count <= 0) return ""
  const objects = Array.from({ length: count }, (_, index) => api.FPDFAnnot_GetObject(annotation, index))
  return withTextOf(api, objects, (text) =>
    Array.from({ length: api.FPDFText_CountChars(text) }, (_, index) =>
      api.FPDFText_IsHyphen(text, index) ? "-" : String.fromCharCode(api.FPDFText_GetUnicode(text, index)),
    ).join(""),
  )
}
