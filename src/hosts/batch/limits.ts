/** The settings that can make an answer leave something out. Only such an answer is redone when they change. */

export interface Limits {
  readonly maxPages: number
  /** Null where the model's own cap applies. */
  readonly maxOutputTokens: number | null
  readonly vision: boolean
  readonly ocr: boolean
}

/** As a result is stored with them, and compared. A change here is a change of the store's format. */
export const encodeLimits = ({ maxPages, maxOutputTokens, vision, ocr }: Limits): string =>
  JSON.stringify({ maxPages, maxOutputTokens, vision, ocr })

export const describeLimits = ({ maxPages, maxOutputTokens, vision, ocr }: Limits): string =>
  `${maxPages} pages, ${maxOutputTokens ?? "any number of"} output tokens, ${vision ? "pictures" : "no pictures"}, ${ocr ? "OCR" : "no OCR"}`
