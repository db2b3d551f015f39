/** Reads PDF objects that may be of any type, as they are in damaged files. */
import { PDFArray, PDFDict, PDFName, type PDFObject, PDFStream } from "@cantoo/pdf-lib"

export const key = (name: string): PDFName => PDFName.of(name)

export const dictOf = (value: PDFObject | undefined): PDFDict | undefined =>
  value instanceof PDFStream ? value.dict : value instanceof PDFDict ? value : undefined

export const dictAt = (dict: PDFDict | undefined, name: string): PDFDict | undefined => dictOf(dict?.lookup(key(name)))

export const listAt = (dict: PDFDict | undefined, name: string): Array<PDFObject> => {
  const value = dict?.lookup(key(name))
  return value instanceof PDFArray ? value.asArray() : value ? [value] : []
}

export const keepKeys = (dict: PDFDict, isKept: (name: string) => boolean): PDFDict => {
  for (const name of dict.keys()) if (!isKept(name.decodeText())) dict.delete(name)
  return dict
}
